//! What the server keeps between requests.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::Result;
use tokio::sync::Semaphore;

use super::neighbour_index::NeighbourIndex;
use super::recent::{LISTING_LASTS, Recent, lock};
use super::runner::Runner;
use super::searchers::Searchers;
use crate::engine::{Engine, OutOfMemory};
use crate::models::SentenceModel;
use crate::query::change::settings::DiffSettings;
use crate::query::change::{self, Comparison};
use crate::store::manifest::Snapshot;

const SNAPSHOTS_IN_MEMORY: usize = 4;
const COMPARISONS_IN_MEMORY: usize = 16;
pub(super) const MOST_CHANGES: usize = 2_000;

pub(super) struct ServerState {
    runner: Runner,
    /// A comparison reads whole corpora, so one at a time leaves room for the other queries.
    comparing: Semaphore,
    usual_snapshot: Option<String>,
    has_news: AtomicBool,
    has_topics: AtomicBool,
    listing: Mutex<(Instant, Arc<[Snapshot]>)>,
    indexes: Recent<String, NeighbourIndex>,
    comparisons: Recent<([String; 2], Option<String>), Comparison>,
    pub(super) searchers: Searchers,
}

impl ServerState {
    pub(super) async fn open(
        job: &Engine,
        usual_snapshot: Option<String>,
        model: Option<Arc<SentenceModel>>,
    ) -> Result<Self> {
        let runner = Runner::new(job);
        Ok(Self {
            comparing: Semaphore::new(1),
            usual_snapshot,
            has_news: job.store().newest_news_build().await?.is_some().into(),
            has_topics: job.store().newest_classification().await?.is_some().into(),
            listing: Mutex::new((Instant::now(), job.store().snapshots().await?.into())),
            indexes: Recent::new(SNAPSHOTS_IN_MEMORY),
            comparisons: Recent::new(COMPARISONS_IN_MEMORY),
            searchers: Searchers::new(runner.clone(), model),
            runner,
        })
    }

    pub(super) async fn preload(self: &Arc<Self>) -> Result<()> {
        match &*self.snapshots().await {
            [] if self.has_news() || self.has_topics() || self.runner.store().newest_index().await?.is_some() => Ok(()),
            snapshots => self.index(self.choose(snapshots, None)?).await.map(drop),
        }
    }

    pub(super) fn has_news(&self) -> bool {
        self.has_news.load(Ordering::Relaxed)
    }

    pub(super) fn has_topics(&self) -> bool {
        self.has_topics.load(Ordering::Relaxed)
    }

    /// Newest first. One request lists them anew, and meanwhile, or if that fails, the last list stands.
    pub(super) async fn snapshots(&self) -> Arc<[Snapshot]> {
        let stale = {
            let (listed, known) = &mut *lock(&self.listing);
            (listed.elapsed() >= LISTING_LASTS).then(|| {
                *listed = Instant::now();
                Arc::clone(known)
            })
        };
        if let Some(known) = stale
            && let Ok(snapshots) = self.runner.store().relist_snapshots(&known).await
        {
            *lock(&self.listing) = (Instant::now(), snapshots.into());
            if !self.has_news() && matches!(self.runner.store().newest_news_build().await, Ok(Some(_))) {
                self.has_news.store(true, Ordering::Relaxed);
            }
            if !self.has_topics() && matches!(self.runner.store().newest_classification().await, Ok(Some(_))) {
                self.has_topics.store(true, Ordering::Relaxed);
            }
        }
        Arc::clone(&lock(&self.listing).1)
    }

    pub(super) fn choose<'a>(&self, all: &'a [Snapshot], wanted: Option<&str>) -> Result<&'a Snapshot> {
        let has_main = all.iter().any(|snapshot| snapshot.name.is_none());
        Snapshot::choose(all, wanted.or(self.usual_snapshot.as_deref()).or((!has_main).then_some("last")))
    }

    pub(super) async fn index(self: &Arc<Self>, snapshot: &Snapshot) -> Result<Arc<NeighbourIndex>> {
        let load = || {
            let (state, snapshot) = (Arc::clone(self), snapshot.clone());
            async move { state.query(async move |job| NeighbourIndex::load(job, snapshot).await).await }
        };
        match self.indexes.get(snapshot.id.clone(), load).await {
            Err(error) if error.is::<OutOfMemory>() => {
                self.indexes.clear();
                self.indexes.get(snapshot.id.clone(), load).await
            }
            done => done,
        }
    }

    pub(super) async fn comparison(
        self: &Arc<Self>,
        snapshots: [Snapshot; 2],
        around: Option<String>,
    ) -> Result<Arc<Comparison>> {
        let key = (snapshots.each_ref().map(|snapshot| snapshot.id.clone()), around.clone());
        let settings = DiffSettings::usual(around, MOST_CHANGES);
        let state = Arc::clone(self);
        let compare = || async move {
            let _turn = state.comparing.acquire().await?;
            state.query(async move |job| change::compare(job, snapshots.each_ref(), &settings).await).await
        };
        self.comparisons.get(key, compare).await
    }

    pub(super) async fn query<T: Send + 'static>(
        &self,
        work: impl AsyncFnOnce(&Engine) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.runner.run(work).await
    }
}
