//! What searches keep in memory: the newest index and news build, and the vectors that go with the index.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::Result;

use super::recent::{LISTING_LASTS, Recent, lock};
use super::runner::Runner;
use crate::engine::Engine;
use crate::models::SentenceModel;
use crate::query::search::{Collection, Searcher, SentenceVectors, Use, WordVectors, news};
use crate::store::manifest::{Index, Snapshot};

const GRAPHS_IN_MEMORY: usize = 2;

pub(super) struct Searchers {
    runner: Runner,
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
    pub(super) fn new(runner: Runner, model: Option<Arc<SentenceModel>>) -> Self {
        let (documents, sentences, articles) = (Recent::new(1), Recent::new(1), Recent::new(1));
        let words = Recent::new(GRAPHS_IN_MEMORY);
        Self { runner, model, index: Mutex::default(), documents, words, sentences, articles }
    }

    async fn newest_index(&self) -> Result<Arc<Index>> {
        let known = lock(&self.index).clone();
        if let Some((_, index)) = known.as_ref().filter(|(listed, _)| listed.elapsed() < LISTING_LASTS) {
            return Ok(Arc::clone(index));
        }
        let index = Arc::new(self.runner.store().index().await?);
        // The new vectors need the room.
        if known.is_some_and(|(_, last)| last.id != index.id) {
            self.words.clear();
        }
        *lock(&self.index) = Some((Instant::now(), Arc::clone(&index)));
        Ok(index)
    }

    pub(super) async fn of_documents(&self, snapshot: Option<&Snapshot>, is_plain: bool) -> Result<Searcher> {
        let index = self.newest_index().await?;
        let own = Index::clone(&index);
        let open = async |job: &_| Collection::of_documents(job, own, Use::ManyQueries).await;
        let collection = self.kept(&self.documents, index.id.clone(), open).await?;
        let mut searcher = Searcher { collection, words: None, sentences: None };
        if is_plain {
            return Ok(searcher);
        }
        let (own, snapshot) = (Arc::clone(&searcher.collection), snapshot.cloned());
        let key = (index.id.clone(), snapshot.as_ref().map(|snapshot| snapshot.id.clone()));
        let load = async move |job: &_| WordVectors::load(job, &own, snapshot.as_ref()).await;
        searcher.words = Some(self.kept(&self.words, key, load).await?);
        if let Some(model) = self.model.clone() {
            let own = Arc::clone(&searcher.collection);
            let load = async move |job: &_| SentenceVectors::load(job, &own, model).await;
            searcher.sentences = Some(self.kept(&self.sentences, index.id.clone(), load).await?);
        }
        Ok(searcher)
    }

    /// None for a build of an earlier release.
    pub(super) async fn articles(&self) -> Result<Option<Arc<Collection>>> {
        let build = self.runner.store().news_build().await?;
        let id = build.id.clone();
        let open = async move |job: &_| Ok(news::articles(job, &build, Use::ManyQueries).await?.map(Arc::new));
        Ok(Option::clone(&*self.kept(&self.articles, id, open).await?))
    }

    async fn kept<K: PartialEq, V: Send + Sync + 'static>(
        &self,
        cache: &Recent<K, V>,
        key: K,
        make: impl AsyncFnOnce(&Engine) -> Result<V> + Send + 'static,
    ) -> Result<Arc<V>> {
        let runner = self.runner.clone();
        cache.get(key, || async move { runner.run(make).await }).await
    }
}
