//! Ranked search over the index: BM25, widened by the graph and by feedback. `docs/search.md` has the method.

mod collection;
pub(crate) mod evaluate;
mod expansion;
mod filter;
pub(crate) mod news;
mod news_postings;
mod query;
mod ranking;
mod results;
mod segment;
mod sentence_vectors;
mod snippet;
mod word_vectors;

use std::sync::Arc;

use anyhow::Result;

pub(crate) use collection::{Collection, Use};
pub(crate) use expansion::{Added, Source};
pub(crate) use filter::{Filter, Passing};
pub(crate) use query::LONGEST_QUERY;
pub(crate) use results::{Hit, Results, rows};
pub(crate) use sentence_vectors::SentenceVectors;
pub(crate) use word_vectors::WordVectors;

use crate::engine::Engine;
use crate::models::SentenceModel;

pub(crate) const WITHOUT_GRAPH: &str = "There are no word vectors to help. Run `wordloom graph`.";

/// A way to rank a collection. With nothing else, that is BM25 alone.
#[derive(Clone)]
pub(crate) struct Searcher {
    pub(crate) collection: Arc<Collection>,
    /// With them, queries are expanded. Without a graph they are empty, and feedback alone does that.
    pub(crate) words: Option<Arc<WordVectors>>,
    pub(crate) sentences: Option<Arc<SentenceVectors>>,
}

/// How to rank.
pub(crate) struct Method<'a> {
    pub(crate) is_plain: bool,
    pub(crate) snapshot: Option<&'a str>,
    pub(crate) model: Option<Arc<SentenceModel>>,
}

/// What `news search` is asked.
#[derive(Debug)]
pub(crate) struct NewsQuery {
    pub(crate) text: String,
    /// Only by host and time.
    pub(crate) filter: Filter,
    pub(crate) expand: bool,
    pub(crate) limit: usize,
}

impl Searcher {
    /// Of the store's documents.
    pub(crate) async fn open(job: &Engine, method: &Method<'_>, usage: Use) -> Result<Self> {
        let store = job.store();
        let collection = Collection::of_documents(job, store.index().await?, usage).await?;
        let (mut words, mut sentences) = (None, None);
        if !method.is_plain {
            let snapshot = match method.snapshot {
                Some(_) => Some(store.snapshot(method.snapshot).await?),
                None => store.newest_snapshot(None).await?,
            };
            words = Some(Arc::new(WordVectors::load(job, &collection, snapshot.as_ref()).await?));
        }
        if let Some(model) = &method.model {
            sentences = Some(Arc::new(SentenceVectors::load(job, &collection, Arc::clone(model)).await?));
        }
        Ok(Self { collection: Arc::new(collection), words, sentences })
    }

    /// What holds for every query.
    pub(crate) fn notes(&self) -> Vec<String> {
        let notes = [
            (self.collection.is_behind, "Some pages cannot be found yet. Run `wordloom extract` or `wordloom graph`."),
            (self.words.as_ref().is_some_and(|own| own.is_empty()), WITHOUT_GRAPH),
            (
                self.sentences.as_ref().is_some_and(|own| !own.is_complete),
                "Some documents are not embedded yet. Run `wordloom search` with the same sentence model.",
            ),
        ];
        notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note.to_owned()).collect()
    }
}
