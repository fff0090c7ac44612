//! Whether an abbreviation's letters come from some words.
//!
//! Schwartz and Hearst (2003) take any letters in their order. That finds a meaning for nearly any code in parentheses,
//! so here a word gives letters only if it gives its first, and nearly every word must give one.

use super::is_function_word;
use crate::text::spelling::fold;

const MOST_CHARS: usize = 10;
/// Of lower-case letters in a row: `lncRNA` is an abbreviation, and `TypeError` a name.
const LONGEST_RUN: usize = 3;

/// What speaks against a reading: a function word that gives no letter, one that gives one, a letter from inside a word,
/// and another word that gives none.
const SILENT_FUNCTION_WORD: usize = 1;
const FUNCTION_LETTER: usize = 2;
const INNER_LETTER: usize = 4;
const SILENT_WORD: usize = 10;

pub(super) fn is_abbreviation(word: &str) -> bool {
    word.chars().nth(MOST_CHARS).is_none()
        && word.chars().filter(|c| c.is_uppercase()).count() >= 2
        && word.starts_with(char::is_alphanumeric)
        && word.ends_with(|c: char| c.is_alphanumeric() || c == '.')
        && word.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '&' | '/' | '.'))
        && word.split(|c: char| !c.is_lowercase()).all(|run| run.chars().count() <= LONGEST_RUN)
}

/// A word, or a part of one between hyphens.
struct Part {
    letters: Vec<char>,
    is_function: bool,
    /// Its word's place.
    word: usize,
}

/// Of the runs that end these words, where the one starts that `short` most likely stands for.
pub(super) fn start_of_meaning(short: &str, words: &[&str], language: Option<&str>) -> Option<usize> {
    let letters: Vec<char> = fold(short, language).chars().filter(|c| c.is_alphanumeric()).collect();
    let mut parts = Vec::new();
    for (word, text) in words.iter().enumerate() {
        for part in fold(text, language).split(['-', '/']).filter(|part| !part.is_empty()) {
            // Pages in every language quote English names.
            let is_function =
                part == "&" || part.ends_with('\'') || is_function_word(part, language) || is_function_word(part, None);
            parts.push(Part { letters: part.chars().collect(), is_function, word });
        }
    }
    let costs = costs(&letters, &parts);
    let reading = |start: usize| {
        let first = parts.iter().position(|part| part.word == start)?;
        let run = &parts[first..];
        let most = match run {
            // `in vitro fertilisation` opens with a function word, but then each word gives just its first letter.
            [first, second, ..] if first.is_function && second.word > start => {
                FUNCTION_LETTER * usize::from(letters.len() > 2)
            }
            [_] if is_abbreviation(words[start]) => return None,
            _ => INNER_LETTER * letters.len() - 1,
        };
        let is_longer = run.iter().map(|part| part.letters.len()).sum::<usize>() >= 2 * letters.len();
        let is_name = words[start].contains(char::is_alphabetic) && run.iter().all(|part| part.letters != letters);
        costs[first].filter(|cost| *cost <= most && is_longer && is_name).map(|cost| (cost, start))
    };
    (0..words.len()).rev().filter_map(reading).min_by_key(|(cost, _)| *cost).map(|(_, start)| start)
}

/// For each part, the least cost of taking all the letters from it and those after it. It and the last must give one.
fn costs(letters: &[char], parts: &[Part]) -> Vec<Option<usize>> {
    // The cost of the letters from each on, out of the parts seen so far.
    let mut rest = vec![None; letters.len() + 1];
    rest[letters.len()] = Some(0);
    let mut costs = vec![None; parts.len()];
    for (place, part) in parts.iter().enumerate().rev() {
        let (to_give, to_skip) =
            if part.is_function { (FUNCTION_LETTER, SILENT_FUNCTION_WORD) } else { (0, SILENT_WORD) };
        let giving = |from: usize| {
            let cost = |taken: usize| Some(rest[from + taken]? + to_give + (taken - 1) * INNER_LETTER);
            (1..=part.most_of(&letters[from..])).filter_map(cost).min()
        };
        let either = |from: usize| giving(from).into_iter().chain(rest[from].map(|cost| cost + to_skip)).min();
        costs[place] = giving(0);
        rest = (0..letters.len()).map(either).chain([None]).collect();
    }
    costs
}

impl Part {
    /// How many of the first of these letters it can give.
    fn most_of(&self, letters: &[char]) -> usize {
        let mut inner = match (&self.letters[..], letters.first()) {
            ([first, inner @ ..], Some(initial)) if first == initial => inner.iter(),
            // `X` is how `extensible` sounds.
            (['e', 'x', inner @ ..], Some('x')) => inner.iter(),
            _ => return 0,
        };
        1 + letters[1..].iter().take_while(|letter| inner.any(|own| own == *letter)).count()
    }
}
