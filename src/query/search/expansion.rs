//! Chooses the words to add to a query, from its first results and from the graph.
//!
//! Both go by the query as a whole. The neighbours of one of its words would drag it toward that word's subject.

use serde::Serialize;

use super::collection::{Bag, Collection};
use super::query::Clause;
use super::segment::key_of;
use super::word_vectors::WordVectors;
use crate::algo::dense::{add_scaled, best, unit};

pub(super) const FEEDBACK_DOCUMENTS: usize = 10;
/// A result counts 1/e as much as one whose score is this much higher. So a clear winner speaks alone, and is not displaced.
const SCORE_SCALE: f32 = 0.1;
/// One that would count less has no say.
const LEAST_SAY: f32 = 0.01;
/// A small graph may have no word that is near the query.
const LEAST_CLOSENESS: f32 = 0.2;
const FEEDBACK_WORDS: usize = 30;
const GRAPH_WORDS: usize = 10;
/// Of all words that each source adds, where all of the query's own have 1.
const FEEDBACK_WEIGHT: f32 = 0.6;
const GRAPH_WEIGHT: f32 = 0.12;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Source {
    Results,
    Graph,
    Both,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Added {
    pub(crate) word: String,
    /// Where each of the query's own words has 1.
    pub(crate) boost: f64,
    pub(crate) source: Source,
}

/// One of the first results.
pub(super) struct Feedback {
    pub(super) score: f32,
    pub(super) bag: Bag,
    pub(super) direction: Vec<f32>,
}

pub(super) struct Expansion {
    /// The strongest first.
    pub(super) added: Vec<(Added, Clause)>,
    /// Halfway between the query's own and that of its first results.
    pub(super) direction: Vec<f32>,
}

pub(super) fn direction_of(clauses: &[Clause], collection: &Collection, vectors: &WordVectors) -> Vec<f32> {
    let weighted =
        |own: &Clause| collection.term_of(own).map(|term| (term, own.weight * collection.terms.idfs[term as usize]));
    vectors.of_terms(&Vec::from_iter(clauses.iter().filter_map(weighted)))
}

/// `first` has the best result first.
pub(super) fn expand(
    clauses: &[Clause],
    first: &[Feedback],
    collection: &Collection,
    vectors: &WordVectors,
) -> Expansion {
    let (terms, mut direction) = (&collection.terms, direction_of(clauses, collection, vectors));
    let (mut merits, mut theirs) = (vec![0.0; terms.idfs.len()], vec![0.0; direction.len()]);
    let weighted = first.iter().map(|own| (own, ((own.score - first[0].score) / SCORE_SCALE).exp()));
    for (own, weight) in weighted.filter(|(_, weight)| *weight >= LEAST_SAY) {
        own.bag.iter().for_each(|(term, score)| merits[*term as usize] += weight * score);
        add_scaled(&mut theirs, weight, &own.direction);
    }
    add_scaled(&mut direction, 1.0, &unit(theirs));
    let direction = unit(direction);
    let mut closeness = vectors.closeness_to(&direction);
    for term in clauses.iter().flat_map(|own| &own.keys).filter_map(|key| terms.numbers.get(key)) {
        (merits[*term as usize], closeness[*term as usize]) = (0.0, 0.0);
    }

    let fed = best(&merits, FEEDBACK_WORDS);
    let total: f32 = fed.iter().map(|term| merits[*term as usize]).sum();
    let share = |term: u32| FEEDBACK_WEIGHT * merits[term as usize] / total;
    let mut chosen = Vec::from_iter(fed.into_iter().map(|term| (term, share(term), Source::Results)));
    for term in best(&closeness, GRAPH_WORDS).into_iter().filter(|own| closeness[*own as usize] >= LEAST_CLOSENESS) {
        let share = GRAPH_WEIGHT * closeness[term as usize] / GRAPH_WORDS as f32;
        match chosen.iter_mut().find(|own| own.0 == term) {
            Some(own) => *own = (term, own.1 + share, Source::Both),
            None => chosen.push((term, share, Source::Graph)),
        }
    }
    chosen.sort_by(|a, b| b.1.total_cmp(&a.1));

    let own_weight: f32 = clauses.iter().map(|own| own.weight).sum();
    let added = |(term, share, source): (u32, f32, Source)| {
        let (word, boost) = (terms.forms.value(term as usize), (f64::from(own_weight * share) * 1e3).ceil() / 1e3);
        let clause =
            Clause { word: word.into(), keys: vec![key_of(terms.names.value(term as usize))], weight: boost as f32 };
        (Added { word: word.into(), boost, source }, clause)
    };
    Expansion { added: chosen.into_iter().map(added).collect(), direction }
}
