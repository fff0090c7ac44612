//! The words by which two reports of one event resemble each other.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::rules::{Keys, Rules};
use super::scan::Scanner;
use super::term::{Case, Role, Token};
use super::tokens::Gap;
use crate::base::display::shorten;

/// News says what happened first, and later gives the background that other events share.
const WORDS_READ: usize = 400;
const LEAD_WORDS: usize = 50;
const LEAD_WEIGHT: u16 = 4;
/// Spares scanning what is not read.
const CHARS_READ: usize = 12 * WORDS_READ;

/// How often an article uses a term, and how it writes it. It is stored as one number.
#[derive(Clone, Copy)]
pub(crate) struct StoryUses(u16);

impl StoryUses {
    const LOWER: u16 = 1 << 15;
    const CAPITAL: u16 = 1 << 14;
    const NUMBER: u16 = 1 << 13;

    /// A term's hash and its uses, from an item of what the SQL function `story_terms` gives.
    pub(crate) fn unpack(packed: &i64) -> (u32, Self) {
        ((packed >> 16) as u32, Self(*packed as u16))
    }

    /// One in the lead counts as several.
    pub(crate) fn count(self) -> u16 {
        self.0 % Self::NUMBER
    }

    /// 1 if it has a capital that only a name would have, -1 if it is in lower case, and 0 for both or neither.
    pub(crate) fn vote_for_a_name(self) -> i32 {
        i32::from(self.0 & Self::CAPITAL != 0) - i32::from(self.0 & Self::LOWER != 0)
    }

    /// Whether it is a name or a number in the lead.
    pub(crate) fn is_a_particular(self) -> bool {
        self.count() >= LEAD_WEIGHT && (self.vote_for_a_name() > 0 || self.is_of_a_number())
    }

    pub(crate) fn is_of_a_number(self) -> bool {
        self.0 & Self::NUMBER != 0
    }
}

/// A hash of each word's key, with its `StoryUses`.
pub(crate) fn story_terms(title: &str, text: &str, language: Option<&str>) -> Vec<(u32, u16)> {
    let rules = Rules::plain(language, Keys::Folded);
    let mut scanner = Scanner::new(&rules);
    let text = shorten(text.strip_prefix(title.trim_end_matches('…')).unwrap_or(text), CHARS_READ);
    let (mut uses, mut read) = (FxHashMap::<u32, u16>::default(), 0);
    for line in std::iter::once(title).chain(text.lines()) {
        let tokens = scanner.scan(line).1;
        // A headline has its capitals by habit.
        let is_prose =
            tokens.iter().any(|own: &Token| scanner.terms[own.term].role == Role::Content && own.case == Case::Lower);
        for (place, token) in (read..WORDS_READ).zip(&tokens) {
            let term = &scanner.terms[token.term];
            let mark = match (term.role, token.case) {
                (Role::Number, _) if term.key.len() > 1 => StoryUses::NUMBER,
                (Role::Number | Role::Function, _) => continue,
                (Role::Content, Case::Lower) => StoryUses::LOWER,
                (Role::Content, _) if is_prose && token.gap != Gap::SentenceEnd => StoryUses::CAPITAL,
                (Role::Content, _) => 0,
            };
            let own = uses.entry(xxh3_64(term.stem().as_bytes()) as u32).or_default();
            *own = (*own + if place < LEAD_WORDS { LEAD_WEIGHT } else { 1 }) | mark;
        }
        read += tokens.len();
        if read >= WORDS_READ {
            break;
        }
    }
    let mut terms = Vec::from_iter(uses);
    terms.sort_unstable();
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lead_counts_more_and_only_prose_shows_a_name() {
        let text = format!("Tides of {} tide at Skarvik in 1966", "a ".repeat(60));
        let terms = story_terms("Ferry Aground", &text, Some("en")).into_iter().map(|(_, uses)| StoryUses(uses));
        let mut found = Vec::from_iter(terms.map(|own| (own.count(), own.vote_for_a_name(), own.is_of_a_number())));
        found.sort_unstable();
        assert_eq!(found, [(1, 0, true), (1, 1, false), (4, 0, false), (4, 0, false), (5, -1, false)]);
    }
}
