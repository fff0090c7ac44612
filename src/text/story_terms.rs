//! The words by which two reports of one event resemble each other.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::rules::{Keys, Rules};
use super::scan::Scanner;
use super::term::{Case, Role};
use crate::base::display::shorten;

/// News says what happened first, and later gives the background that other events share.
const WORDS_READ: usize = 400;
const LEAD_WORDS: usize = 50;
/// Spares scanning what is not read.
const CHARS_READ: usize = 12 * WORDS_READ;

/// A hash of each word's key, with its uses. One in the lead counts twice, and so does a name in the text.
pub(crate) fn story_terms(title: &str, text: &str, language: Option<&str>) -> Vec<(u32, u16)> {
    let rules = Rules::plain(language, Keys::Folded);
    let mut scanner = Scanner::new(&rules);
    let text = shorten(text.strip_prefix(title.trim_end_matches('…')).unwrap_or(text), CHARS_READ);
    let (in_title, in_text) = (scanner.scan(title).1, scanner.scan(&text).1);
    let mut uses = FxHashMap::<u32, u16>::default();
    for (place, token) in in_title.iter().chain(&in_text).take(WORDS_READ).enumerate() {
        let term = &scanner.terms[token.term];
        if term.role == Role::Content || (term.role == Role::Number && term.key.len() > 1) {
            // Headlines have capitals by habit.
            let is_name = token.case != Case::Lower && (place >= in_title.len() || !in_text.is_empty());
            *uses.entry(xxh3_64(term.stem().as_bytes()) as u32).or_default() +=
                (1 + u16::from(place < LEAD_WORDS)) << u16::from(is_name);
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
    fn names_and_the_lead_count_more() {
        let text = format!("The Tides of {} tide in 1966", "a ".repeat(60));
        let mut uses: Vec<u16> = story_terms("", &text, Some("en")).into_iter().map(|(_, uses)| uses).collect();
        uses.sort_unstable();
        assert_eq!(uses, [1, 5]);
    }
}
