//! English plurals and verb forms. A stemmer would also join `university` to `universe`.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::data_words;

static IRREGULAR: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!("../../../data/inflections/en.txt").lines().filter(|line| !line.starts_with('#'));
    let pairs = lines.filter_map(|line| line.split_once(' '));
    pairs.flat_map(|(base, forms)| forms.split(' ').map(move |form| (form, base))).collect()
});
static WHOLE: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| data_words(include_str!("../../../data/inflections/en-whole.txt")).collect());
static SILENT_E: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| data_words(include_str!("../../../data/inflections/en-silent-e.txt")).collect());

pub(super) fn base(word: &str) -> String {
    if let Some(base) = IRREGULAR.get(word) {
        return (*base).to_owned();
    }
    let changed = match word {
        _ if word.len() < 4 || WHOLE.contains(word) => None,
        _ if word.ends_with('s') => singular(word),
        // `well-known` and `read_string` are no verbs.
        _ if !word.bytes().all(|byte| byte.is_ascii_lowercase()) => None,
        _ if word.ends_with("ied") => Some(format!("{}y", &word[..word.len() - 3])),
        _ if word.ends_with("eed") => None,
        _ => word.strip_suffix("ed").or_else(|| word.strip_suffix("ing")).and_then(verb),
    };
    changed.unwrap_or_else(|| word.to_owned())
}

pub(in crate::text) fn irregular_forms(base: &str) -> impl Iterator<Item = &'static str> {
    IRREGULAR.iter().filter(move |(_, own)| **own == base).map(|(form, _)| *form)
}

fn ends_with_any(word: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| word.ends_with(ending))
}

fn singular(word: &str) -> Option<String> {
    let without_s = &word[..word.len() - 1];
    let is_abbreviation = ends_with_any(word, &["apis", "uris", "guis", "pus", "menus"]) && word.len() <= 5;
    if SILENT_E.contains(without_s) || is_abbreviation {
        return Some(without_s.to_owned());
    }
    let is_field = word.ends_with("ics") && !matches!(word, "topics" | "metrics" | "critics" | "clinics" | "fabrics");
    if ends_with_any(word, &["ss", "us", "is"]) || (is_field && !word.ends_with("istics")) {
        return None;
    }
    let stem = without_s.strip_suffix('e').filter(|stem| {
        let is_latin = stem.ends_with("us") && !stem.ends_with("ous");
        is_latin || WHOLE.contains(stem) || ends_with_any(stem, &["ss", "x", "ch", "sh", "zz", "o", "i"])
    });
    Some(match stem {
        Some(stem) => stem.strip_suffix('i').map_or_else(|| stem.to_owned(), |stem| format!("{stem}y")),
        None => without_s.to_owned(),
    })
}

fn is_vowel(letter: u8) -> bool {
    matches!(letter, b'a' | b'e' | b'i' | b'o' | b'u' | b'y')
}

/// The verb whose `-ed` or `-ing` left this stem.
fn verb(stem: &str) -> Option<String> {
    let letters = stem.as_bytes();
    let syllables = letters.chunk_by(|a, b| is_vowel(*a) == is_vowel(*b)).filter(|run| is_vowel(run[0])).count();
    let &[.., third, second, last] = letters else { return None };
    if syllables == 0 {
        return None;
    }
    let with_e = format!("{stem}e");
    if SILENT_E.contains(with_e.as_str()) {
        return Some(with_e);
    }
    let is_doubled = match last {
        b'l' => syllables > 1 && matches!(third, b'e' | b'o') && !ends_with_any(stem, &["spell", "sell", "nroll"]),
        _ => b"bdgmnprt".contains(&last) && letters.len() > 3,
    };
    if second == last {
        return Some(stem[..stem.len() - usize::from(is_doubled)].to_owned());
    }
    let has_short_end = (!is_vowel(third) || stem[..stem.len() - 2].ends_with("qu")) && is_vowel(second);
    let lost_an_e = match last {
        b'c' | b'v' | b'u' | b'z' => true,
        b's' => !ends_with_any(stem, &["focus", "bias", "alias"]),
        b'g' => second != b'n' || ends_with_any(stem, &["chang", "rang", "eng", "plung"]),
        b'l' if b"bcdfgkptz".contains(&second) => true,
        b'w' | b'x' | b'y' | b'a' | b'e' | b'i' | b'o' => false,
        _ if syllables == 1 => has_short_end,
        _ => ends_with_any(stem, &["iat", "uat"]) || (has_short_end && ends_with_any(stem, LONG_ENDINGS)),
    };
    Some(if lost_an_e { with_e } else { stem.to_owned() })
}

/// In a longer verb, these mostly have an `e` after them: `locate`, `combine`, `measure`.
#[rustfmt::skip]
const LONG_ENDINGS: &[&str] = &[
    "at", "ut", "ot", "ur", "ir", "ar", "ad", "id", "od", "ud", "ib", "in", "il", "ul", "am", "um", "ak", "ik", "ok",
];
