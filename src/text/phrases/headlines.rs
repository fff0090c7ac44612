//! A headline has capitals on all its words, so they show no names.

use std::borrow::Cow;

use crate::text::term::{Case, Role, Term, Token};
use crate::text::tokens::Gap;

/// Fewer are as likely one name.
const FEWEST_WORDS: usize = 4;
/// Title case leaves these in lower case.
const MINOR_WORDS: [&str; 15] =
    ["a", "an", "the", "and", "or", "but", "of", "in", "on", "at", "to", "for", "by", "with", "from"];

/// The tokens, with the words of English headlines in the case that the rest of the page gives them.
pub(in crate::text) fn in_sentence_case<'a>(tokens: &'a [Token], terms: &[Term]) -> Cow<'a, [Token]> {
    let goes_on = |_: &Token, next: &Token| next.gap != Gap::SentenceEnd;
    let is_headline = |sentence: &[Token]| {
        let words = || sentence.iter().filter(|token| terms[token.term].role == Role::Content);
        // A list of names has commas.
        let pauses = || sentence.iter().filter(|token| token.gap == Gap::Pause).count();
        let is_minor = |term: &Term| term.role == Role::Number || MINOR_WORDS.contains(&term.form.as_str());
        sentence.iter().all(|token| token.case != Case::Lower || is_minor(&terms[token.term]))
            && words().all(|word| terms[word.term].language == "en")
            && words().count() >= FEWEST_WORDS.max(3 * pauses())
    };
    if !tokens.chunk_by(goes_on).any(is_headline) {
        return tokens.into();
    }
    let mut cases = vec![None; terms.len()];
    for token in tokens.chunk_by(goes_on).filter(|sentence| !is_headline(sentence)).flat_map(|sentence| &sentence[1..])
    {
        let known = &mut cases[token.term];
        *known = known.filter(|case| *case != Case::Lower).or(Some(token.case));
    }
    let mut tokens = tokens.to_vec();
    for sentence in tokens.chunk_by_mut(goes_on).filter(|sentence| is_headline(sentence)) {
        let is_all_upper = sentence.iter().all(|token| token.case != Case::Capital);
        for token in sentence.iter_mut().filter(|token| is_all_upper || token.case != Case::Upper) {
            token.case = cases[token.term].unwrap_or(Case::Lower);
        }
    }
    tokens.into()
}
