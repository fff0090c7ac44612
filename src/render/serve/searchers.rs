//! What searches keep in memory: the newest index and news build, and the vectors that go with the index.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::Result;
use object_store::path::Path;

use super::recent::{LISTING_LASTS, Recent, lock};
use super::runner::Runner;
use crate::engine::Engine;
use crate::models::SentenceModel;
use crate::query::search::{Collection, Searcher, SentenceVectors, Use, WordVectors, news};
use crate::store::manifest::{Index, Snapshot};
use crate::tables::embeddings;

const GRAPHS_IN_MEMORY: usize = 2;

/// What a search has beside BM25.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Help {
    None,
    Graph,
    /// The sentence model too, if the server has one.
    All,
}

/// What the store had at some time.
struct Newest {
    listed: Instant,
    index: Index,
    embeddings: Vec<Path>,
}

pub(super) struct Searchers {
    runner: Runner,
    model: Option<Arc<SentenceModel>>,
    newest: Mutex<Option<Arc<Newest>>>,
    /// Each by the ids of what it is made of.
    documents: Recent<String, Collection>,
    words: Recent<(String, Option<String>), WordVectors>,
    sentences: Recent<(String, Vec<Path>), SentenceVectors>,
    articles: Recent<String, Option<Arc<Collection>>>,
}

impl Searchers {
    pub(super) fn new(runner: Runner, model: Option<Arc<SentenceModel>>) -> Self {
        let (documents, sentences, articles) = (Recent::new(1), Recent::new(1), Recent::new(1));
        let words = Recent::new(GRAPHS_IN_MEMORY);
        Self { runner, model, newest: Mutex::default(), documents, words, sentences, articles }
    }

    async fn newest(&self) -> Result<Arc<Newest>> {
        let (known, store) = (lock(&self.newest).clone(), self.runner.store());
        if let Some(known) = known.as_ref().filter(|own| own.listed.elapsed() < LISTING_LASTS) {
            return Ok(Arc::clone(known));
        }
        let index = store.index().await?;
        // The new vectors need the room.
        if known.is_some_and(|last| last.index.id != index.id) {
            self.words.clear();
        }
        let embeddings = match &self.model {
            Some(model) => embeddings::files(store, &index, model).await?,
            None => Vec::new(),
        };
        Ok(Arc::clone(lock(&self.newest).insert(Arc::new(Newest { listed: Instant::now(), index, embeddings }))))
    }

    pub(super) async fn of_documents(&self, snapshot: Option<&Snapshot>, help: Help) -> Result<Searcher> {
        let Newest { index, embeddings, .. } = &*self.newest().await?;
        let own = index.clone();
        let open = async |job: &_| Collection::of_documents(job, own, Use::ManyQueries).await;
        let collection = self.kept(&self.documents, index.id.clone(), open).await?;
        let mut searcher = Searcher { collection, words: None, sentences: None };
        if help != Help::None {
            let (own, snapshot) = (Arc::clone(&searcher.collection), snapshot.cloned());
            let key = (index.id.clone(), snapshot.as_ref().map(|snapshot| snapshot.id.clone()));
            let load = async move |job: &_| WordVectors::load(job, &own, snapshot.as_ref()).await;
            searcher.words = Some(self.kept(&self.words, key, load).await?);
        }
        if let Some(model) = self.model.clone().filter(|_| help == Help::All) {
            let (own, key) = (Arc::clone(&searcher.collection), (index.id.clone(), embeddings.clone()));
            let load = async move |job: &_| SentenceVectors::load(job, &own, model).await;
            searcher.sentences = Some(self.kept(&self.sentences, key, load).await?);
        }
        Ok(searcher)
    }

    /// None for a build of an earlier release.
    pub(super) async fn articles(&self) -> Result<Option<Arc<Collection>>> {
        let (store, runner) = (self.runner.store(), &self.runner);
        let build = store.news_build().await?;
        let (id, has_lost_rows) = (build.id.clone(), store.is_outdated(&build.folder()).await?);
        let open = async move |job: &_| Ok(news::articles(job, &build, Use::ManyQueries).await?.map(Arc::new));
        // Until it is built again, each `forget` takes more out of it.
        if has_lost_rows {
            self.articles.clear();
            return runner.run(open).await;
        }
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
