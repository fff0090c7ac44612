//! Finds the abbreviations that a text defines in brackets. Only the words around a bracket are read.

use serde::Serialize;

use super::initials::{is_abbreviation, start_of_meaning};
use super::is_function_word;
use super::variants::american;
use crate::text::inflection::stem_of;
use crate::text::script::{is_han_or_kana, is_unspaced};
use crate::text::spelling::fold;

/// Longer brackets hold a remark.
const MOST_CHARS: usize = 100;
const BYTES_BEFORE: usize = 400;
const MOST_WORDS: usize = 12;
const LEAST_STEM: usize = 4;
const LONGEST_ENDING: usize = 3;
const QUOTES: [char; 11] = ['"', '“', '”', '„', '«', '»', '‘', '’', '\'', '「', '」'];
/// Chinese and Japanese have no capitals, and say "for short".
const FOR_SHORT: [&str; 3] = ["简称", "簡稱", "略称"];

/// Both names are folded.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Definition {
    pub(super) abbreviation: String,
    pub(super) meaning: String,
}

pub(crate) fn definitions(text: &str, language: Option<&str>) -> Vec<Definition> {
    let mut found = Vec::new();
    for (open, close) in [('(', ')'), ('[', ']'), ('（', '）')] {
        for (at, _) in text.match_indices(open) {
            let start = (at.saturating_sub(BYTES_BEFORE)..at).find(|own| text.is_char_boundary(*own)).unwrap_or(at);
            let (before, after) = (&text[start..at], &text[at + open.len_utf8()..]);
            let is_call = open.is_ascii() && !before.ends_with(|c: char| c.is_whitespace() || is_unspaced(c));
            let end = after.char_indices().take(MOST_CHARS).find(|(_, c)| *c == close).filter(|_| !is_call);
            if let Some((short, long)) = end.and_then(|(end, _)| defined(before.trim_end(), &after[..end], language)) {
                let long = fold(&long, language);
                let long = if elides(language) { long.replace("' ", "'") } else { long };
                let long = long.strip_suffix("'s").unwrap_or(&long);
                found.extend(singular(short, long, language));
                found.push(Definition { abbreviation: fold(short, language), meaning: long.to_owned() });
            }
        }
    }
    found
}

/// The abbreviation and its meaning, as they are written.
fn defined<'t>(before: &'t str, inside: &'t str, language: Option<&str>) -> Option<(&'t str, String)> {
    let mut items = inside.split([',', ';', '，', '；']).map(|item| item.trim().trim_matches(QUOTES));
    let (first, second) = (items.next()?, items.next().unwrap_or(""));
    let last = before.rsplit(|c: char| c.is_whitespace() || is_unspaced(c)).next()?.trim_matches(QUOTES);
    // write-ahead log (WAL)
    let after_meaning = || {
        let words = is_abbreviation(first).then(|| last_words(before, language))?;
        let start = start_of_meaning(without_plural(first), &words, language)?;
        Some((first, words[start..].join(" ")))
    };
    // WAL (write-ahead log), (write-ahead log, WAL) and (WAL, write-ahead log)
    let whole = |short: &'t str, long: &str| {
        let words = is_abbreviation(short).then(|| last_words(long, language))?;
        let start = start_of_meaning(without_plural(short), &words, language)?;
        let has_article = start == 1 && is_function_word(&fold(words[0], language), language);
        let is_all = (start == 0 || has_article) && long.starts_with(words[0]);
        is_all.then(|| (short, words[start..].join(" ")))
    };
    after_meaning()
        .or_else(|| whole(last, first))
        .or_else(|| whole(second, first))
        .or_else(|| whole(first, second))
        .or_else(|| in_characters(before, first))
}

/// Back to the nearest mark or piece of code.
fn last_words<'t>(text: &'t str, language: Option<&str>) -> Vec<&'t str> {
    let is_in_word = |c: char| (c.is_alphanumeric() && !is_unspaced(c)) || "-‐‑/&'’".contains(c);
    let mut words = Vec::new();
    for chunk in text.trim_end_matches(QUOTES).split_whitespace().rev().take(MOST_WORDS) {
        let head = chunk.trim_end_matches(is_in_word);
        let word = chunk[head.len()..].trim_start_matches(QUOTES);
        let is_apart =
            head.is_empty() || head.ends_with(|c| QUOTES.contains(&c) || is_unspaced(c) || "([，".contains(c));
        if !is_apart || !(word.starts_with(char::is_alphanumeric) || word == "&") {
            break;
        }
        words.extend(word.split_inclusive(|c| elides(language) && matches!(c, '\'' | '’')).rev());
        if word != chunk {
            break;
        }
    }
    words.reverse();
    words
}

/// Whether `l'eau` is two words.
fn elides(language: Option<&str>) -> bool {
    matches!(language, Some("fr" | "it" | "ca"))
}

/// 北京大学（简称北大）
fn in_characters<'t>(before: &str, inside: &'t str) -> Option<(&'t str, String)> {
    let (_, short) = FOR_SHORT.iter().filter(|_| !inside.is_ascii()).find_map(|mark| inside.split_once(mark))?;
    let short = short.trim_start_matches(['为', '為', '：', ':']).trim_matches(QUOTES);
    let mut run = before.char_indices().rev().take(2 * MOST_WORDS).take_while(|(_, c)| is_han_or_kana(*c));
    let mut start = before.len();
    for wanted in short.chars().rev() {
        (start, _) = run.find(|(_, c)| *c == wanted)?;
    }
    // `华为` in `华为技术有限公司` needs no rule, and may not be where the name begins.
    (short.chars().count() > 1 && !before[start..].contains(short)).then(|| (short, before[start..].to_owned()))
}

fn without_plural(short: &str) -> &str {
    short.strip_suffix('s').filter(|rest| !rest.ends_with(char::is_lowercase)).unwrap_or(short)
}

/// `confidence intervals (CIs)` defines `CI` too.
fn singular(short: &str, long: &str, language: Option<&str>) -> Option<Definition> {
    let one = Some(without_plural(short)).filter(|one| *one != short && language.is_none_or(|own| own == "en"))?;
    let (noun, rest) = long.split_at(long.find(" of ").unwrap_or(long.len()));
    let (modifiers, plural) = noun.split_at(noun.rfind([' ', '-']).map_or(0, |at| at + 1));
    let base = Some(stem_of(plural, "en")).filter(|base| base != plural && plural.ends_with('s'))?;
    Some(Definition { abbreviation: fold(one, language), meaning: format!("{modifiers}{base}{rest}") })
}

/// Whether two meanings of one abbreviation differ only in spelling, endings and function words.
/// The share of letters that they have in common would not do: `asian` and `african development bank` have most.
pub(crate) fn is_same_meaning(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|meaning| {
        let words =
            meaning.split([' ', '-', '/', '&']).filter(|word| !word.is_empty() && !is_function_word(word, None));
        Vec::from_iter(words.map(american))
    });
    (one.len() == other.len() && one.iter().zip(&other).all(|(one, other)| is_same_word(one, other)))
        || one.concat().trim_end_matches('s') == other.concat().trim_end_matches('s')
}

/// But for its ending, or for one letter after its stem.
fn is_same_word(one: &str, other: &str) -> bool {
    let matches = Vec::from_iter(one.chars().zip(other.chars()).map(|(a, b)| a == b));
    let (shared, slips) = (matches.iter().take_while(|own| **own).count(), matches.iter().filter(|own| !**own).count());
    slips == 0 || (shared >= LEAST_STEM && (slips == 1 || shared + LONGEST_ENDING >= matches.len()))
}
