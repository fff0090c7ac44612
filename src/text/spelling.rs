//! Makes spellings that a reader cannot tell apart the same.

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Text as it is stored: composed accents, single spaces, and nothing invisible.
pub(crate) fn clean(text: &str) -> String {
    let is_invisible = |c: char| c.is_control() || matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}');
    let mut cleaned = String::with_capacity(text.len());
    for word in text.split_whitespace().filter(|word| !word.chars().all(is_invisible)) {
        if !cleaned.is_empty() {
            cleaned.push(' ');
        }
        cleaned.extend(word.chars().filter(|&c| !is_invisible(c)));
    }
    if cleaned.is_ascii() || is_nfc(&cleaned) { cleaned } else { cleaned.nfc().collect() }
}

/// One spelling for look-alike letters and marks. Case is kept, because YAKE scores it.
pub(super) fn unify(text: &str, language: Option<&str>) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let is_persian = language == Some("fa");
    let unified = |c: char| match c {
        '\u{2018}' | '\u{2019}' | '\u{2bc}' => Some('\''),
        '\u{2010}' | '\u{2011}' => Some('-'),
        'ي' | 'ى' if is_persian => Some('ی'),
        'ك' if is_persian => Some('ک'),
        // Soft hyphens, and Arabic's elongation and optional vowel marks.
        '\u{ad}' | '\u{640}' | '\u{64b}'..='\u{652}' => None,
        _ => Some(c),
    };
    // NFKC would glue "TM" to the word before.
    text.chars().map(|c| if c == '™' { ' ' } else { c }).nfkc().filter_map(unified).collect()
}

/// A word as the tables spell it.
pub(crate) fn fold(word: &str, language: Option<&str>) -> String {
    unify(&clean(word), language).to_lowercase()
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
