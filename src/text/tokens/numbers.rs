//! Tells `2FA`, `16S` and `3D-printed`, which are words, from `1990s`, `20th` and `10km`.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::text::data_words;

static UNITS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| data_words(include_str!("../../../data/units.txt")).collect());

/// For a word as it is written.
pub(in crate::text) fn is_number(word: &str) -> bool {
    let rest = word.trim_start_matches(char::is_numeric);
    let digits = word.len() - rest.len();
    if digits == 0 {
        return false;
    }
    // `7-Eleven` and `5-HT`, but not `10-year`.
    let (is_joined, rest) = rest.strip_prefix('-').map_or((true, rest), |rest| (false, rest));
    let letters = &rest[..rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len())];
    let is_capitals = !letters.contains(char::is_lowercase);
    let is_word = match letters.as_bytes() {
        _ if digits > 3 || rest[letters.len()..].starts_with(char::is_alphanumeric) => false,
        [] => false,
        [b'd' | b'D'] => digits == 1,
        _ if !is_joined => digits == 1 && letters.len() > 1 && is_capitals && !UNITS.contains(&*letters.to_lowercase()),
        [b'g' | b'k'] => digits == 1,
        // Alone, most capitals are multiples, units or labels.
        [letter] => is_capitals && (b"SP".contains(letter) || (digits == 1 && b"GKM".contains(letter))),
        _ => (is_capitals || digits == 1) && !UNITS.contains(&*letters.to_lowercase()),
    };
    !is_word
}
