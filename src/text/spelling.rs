//! Makes spellings that a reader cannot tell apart the same.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::word_language::Languages;

pub(super) const HALF_SPACE: char = '\u{200c}';

/// Text as it is stored: composed accents, single spaces, and nothing invisible.
pub(crate) fn clean(text: &str) -> String {
    let is_invisible = |c: char| c.is_control() || matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}');
    let trimmed = text.trim_ascii();
    if trimmed.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~')) && !trimmed.contains("  ") {
        return trimmed.to_owned();
    }
    let mut cleaned = String::with_capacity(text.len());
    for word in text.split_whitespace().filter(|word| !word.chars().all(is_invisible)) {
        if !cleaned.is_empty() {
            cleaned.push(' ');
        }
        word.split(is_invisible).for_each(|part| cleaned.push_str(part));
    }
    if cleaned.is_ascii() || is_nfc(&cleaned) { cleaned } else { cleaned.nfc().collect() }
}

/// One spelling for look-alike letters and marks. Case is kept, because YAKE scores it.
pub(super) fn unify<'a>(text: &'a str, language: Option<&str>) -> Cow<'a, str> {
    if text.is_ascii() {
        return text.into();
    }
    let is_persian = Languages::of_page(language).arabic == "fa";
    let unified = |c: char| match c {
        '\u{2018}' | '\u{2019}' | '\u{2bc}' => Some('\''),
        '\u{2010}' | '\u{2011}' => Some('-'),
        'ي' | 'ى' if is_persian => Some('ی'),
        'ك' if is_persian => Some('ک'),
        'ة' | 'ۀ' if is_persian => Some('ه'),
        '\u{660}'..='\u{669}' | '\u{6f0}'..='\u{6f9}' => char::from_digit(u32::from(c) % 16, 10),
        // Soft hyphens, marks of direction and stress, and Arabic's elongation and optional vowels.
        '\u{ad}' | '\u{200d}'..='\u{200f}' | '\u{301}' | '\u{640}' | '\u{64b}'..='\u{654}' => None,
        _ => Some(c),
    };
    // NFKC would glue "TM" to the word before.
    text.chars().map(|c| if c == '™' { ' ' } else { c }).nfkc().filter_map(unified).collect()
}

/// A folded word without what its writers often leave out: half-spaces, hamzas and the dots of `ё`.
pub(super) fn skeleton(word: &str) -> Cow<'_, str> {
    let plain = |c: char| match c {
        HALF_SPACE => None,
        'أ' | 'إ' => Some('ا'),
        'ؤ' => Some('و'),
        'ё' => Some('е'),
        _ => Some(c),
    };
    if word.is_ascii() { word.into() } else { word.chars().filter_map(plain).collect() }
}

/// A word as the tables spell it.
pub(crate) fn fold(word: &str, language: Option<&str>) -> String {
    unify(&clean(word), language).to_lowercase()
}

/// Arabic and Persian digits as 0 to 9.
pub(crate) fn western_digit(c: char) -> char {
    match c {
        '\u{660}'..='\u{669}' | '\u{6f0}'..='\u{6f9}' => char::from_digit(u32::from(c) % 16, 10).unwrap_or(c),
        _ => c,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn look_alikes_fold_to_one_word() {
        assert_eq!(fold(" Cafe\u{301} ", None), "café");
        assert_eq!(fold("har\u{ad}bour O’Neill ﬁsh", None), "harbour o'neill fish");
        assert_eq!(fold("كيك", Some("fa")), "کیک");
        assert_eq!(fold("كيك", Some("ar")), "كيك");
    }
}
