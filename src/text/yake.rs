//! YAKE's scores for a page's words, from yake-rust.
//!
//! yake-rust gets a stand-in for each word. That lets it score short words, words with digits and any script,
//! and joins inflections. Words that can change no score are left out.
//!
//! The text must be cut alike by `patches/segtok` and by the real segtok. `benches/peers/bare_yake` tests that.

use std::collections::HashSet;

use rustc_hash::FxHashMap;
use yake_rust::{Config, StopWords};

use super::term::{Case, Role};
use super::tokens::Gap;

/// No vowel, so that no stand-in is a word that the sentence splitter knows, and no `s`, which marks a plural.
const LETTERS: &[u8] = b"bcdfghjklmnpqrtvwxz";
/// To yake-rust, a shorter word is a stop word.
const SHORTEST_STAND_IN: usize = 3;
/// Letters for the function words that `LETTERS` has no room for. There are more of them than a page has tokens.
const MORE_LETTERS: u32 = 0x4e00;
/// With this added, no number is a day of a month, which would keep a sentence from ending.
const LEAST_NUMBER: usize = 100;

/// One use of the word with this number.
#[derive(Clone, Copy, Debug)]
pub(super) struct Use {
    pub(super) word: usize,
    pub(super) case: Case,
    pub(super) gap: Gap,
}

/// The content words of one part of a page, each with its score and its uses there.
pub(super) fn scores_of_part(uses: impl Iterator<Item = Use>, roles: &[Role]) -> Vec<(usize, (f64, u32))> {
    // Numbered anew, so that a part of a book costs no more than a page.
    let (mut places, mut words) = (FxHashMap::default(), Vec::<(usize, u32)>::new());
    let renumbered = |own: Use| {
        let word = *places.entry(own.word).or_insert(words.len());
        words.extend((word == words.len()).then_some((own.word, 0)));
        words[word].1 += 1;
        Use { word, ..own }
    };
    let uses: Vec<Use> = uses.map(renumbered).collect();
    let scores = scores(&uses, &Vec::from_iter(words.iter().map(|(word, _)| roles[*word])));
    words.into_iter().zip(scores).filter_map(|((word, uses), score)| Some((word, (score?, uses)))).collect()
}

/// Each word's score, where lower is better. Only content words have one.
fn scores(uses: &[Use], roles: &[Role]) -> Vec<Option<f64>> {
    let mut scores = vec![None; roles.len()];
    if roles.contains(&Role::Content) {
        let config = Config { ngrams: 1, remove_duplicates: false, ..Config::default() };
        let no_list = StopWords::custom(HashSet::new());
        for item in yake_rust::get_n_best(roles.len(), &text_of(uses, roles), &no_list, &config) {
            if let Some(score) = word_of(&item.keyword).and_then(|word| scores.get_mut(word)) {
                *score = Some(item.score).filter(|score| score.is_finite());
            }
        }
    }
    scores
}

