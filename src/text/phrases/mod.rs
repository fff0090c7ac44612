//! A page's noun phrases, and the runs of words in them that may be terms. Whether they are is decided over the corpus.

mod english;
mod headlines;

use std::ops::Range;

use rustc_hash::FxHashMap;

pub(super) use headlines::in_sentence_case;

use super::script::is_unspaced;
use super::term::{Case, Role, Term, Token};
use super::tokens::Gap;

/// Of a node.
pub(super) const MAX_PHRASE_WORDS: usize = 4;
/// A longer noun phrase is a list that lacks its commas.
const MAX_KEYPHRASE_WORDS: usize = 5;
const SENTENCE_WORDS: usize = 5;
/// A text as long as a book counts as pages of this many words, so that it can show its terms by itself.
const SECTION_TOKENS: usize = 2_000;

/// The number of each word, and then `usize::MAX`.
pub(super) type PhraseId = [usize; MAX_KEYPHRASE_WORDS];

/// Of one word or more.
#[derive(Default)]
pub(super) struct Phrase {
    /// Where it is first written.
    pub(super) first: Range<usize>,
    pub(super) uses: u32,
    /// Its uses as a name.
    pub(super) capitals: u32,
    /// Its uses as a whole noun phrase, and not inside a longer one.
    pub(super) whole: u32,
    /// Its uses in sentences, and not in a heading, a table's cell, a declaration or an order.
    pub(super) in_prose: u32,
    pub(super) sections: Sections,
}

/// How a phrase's uses are spread over the sections of a text.
#[derive(Clone, Copy, Default)]
pub(super) struct Sections {
    pub(super) using: u32,
    /// Those that use it more than once.
    pub(super) repeating: u32,
    pub(super) most_uses: u32,
    /// The last one, and its uses.
    last: (usize, u32),
}

impl Sections {
    fn add_use(&mut self, section: usize) {
        let uses = if self.last.0 == section { self.last.1 + 1 } else { 1 };
        self.using += u32::from(uses == 1);
        self.repeating += u32::from(uses == 2);
        (self.most_uses, self.last) = (self.most_uses.max(uses), (section, uses));
    }
}

