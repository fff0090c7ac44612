//! Which script a character belongs to.

/// The languages that are not written in Latin letters.
pub(super) const CYRILLIC: &[&str] = &["ru", "uk", "bg", "be", "sr", "mk", "kk", "mn", "ky", "tg"];
pub(super) const ARABIC: &[&str] = &["fa", "ar", "ur", "ps", "ug", "sd"];
#[rustfmt::skip]
pub(super) const OTHER_SCRIPTS: &[&str] = &[
    "zh", "ja", "ko", "el", "he", "yi", "hy", "ka", "am", "th", "km", "my", "lo", "hi", "mr", "ne", "bn", "gu", "pa", "or",
    "ta", "te", "kn", "ml", "si",
];

/// Chinese characters and Japanese kana.
pub(crate) fn is_han_or_kana(c: char) -> bool {
    matches!(c, '\u{3005}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}')
}

/// Those, and Thai, Lao, Burmese and Khmer.
pub(super) fn is_unspaced(c: char) -> bool {
    is_han_or_kana(c) || matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

pub(super) fn is_hiragana(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{309f}')
}

pub(super) fn is_latin(letter: char) -> bool {
    matches!(letter, '\0'..='\u{2ff}' | '\u{1e00}'..='\u{1eff}')
}

pub(super) fn is_hangul(c: char) -> bool {
    matches!(c, '\u{ac00}'..='\u{d7a3}')
}
