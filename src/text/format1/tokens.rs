//! Format 1's tokeniser.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use crate::text::script::is_unspaced;
use crate::text::spelling::HALF_SPACE;
use crate::text::tokens::{Gap, Segmenter};

const MAX_WORD_CHARS: usize = 40;

/// Calls `visit` with each word's place in the text. The first word starts a sentence.
/// `han` is the language of its Chinese characters.
pub(in crate::text) fn for_each_word(text: &str, han: &str, mut visit: impl FnMut(Range<usize>, Gap)) {
    let (mut at, mut carried) = (0, Gap::SentenceEnd);
    let mut previous = "";
    let segmenter = Segmenter::of(text, han);
    while let Some(skipped) = text[at..].find(char::is_alphanumeric) {
        let gap = gap_of(previous, &text[at..at + skipped]).max(std::mem::replace(&mut carried, Gap::Space));
        let start = at + skipped;
        if text[start..].starts_with(is_unspaced) {
            let run = text[start..].split(|c: char| !is_unspaced(c) || !is_letter(c)).next().unwrap_or("");
            let mut word_start = 0;
            for end in segmenter.word_ends(run) {
                visit(start + word_start..start + end, if word_start == 0 { gap } else { Gap::Space });
                word_start = end;
            }
            (at, previous) = (start + run.len(), run);
            continue;
        }
        at = start + word_length(&text[start..]);
        previous = &text[start..at];
        if let Some(length) =
            address_length(&text[at - previous.len() - skipped..start], &text[start..], previous.len())
        {
            (at, carried) = (start + length, gap.max(Gap::Pause));
        } else if previous.len() > MAX_WORD_CHARS && previous.chars().nth(MAX_WORD_CHARS).is_some() {
            carried = gap.max(Gap::Pause);
        } else if let Some(stem) = without_clitic(previous) {
            visit(start + stem.start..start + stem.end, gap);
            carried = if start + stem.end < at { Gap::Pause } else { Gap::Space };
        } else {
            carried = gap.max(Gap::Pause);
        }
    }
}

/// The length of a URL, an e-mail address or a path that starts with this word. Their pieces are no words.
fn address_length(before: &str, text: &str, word_length: usize) -> Option<usize> {
    let (word, after) = text.split_at(word_length);
    let is_address = match after.as_bytes() {
        [b':', b'/', b'/', ..] => true,
        [b'@', next, ..] => next.is_ascii_alphanumeric(),
        [b'.', next, ..] => word == "www" && next.is_ascii_alphanumeric(),
        [b'/', ..] => before.ends_with('/') && before.len() > 1,
        _ => false,
    };
    let address = is_address.then(|| text.split(|c: char| !c.is_ascii_graphic()).next())??;
    Some(address.trim_end_matches(|c: char| !c.is_ascii_alphanumeric()).len().max(word_length))
}

fn gap_of(previous: &str, between: &str) -> Gap {
    if between.trim().is_empty() && !between.contains("\n\n") {
        return Gap::Space;
    }
    let is_abbreviation = between == ". " && (previous.len() == 1 || matches!(previous, "Mr" | "Mrs" | "Dr" | "St"));
    let stop_then_space =
        between.find(['.', '!', '?', '؟']).is_some_and(|at| between[at..].contains(char::is_whitespace));
    let ends_unspaced =
        between.contains(['。', '।']) || (previous.ends_with(is_unspaced) && between.contains(['!', '?']));
    if (stop_then_space && !is_abbreviation) || between.contains("\n\n") || ends_unspaced {
        Gap::SentenceEnd
    } else {
        Gap::Pause
    }
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || (!c.is_ascii() && is_combining_mark(c))
}

/// A word may have single hyphens, underscores, apostrophes, Catalan dots and Persian half-spaces inside it.
fn word_length(text: &str) -> usize {
    let mut end = 0;
    for (at, c) in text.char_indices() {
        if c.is_ascii_alphanumeric() || (!c.is_ascii() && is_letter(c) && !is_unspaced(c)) {
            end = at + c.len_utf8();
        } else if at != end || !matches!(c, '-' | '_' | '\'' | '·' | HALF_SPACE) {
            break;
        }
    }
    // C++ and C#, but not `i++` or a URL's fragment.
    let mark = ["++", "#"].into_iter().find(|mark| end == 1 && text[end..].starts_with(mark));
    let mark = mark
        .filter(|mark| text.starts_with(['C', 'c', 'F']) && !text[end + mark.len()..].starts_with(char::is_alphabetic));
    end + mark.map_or(0, str::len)
}

/// "Earth's" is "Earth" and "l'eau" is "eau". "O'Neill" stays whole, and "don't" is nothing.
fn without_clitic(word: &str) -> Option<Range<usize>> {
    let Some((head, tail)) = word.rsplit_once('\'') else { return Some(0..word.len()) };
    let is_any = |part: &str, forms: &[&str]| forms.iter().any(|form| part.eq_ignore_ascii_case(form));
    if is_any(tail, &["s", "d", "m", "ll", "re", "ve"]) {
        Some(0..head.len())
    } else if is_any(tail, &["t"]) {
        None
    } else if is_any(head, &["l", "d", "j", "n", "s", "c", "m", "t", "qu", "un", "dell", "all", "nell"]) {
        Some(head.len() + 1..word.len())
    } else {
        Some(0..word.len())
    }
}
