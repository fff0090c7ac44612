//! The words of a text as a search sees them: by their stems, so that inflections match, and with stop words too.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

use super::format1;
use super::rules::{Keys, Rules};
use super::scan::Scanner;
use crate::base::display::shorten;

const TITLE_WEIGHT: u16 = 3;
const EXCERPT_CHARS: usize = 160;

/// In order. `covid` finds COVID-19, and `cafe` finds café.
fn terms_by(scanner: &mut Scanner, text: &str) -> Vec<i64> {
    whole_terms_by(scanner, &text.replace(['-', '.'], " "))
}

/// The same, but a word with hyphens or dots is one term: `wifi` finds Wi-Fi, and `uk` the U.K.
fn whole_terms_by(scanner: &mut Scanner, text: &str) -> Vec<i64> {
    let tokens = scanner.scan(text).1;
    tokens.iter().map(|token| term_of(scanner.terms[token.term].stem())).collect()
}

/// Those of the words that `terms_by` cuts up.
fn compounds_by(scanner: &mut Scanner, text: &str) -> Vec<i64> {
    let is_cut = |word: &&str| word.trim_matches(|c: char| !c.is_alphanumeric()).contains(['-', '.']);
    let tokens = scanner.scan(&text.split_whitespace().filter(is_cut).collect::<Vec<_>>().join(" ")).1;
    let terms = tokens.iter().map(|token| &scanner.terms[token.term]);
    terms.filter(|term| term.form.contains(['-', '.'])).map(|term| term_of(term.stem())).collect()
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

/// For each word of a query, the terms under which an index with these keys may have it.
pub(crate) fn terms_of(query: &str, language: Option<&str>, keys: Keys) -> Vec<Vec<i64>> {
    let rules = Rules::plain(language, keys);
    let mut scanner = Scanner::new(&rules);
    if keys == Keys::Format1 {
        let tokens = scanner.scan(&query.replace('-', " ")).1;
        let terms = tokens.iter().map(|token| &scanner.terms[token.term]);
        let keys = terms.map(|term| format1::search_keys(&term.form, term.language));
        return keys.map(|keys| keys.iter().map(|key| term_of(key)).collect()).collect();
    }
    let of_word = |word| {
        let compounds = compounds_by(&mut scanner, word);
        terms_by(&mut scanner, word).into_iter().map(move |part| [&[part], &compounds[..]].concat())
    };
    query.split_whitespace().flat_map(of_word).collect()
}

/// Sorted, each with its uses.
pub(crate) fn counted(title: &str, text: &str, language: Option<&str>) -> Vec<(i64, u16)> {
    let (rules, mut uses) = (Rules::plain(language, Keys::Folded), FxHashMap::<i64, u16>::default());
    let mut scanner = Scanner::new(&rules);
    for (part, weight) in [(title, TITLE_WEIGHT), (text, 1)] {
        for term in [terms_by(&mut scanner, part), compounds_by(&mut scanner, part)].concat() {
            uses.entry(term).and_modify(|uses| *uses = uses.saturating_add(weight)).or_insert(weight);
        }
    }
    let mut terms = Vec::from_iter(uses);
    terms.sort_unstable();
    terms
}

/// Whether each line of `phrases` is within a line of the text.
pub(crate) fn has_phrases(text: &str, language: Option<&str>, phrases: &str) -> bool {
    let rules = Rules::plain(language, Keys::Folded);
    let mut scanner = Scanner::new(&rules);
    let mut missing: Vec<&str> = phrases.lines().collect();
    for read in [terms_by, whole_terms_by] {
        if !missing.is_empty() {
            let lines: Vec<Vec<i64>> = text.split("\n\n").map(|line| read(&mut scanner, line)).collect();
            missing.retain(|phrase| {
                let phrase = read(&mut scanner, phrase);
                !phrase.is_empty() && !lines.iter().any(|line| line.windows(phrase.len()).any(|words| words == phrase))
            });
        }
    }
    missing.is_empty()
}

/// The first of the sentences that have the most of these words.
pub(crate) fn excerpt(text: &str, language: Option<&str>, words: &str) -> String {
    let rules = Rules::plain(language, Keys::Folded);
    let mut scanner = Scanner::new(&rules);
    let mut all_terms = |text: &str| [terms_by(&mut scanner, text), compounds_by(&mut scanner, text)].concat();
    let wanted = FxHashSet::from_iter(all_terms(words));
    let sentences = text.lines().flat_map(|line| line.split_inclusive(". ")).flat_map(|own| own.split_inclusive('。'));
    let found = |sentence: &&str| {
        let terms = all_terms(sentence);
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
    fn an_index_of_format_1_is_asked_for_a_form_and_its_stem() {
        assert_eq!(terms_of("cosas", Some("es"), Keys::Format1), [["cos", "cosas"].map(term_of)]);
    }

    #[test]
    fn accents_and_hyphens_do_not_matter() {
        let finds = |query, text| {
            let indexed: Vec<i64> = counted("", text, None).into_iter().map(|(term, _)| term).collect();
            let is_indexed = |terms: &Vec<i64>| terms.iter().any(|term| indexed.contains(term));
            terms_of(query, None, Keys::Folded).iter().all(is_indexed) && has_phrases(text, None, query)
        };
        assert!(finds("cafe covid 19", "Café COVID-19") && finds("node", "Node.js") && finds("uk", "the U.K. is"));
        assert!(finds("free wifi", "Free Wi-Fi") && finds("Wi-Fi", "WiFi") && !finds("wifi", "Hi-Fi"));
    }
}
