//! Words that only say when: `monday`, `yesterday`, `first quarter`.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

static WORDS: LazyLock<FxHashSet<(&str, String)>> = LazyLock::new(|| {
    let lines = include_str!("../../data/calendar.txt").lines().filter(|line| !line.starts_with('#'));
    let of_line =
        |(language, words)| super::data_words(words).flat_map(super::expand).map(move |word| (language, word));
    lines.filter_map(|line| line.split_once(' ')).flat_map(of_line).collect()
});

/// In this language, or in English.
pub(crate) fn is_of_the_calendar(phrase: &str, language: Option<&str>) -> bool {
    let is_listed = |word: &str| language.into_iter().chain(["en"]).any(|own| WORDS.contains(&(own, word.to_owned())));
    phrase.split(' ').all(is_listed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_event_or_a_word_of_another_language_is_no_date() {
        let found = ["monday", "first quarter", "black monday", "mars"].map(|own| is_of_the_calendar(own, Some("en")));
        assert_eq!(found, [true, true, false, false]);
        assert!(is_of_the_calendar("mars", Some("fr")) && is_of_the_calendar("октября", Some("ru")));
    }
}
