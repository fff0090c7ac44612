//! Cuts a page into passages of whole sentences, and finds the graph's words in them.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3;

use super::phrases::MAX_PHRASE_WORDS;
use super::rules::{Keys, Rules};
use super::scan::{Scanner, join, key_of};
use super::script::is_unspaced;
use super::term::{Role, Term, Token};
use super::tokens::Gap;

/// A passage takes sentences while they fit in this many words, and a longer sentence is cut.
const PASSAGE_WORDS: usize = 60;

/// The id of the graph's word for each spelling or key.
#[derive(Default)]
pub(crate) struct Lexicon {
    ids: FxHashMap<String, i64>,
    /// The first word of each phrase, or its first character in a script without spaces.
    phrase_starts: FxHashSet<String>,
}

fn start_of(spelling: &str) -> &str {
    match spelling.chars().next() {
        Some(first) if is_unspaced(first) => &spelling[..first.len_utf8()],
        _ => spelling.split(' ').next().unwrap_or(spelling),
    }
}

impl Lexicon {
    /// Each line is an id, a space and a spelling.
    pub(crate) fn parse(lines: &str) -> Self {
        let mut lexicon = Self::default();
        for (id, spelling) in lines.lines().filter_map(|line| line.split_once(' ')) {
            id.parse().into_iter().for_each(|id| lexicon.add(spelling, id));
        }
        lexicon
    }

    pub(crate) fn add(&mut self, spelling: &str, id: i64) {
        if start_of(spelling) != spelling {
            self.phrase_starts.insert(start_of(spelling).to_owned());
        }
        self.ids.insert(spelling.to_owned(), id);
    }

    pub(crate) fn id(&self, spelling: &str) -> Option<i64> {
        self.ids.get(spelling).copied()
    }

    fn entry(&self, term: &Term) -> Entry {
        let (spellings, starts) = ([&term.form, &term.key], [&*term.form, &term.key, &term.in_phrase()]);
        Entry {
            id: spellings.iter().find_map(|&own| self.ids.get(own)).copied().filter(|_| term.role == Role::Content),
            starts_phrase: starts.iter().any(|own| self.phrase_starts.contains(start_of(own))),
        }
    }
}

struct Entry {
    id: Option<i64>,
    starts_phrase: bool,
}

pub(crate) struct Sentence<'a> {
    /// Counts from 0 on each page.
    pub(crate) passage: i64,
    pub(crate) text: &'a str,
    /// Equal for sentences that differ only in numbers, case, inflections and function words.
    pub(crate) digest: i64,
    /// Sorted and distinct.
    pub(crate) words: Vec<i64>,
}

/// Reads the blocks of one page, in order.
pub(crate) struct PassageReader<'a> {
    scanner: Scanner<'a>,
    keys: Keys,
    lexicon: &'a Lexicon,
    /// For each of the scanner's terms.
    entries: Vec<Entry>,
    passages: i64,
}

impl<'a> PassageReader<'a> {
    pub(crate) fn new(rules: &'a Rules, lexicon: &'a Lexicon) -> Self {
        Self { scanner: Scanner::new(rules), keys: rules.keys, lexicon, entries: Vec::new(), passages: 0 }
    }

    /// No passage spans two blocks.
    pub(crate) fn read(&mut self, block: &str, mut visit: impl FnMut(Sentence)) {
        let (text, tokens) = self.scan(block);

        let sentences = tokens.chunk_by(|_, next| next.gap != Gap::SentenceEnd);
        let mut sentences = sentences.flat_map(|sentence| sentence.chunks(PASSAGE_WORDS)).peekable();
        let (mut room, mut start) = (0, 0);
        while let Some(sentence) = sentences.next() {
            if sentence.len() > room {
                (self.passages, room) = (self.passages + 1, PASSAGE_WORDS);
            }
            room -= sentence.len();
            let end = sentences.peek().map_or(text.len(), |next| next[0].span.start);
            let (digest, words) = (self.digest(sentence), self.words(sentence));
            visit(Sentence { passage: self.passages - 1, text: &text[start..end], digest, words });
            start = end;
        }
    }

