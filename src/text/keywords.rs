//! A page's candidates for keywords, from that page alone. `sql/1_extract/` chooses among them over the corpus.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::phrases::{self, Phrase};
use super::scan::{Case, Role, Rules, Scanner, Term, Token, join};
use super::stop_words::stop_list;
use super::tokens::Gap;
use super::{fold, yake};

/// A page's subject is clear long before this. It is about 100 KB of English.
const MAX_TOKENS: usize = 16_000;
/// Scores differ in their last bits from run to run, so they are rounded before they are ranked.
const SCORE_SCALE: f64 = 1e9;
/// Prose has far more function words than this, so with fewer the stop list is not the text's.
const LEAST_FUNCTION_SHARE: f64 = 0.1;
/// Without a list, function words take places, and are found by how they are spread over pages.
const UNLISTED_SPARE: usize = 400;

/// One spelling of a word or phrase on a page.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Candidate {
    form: String,
    key: String,
    /// The spelling that the user chose for it.
    chosen: Option<String>,
    /// Its place among the page's candidates. Only a word's commonest form on the page has one.
    place: Option<usize>,
    /// YAKE's, so lower is better. Keywords that came with an imported record have none.
    score: Option<f64>,
    uses: u32,
    /// The uses with a capital that no sentence's start explains.
    capitals: u32,
    /// For a phrase that has yet to prove itself, the keys of its ends.
    first_key: Option<String>,
    last_key: Option<String>,
    /// Whether the page's function words may be among its candidates.
    lacks_stop_list: bool,
}

impl Candidate {
    fn of(term: &Term, uses: u32, capitals: u32) -> Self {
        let Term { form, key, chosen, .. } = term.clone();
        Self { form, key, chosen, uses, capitals, ..Self::default() }
    }
}

/// Enough candidates for `limit` keywords. A blank line in the text ends a sentence.
pub(crate) fn candidates(text: &str, language: Option<&str>, limit: usize, rules: &Rules) -> Vec<Candidate> {
    let mut scanner = Scanner::new(language, rules);
    let mut tokens = Vec::new();
    for block in text.split("\n\n") {
        if tokens.len() < MAX_TOKENS {
            tokens.extend(scanner.scan(block).1);
        }
    }
    tokens.truncate(MAX_TOKENS);
    let page = Page::new(&scanner.terms, &tokens);

    let functions = tokens.iter().filter(|token| scanner.terms[token.term].role == Role::Function).count();
    let lacks_stop_list = language.is_some_and(|language| stop_list(language).is_empty())
        || (functions as f64) < LEAST_FUNCTION_SHARE * tokens.len() as f64;
    // The corpus-wide steps merge some candidates and drop others.
    let spare = limit / 10 + 5 + if lacks_stop_list { UNLISTED_SPARE } else { 0 };
    let mut groups = best(page.word_groups(), limit.saturating_add(spare));
    groups.extend(best(page.phrase_groups(), limit / 2 + 5));

    let mut candidates = Vec::new();
    for (place, (score, mut forms)) in best(groups, usize::MAX).into_iter().enumerate() {
        (forms[0].place, forms[0].score) = (Some(place), Some(score));
        candidates.extend(forms.into_iter().map(|form| Candidate { lacks_stop_list, ..form }));
    }
    candidates
}

/// A record's own keywords, in its order. Only the user's rules change them.
pub(crate) fn given_candidates<'a>(
    words: impl Iterator<Item = &'a str>,
    language: Option<&str>,
    rules: &Rules,
) -> Vec<Candidate> {
    let mut scanner = Scanner::new(language, rules);
    let mut candidates = Vec::new();
    for (place, word) in words.enumerate() {
        let form = fold(word, language);
        let term = scanner.ruled(word).unwrap_or(Term { key: form.clone(), form, role: Role::Content, chosen: None });
        if term.role == Role::Content && !term.form.is_empty() {
            candidates.push(Candidate { place: Some(place), ..Candidate::of(&term, 1, 0) });
        }
    }
    candidates
}

/// A score, and the forms that have it, the commonest first.
type Group = (f64, Vec<Candidate>);

fn best(mut groups: Vec<Group>, limit: usize) -> Vec<Group> {
    groups.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1[0].form.cmp(&b.1[0].form)));
    groups.truncate(limit);
    groups
}

fn rounded(score: f64) -> f64 {
    (score * SCORE_SCALE).round() / SCORE_SCALE
}

struct Page<'a> {
    terms: &'a [Term],
    tokens: &'a [Token],
    /// For each term, the number that it shares with its inflections.
    words: Vec<usize>,
    /// For each word.
    scores: Vec<Option<f64>>,
    uses: Vec<u32>,
}

