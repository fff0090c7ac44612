//! Function words, by language.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use rustc_hash::FxHashMap;

use super::spelling::{fold, skeleton};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data/stop");

/// Pages in every language quote English titles, which are too short to be known for English.
const EVERYWHERE: [&str; 7] = ["the", "of", "and", "with", "from", "http", "https"];

/// A set of stop lists: a bit for each.
pub(super) type Lists = u64;

static LANGUAGES: LazyLock<Vec<&'static str>> =
    LazyLock::new(|| FILES.files().filter_map(|file| file.path().file_stem()?.to_str()).collect());

/// By a word's skeleton.
static LISTED: LazyLock<FxHashMap<String, Lists>> = LazyLock::new(|| {
    let mut listed = FxHashMap::<String, Lists>::default();
    for (place, (file, language)) in FILES.files().zip(&*LANGUAGES).enumerate() {
        for word in super::data_words(file.contents_utf8().unwrap_or("")).flat_map(super::expand) {
            let word = if word.is_ascii() { word } else { skeleton(&fold(&word, Some(language))).into_owned() };
            *listed.entry(word).or_default() |= 1 << place;
        }
    }
    listed
});

/// No bit for a language that has no list.
pub(super) fn lists_of(language: &str) -> Lists {
    let bit = |code| LANGUAGES.iter().position(|own| *own == code).map_or(0, |place| 1 << place);
    match language {
        "nb" | "nn" => bit("no"),
        "bs" => bit("hr"),
        "sr" => bit("sr") | bit("hr"),
        "ms" => bit("id"),
        _ => bit(language),
    }
}

/// The languages of these lists, each with its own.
pub(super) fn each_of(lists: Lists) -> impl Iterator<Item = (&'static str, Lists)> {
    LANGUAGES.iter().copied().zip((0..).map(|place| 1 << place)).filter(move |(_, list)| lists & list != 0)
}

/// Those that have this form.
pub(super) fn lists_with(form: &str) -> Lists {
    LISTED.get(&*skeleton(form)).copied().unwrap_or(0)
}

pub(super) fn is_listed_anywhere(form: &str) -> bool {
    lists_with(form) != 0
}

pub(super) fn is_function_word_everywhere(form: &str) -> bool {
    EVERYWHERE.contains(&form)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_have_function_words_and_no_nouns() {
        let is_listed = |language, word| lists_with(word) & lists_of(language) != 0;
        for (language, functions, nouns) in [
            ("en", "somebody e.g.", "new value"),
            ("de", "jeder denn", "mensch recht zeit jahr tag beispiel"),
            ("pt", "mas naquele", "trabalho sistema viagem estado tempo"),
            ("el", "είναι όταν", "ελιά"),
            ("fa", "نمیکنند", "کتاب"),
            ("nb", "ikke", "tid"),
        ] {
            assert!(functions.split(' ').all(|word| is_listed(language, word)), "{functions}");
            assert!(!nouns.split(' ').any(|word| is_listed(language, word)), "{nouns}");
        }
        assert!(lists_of("sw") == 0 && LANGUAGES.len() <= Lists::BITS as usize);
    }
}