pub(super) struct Finder<'a> {
    terms: &'a [Term],
    tags: Vec<english::Tag>,
    /// For each term, the number that it shares with its inflections in a phrase.
    numbers: Vec<usize>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(terms: &'a [Term]) -> Self {
        let mut known = FxHashMap::default();
        let number =
            |(place, term): (usize, &'a Term)| *known.entry((term.in_phrase(), term.role as u8)).or_insert(place);
        let numbers = terms.iter().enumerate().map(number).collect();
        Self { terms, tags: terms.iter().map(english::Tag::of).collect(), numbers }
    }

    pub(super) fn id(&self, run: &[Token]) -> PhraseId {
        std::array::from_fn(|place| run.get(place).map_or(usize::MAX, |token| self.numbers[token.term]))
    }

    fn is_content(&self, token: &Token) -> bool {
        self.terms[token.term].role == Role::Content && self.terms[token.term].chosen.is_none()
    }

    /// Only a text that `is_long` has more than one section.
    pub(super) fn find(&self, tokens: &[Token], is_long: bool) -> FxHashMap<PhraseId, Phrase> {
        let mut found = FxHashMap::<PhraseId, Phrase>::default();
        let is_name = |token: &Token| self.is_content(token) && token.case != Case::Lower;
        let is_prose = self.prose(tokens);
        let mut add = |run: Range<usize>, is_whole: bool| {
            let (words, id) = (&tokens[run.clone()], self.id(&tokens[run.clone()]));
            if id[0] != id[1] {
                let phrase = found.entry(id).or_insert_with(|| Phrase { first: run.clone(), ..Phrase::default() });
                // A release note's `Fix handling of` only looks like `Index scans are`.
                let may_be_order = words[0].gap == Gap::SentenceEnd
                    && words.get(1).is_some_and(|next| next.case == Case::Lower)
                    && self.tags[words[0].term].may_be_bare_verb();
                let may_be_cut = is_name(&words[0]) && self.may_go_on_a_name(&tokens[..=run.start]);
                phrase.in_prose += u32::from(is_prose[run.start] && !may_be_order && !may_be_cut);
                phrase.sections.add_use(if is_long { run.start / SECTION_TOKENS } else { 0 });
                let is_lone_opening = words.len() == 1 && words[0].gap == Gap::SentenceEnd;
                phrase.uses += 1;
                phrase.whole += u32::from(is_whole);
                phrase.capitals +=
                    u32::from(words.iter().all(|word| is_name(word) || !self.is_content(word)) && !is_lone_opening);
            }
        };
        let mut last = 0..0;
        self.for_each_noun_phrase(tokens, |phrase, is_sure| {
            // Names are taken whole: `New York City` has no `York City`.
            let cuts_a_name =
                |at: usize| at > phrase.start && at < phrase.end && tokens[at - 1..=at].iter().all(is_name);
            for start in phrase.clone().filter(|&start| !cuts_a_name(start)) {
                for end in (start + 1..=phrase.end.min(start + MAX_KEYPHRASE_WORDS)).filter(|&end| !cuts_a_name(end)) {
                    let is_all = (start..end) == phrase;
                    if end - start <= MAX_PHRASE_WORDS || is_all {
                        add(start..end, is_all && is_sure);
                    }
                }
            }
            if let Some(joined) = self.joined(tokens, &last, &phrase) {
                add(joined, is_sure);
            }
            last = phrase;
        });
        // The user's own words stand alone.
        let chosen = tokens.iter().enumerate().filter(|(_, token)| self.terms[token.term].chosen.is_some());
        chosen.for_each(|(place, _)| add(place..place + 1, true));
        found
    }

    /// Whether the last token stands as `Exchange` does in `Securities and Exchange Commission`.
    fn may_go_on_a_name(&self, tokens: &[Token]) -> bool {
        let [.., head, link, next] = tokens else { return false };
        let is_link = matches!(self.terms[link.term].form.as_str(), "and" | "of");
        let has_capital = head.case != Case::Lower && head.gap != Gap::SentenceEnd;
        is_link && has_capital && link.gap == Gap::Space && next.gap == Gap::Space
    }

    /// For each token, whether its sentence is long or has a function word.
    fn prose(&self, tokens: &[Token]) -> Vec<bool> {
        let of_sentence = |sentence: &[Token]| {
            let is_function = |token: &Token| self.terms[token.term].role == Role::Function;
            std::iter::repeat_n(sentence.len() >= SENTENCE_WORDS || sentence.iter().any(is_function), sentence.len())
        };
        tokens.chunk_by(|_, next| next.gap != Gap::SentenceEnd).flat_map(of_sentence).collect()
    }

    /// `Bank of England` and `base de données`.
    fn joined(&self, tokens: &[Token], left: &Range<usize>, right: &Range<usize>) -> Option<Range<usize>> {
        let [head, link, next] = tokens.get(left.end.checked_sub(1)?..=right.start)? else { return None };
        let Term { form, language, .. } = &self.terms[link.term];
        let has_capital = |token: &&Token| token.case != Case::Lower;
        let end = match (*language, form.as_str()) {
            _ if link.gap != Gap::Space || next.gap != Gap::Space => return None,
            ("en", "of") if has_capital(&head) => {
                right.start + tokens[right.clone()].iter().take_while(has_capital).count()
            }
            // `point of view` is a term, where `size of the file` and `number of bytes` are not.
            ("en", "of") if left.len() == 1 && right.len() == 1 && !english::is_measure(&self.terms[head.term]) => {
                right.end
            }
            ("fr" | "es" | "pt" | "ca" | "ro", "de") | ("fr" | "it" | "ca", "d'") | ("it", "di") => right.start + 1,
            _ => return None,
        };
        let start = if has_capital(&head) {
            left.end - tokens[left.clone()].iter().rev().take_while(has_capital).count()
        } else {
            left.end - 1
        };
        Some(start..end).filter(|run| end > right.start && run.len() <= MAX_PHRASE_WORDS)
    }

    /// Where we cannot tell verbs, a run of content words stands in for one, and is not sure.
    pub(super) fn for_each_noun_phrase(&self, tokens: &[Token], mut visit: impl FnMut(Range<usize>, bool)) {
        let mut at = 0;
        let goes_on = |last: &Token, next: &Token| {
            let [last_term, next_term] = [last, next].map(|token| &self.terms[token.term]);
            // An identifier is a whole name.
            let has_identifier = last_term.form.contains('_') || next_term.form.contains('_');
            next.gap == Gap::Space && last_term.language == next_term.language && !has_identifier
        };
        for clause in tokens.chunk_by(goes_on) {
            match self.terms[clause[0].term].language {
                "en" => english::noun_phrases(clause, &self.tags, |own| visit(at + own.start..at + own.end, true)),
                language => {
                    // German nouns have capitals, and end their phrases.
                    let is_noun = |token: &Token| language == "de" && token.case != Case::Lower;
                    let belong = |last: &Token, next: &Token| {
                        self.is_content(last) && self.is_content(next) && (!is_noun(last) || is_noun(next))
                    };
                    let mut start = at;
                    for run in clause.chunk_by(belong) {
                        if self.is_content(&run[0]) && (language != "de" || run.last().is_some_and(is_noun)) {
                            visit(
                                start..start + run.len(),
                                run.len() == 1 || run.iter().all(|own| own.case != Case::Lower),
                            );
                        }
                        start += run.len();
                    }
                }
            }
            at += clause.len();
        }
    }
}

/// Every shorter run of a phrase's words, or of its characters in a script without spaces.
pub(crate) fn parts_of(phrase: &str) -> Vec<&str> {
    const MAX_CUTS: usize = 12;
    let cuts = phrase.char_indices().skip(1).filter(|(_, c)| *c == ' ' || is_unspaced(*c)).map(|(at, _)| at);
    let cuts: Vec<usize> = [0].into_iter().chain(cuts.take(MAX_CUTS)).chain([phrase.len()]).collect();
    let runs = cuts.iter().enumerate().flat_map(|(place, &start)| cuts[place + 1..].iter().map(move |&end| start..end));
    runs.map(|run| phrase[run].trim()).filter(|part| *part != phrase).collect()
}
