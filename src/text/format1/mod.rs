//! Words and keys as format 1 had them. Its snapshots, models and search indexes hold those keys, so this is frozen.

mod tokens;

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

pub(super) use tokens::for_each_word;

use super::inflection;

pub(super) fn unify(text: &str, is_persian: bool) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let unified = |c: char| match c {
        '\u{2018}' | '\u{2019}' | '\u{2bc}' => Some('\''),
        '\u{2010}' | '\u{2011}' => Some('-'),
        'ي' | 'ى' if is_persian => Some('ی'),
        'ك' if is_persian => Some('ک'),
        'ة' | 'ۀ' if is_persian => Some('ه'),
        '\u{660}'..='\u{669}' | '\u{6f0}'..='\u{6f9}' => char::from_digit(u32::from(c) % 16, 10),
        '\u{ad}' | '\u{200d}'..='\u{200f}' | '\u{301}' | '\u{640}' | '\u{64b}'..='\u{654}' => None,
        _ => Some(c),
    };
    text.chars().map(|c| if c == '™' { ' ' } else { c }).nfkc().filter_map(unified).collect()
}

/// The stemmers are shared with the present format. Before one changes, copy it here.
pub(super) fn key_of(form: &str, language: &str) -> String {
    inflection::stem_of(form, language)
}

/// An index has a stop word by its form, and the stop lists were others.
pub(super) fn search_keys(form: &str, language: &str) -> Vec<String> {
    let key = key_of(form, language);
    if key == form { vec![key] } else { vec![key, form.to_owned()] }
}

/// Whether it is a word, and no number.
pub(super) fn is_word(form: &str) -> bool {
    form.starts_with(char::is_alphabetic) || matches!(form.as_bytes(), [b'1'..=b'9', b'd' | b'g' | b'k'])
}