/// A score depends on a content word's neighbours, on its sentences, and on the count of the page's commonest word.
pub(super) fn text_of(uses: &[Use], roles: &[Role]) -> String {
    let mut counts = vec![0; roles.len()];
    uses.iter().for_each(|own| counts[own.word] += 1);
    let commonest = (0..roles.len()).max_by_key(|&word| counts[word]);
    let mut functions = (0..).map(|number: usize| match LETTERS.get(number) {
        Some(letter) => char::from(*letter),
        None => char::from_u32(MORE_LETTERS + number as u32).unwrap_or('y'),
    });
    let (mut text, mut letters) = (String::new(), vec![None; roles.len()]);
    for sentence in uses.chunk_by(|_, next| next.gap != Gap::SentenceEnd) {
        let is_content = |place: usize| roles[sentence[place].word] == Role::Content;
        let is_joined = |place: usize| place > 0 && sentence.get(place).is_some_and(|own| own.gap == Gap::Space);
        // A sentence's mark has to be the blank line. After a space, a full stop would end nothing.
        text.push_str(if text.is_empty() { "" } else { "\n\n" });
        let (mut last_written, mut written) = (None, 0);
        for (place, &Use { word, case, .. }) in sentence.iter().enumerate() {
            let is_neighbour =
                (is_joined(place) && is_content(place - 1)) || (is_joined(place + 1) && is_content(place + 1));
            if roles[word] == Role::Function && !is_neighbour && Some(word) != commonest {
                continue;
            }
            text.push_str(match last_written {
                // A capital counts, unless it is the sentence's first letter.
                None if place > 0 && is_content(place) => ", ",
                None => "",
                Some(last) if (last + 1 == place && is_joined(place)) || !(is_content(last) || is_content(place)) => {
                    " "
                }
                Some(_) => " , ",
            });
            match roles[word] {
                Role::Number => text.push_str(&(LEAST_NUMBER + word).to_string()),
                Role::Function => text.extend(*letters[word].get_or_insert_with(|| functions.next())),
                Role::Content => text.extend(stand_in(word).enumerate().map(|(place, letter)| match (case, place) {
                    (Case::Upper, _) | (Case::Capital, 0) => letter.to_ascii_uppercase(),
                    _ => letter,
                })),
            }
            (last_written, written) = (Some(place), written + 1);
        }
        // An empty sentence would not be counted, and a lone word would join the sentence before it.
        text.push_str([",", " ,", ""][written.min(2)]);
    }
    text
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
    use proptest::prelude::*;
    use proptest::test_runner::{Config as Trials, RngSeed};

    use super::*;

    const WORDS: [&str; 12] =
        ["glacier", "valley", "carve", "survey", "melt", "flood", "river", "stone", "the", "some", "1914", "250"];

    fn role(word: usize) -> Role {
        [Role::Content, Role::Content, Role::Content, Role::Content, Role::Function, Role::Number][word / 2]
    }

    /// As a writer would have it, but with a dash to end each sentence, so that no splitter can doubt one.
    fn written(uses: &[Use]) -> String {
        let mut text = String::new();
        for Use { word, case, gap } in uses {
            text.push_str(match gap {
                _ if text.is_empty() => "",
                Gap::Space => " ",
                Gap::Pause => " , ",
                Gap::SentenceEnd => " -\n\n",
            });
            let word = WORDS[*word];
            text.push_str(&match case {
                Case::Lower => word.to_owned(),
                Case::Capital => word[..1].to_uppercase() + &word[1..],
                Case::Upper => word.to_uppercase(),
            });
        }
        text + " -"
    }

    fn any_use() -> impl Strategy<Value = Use> {
        let case = prop::sample::select(&[Case::Lower, Case::Lower, Case::Capital, Case::Upper]);
        let gap = prop::sample::select(&[Gap::Space, Gap::Space, Gap::Space, Gap::Pause, Gap::SentenceEnd]);
        (0..WORDS.len(), case, gap).prop_map(|(word, case, gap)| Use { word, case, gap })
    }

    proptest! {
        #![proptest_config(Trials { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Trials::default() })]

        #[test]
        fn stand_ins_score_as_the_words_themselves_do(uses in prop::collection::vec(any_use(), 1..40)) {
            let ours = scores(&uses, &(0..WORDS.len()).map(role).collect::<Vec<_>>());
            let config = Config { ngrams: 1, remove_duplicates: false, ..Config::default() };
            let stop = StopWords::custom(["the", "some"].map(String::from).into());
            let theirs = yake_rust::get_n_best(100, &written(&uses), &stop, &config);
            prop_assert_eq!(theirs.len(), ours.iter().flatten().count());
            for item in theirs {
                let word = WORDS.iter().position(|own| *own == item.keyword).unwrap();
                prop_assert!((ours[word].unwrap() - item.score).abs() < 1e-9, "{}", item.keyword);
            }
        }
    }

    #[test]
    fn of_two_words_that_are_used_alike_the_earlier_scores_better() {
        let sentence = |word| Use { word, case: Case::Capital, gap: Gap::SentenceEnd };
        let found = scores(&[0, 1, 2].map(sentence), &[Role::Content; 3]);
        assert!(found[0] < found[1] && found[1] < found[2], "{found:?}");
    }

    #[test]
    fn a_stand_in_names_its_word() {
        for word in [0, 1, 18, 19, 6_858, 6_859, 200_000] {
            assert_eq!(word_of(&stand_in(word).collect::<String>()), Some(word));
        }
    }
}
