//! What somebody typed, as the terms to rank by and the phrases that must match.

use std::collections::BTreeSet;

use anyhow::Result;

use super::collection::Collection;
use super::segment::{Key, Word, key_of};
use crate::base::error::wrong_call;
use crate::base::report::number;
use crate::text::{Type, is_han_or_kana, parts_and_whole, typed_words};

/// In bytes.
pub(crate) const LONGEST_QUERY: usize = 20_000;
/// A text with more words outside its quotes is a pasted passage, and the quotes are its own.
const MOST_TYPED_WORDS: usize = 20;
const QUOTES: [char; 6] = ['"', '„', '“', '”', '«', '»'];

/// A word to rank by.
pub(super) struct Clause {
    /// As the user or the corpus spells it.
    pub(super) word: String,
    /// They count as one. The first is the likeliest.
    pub(super) keys: Vec<Key>,
    pub(super) weight: f32,
}

#[derive(Default)]
pub(super) struct Query {
    pub(super) clauses: Vec<Clause>,
    pub(super) phrases: Vec<Vec<Word>>,
    /// Function words that do not count.
    pub(super) ignored: Vec<String>,
    pub(super) notes: Vec<String>,
}

impl Query {
    /// It has no clause if the text has no word.
    pub(super) fn parse(text: &str, collection: &Collection, has_phrases: bool) -> Result<Self> {
        if text.len() > LONGEST_QUERY {
            let limit = number(LONGEST_QUERY as u64);
            return Err(wrong_call(format!("a query may have {limit} bytes at most. Shorten it")));
        }
        // Every other piece is in quotes.
        let pieces = Vec::from_iter(text.split(QUOTES).map(|piece| typed_words(piece, &collection.rules)));
        let is_typed = has_phrases && pieces.iter().step_by(2).map(Vec::len).sum::<usize>() <= MOST_TYPED_WORDS;
        let has_subject = pieces.iter().flatten().any(|(word, _)| collection.counts(word));
        let mut query = Self::default();
        for (place, words) in pieces.iter().enumerate() {
            let is_phrase = is_typed && place % 2 == 1 && place + 1 < pieces.len() && !words.is_empty();
            let read = Vec::from_iter(words.iter().map(|(word, _)| collection.word(word)));
            for (at, ((typed, _), word)) in words.iter().zip(&read).enumerate() {
                match collection.counts(typed) || is_meant(words, at) || !has_subject {
                    true => query.add(typed, word, collection),
                    false if is_phrase || query.ignored.contains(&typed.form) => {}
                    false => query.ignored.push(typed.form.clone()),
                }
            }
            query.phrases.extend(is_phrase.then_some(read));
        }
        let is_operator = |word: &&str| {
            ["AND", "OR", "NOT"].contains(word)
                || word.strip_prefix(['-', '+']).is_some_and(|own| own.starts_with(char::is_alphabetic))
        };
        let operator = text.split(QUOTES).step_by(2).flat_map(str::split_whitespace).find(is_operator);
        query.notes.extend(
            operator.filter(|_| is_typed).map(|word| {
                format!("`{word}` is taken as a word. There are no operators; to require a word, quote it.")
            }),
        );
        Ok(query)
    }

    fn add(&mut self, typed: &Type, (parts, whole): &Word, collection: &Collection) {
        let spellings = Vec::from_iter(typed.form.split(['-', '.', ' ']).filter(|part| !part.is_empty()));
        let is_function_word =
            |part: &&str| !typed_words(part, &collection.rules).iter().any(|(own, _)| collection.counts(own));
        let is_initials = spellings.iter().all(|part| part.chars().nth(1).is_none()) && typed.form.contains('.');
        // `U.S.` and `has-been` mean something only as a whole.
        let is_one = !whole.is_empty() && (is_initials || spellings.iter().all(is_function_word));
        for (place, part) in parts.iter().enumerate().take(if is_one { 1 } else { usize::MAX }) {
            let (word, keys) = match spellings.get(place) {
                _ if is_one => (typed.form.clone(), whole.clone()),
                Some(own) if !whole.is_empty() && is_function_word(own) => continue,
                Some(own) if !whole.is_empty() => ((*own).to_owned(), [&part[..], whole].concat()),
                _ => (typed.form.clone(), [&part[..], whole].concat()),
            };
            match self.clauses.iter_mut().find(|own| own.keys == keys) {
                Some(earlier) => earlier.weight += 1.0,
                None => self.clauses.push(Clause { word, keys, weight: 1.0 }),
            }
        }
    }
}

/// Whether a function word is likely to be something else here, as in `copper mine` and `vitamin A deficiency`.
fn is_meant(words: &[(Type, bool)], place: usize) -> bool {
    let (word, follows_pause) = &words[place];
    let is_capital = word.written.chars().nth(1).is_none() && word.written != word.form;
    let ends_query = place + 1 == words.len() && word.form.starts_with(char::is_alphabetic);
    place > 0 && words[place - 1].0.is_content && !follows_pause && (is_capital || ends_query)
}

impl Collection {
    /// Numbers and single letters are no words of the graph, but `vitamin D` and `Apollo 11` need them.
    fn counts(&self, word: &Type) -> bool {
        let is_letter = word.form.chars().nth(1).is_none() && !self.rules.lists(&word.form);
        word.is_content || is_letter || word.form.contains(|own: char| own.is_ascii_digit())
    }

    /// With the terms that the documents give this form, whatever their languages.
    fn word(&self, typed: &Type) -> Word {
        let (mut parts, mut whole) = Word::default();
        let add = |keys: &mut Vec<Key>, key| keys.extend((!keys.contains(&key)).then_some(key));
        for terms in self.terms_of_form(&typed.form).into_iter().chain([typed.terms.as_str()]) {
            let (own_parts, own_whole) = parts_and_whole(terms);
            for (place, term) in own_parts.enumerate() {
                parts.resize(parts.len().max(place + 1), Vec::new());
                add(&mut parts[place], key_of(term));
            }
            own_whole.into_iter().for_each(|term| add(&mut whole, key_of(term)));
        }
        // Chinese has no spaces to say that 北京 is no word within 北京大学.
        if let [only] = &mut parts[..]
            && typed.form.chars().nth(1).is_some()
            && typed.form.chars().all(is_han_or_kana)
        {
            let longer = BTreeSet::from_iter(self.segments.iter().flat_map(|own| own.terms_containing(&typed.form)));
            longer.into_iter().for_each(|term| add(only, key_of(term)));
        }
        (parts, whole)
    }

    /// Sorted, so that they do not depend on the segments.
    pub(super) fn terms_of_form(&self, form: &str) -> Vec<&str> {
        let mut all = Vec::from_iter(self.segments.iter().flat_map(|own| own.terms_of_form(form)));
        all.sort_unstable();
        all
    }

    /// The number of a clause's term, if that may be added to queries.
    pub(super) fn term_of(&self, clause: &Clause) -> Option<u32> {
        clause.keys.iter().find_map(|key| self.terms.numbers.get(key)).copied()
    }
}
