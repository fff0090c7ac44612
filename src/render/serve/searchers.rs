//! What searches keep in memory: the newest index and news build, and the vectors that go with the index.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::Result;

use super::recent::{Recent, lock};
use super::state::{LISTING_LASTS, ServerState};
use crate::models::SentenceModel;
use crate::query::search::{Collection, Searcher, SentenceVectors, Use, WordVectors, news};
use crate::store::manifest::{Index, Snapshot};

const GRAPHS_IN_MEMORY: usize = 2;

pub(super) struct Searchers {
    model: Option<Arc<SentenceModel>>,
    /// With the time at which it was the newest.
    index: Mutex<Option<(Instant, Arc<Index>)>>,
    /// Each by the ids of what it is made of.
    documents: Recent<String, Collection>,
    words: Recent<(String, Option<String>), WordVectors>,
    sentences: Recent<String, SentenceVectors>,
    articles: Recent<String, Option<Arc<Collection>>>,
}

impl Searchers {
    pub(super) fn new(model: Option<Arc<SentenceModel>>) -> Self {
        let (documents, sentences, articles) = (Recent::new(1), Recent::new(1), Recent::new(1));
        Self { model, index: Mutex::default(), documents, words: Recent::new(GRAPHS_IN_MEMORY), sentences, articles }
    }
}

impl ServerState {
    async fn newest_index(&self) -> Result<Arc<Index>> {
        let known = lock(&self.searchers.index).clone().filter(|(listed, _)| listed.elapsed() < LISTING_LASTS);
        if let Some((_, index)) = known {
            return Ok(index);
        }
        let index = Arc::new(self.store().index().await?);
        *lock(&self.searchers.index) = Some((Instant::now(), Arc::clone(&index)));
        Ok(index)
    }

    pub(super) async fn searcher(self: &Arc<Self>, snapshot: Option<&Snapshot>, is_plain: bool) -> Result<Searcher> {
        let (index, kept) = (self.newest_index().await?, &self.searchers);
        let (state, own) = (Arc::clone(self), Index::clone(&index));
        let open =
            || async move { state.query(async |job| Collection::of_documents(job, own, Use::ManyQueries).await).await };
        let collection = kept.documents.get(index.id.clone(), open).await?;
        let mut searcher = Searcher { collection, words: None, sentences: None };
        if is_plain {
            return Ok(searcher);
        }
        let (state, own, snapshot) = (Arc::clone(self), Arc::clone(&searcher.collection), snapshot.cloned());
        let key = (index.id.clone(), snapshot.as_ref().map(|snapshot| snapshot.id.clone()));
        let load =
            || async move { state.query(async move |job| WordVectors::load(job, &own, snapshot.as_ref()).await).await };
        searcher.words = Some(kept.words.get(key, load).await?);
        if let Some(model) = kept.model.clone() {
            let (state, own) = (Arc::clone(self), Arc::clone(&searcher.collection));
            let load =
                || async move { state.query(async move |job| SentenceVectors::load(job, &own, model).await).await };
            searcher.sentences = Some(kept.sentences.get(index.id.clone(), load).await?);
        }
        Ok(searcher)
    }

    /// None for a build of an earlier release.
    pub(super) async fn articles(self: &Arc<Self>) -> Result<Option<Arc<Collection>>> {
        let (state, build) = (Arc::clone(self), self.store().news_build().await?);
        let id = build.id.clone();
        let open = async move |job: &_| Ok(news::articles(job, &build, Use::ManyQueries).await?.map(Arc::new));
        Ok(Option::clone(&*self.searchers.articles.get(id, || async move { state.query(open).await }).await?))
    }
}
