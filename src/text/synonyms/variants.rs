//! The other ways to spell a word. They go by rules, since words that are a letter apart are mostly different words.

use std::sync::LazyLock;

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::is_function_word;
use crate::text::script::is_latin;
use crate::text::spelling::{skeleton, solid};

/// A shorter word with other accents is often another word.
const LEAST_ACCENTED: usize = 5;

/// Each with the American one, and with its `letters_of`, which rule out most words at once.
static BRITISH_PARTS: LazyLock<Vec<(&str, &str, u32)>> = LazyLock::new(|| {
    let lines = include_str!("../../../data/spellings.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(' ')).map(|(own, other)| (own, other, letters_of(own))).collect()
});

/// A bit for each of a to z.
fn letters_of(word: &str) -> u32 {
    word.bytes().filter(u8::is_ascii_lowercase).fold(0, |bits, letter| bits | (1 << (letter - b'a')))
}

#[derive(Debug, Serialize)]
pub(crate) struct Variant {
    pub(super) spelling: String,
    /// `english` if the two are one word only in that language; else `initials`, `spaced` or `joined`.
    pub(super) change: &'static str,
}

/// The plainer spellings that this folded form may have. Only a corpus can tell whether they exist.
pub(crate) fn other_spellings(form: &str) -> Vec<Variant> {
    let english = if form.contains([' ', '-']) { None } else { unaccented(form).or_else(|| Some(american(form))) };
    let english = english.map(|spelling| Variant { spelling, change: "english" });
    joined(form).into_iter().chain(english).filter(|variant| variant.spelling != form).collect()
}

/// Without its hyphens, space or dots, and without what writers of Russian and Persian leave out.
fn joined(form: &str) -> Option<Variant> {
    let parts: Vec<&str> = form.split(['-', ' ']).collect();
    let spelling = solid(&parts.concat()).into_owned();
    let length = spelling.chars().count();
    let change = match parts[..] {
        [_] if form.contains('.') => form.ends_with('.').then_some("initials")?,
        [_] => (skeleton(form) != form && length >= LEAST_ACCENTED).then_some("joined")?,
        // Here the hyphen is what tells `re-sign` from `resign`. In `re-enter` it only parts two vowels.
        ["re", rest] if !rest.starts_with(['e', 'i', 'o', 'u']) => return None,
        [head, tail] if head.ends_with(char::is_numeric) && tail.starts_with(char::is_numeric) => return None,
        [_, _] if is_function_word(&spelling, None) => return None,
        [_, _] if form.contains(' ') => "spaced",
        // `JAM-A` is no `JAMA`.
        [_, tail]
            if (length <= 3 && !form.contains(char::is_numeric))
                || length == 2
                || matches!(tail.as_bytes(), [b'a'..=b'z']) =>
        {
            "initials"
        }
        [_, _] => "joined",
        // More parts are run together only in code.
        _ => return None,
    };
    Some(Variant { spelling, change })
}

pub(super) fn american(form: &str) -> String {
    let mut word = form.to_owned();
    // Each needs a syllable before it, so `four`, `prise` and `stalled` are not `for`, `prize` and `staled`.
    let mut change = |from: &str, to: &str, fits: fn(&str) -> bool| {
        let has_syllable = |at: &usize| word[..*at].contains(['a', 'e', 'i', 'o', 'u', 'y']);
        let last = word.as_bytes().windows(from.len()).rposition(|own| own == from.as_bytes());
        if let Some(at) = last.filter(has_syllable).filter(|at| fits(&word[at + from.len()..])) {
            word.replace_range(at..at + from.len(), to);
        }
    };
    change("our", "or", |_| true);
    change("is", "iz", |end| matches!(end, "e" | "es" | "ed" | "er" | "ers" | "ing") || end.starts_with("ation"));
    // `analyses` is a noun too.
    change("lys", "lyz", |end| matches!(end, "e" | "ed" | "er" | "ers" | "ing"));
    for (from, to) in [("ell", "el"), ("all", "al")] {
        change(from, to, |end| matches!(end, "ed" | "ing" | "er" | "ers" | "or" | "ors" | "ous"));
    }
    let letters = letters_of(form);
    for (british, american, _) in BRITISH_PARTS.iter().filter(|(.., own)| own & !letters == 0) {
        let (part, is_start) = british.strip_prefix('^').map_or((*british, false), |part| (part, true));
        if (is_start && word.starts_with(part)) || (!is_start && word.contains(part)) {
            word = word.replacen(part, american, 1);
        }
    }
    word
}

/// A last `é` makes `résumé` and `exposé` other words, as an umlaut does with the German that a page quotes.
fn unaccented(form: &str) -> Option<String> {
    let is_optional = !form.is_ascii()
        && form.chars().all(|c| is_latin(c) && !matches!(c, 'ä' | 'ö' | 'ü'))
        && form.chars().count() >= LEAST_ACCENTED
        && !form.trim_end_matches('s').ends_with('é');
    is_optional.then(|| form.nfd().filter(|c| !is_combining_mark(*c)).collect())
}
