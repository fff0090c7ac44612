//! Splits text into words, and tells what stands between them.

mod clitics;
mod markup;
mod numbers;
mod segmenter;
mod words;

use std::ops::Range;

pub(super) use numbers::is_number;
pub(super) use segmenter::Segmenter;
pub(crate) use segmenter::prepare_segmenter;

use super::script::is_unspaced;
use super::word_language::Languages;

/// Anything longer is a hash.
const MAX_WORD_CHARS: usize = 40;

/// What comes before a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Space,
    Pause,
    SentenceEnd,
}

/// Calls `visit` with each word's place in the text. The first word starts a sentence.
pub(super) fn for_each_word(text: &str, languages: Languages, mut visit: impl FnMut(Range<usize>, Gap)) {
    let (mut at, mut carried, mut previous) = (0, Gap::SentenceEnd, "");
    let segmenter = Segmenter::of(text, languages.han);
    // Where the marks before the next word begin.
    let mut marks = 0;
    while let Some(skipped) = text[at..].find(|c: char| c.is_alphanumeric() || markup::may_start(c)) {
        let start = at + skipped;
        if text[start..].starts_with(markup::may_start) {
            at = start + 1;
            if let Some((length, gap)) = markup::at_start_of(&text[start..]) {
                carried = carried.max(gap).max(gap_of(previous, &format!("{} ", &text[marks..start])));
                (at, marks) = (start + length, start + length);
            }
            continue;
        }
        let start = start - words::leading_marks(&text[marks..], start - marks, marks == 0);
        let between = &text[marks..start];
        let gap = gap_of(previous, between).max(std::mem::replace(&mut carried, Gap::Space));
        if text[start..].starts_with(is_unspaced) {
            let run = text[start..].split(|c: char| !is_unspaced(c) || !words::is_letter(c)).next().unwrap_or("");
            let mut word_start = 0;
            for end in segmenter.word_ends(run) {
                visit(start + word_start..start + end, if word_start == 0 { gap } else { Gap::Space });
                word_start = end;
            }
            (at, marks, previous) = (start + run.len(), start + run.len(), run);
            continue;
        }
        if let Some(length) = words::address_length(between, &text[start..]) {
            (at, marks, previous, carried) = (start + length, start + length, "", gap.max(Gap::Pause));
            continue;
        }
        at = start + words::length(&text[start..]);
        (marks, previous) = (at, &text[start..at]);
        if previous.len() > MAX_WORD_CHARS && previous.chars().nth(MAX_WORD_CHARS).is_some() {
            carried = gap.max(Gap::Pause);
            continue;
        }
        let (elided, stem) = clitics::split(previous, languages.latin);
        if elided > 0 {
            visit(start..start + elided, gap);
        }
        if stem > elided {
            visit(start + elided..start + stem, if elided > 0 { Gap::Space } else { gap });
        }
        if stem < previous.len() {
            carried = if stem == 0 { gap.max(Gap::Pause) } else { Gap::Pause };
        }
    }
}

fn gap_of(previous: &str, between: &str) -> Gap {
    if between == " " || (between.trim().is_empty() && !between.contains("\n\n")) {
        return Gap::Space;
    }
    let is_abbreviation = between == ". " && (previous.len() == 1 || words::is_title(previous));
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

#[cfg(test)]
mod tests;
