//! The words of a text as a search sees them: by their keys, so that inflections match, and with stop words too.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

use super::scan::{Rules, Scanner};
use crate::base::display::shorten;

const TITLE_WEIGHT: u16 = 3;
const EXCERPT_CHARS: usize = 160;

/// In order. `covid` finds COVID-19, and `cafe` finds café.
fn terms_by(scanner: &mut Scanner, text: &str) -> Vec<i64> {
    let tokens = scanner.scan(&text.replace('-', " ")).1;
    tokens.iter().map(|token| term_of(&scanner.terms[token.term].key)).collect()
}

/// 47 bits of a key's hash.
fn term_of(key: &str) -> i64 {
    let bare = |c: char| c.nfd().next().filter(char::is_ascii).unwrap_or(c);
    let hash = if key.is_ascii() {
        xxh3_64(key.as_bytes())
    } else {
        xxh3_64(String::from_iter(key.chars().map(bare)).as_bytes())
    };
    (hash >> 17) as i64
}

pub(crate) fn terms_of(text: &str, language: Option<&str>) -> Vec<i64> {
    terms_by(&mut Scanner::new(language, &Rules::default()), text)
}

/// Sorted, each with its uses.
pub(crate) fn counted(title: &str, text: &str, language: Option<&str>) -> Vec<(i64, u16)> {
    let (rules, mut uses) = (Rules::default(), FxHashMap::<i64, u16>::default());
    let mut scanner = Scanner::new(language, &rules);
    for (part, weight) in [(title, TITLE_WEIGHT), (text, 1)] {
        for term in terms_by(&mut scanner, part) {
            uses.entry(term).and_modify(|uses| *uses = uses.saturating_add(weight)).or_insert(weight);
        }
    }
    let mut terms = Vec::from_iter(uses);
    terms.sort_unstable();
    terms
}

/// Whether each line of `phrases` is within a line of the text.
pub(crate) fn has_phrases(text: &str, language: Option<&str>, phrases: &str) -> bool {
    let rules = Rules::default();
    let mut scanner = Scanner::new(language, &rules);
    let lines: Vec<Vec<i64>> = text.split("\n\n").map(|line| terms_by(&mut scanner, line)).collect();
    phrases.lines().map(|phrase| terms_by(&mut scanner, phrase)).all(|phrase| {
        phrase.is_empty() || lines.iter().any(|line| line.windows(phrase.len()).any(|words| words == phrase))
    })
}

/// The first of the sentences that have the most of these words.
pub(crate) fn excerpt(text: &str, language: Option<&str>, words: &str) -> String {
    let rules = Rules::default();
    let mut scanner = Scanner::new(language, &rules);
    let wanted = FxHashSet::from_iter(terms_by(&mut scanner, words));
    let sentences = text.lines().flat_map(|line| line.split_inclusive(". ")).flat_map(|own| own.split_inclusive('。'));
    let found = |sentence: &&str| {
        let terms = terms_by(&mut scanner, sentence);
        std::cmp::Reverse(wanted.iter().filter(|term| terms.contains(term)).count())
    };
    shorten(sentences.min_by_key(found).unwrap_or("").trim(), EXCERPT_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_its_words_in_order_and_in_any_inflection() {
        let text = "The Banks of England met.\n\nRates rose. Bank rates fell.";
        let found = ["bank of england", "bank england", "met rates", "bank rate\nrose", "bank rate\nlondon"];
        assert_eq!(found.map(|phrases| has_phrases(text, Some("en"), phrases)), [true, false, false, true, false]);
        assert_eq!(excerpt(text, Some("en"), "rate bank"), "Bank rates fell.");
    }

    #[test]
    fn accents_and_hyphens_do_not_matter() {
        assert_eq!(terms_of("Café COVID-19", Some("en")), terms_of("cafe covid 19", Some("en")));
    }
}
