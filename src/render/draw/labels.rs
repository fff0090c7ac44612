//! The room that a label needs. The reader's fonts are unknown, so widths are on the generous side of the usual ones.

use unicode_width::UnicodeWidthChar;

use crate::base::display::{printable, shorten_between_words};

const LONGEST_LABEL: usize = 40;

pub(super) fn label(word: &str) -> String {
    printable(&shorten_between_words(word, LONGEST_LABEL))
}

/// Words with commas between them, which face the other way in Arabic script.
pub(super) fn list(words: &str) -> String {
    let is_arabic = words.starts_with(|first| matches!(first, '\u{600}'..='\u{8ff}'));
    label(&if is_arabic { words.replace(", ", "، ") } else { words.to_owned() })
}

pub(crate) fn is_right_to_left(text: &str) -> bool {
    text.chars().find(|c| c.is_alphabetic()).is_some_and(|first| matches!(first, '\u{590}'..='\u{8ff}'))
}

/// In units of the font's size.
pub(super) fn width(text: &str) -> f64 {
    let of_character = |c: char| match c {
        'i' | 'j' | 'l' | '\'' | '.' | ',' | ':' | ';' | ' ' | '!' | '|' => 0.3,
        'f' | 't' | 'r' | '-' | '(' | ')' | '/' => 0.4,
        'm' | 'w' | 'æ' | 'œ' | 'ж' | 'ш' | 'щ' | 'ю' | 'ы' | 'ф' | '%' | '@' | '…' | 'M' | 'W' => 0.95,
        'س' | 'ش' | 'ص' | 'ض' => 1.05,
        'ا' | 'آ' | 'ل' | 'ر' | 'ز' | 'و' => 0.45,
        _ if c.is_uppercase() || c == '&' => 0.75,
        _ => match c.width() {
            Some(0) | None => 0.0,
            Some(2) if c > '\u{1f000}' => 1.3,
            Some(2) => 1.02,
            _ if c < '\u{180}' => 0.6,
            _ if c < '\u{900}' => 0.66,
            _ => 0.95,
        },
    };
    text.chars().map(of_character).sum()
}

/// Of a line, in units of the font's size. Most other scripts reach higher and lower than Latin.
pub(super) fn height(text: &str) -> f64 {
    if text.chars().all(|c| c < '\u{590}') { 1.4 } else { 1.75 }
}
