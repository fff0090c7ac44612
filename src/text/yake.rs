//! YAKE's scores for a page's words, from yake-rust.
//!
//! yake-rust gets a stand-in for each word: three consonants in the word's case. That lets it score
//! short words, words with digits and any script, joins inflections, and spares its slow tokeniser.

use std::collections::HashSet;

use yake_rust::{Config, StopWords};

use super::scan::{Case, Role};
use super::tokens::Gap;

/// No vowel, so that no stand-in is an abbreviation to the sentence splitter, and no `s`, which marks a plural.
const LETTERS: &[u8] = b"bcdfghjklmnpqrtvwxz";
const SHORTEST_STAND_IN: usize = 3;

/// One use of the word with this number.
pub(super) struct Use {
    pub(super) word: usize,
    pub(super) case: Case,
    pub(super) gap: Gap,
}

/// Each word's score, where lower is better. Only content words have one.
pub(super) fn scores(uses: impl Iterator<Item = Use>, roles: &[Role]) -> Vec<Option<f64>> {
    let mut text = String::new();
    for Use { word, case, gap } in uses {
        if !text.is_empty() {
            text.push_str(match gap {
                Gap::Space => " ",
                Gap::Pause => " , ",
                Gap::SentenceEnd => " !\n\n",
            });
        }
        if roles[word] == Role::Number {
            text.push_str(&word.to_string());
        } else {
            text.extend(stand_in(word).enumerate().map(|(place, letter)| match (case, place) {
                (Case::Upper, _) | (Case::Capital, 0) => letter.to_ascii_uppercase(),
                _ => letter,
            }));
        }
    }
    let mut scores = vec![None; roles.len()];
    if roles.contains(&Role::Content) {
        let functions = (0..roles.len()).filter(|&word| roles[word] == Role::Function);
        let stop_words = StopWords::custom(functions.map(|word| stand_in(word).collect()).collect::<HashSet<String>>());
        let config = Config { ngrams: 1, remove_duplicates: false, ..Config::default() };
        for item in yake_rust::get_n_best(roles.len(), &text, &stop_words, &config) {
            if let Some(score) = word_of(&item.keyword).and_then(|word| scores.get_mut(word)) {
                *score = Some(item.score).filter(|score| score.is_finite());
            }
        }
    }
    scores
}

/// The number's digits, lowest first.
fn stand_in(word: usize) -> impl Iterator<Item = char> {
    let quotients = std::iter::successors(Some(word), |rest| Some(rest / LETTERS.len())).enumerate();
    let digits = quotients.take_while(|&(place, rest)| place < SHORTEST_STAND_IN || rest > 0);
    digits.map(|(_, rest)| char::from(LETTERS[rest % LETTERS.len()]))
}

fn word_of(stand_in: &str) -> Option<usize> {
    let digit = |letter: u8| LETTERS.iter().position(|&own| own == letter);
    stand_in.bytes().rev().try_fold(0, |word, letter| Some(word * LETTERS.len() + digit(letter)?))
}

/// A phrase scores as a word would whose term score is the geometric mean of its words'.
/// YAKE's own formula multiplies them, which puts any long name above the page's subject.
pub(super) fn phrase_score(words: impl Iterator<Item = (f64, u32)>, uses: u32) -> f64 {
    // A word's score is s / (uses · (1 + s)), where s is its term score.
    let term_score = |(score, uses): (f64, u32)| {
        let share = (score * f64::from(uses)).min(0.999);
        share / (1.0 - share)
    };
    let (product, length) =
        words.map(term_score).fold((1.0, 0.0), |(product, length), own| (product * own, length + 1.0));
    let mean = f64::powf(product, 1.0 / length);
    mean / (f64::from(uses) * (1.0 + mean))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stand_ins_score_as_the_words_themselves_do() {
        let text = "Glacier ice can carve the valley !\n\nThe NATO survey saw the Glacier melt , and the valley flood";
        let words: Vec<&str> = text.split_whitespace().collect();
        let mut distinct: Vec<String> = Vec::new();
        let (mut uses, mut gap) = (Vec::new(), Gap::SentenceEnd);
        for word in words {
            if let Some(mark) = [",", "!"].iter().position(|mark| *mark == word) {
                gap = [Gap::Pause, Gap::SentenceEnd][mark];
                continue;
            }
            let lower = word.to_lowercase();
            let case = if word == lower {
                Case::Lower
            } else if word == "NATO" {
                Case::Upper
            } else {
                Case::Capital
            };
            if !distinct.contains(&lower) {
                distinct.push(lower.clone());
            }
            let word = distinct.iter().position(|own| *own == lower).unwrap();
            uses.push(Use { word, case, gap: std::mem::replace(&mut gap, Gap::Space) });
        }
        let stop: HashSet<String> = ["the", "and", "can"].map(String::from).into();
        let role = |word: &String| if stop.contains(word) { Role::Function } else { Role::Content };
        let ours = scores(uses.into_iter(), &distinct.iter().map(role).collect::<Vec<_>>());

        let config = Config { ngrams: 1, remove_duplicates: false, ..Config::default() };
        let theirs = yake_rust::get_n_best(100, text, &StopWords::custom(stop.clone()), &config);
        assert_eq!(theirs.len(), ours.iter().flatten().count());
        for item in theirs {
            let word = distinct.iter().position(|own| *own == item.keyword).unwrap();
            assert!((ours[word].unwrap() - item.score).abs() < 1e-12, "{}", item.keyword);
        }
    }

    #[test]
    fn a_stand_in_names_its_word() {
        for word in [0, 1, 18, 19, 6_858, 6_859, 200_000] {
            assert_eq!(word_of(&stand_in(word).collect::<String>()), Some(word));
        }
    }
}
