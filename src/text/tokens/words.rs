//! Where a word ends, when marks are part of it: `well-known`, `U.S.`, `R&D`, `Node.js`, `.NET`, `C++`.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use unicode_normalization::char::is_combining_mark;

use crate::text::data_words;
use crate::text::script::is_unspaced;
use crate::text::spelling::HALF_SPACE;
use crate::text::stop_words::is_listed_anywhere;

static EXTENSIONS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| data_words(include_str!("../../../data/extensions.txt")).collect());

pub(super) fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || (!c.is_ascii() && is_combining_mark(c))
}

/// A full stop after these ends no sentence.
pub(super) fn is_title(word: &str) -> bool {
    matches!(word, "Mr" | "Mrs" | "Ms" | "Dr" | "Prof" | "St" | "vs")
}

/// Of the word with which the text starts.
pub(super) fn length(text: &str) -> usize {
    if let Some(length) = dunder_length(text) {
        return length;
    }
    let dot = usize::from(text.starts_with('.'));
    let mut end = dot + plain_length(&text[dot..]);
    end += hebrew_acronym_length(&text[..end], &text[end..]).unwrap_or(0);
    if !matches!(text.as_bytes().get(end), Some(b'.' | b'&' | b'+' | b'#' | b' ')) {
        return end;
    }
    let initials = initials_length(text, end).or_else(|| doubled_initials_length(text));
    if let Some(length) = initials.or_else(|| ampersand_length(text, end)) {
        return length;
    }
    while let Some(length) = extension_length(&text[..end], &text[end..]) {
        end += length;
    }
    // C++ and C#, but not `i++` or a URL's fragment.
    let mark = ["++", "#"].into_iter().find(|mark| end == 1 && text[end..].starts_with(mark));
    let mark = mark
        .filter(|mark| text.starts_with(['C', 'c', 'F']) && !text[end + mark.len()..].starts_with(char::is_alphabetic));
    end + mark.map_or(0, str::len)
}

/// A word may have single hyphens, underscores, apostrophes, Catalan dots and Persian half-spaces inside it.
fn plain_length(text: &str) -> usize {
    let mut end = 0;
    for (at, c) in text.char_indices() {
        if c.is_ascii_alphanumeric() || (!c.is_ascii() && is_letter(c) && !is_unspaced(c)) {
            end = at + c.len_utf8();
        } else if at != end || !matches!(c, '-' | '_' | '\'' | '·' | HALF_SPACE) {
            break;
        }
    }
    end
}

/// `U.S.`, `e.g.` and `Ph.D.`, with or without the last dot. `first` is where the first letters end.
fn initials_length(text: &str, first: usize) -> Option<usize> {
    let is_initial = |letters: &str| {
        let mut rest = letters.chars();
        rest.next().is_some_and(char::is_alphabetic) && rest.next().is_none()
    };
    let is_short = |letters: &str| is_initial(letters) || matches!(letters, "Ph" | "Sc" | "LL" | "bl" | "ex" | "eks");
    text[first..].strip_prefix('.').filter(|_| is_short(&text[..first]))?;
    let mut end = first;
    while let Some(rest) = text[end..].strip_prefix('.') {
        let letters = &rest[..rest.find(|c| !is_letter(c)).unwrap_or(rest.len())];
        if !is_short(letters) {
            break;
        }
        end += 1 + letters.len();
    }
    let has_last_dot = text[end..].starts_with('.');
    // `a.b` is rather a piece of code.
    let is_clear = has_last_dot || text.starts_with(char::is_uppercase) || matches!(&text[..end], "e.g" | "i.e");
    let length = end + usize::from(has_last_dot);
    let possessive = if text[length..].starts_with("'s") { 2 } else { 0 };
    (end > first && is_clear).then_some(length + possessive)
}

/// Spanish doubles the initials of a plural: `EE. UU.` and `RR.HH.`
fn doubled_initials_length(text: &str) -> Option<usize> {
    let is_doubled = |part: &[u8]| matches!(part, [a @ b'A'..=b'Z', b, b'.', ..] if a == b);
    let second = if text.as_bytes().get(3) == Some(&b' ') { 4 } else { 3 };
    (is_doubled(text.as_bytes()) && is_doubled(&text.as_bytes()[second..])).then_some(second + 3)
}

