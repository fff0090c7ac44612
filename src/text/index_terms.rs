//! The terms under which a search finds a word: its stem without accents, so that `cafe` finds Cafés.

use std::borrow::Cow;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use super::inflection::{is_inflected, stem_of};
use super::spelling::{lower_case, solid};

/// With spaces between them. A word with hyphens or dots has one for each part, and then one for the whole:
/// `covid` finds COVID-19, and `wifi` finds Wi-Fi.
pub(super) fn index_terms(form: &str, language: &str) -> String {
    let form = lower_case(form, language);
    let is_number = !form.contains(char::is_alphabetic);
    if !form.contains(['-', '.', ' ']) || (is_number && !form.contains('-')) {
        return term(&form, language);
    }
    let parts = form.split(['-', '.', ' ']).filter(|part| !part.is_empty()).map(|part| term(part, language));
    Vec::from_iter(parts.chain([term(&solid(&form).replace(' ', ""), language)])).join(" ")
}

/// The terms of a word's parts, and that of the whole if it has several.
pub(crate) fn parts_and_whole(terms: &str) -> (impl Iterator<Item = &str>, Option<&str>) {
    let (parts, whole) = terms.rsplit_once(' ').map_or((terms, None), |(parts, whole)| (parts, Some(whole)));
    (parts.split(' ').filter(|part| !part.is_empty()), whole)
}

/// The graph keeps `compute` and `computation` apart. Whoever searches for the one wants the other too.
fn term(form: &str, language: &str) -> String {
    static ENGLISH: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));
    match language {
        _ if !is_inflected(form) => without_accents(form).into_owned(),
        "en" => ENGLISH.stem(&stem_of(&without_accents(form), language)).into_owned(),
        _ => without_accents(&stem_of(form, language)).into_owned(),
    }
}

pub(crate) fn without_accents(word: &str) -> Cow<'_, str> {
    let bare = |letter: char| letter.nfd().next().filter(char::is_ascii).unwrap_or(letter);
    if word.is_ascii() { word.into() } else { word.chars().map(bare).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inflections_derivations_and_accents_share_a_term() {
        for group in ["compute computers computation", "child children", "résumés resume", "run ran"] {
            let terms = Vec::from_iter(group.split(' ').map(|form| index_terms(form, "en")));
            assert!(terms.iter().all(|term| *term == terms[0]), "{terms:?}");
        }
        assert_ne!(index_terms("news", "en"), index_terms("new", "en"));
    }

    #[test]
    fn a_compound_has_its_parts_and_the_whole() {
        let terms = ["covid-19", "wi-fi", "u.k.", "node.js", "3.14", "c++"].map(|form| index_terms(form, "en"));
        assert_eq!(terms, ["covid 19 covid19", "wi fi wifi", "u k uk", "node js node.js", "3.14", "c++"]);
        let (parts, whole) = parts_and_whole(&terms[0]);
        assert_eq!((Vec::from_iter(parts), whole), (vec!["covid", "19"], Some("covid19")));
    }
}
