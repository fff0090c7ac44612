//! Makes spellings that a reader cannot tell apart the same.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::escapes::decoded;
use super::script::ARABIC;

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
pub(super) fn unify<'t>(text: &'t str, language: &str) -> Cow<'t, str> {
    let text = decoded(text);
    // Most text has only letters and marks that stay as they are, and normalising is slow.
    let stays = |c: char| matches!(c, '\0'..='\x7f' | 'À'..='ı' | 'Ł'..='ň' | 'Ō'..='ž' | 'Ѐ'..='џ' | '£' | '«' | '»' | '–' | '—' | '“'..='„' | '€');
    if text.is_ascii() || text.chars().all(stays) {
        return text;
    }
    let is_persian = language == "fa" || !ARABIC.contains(&language);
    // NFKC would glue "TM" or a footnote's number to the word before.
    let apart = |c: char| if matches!(c, '™' | '¹' | '²' | '³' | '⁰' | '⁴'..='⁹') { ' ' } else { c };
    let unified = |c: char| match c {
        '\u{2018}' | '\u{2019}' | '\u{2bc}' | '׳' => Some('\''),
        '״' => Some('"'),
        '\u{2010}' | '\u{2011}' => Some('-'),
        'ي' | 'ى' if is_persian => Some('ی'),
        'ك' if is_persian => Some('ک'),
        'ة' | 'ۀ' if is_persian => Some('ه'),
        // Soft hyphens, marks of direction and stress, Arabic's elongation, and its and Hebrew's optional vowels.
        '\u{ad}' | '\u{200d}'..='\u{200f}' | '\u{301}' | '\u{640}' | '\u{64b}'..='\u{654}' => None,
        '\u{591}'..='\u{5bd}' | '\u{5bf}' | '\u{5c1}' | '\u{5c2}' => None,
        _ => Some(western_digit(c)),
    };
    let text: String = text.chars().map(apart).nfkc().filter_map(unified).collect();
    if text.contains(['\u{e4d}', '\u{ecd}']) { with_sara_am(&text) } else { text }.into()
}

/// NFKC takes the vowel AM of Thai and Lao apart, and no dictionary or keyboard has it so.
fn with_sara_am(text: &str) -> String {
    static PARTS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        ["\u{e4d}([\u{e48}-\u{e4b}]?)\u{e32}", "\u{ecd}([\u{ec8}-\u{ecb}]?)\u{eb2}"]
            .map(|pattern| Regex::new(pattern).expect("valid"))
    });
    PARTS[1].replace_all(&PARTS[0].replace_all(text, "${1}\u{e33}"), "${1}\u{eb3}").into_owned()
}

/// In Turkish, `I` is the capital of `ı`, except in abbreviations such as `API`.
pub(super) fn lower_case(word: &str, language: &str) -> String {
    let is_abbreviation = || word.len() <= 4 && word.is_ascii() && !word.contains(char::is_lowercase);
    let has_dotless = matches!(language, "tr" | "az") && word.contains('I') && !is_abbreviation();
    match has_dotless || word.contains('İ') {
        true => word.replace('I', if has_dotless { "ı" } else { "i" }).replace('İ', "i").to_lowercase(),
        false => word.to_lowercase(),
    }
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

/// The same without the marks that spellings of one word differ in: `e-mail` and `email`, `u.k.` and `uk`.
pub(super) fn solid(word: &str) -> Cow<'_, str> {
    let is_initials = || word.split('.').all(|part| part.chars().count() <= 2) && !word.starts_with('.');
    match word.contains(['-', '.']) {
        true => skeleton(word).replace(|c| c == '-' || (c == '.' && is_initials()), "").into(),
        false => skeleton(word),
    }
}

/// A word as the tables spell it.
pub(crate) fn fold(word: &str, language: Option<&str>) -> String {
    let language = language.unwrap_or("en");
    lower_case(&unify(&clean(word), language), language)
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

    #[test]
    fn turkish_has_two_letters_i() {
        assert_eq!(fold("İklim", Some("tr")), "iklim");
        assert_eq!(["Irmak", "IŞIK", "API"].map(|word| fold(word, Some("tr"))), ["ırmak", "ışık", "api"]);
        assert_eq!(fold("İzmir In", Some("en")), "izmir in");
    }
}