impl<'a> Page<'a> {
    fn new(terms: &'a [Term], tokens: &'a [Token]) -> Self {
        let (mut numbers, mut roles) = (FxHashMap::default(), Vec::new());
        let number = |term: &'a Term| {
            *numbers.entry((term.key.as_str(), term.role as u8)).or_insert_with(|| {
                roles.push(term.role);
                roles.len() - 1
            })
        };
        let words: Vec<usize> = terms.iter().map(number).collect();
        let mut uses = vec![0; roles.len()];
        tokens.iter().for_each(|token| uses[words[token.term]] += 1);
        let in_order =
            tokens.iter().map(|token| yake::Use { word: words[token.term], case: token.case, gap: token.gap });
        let scores = yake::scores(&in_order.collect::<Vec<_>>(), &roles);
        Self { terms, tokens, words, scores, uses }
    }

    fn word_groups(&self) -> Vec<Group> {
        let mut counts = vec![(0, 0); self.terms.len()];
        for token in self.tokens {
            let (uses, capitals) = &mut counts[token.term];
            *uses += 1;
            *capitals +=
                u32::from(token.case == Case::Upper || (token.case == Case::Capital && token.gap != Gap::SentenceEnd));
        }
        let mut forms: Vec<Vec<Candidate>> = self.scores.iter().map(|_| Vec::new()).collect();
        for ((term, &word), (uses, capitals)) in self.terms.iter().zip(&self.words).zip(counts) {
            if uses > 0 && self.scores[word].is_some() {
                forms[word].push(Candidate::of(term, uses, capitals));
            }
        }
        let group = |(score, mut forms): (&Option<f64>, Vec<Candidate>)| {
            forms.sort_by(|a, b| b.uses.cmp(&a.uses).then_with(|| a.form.cmp(&b.form)));
            Some((rounded((*score)?), forms))
        };
        self.scores.iter().zip(forms).filter_map(group).collect()
    }

    fn phrase_groups(&self) -> Vec<Group> {
        let group = |Phrase { terms, uses, capitals }| {
            let scored =
                terms.iter().filter_map(|&term| Some((self.scores[self.words[term]]?, self.uses[self.words[term]])));
            let score = rounded(yake::phrase_score(scored, uses));
            let parts = || terms.iter().map(|&term| &self.terms[term]);
            let (form, key) = (join(parts().map(|term| &*term.form)), join(parts().map(|term| &*term.key)));
            let [first_key, last_key] =
                [parts().next(), parts().next_back()].map(|end| end.map(|term| term.key.clone()));
            let whole = Term { form, key, role: Role::Content, chosen: None };
            (score, vec![Candidate { first_key, last_key, ..Candidate::of(&whole, uses, capitals) }])
        };
        phrases::find(self.tokens, self.terms, &self.words).into_iter().map(group).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::WordRules;

    fn ranked(text: &str, language: &str, rules: &WordRules) -> Vec<Candidate> {
        let found = candidates(text, Some(language), 100, &rules.for_language(Some(language)));
        found.into_iter().filter(|candidate| candidate.place.is_some()).collect()
    }

    fn sorted(candidates: Vec<Candidate>, are_phrases: bool) -> Vec<String> {
        let wanted = candidates.into_iter().filter(|candidate| candidate.first_key.is_some() == are_phrases);
        let mut forms: Vec<String> = wanted.map(|candidate| candidate.chosen.unwrap_or(candidate.form)).collect();
        forms.sort();
        forms
    }

    fn words(text: &str, language: &str) -> Vec<String> {
        sorted(ranked(text, language, &WordRules::default()), false)
    }

    #[test]
    fn punctuation_numbers_and_function_words_are_no_candidates() {
        let text = "\n\n“The Earth’s tides” . . don't stop—socket.bind(80) is well-known in the 1990s…";
        assert_eq!(words(text, "en"), ["bind", "earth", "socket", "stop", "tides", "well-known"]);
    }

    #[test]
    fn short_words_and_words_with_digits_survive() {
        assert_eq!(
            words("The EU on AI, COVID-19, MP3, 5G and C++.", "en"),
            ["5g", "ai", "c++", "covid-19", "eu", "mp3"]
        );
    }

    #[test]
    fn the_subject_ranks_first_in_its_commonest_form() {
        let text = "Glaciers carve valleys. A glacier moves slowly. Glaciers store water. Most glaciers shrink.";
        let best = ranked(text, "en", &WordRules::default()).into_iter().find(|best| best.first_key.is_none()).unwrap();
        assert_eq!((best.form.as_str(), best.key.as_str(), best.uses), ("glaciers", "glacier", 3));
    }

    #[test]
    fn names_are_whole_and_fragments_are_no_phrases() {
        let text =
            "In New York City, the Bank of England. It is natural language processing, or natural language processing.";
        let phrases = sorted(ranked(text, "en", &WordRules::default()), true);
        assert_eq!(phrases, ["bank of england", "natural language processing", "new york city"]);
    }

    #[test]
    fn arabic_letters_and_other_digits_in_persian_give_the_plain_words() {
        for text in ["اين كتاب براي كوويد-١٩ است", "این کتاب برای کووید-۱۹ است", "این کتاب برای کووید-19 است"]
        {
            assert_eq!(words(text, "fa"), ["کتاب", "کووید-19"]);
        }
    }

    #[test]
    fn the_users_rules_stop_keep_and_rename() {
        let rules = WordRules {
            stop: ["cat".into()].into(),
            keep: ["US".into(), "The Who".into()].into(),
            aliases: [("big apple".into(), "New York".into())].into(),
        };
        let text = "Cats tell us of the US. The Who is in the Big Apple, and who is in New York?";
        assert_eq!(sorted(ranked(text, "en", &rules), false), ["new york", "tell", "the who", "us"]);
    }

    #[test]
    fn an_endless_sentence_or_no_words_is_harmless() {
        assert_eq!(words(&"harbour boat ".repeat(40_000), "en"), ["boat", "harbour"]);
        assert!(words("... !!! 123", "en").is_empty());
    }
}