/// Of a quotation mark and the last letter, which may be a plural's ending.
fn hebrew_acronym_length(head: &str, after: &str) -> Option<usize> {
    let is_hebrew = |c: char| ('א'..='ת').contains(&c);
    let rest = after.strip_prefix('"').filter(|_| head.ends_with(is_hebrew))?;
    let tail = rest.split(|c| !is_hebrew(c)).next()?;
    (tail.strip_suffix("ים").unwrap_or(tail).chars().count() == 1).then_some(1 + tail.len())
}

/// Python's `__init__`.
fn dunder_length(text: &str) -> Option<usize> {
    let rest = text.strip_prefix("__")?;
    let name = &rest[..plain_length(rest)];
    let is_name = !name.is_empty() && name.bytes().all(|c| c.is_ascii_lowercase() || c == b'_');
    (is_name && rest[name.len()..].starts_with("__")).then_some(name.len() + 4)
}

/// `R&D`, `AT&T`, `S&Ls` and `R & D`.
fn ampersand_length(text: &str, first: usize) -> Option<usize> {
    let (head, after) = text.split_at(first);
    let rest = after.strip_prefix('&').or_else(|| after.strip_prefix(" & "))?;
    let tail = &rest[..rest.find(|c| !is_letter(c)).unwrap_or(rest.len())];
    let is_short = |part: &str, most| (1..=most).contains(&part.len()) && part.bytes().all(|c| c.is_ascii_alphabetic());
    let is_capitals = |part: &str| !part.contains(char::is_lowercase);
    let is_one = match after.starts_with('&') {
        true if is_capitals(head) => is_short(head, 4) && is_short(tail, 4),
        true => is_short(head, 2) && is_short(tail, 1),
        false => is_short(head, 1) && is_short(tail, 1) && is_capitals(head) && is_capitals(tail),
    };
    is_one.then(|| text.len() - rest.len() + plain_length(rest))
}

/// Of a dot and what follows, if that belongs to the name. Other dots may only lack their space.
fn extension_length(name: &str, after: &str) -> Option<usize> {
    let rest = after.strip_prefix('.').filter(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic()))?;
    let letters = &rest[..rest.find(|c: char| !is_letter(c) && c != '_').unwrap_or(rest.len())];
    let is_evenly_cased = !letters.contains(char::is_uppercase) || !letters.contains(char::is_lowercase);
    let is_name = name.contains(char::is_alphabetic) && !rest[letters.len()..].starts_with('(');
    let is_known = || EXTENSIONS.contains(letters.to_ascii_lowercase().as_str());
    (is_name && (is_evenly_cased || matches!(letters, "Net" | "Js")) && is_known()).then(|| 1 + plain_length(rest))
}

/// How many of the marks before a word belong to it, as in `.NET`, `.htaccess` and `__init__`. The word is at `start`.
pub(super) fn leading_marks(text: &str, start: usize, is_first: bool) -> usize {
    if text[..start].ends_with("__") && dunder_length(&text[start - 2..]).is_some() {
        return 2;
    }
    let (marks, text) = text.split_at(start);
    let Some(before) = marks.strip_suffix('.') else { return 0 };
    let is_apart = before.ends_with([' ', '\n', '(', '"', '“', '/']) || (before.is_empty() && is_first);
    let word = &text[..text.find(|c| !is_letter(c)).unwrap_or(text.len())];
    let is_name = word.len() > 1
        && word.starts_with(|c: char| c.is_ascii_alphabetic())
        && (word == "Net" || !word.contains(char::is_lowercase) || !word.contains(char::is_uppercase));
    usize::from(is_apart && is_name && (word.eq_ignore_ascii_case("net") || !is_listed_anywhere(&word.to_lowercase())))
}

/// Of a URL, an e-mail address or a path with which the text starts. Their pieces are no words.
pub(super) fn address_length(before: &str, text: &str) -> Option<usize> {
    let length = text.bytes().position(|c| !c.is_ascii_alphanumeric() && !b"._-".contains(&c)).unwrap_or(text.len());
    let is_address = match &text.as_bytes()[length..] {
        [b':', b'/', b'/', ..] => true,
        [b'@', next, ..] => next.is_ascii_alphanumeric(),
        [b'/', ..] if before.ends_with('/') && before.len() > 1 => true,
        _ => text.starts_with("www.") && length > 4,
    };
    let address =
        (is_address && length > 0).then(|| text.split(|c: char| !c.is_ascii_graphic() || c == '<').next())??;
    Some(address.trim_end_matches(|c: char| !c.is_ascii_alphanumeric()).len().max(length))
}
