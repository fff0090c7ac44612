//! How well each of a page's noun phrases says what the page is about. `docs/evaluation.md` tells where the weights come from.

use rustc_hash::{FxHashMap, FxHashSet};

use super::phrases::{Phrase, PhraseId};
use super::term::{Case, Role, Term, Token};

/// The corpus then counts against those that many pages have.
const CANDIDATES: usize = 25;
/// An abstract is about its phrases. In a text well beyond this length, single words stand out too.
const ABSTRACT_WORDS: f64 = 150.0;

/// The best phrases, each with the logarithm of its odds. `words` numbers the terms, with one number for all inflections.
pub(super) fn likeliest(
    phrases: &FxHashMap<PhraseId, Phrase>,
    marked: &FxHashSet<PhraseId>,
    tokens: &[Token],
    terms: &[Term],
    words: &[usize],
) -> FxHashMap<PhraseId, f64> {
    let mut uses = vec![0.0_f64; terms.len()];
    tokens.iter().for_each(|token| uses[words[token.term]] += 1.0);
    let length = (tokens.len() as f64 / ABSTRACT_WORDS).ln().clamp(0.0, 1.0);
    let salience = |id: &PhraseId, phrase: &Phrase| {
        let run = &tokens[phrase.first.clone()];
        let content = || run.iter().filter(|token| terms[token.term].role == Role::Content);
        let usual_uses = content().map(|token| uses[words[token.term]].ln()).sum::<f64>() / content().count() as f64;
        let last = &terms[run[run.len() - 1].term];
        // German has capitals on all nouns.
        let is_name = 2 * phrase.capitals > phrase.uses && last.language != "de";
        let shape = match run {
            [word] if word.case == Case::Upper => 1.6 * length + 0.4,
            [_] => 1.6 * length + if is_name { -0.5 } else { -1.2 },
            _ if content().count() < run.len() && !is_name && last.language == "en" => -2.0,
            [_, _, _] => 0.25,
            _ => 0.0,
        };
        shape
            + 0.2 * f64::from(phrase.uses).ln()
            + 0.45 * f64::from(phrase.whole.max(1)).ln()
            + 0.3 * usual_uses
            + 0.5 * (last.form.chars().count() as f64).ln()
            - 0.15 * (1.0 + phrase.first.start as f64 / 10.0).ln()
            + if marked.contains(id) { 0.5 } else { 0.0 }
    };
    // Where we cannot tell verbs, a run of words shows that it is a phrase by coming again.
    let is_phrase = |phrase: &Phrase| {
        phrase.whole > 0 || (phrase.uses > 1 && terms[tokens[phrase.first.start].term].language != "en")
    };
    let whole = phrases.iter().filter(|(_, phrase)| is_phrase(phrase));
    let mut scored = Vec::from_iter(whole.map(|(id, phrase)| (*id, (1e4 * salience(id, phrase)).round() / 1e4)));
    scored.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    scored.into_iter().take(CANDIDATES).collect()
}
