//! The runs of words on a page that may be phrases. Whether they are is decided over the corpus.

use rustc_hash::FxHashMap;

use super::scan::{Case, Role, Term, Token};
use super::script::is_unspaced;
use super::tokens::Gap;

pub(super) const MAX_PHRASE_WORDS: usize = 4;

pub(super) struct Phrase {
    /// As it is first written.
    pub(super) terms: Vec<usize>,
    pub(super) uses: u32,
    pub(super) capitals: u32,
}

/// Names are taken whole: `New York City`, `Bank of England`. Other phrases have two or three content words.
/// `words` gives each term the number that it shares with its inflections.
pub(super) fn find(tokens: &[Token], terms: &[Term], words: &[usize]) -> Vec<Phrase> {
    let is_content = |token: &Token| terms[token.term].role == Role::Content && terms[token.term].chosen.is_none();
    let is_name = |token: &Token| is_content(token) && token.case != Case::Lower;
    let mut found: FxHashMap<[usize; MAX_PHRASE_WORDS], Phrase> = FxHashMap::default();
    let mut add = |run: &[Token], is_name: bool| {
        let id = std::array::from_fn(|place| run.get(place).map_or(usize::MAX, |token| words[token.term]));
        if id[0] != id[1] {
            let first = || Phrase { terms: run.iter().map(|token| token.term).collect(), uses: 0, capitals: 0 };
            let phrase = found.entry(id).or_insert_with(first);
            phrase.uses += 1;
            phrase.capitals += u32::from(is_name);
        }
    };
    for clause in tokens.chunk_by(|_, next| next.gap == Gap::Space) {
        for name in clause.split(|token| !is_name(token)).filter(|run| (2..=MAX_PHRASE_WORDS).contains(&run.len())) {
            add(name, true);
        }
        for length in [2, 3] {
            for (start, run) in clause.windows(length).enumerate() {
                let neighbours = [start.checked_sub(1), Some(start + length)].map(|place| clause.get(place?));
                let goes_on = |end: &Token, next: Option<&Token>| is_name(end) && next.is_some_and(is_name);
                let (first, last) = (&run[0], &run[length - 1]);
                if goes_on(first, neighbours[0]) || goes_on(last, neighbours[1]) || run.iter().all(is_name) {
                    continue;
                }
                let is_name_with_of = length == 3 && is_name(first) && is_name(last) && terms[run[1].term].form == "of";
                if is_name_with_of || run.iter().all(is_content) {
                    add(run, is_name_with_of);
                }
            }
        }
    }
    without_fragments(found)
}

/// Every shorter run of a phrase's words, or of its characters in a script without spaces.
pub(crate) fn parts_of(phrase: &str) -> Vec<&str> {
    const MAX_CUTS: usize = 12;
    let cuts = phrase.char_indices().skip(1).filter(|(_, c)| *c == ' ' || is_unspaced(*c)).map(|(at, _)| at);
    let cuts: Vec<usize> = [0].into_iter().chain(cuts.take(MAX_CUTS)).chain([phrase.len()]).collect();
    let runs = cuts.iter().enumerate().flat_map(|(place, &start)| cuts[place + 1..].iter().map(move |&end| start..end));
    runs.map(|run| phrase[run].trim()).filter(|part| *part != phrase).collect()
}

/// Three plain words must come twice to be a phrase. Two that never come without the third are then no phrase.
fn without_fragments(mut found: FxHashMap<[usize; MAX_PHRASE_WORDS], Phrase>) -> Vec<Phrase> {
    found.retain(|_, phrase| phrase.terms.len() == 2 || phrase.capitals > 0 || phrase.uses > 1);
    let triples = found.iter().filter(|(_, phrase)| phrase.terms.len() == 3 && phrase.capitals == 0);
    let pairs_in = |(id, phrase): (&[usize; MAX_PHRASE_WORDS], &Phrase)| {
        [0, 1].map(|start| ([id[start], id[start + 1], usize::MAX, usize::MAX], phrase.uses))
    };
    for (pair, uses) in triples.flat_map(pairs_in).collect::<Vec<_>>() {
        if found.get(&pair).is_some_and(|pair| pair.uses <= uses && pair.capitals == 0) {
            found.remove(&pair);
        }
    }
    found.into_values().collect()
}
