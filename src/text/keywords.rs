//! A text's keywords, scored by YAKE.

use std::collections::HashSet;

use serde::Serialize;
use unicode_normalization::char::is_combining_mark;
use yake_rust::{Config, StopWords};

use super::spelling::{fold, unify};

/// yake-rust panics on a sentence of about 250 KB, and a page's subject is clear long before.
const MAX_TEXT_BYTES: usize = 100_000;
/// Anything longer is a hash, an identifier or a run of unspaced script.
const MAX_WORD_CHARS: usize = 40;
/// Scores differ in their last bits from run to run, so they are rounded before they are ranked.
const SCORE_SCALE: f64 = 1e8;

#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct Keyword {
    pub(crate) keyword: String,
    pub(crate) rank: usize,
    /// Lower is better. Keywords that came with an imported record have none.
    pub(crate) score: Option<f64>,
}

/// The best single words. A blank line in the text ends a sentence.
pub(crate) fn keywords(text: &str, language: Option<&str>, limit: usize) -> Vec<Keyword> {
    let head = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    let whole_words = if head.len() < text.len() { head.trim_end_matches(char::is_alphanumeric) } else { head };
    let sentences = to_sentences(&unify(whole_words, language));
    if sentences.is_empty() {
        return Vec::new();
    }
    let config = Config { ngrams: 1, remove_duplicates: false, ..Config::default() };
    let candidates = yake_rust::get_n_best(MAX_TEXT_BYTES, &sentences, &stop_words(language), &config);
    let mut scored: Vec<(f64, String)> = candidates
        .into_iter()
        .filter(|item| item.score.is_finite() && item.keyword.starts_with(char::is_alphabetic))
        .map(|item| ((item.score * SCORE_SCALE).round() / SCORE_SCALE, item.keyword))
        .collect();
    scored.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1)));
    let ranked = scored.into_iter().take(limit).zip(1..);
    ranked.map(|((score, keyword), rank)| Keyword { keyword, rank, score: Some(score) }).collect()
}

/// English stands in for an unknown language: short texts that defy detection are mostly English.
fn stop_words(language: Option<&str>) -> StopWords {
    let list = match language {
        Some("cs") => "cz",
        Some("nb" | "nn") => "no",
        Some(code) => code,
        None => "en",
    };
    let words = StopWords::predefined(list).or_else(|| StopWords::predefined("en"));
    let folded: HashSet<String> =
        words.iter().flat_map(|words| words.iter()).map(|word| fold(word, language)).collect();
    StopWords::custom(folded)
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Gap {
    Space,
    Pause,
    SentenceEnd,
}

/// Words with at most one ASCII mark between them, which is all that yake-rust's tokeniser gets right.
fn to_sentences(text: &str) -> String {
    let mut sentences = String::with_capacity(text.len() + text.len() / 8);
    let mut rest = text;
    let mut skipped = Gap::Space;
    while let Some(start) = rest.find(char::is_alphanumeric) {
        let gap = gap_of(&rest[..start]);
        let gap = if skipped > gap { skipped } else { gap };
        let (word, after) = rest[start..].split_at(word_length(&rest[start..]));
        rest = after;
        if word.chars().nth(MAX_WORD_CHARS).is_some() {
            skipped = if gap == Gap::SentenceEnd { gap } else { Gap::Pause };
            continue;
        }
        skipped = Gap::Space;
        if !sentences.is_empty() {
            sentences.push_str(match gap {
                Gap::Space => " ",
                Gap::Pause => ", ",
                Gap::SentenceEnd => " .\n\n",
            });
        }
        sentences.push_str(without_clitic(word));
    }
    sentences
}

fn gap_of(between: &str) -> Gap {
    let stop_then_space =
        between.find(['.', '!', '?', '؟']).is_some_and(|at| between[at..].contains(char::is_whitespace));
    if stop_then_space || between.contains("\n\n") || between.contains(['。', '।']) {
        Gap::SentenceEnd
    } else if between.trim().is_empty() {
        Gap::Space
    } else {
        Gap::Pause
    }
}

/// A word may have single hyphens, underscores, apostrophes and Persian half-spaces inside it.
fn word_length(text: &str) -> usize {
    let mut end = 0;
    for (at, c) in text.char_indices() {
        if c.is_alphanumeric() || (!c.is_ascii() && is_combining_mark(c)) {
            end = at + c.len_utf8();
        } else if at != end || !matches!(c, '-' | '_' | '\'' | '\u{200c}') {
            break;
        }
    }
    end
}

/// "Earth's" is "Earth" and "l'eau" is "eau". "O'Neill" stays whole.
fn without_clitic(word: &str) -> &str {
    let Some((head, tail)) = word.rsplit_once('\'') else { return word };
    let is_any = |part: &str, forms: &[&str]| forms.iter().any(|form| part.eq_ignore_ascii_case(form));
    if is_any(tail, &["s", "d", "m", "ll", "re", "ve"]) {
        head
    } else if is_any(tail, &["t"]) {
        "not"
    } else if is_any(head, &["l", "d", "j", "n", "s", "c", "m", "t", "qu", "un", "dell", "all", "nell"]) {
        tail
    } else {
        word
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str, language: &str) -> Vec<String> {
        let mut words: Vec<_> = keywords(text, Some(language), 100).into_iter().map(|found| found.keyword).collect();
        words.sort();
        words
    }

    #[test]
    fn punctuation_and_function_words_are_no_keywords() {
        let text = "\n\n“The Earth’s tides” . . don't stop—socket.bind(port) is well-known…";
        assert_eq!(words(text, "en"), ["bind", "earth", "port", "socket", "stop", "tides", "well-known"]);
    }

    #[test]
    fn arabic_letters_in_persian_give_the_plain_keywords() {
        assert_eq!(words("اين كتاب براي دانشگاه است", "fa"), words("این کتاب برای دانشگاه است", "fa"));
        assert_eq!(words("این کتاب برای دانشگاه است", "fa"), ["دانشگاه", "کتاب"]);
    }

    #[test]
    fn the_subject_ranks_first_and_the_limit_holds() {
        let text = "Glaciers carve valleys. A glacier moves slowly. Glaciers store water. Most Glaciers shrink.";
        let best = keywords(text, Some("en"), 2);
        assert_eq!((best.len(), best[0].keyword.as_str(), best[0].rank), (2, "glaciers", 1));
    }

    #[test]
    fn an_endless_sentence_or_no_words_is_harmless() {
        assert_eq!(words(&"harbour boat ".repeat(40_000), "en").len(), 2);
        assert!(words("... !!! 123", "en").is_empty());
    }
}
