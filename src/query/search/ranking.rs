//! Scores each document for a query: by its words, then by added words, word vectors and the sentence model.

use anyhow::Result;
use arrow::array::AsArray;
use arrow::datatypes::Int64Type;
use rustc_hash::FxHashSet;

use super::Searcher;
use super::collection::{Collection, Postings};
use super::expansion::{self, Added, FEEDBACK_DOCUMENTS, Feedback};
use super::filter::Passing;
use super::query::{Clause, Query};
use super::word_vectors::WordVectors;
use crate::algo::dense::{best, dot};

/// Word vectors reorder so many of the best. Their sums take a reading of each text.
const RERANKED: usize = 50;
/// What each cosine counts, where the best BM25 has 1.
const WORD_VECTOR_WEIGHT: f32 = 0.4;
const SENTENCE_WEIGHT: f32 = 2.0;
/// Most documents have some added word, and all are somewhat close to a query. That finds only those that are among so many of the best.
const FOUND_WITHOUT_OWN_WORDS: usize = 100;
/// And they need this much of the best score.
const LEAST_SHARE: f32 = 0.1;

pub(super) struct Ranking {
    pub(super) query: Query,
    /// With its clause.
    pub(super) added: Vec<(Added, Clause)>,
    /// For the query's clauses, and then for the added ones.
    pub(super) postings: Vec<Postings>,
    /// How many documents have any of the query's words. With none, added words would find only what was not asked for.
    pub(super) with_own_words: usize,
    /// What turns a BM25 into a part of the score.
    pub(super) scale: f32,
    /// The other parts: for the documents that have one, and for each document or none.
    pub(super) by_word_vectors: Vec<(u32, f32)>,
    pub(super) by_sentence: Vec<f32>,
    /// For each document. One that does not match has 0.
    pub(super) scores: Vec<f32>,
}

impl Searcher {
    pub(super) async fn rank(&self, text: &str, passing: &Passing) -> Result<Ranking> {
        let query = Query::parse(text, &self.collection, true)?;
        let is_open = self.collection.with_phrases(&query, passing).await?;
        let mut ranking = self.by_own_words(text, query, &is_open).await?;
        if let Some(vectors) = self.words.as_ref().filter(|_| ranking.with_own_words > 0) {
            let direction = self.expand(&mut ranking, vectors).await?;
            let keys = Vec::from_iter(ranking.added.iter().map(|(_, clause)| &clause.keys[..]));
            ranking.postings.extend(self.collection.postings(&keys).await?);
            self.add_up(&mut ranking, &is_open);
            let reranked = self.reranked(&ranking.scores, vectors, &direction).await?;
            ranking.by_word_vectors = reranked.into_iter().map(|(document, part, _)| (document, part)).collect();
            ranking.by_word_vectors.iter().for_each(|(document, part)| ranking.scores[*document as usize] += part);
        }
        ranking.drop_faint_matches();
        Ok(ranking)
    }

    /// The words that a search adds to this text, for another engine to use. Its quotes mean nothing.
    pub(crate) async fn additions(&self, text: &str) -> Result<Vec<Added>> {
        let Some(vectors) = &self.words else { return Ok(Vec::new()) };
        let query = Query::parse(text, &self.collection, false)?;
        let mut ranking = self.by_own_words(text, query, &vec![true; self.collection.len()]).await?;
        if ranking.with_own_words > 0 {
            self.expand(&mut ranking, vectors).await?;
        }
        Ok(ranking.added.into_iter().map(|(added, _)| added).collect())
    }

    async fn by_own_words(&self, text: &str, query: Query, is_open: &[bool]) -> Result<Ranking> {
        let postings = self.collection.postings(&Vec::from_iter(query.clauses.iter().map(|own| &own.keys[..]))).await?;
        let model = self.sentences.as_ref().filter(|_| !query.clauses.is_empty());
        let mut by_sentence = model.map(|own| own.closeness_to(text)).transpose()?.unwrap_or_default();
        for (part, is_open) in by_sentence.iter_mut().zip(is_open) {
            *part *= if *is_open { SENTENCE_WEIGHT } else { 0.0 };
        }
        let (added, by_word_vectors, scores) = Default::default();
        let mut ranking =
            Ranking { query, added, postings, with_own_words: 0, scale: 1.0, by_word_vectors, by_sentence, scores };
        self.add_up(&mut ranking, is_open);
        Ok(ranking)
    }