    fn scan<'t>(&mut self, block: &'t str) -> (Cow<'t, str>, Vec<Token>) {
        let scanned = self.scanner.scan(block);
        let new_terms = &self.scanner.terms[self.entries.len()..];
        self.entries.extend(new_terms.iter().map(|term| self.lexicon.entry(term)));
        scanned
    }

    fn digest(&self, sentence: &[Token]) -> i64 {
        let mut hash = Xxh3::new();
        let terms = sentence.iter().map(|token| &self.scanner.terms[token.term]);
        for term in terms.filter(|term| term.role == Role::Content) {
            hash.update(term.stem().as_bytes());
            hash.update(b" ");
        }
        hash.digest() as i64
    }

    /// A phrase counts beside its own words.
    fn words(&self, sentence: &[Token]) -> Vec<i64> {
        let mut words = Vec::with_capacity(sentence.len());
        for start in 0..sentence.len() {
            self.for_each_opening(&sentence[start..], |_, id| words.push(id));
        }
        words.sort_unstable();
        words.dedup();
        words
    }

    /// The words and phrases with which these tokens open, and how many tokens each takes. The longest is last.
    fn for_each_opening(&self, tokens: &[Token], mut visit: impl FnMut(usize, i64)) {
        let entry = &self.entries[tokens[0].term];
        entry.id.into_iter().for_each(|id| visit(1, id));
        if entry.starts_phrase {
            let following = tokens[1..].iter().take(MAX_PHRASE_WORDS - 1);
            for length in 2..=1 + following.take_while(|next| next.gap == Gap::Space).count() {
                self.phrase(&tokens[..length]).into_iter().for_each(|id| visit(length, id));
            }
        }
    }

    /// The whole text in pieces: wanted words with their ids, and what lies between them. A phrase beats its words.
    pub(crate) fn cut(&mut self, block: &str, is_wanted: impl Fn(i64) -> bool) -> Vec<(String, Option<i64>)> {
        let (text, tokens) = self.scan(block);
        let (mut pieces, mut done) = (Vec::new(), 0);
        for (start, first) in tokens.iter().enumerate() {
            let mut longest = None;
            self.for_each_opening(&tokens[start..], |length, id| {
                longest = is_wanted(id).then_some((tokens[start + length - 1].span.end, id)).or(longest);
            });
            if let Some((end, id)) = longest.filter(|_| first.span.start >= done) {
                pieces.extend([(&text[done..first.span.start], None), (&text[first.span.start..end], Some(id))]);
                done = end;
            }
        }
        pieces.push((&text[done..], None));
        pieces.into_iter().filter(|(text, _)| !text.is_empty()).map(|(text, id)| (text.to_owned(), id)).collect()
    }

    fn phrase(&self, run: &[Token]) -> Option<i64> {
        let terms = || run.iter().map(|token| &self.scanner.terms[token.term]);
        terms().next_back().filter(|last| last.role != Role::Function)?;
        let by_form = self.lexicon.ids.get(&join(terms().map(|term| &*term.form)));
        by_form.or_else(|| self.lexicon.ids.get(&key_of(terms(), self.keys))).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(blocks: &[&str]) -> Vec<(i64, i64, Vec<i64>)> {
        let (rules, lexicon) =
            (Rules::plain(None, Keys::Folded), Lexicon::parse("1 tide\n2 new york\n3 york\n4 windows\n5 window"));
        let (mut reader, mut found) = (PassageReader::new(&rules, &lexicon), Vec::new());
        for block in blocks {
            reader.read(block, |sentence| found.push((sentence.passage, sentence.digest, sentence.words)));
        }
        found
    }

    #[test]
    fn a_spelling_beats_a_key_and_a_phrase_needs_no_pause() {
        let words = |text| read(&[text]).remove(0).2;
        assert_eq!(words("Tides in New York, and Windows"), [1, 2, 3, 4]);
        assert_eq!(words("A window is new, York is old"), [3, 5]);
    }

    #[test]
    fn a_text_is_cut_at_the_longest_wanted_words() {
        let (rules, lexicon) = (Rules::plain(None, Keys::Folded), Lexicon::parse("1 tide\n2 new york\n3 york\n4 sea"));
        let pieces = PassageReader::new(&rules, &lexicon).cut("Tides, New York sea", |id| id != 4);
        let pieces: Vec<_> = pieces.iter().map(|(text, id)| (text.as_str(), *id)).collect();
        assert_eq!(pieces, [("Tides", Some(1)), (", ", None), ("New York", Some(2)), (" sea", None)]);
    }

    #[test]
    fn passages_are_whole_sentences_within_a_block() {
        let long = format!("{}. ", "tide ".repeat(35).trim());
        let found = read(&[&format!("{long}Short. {long}"), "Next.", &"tide ".repeat(70)]);
        assert_eq!(found.iter().map(|sentence| sentence.0).collect::<Vec<_>>(), [0, 0, 1, 2, 3, 4]);
    }

    #[test]
    fn a_sentence_with_other_numbers_is_the_same_sentence() {
        let found = read(&["The tide rose 3 feet. The tides rose 12 feet! The tide fell 3 feet."]);
        assert!(found[0].1 == found[1].1 && found[0].1 != found[2].1);
    }
}
