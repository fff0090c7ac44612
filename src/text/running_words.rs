//! A scan's tokens as a concordance needs them. Keywords can do without `don't` and `'s`, and take `14.5` for two numbers.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::term::Token;
use super::tokens::Gap;

/// What a scan leaves between its tokens, and is a word: an ending right after one, and a negative contraction.
static LEFT_OUT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^['-]\p{L}{1,8}(?:-\p{L}{1,5})?\b|\b\p{L}{1,10}'[tT]\b").expect("valid"));

#[derive(Debug)]
pub(super) struct Word {
    pub(super) span: Range<usize>,
    /// None for a word that the scan has no term for.
    pub(super) term: Option<usize>,
    pub(super) follows_pause: bool,
}

pub(super) fn words_of(text: &str, tokens: &[Token]) -> Vec<Word> {
    let (mut words, mut done) = (Vec::<Word>::with_capacity(tokens.len()), 0);
    for token in tokens.iter().map(Some).chain([None]) {
        let start = token.map_or(text.len(), |own| own.span.start);
        let (gap, known) = (text.get(done..start).unwrap_or(""), words.len());
        let pause_before =
            |words: &[Word], at: usize| words.last().is_none_or(|last| !text[last.span.end..at].trim().is_empty());
        if gap.len() > 1 && gap.contains(['\'', '-']) {
            for found in LEFT_OUT.find_iter(gap).filter(|found| done > 0 || !found.as_str().starts_with(['\'', '-'])) {
                let span = done + found.start()..done + found.end();
                words.push(Word { follows_pause: pause_before(&words, span.start), span, term: None });
            }
        }
        let Some(Token { span, term, gap: kind, .. }) = token else { break };
        let is_digit = |own: char| own.is_ascii_digit();
        let is_decimal =
            matches!(gap, "." | ",") && text[..done].ends_with(is_digit) && text[start..].starts_with(is_digit);
        let follows_pause = if words.len() > known { pause_before(&words, start) } else { *kind != Gap::Space };
        match words.last_mut().filter(|_| is_decimal) {
            Some(number) => (number.span.end, number.term) = (span.end, None),
            None => words.push(Word { span: span.clone(), term: Some(*term), follows_pause }),
        }
        done = span.end;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::super::rules::{Keys, Rules};
    use super::super::scan::Scanner;
    use super::*;

    /// A word after a pause gets a `|`.
    fn cut(text: &str, language: &str) -> String {
        let rules = Rules::plain(Some(language), Keys::Folded);
        let (text, tokens) = Scanner::new(&rules).scan(text);
        let shown = |word: Word| format!("{}{}", if word.follows_pause { "|" } else { "" }, &text[word.span]);
        Vec::from_iter(words_of(&text, &tokens).into_iter().map(shown)).join(" ")
    }

    #[test]
    fn contractions_and_endings_are_words_and_a_number_is_one() {
        assert_eq!(
            cut("I don’t think Japan's 1,200.5 pct, 3. 4 can't", "en"),
            "|I don't think Japan 's 1,200.5 pct |3 |4 can't"
        );
        assert_eq!(cut("Won't 'it' be", "en"), "|Won't |it |be");
        assert_eq!(cut("L'eau, dit-il encore", "fr"), "|L' eau |dit -il encore");
    }
}