    /// Sets the scores by all that is known but the word vectors.
    fn add_up(&self, ranking: &mut Ranking, is_open: &[bool]) {
        let mut scores = vec![0.0; self.collection.len()];
        for (clause, postings) in ranking.clauses().zip(&ranking.postings) {
            postings.iter().for_each(|(document, score)| scores[*document as usize] += clause.weight * score);
        }
        scores.iter_mut().zip(is_open).for_each(|(score, is_open)| *score = if *is_open { *score } else { 0.0 });
        self.collection.drop_later_copies(&mut scores);
        if ranking.added.is_empty() {
            ranking.with_own_words = scores.iter().filter(|score| **score > 0.0).count();
        }
        if self.words.is_some() || self.sentences.is_some() {
            ranking.scale = 1.0 / scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
            scores.iter_mut().for_each(|score| *score *= ranking.scale);
        }
        scores.iter_mut().zip(&ranking.by_sentence).for_each(|(score, part)| *score += part);
        ranking.scores = scores;
    }

    /// Sets the added words, and returns the query's new direction.
    async fn expand(&self, ranking: &mut Ranking, vectors: &WordVectors) -> Result<Vec<f32>> {
        let (clauses, collection) = (&ranking.query.clauses, &*self.collection);
        let direction = expansion::direction_of(clauses, collection, vectors);
        let mut first =
            Vec::from_iter(self.reranked(&ranking.scores, vectors, &direction).await?.into_iter().map(|own| own.2));
        first.sort_by(|a, b| b.score.total_cmp(&a.score));
        first.truncate(FEEDBACK_DOCUMENTS);
        let expansion = expansion::expand(clauses, &first, collection, vectors);
        ranking.added = expansion.added;
        Ok(expansion.direction)
    }

    /// The best documents, each with what the word vectors add to its score.
    async fn reranked(
        &self,
        scores: &[f32],
        vectors: &WordVectors,
        direction: &[f32],
    ) -> Result<Vec<(u32, f32, Feedback)>> {
        let documents = best(scores, RERANKED);
        let judged = |(document, bag): (&u32, Vec<_>)| {
            let own = vectors.of_terms(&bag);
            let part = WORD_VECTOR_WEIGHT * dot(&own, direction).max(0.0);
            (*document, part, Feedback { score: scores[*document as usize] + part, bag, direction: own })
        };
        Ok(documents.iter().zip(self.collection.bags(&documents).await?).map(judged).collect())
    }
}

impl Ranking {
    fn drop_faint_matches(&mut self) {
        let mut is_found = vec![false; self.scores.len()];
        let with_own_words = self.postings[..self.query.clauses.len()].iter().flatten().map(|(document, _)| *document);
        let first = best(&self.scores, FOUND_WITHOUT_OWN_WORDS);
        let is_clear = |own: &&u32| self.scores[**own as usize] >= LEAST_SHARE * self.scores[first[0] as usize];
        with_own_words.chain(first.iter().filter(is_clear).copied()).for_each(|own| is_found[own as usize] = true);
        self.scores.iter_mut().zip(is_found).filter(|(_, is_found)| !is_found).for_each(|(score, _)| *score = 0.0);
    }

    /// The query's, and then the added ones.
    pub(super) fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.query.clauses.iter().chain(self.added.iter().map(|(_, clause)| clause))
    }
}

impl Collection {
    /// For each document, whether it passes and has every phrase.
    async fn with_phrases(&self, query: &Query, passing: &Passing) -> Result<Vec<bool>> {
        let mut is_open = passing.documents.clone();
        for phrase in &query.phrases {
            let before = std::mem::replace(&mut is_open, vec![false; self.len()]);
            for segment in &self.segments {
                for document in segment.with_phrase(&self.store, phrase).await? {
                    is_open[document as usize] = before[document as usize];
                }
            }
        }
        Ok(is_open)
    }

    /// Of articles that have one `original`, the earliest that matches stands for all.
    fn drop_later_copies(&self, scores: &mut [f32]) {
        let Some(originals) = self.documents.column_by_name("original") else { return };
        let (originals, mut seen) = (originals.as_primitive::<Int64Type>().values(), FxHashSet::default());
        for (score, original) in scores.iter_mut().zip(originals) {
            if *score > 0.0 && !seen.insert(original) {
                *score = 0.0;
            }
        }
    }
}
