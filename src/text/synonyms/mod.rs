//! Two names for one thing: the abbreviations that a text defines, and the spellings of a word.

mod definitions;
mod initials;
mod uses;
mod variants;

pub(crate) use definitions::{definitions, is_same_meaning};
pub(crate) use uses::Names;
pub(crate) use variants::other_spellings;

use super::script::is_han_or_kana;
use super::stop_words::{is_function_word_everywhere, lists_of, lists_with};

/// `word` is folded.
pub(crate) fn is_function_word(word: &str, language: Option<&str>) -> bool {
    lists_with(word) & lists_of(language.unwrap_or("en")) != 0 || is_function_word_everywhere(word)
}

/// In Chinese or Japanese, where it is also a part of many other words.
pub(crate) fn is_one_character(word: &str) -> bool {
    word.strip_prefix(is_han_or_kana) == Some("")
}

#[cfg(test)]
mod tests;
