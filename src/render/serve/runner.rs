//! Runs the queries of requests, a few at a time, away from the threads that answer from memory.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::engine::{Engine, Tuning};
use crate::store::Store;

const QUERIES_AT_ONCE: usize = 4;

#[derive(Clone)]
pub(super) struct Runner {
    job: Arc<Engine>,
    queries: Handle,
    turns: Arc<Semaphore>,
}

impl Runner {
    pub(super) fn new(job: &Engine) -> Self {
        let (job, turns) = (Arc::new(job.fresh(Tuning::Usual)), Arc::new(Semaphore::new(QUERIES_AT_ONCE)));
        Self { job, queries: Handle::current(), turns }
    }

    pub(super) fn store(&self) -> &Store {
        self.job.store()
    }

    /// A query whose client has gone is dropped, whether it waits for its turn or runs.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: impl AsyncFnOnce(&Engine) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (turn, job) = (Arc::clone(&self.turns).acquire_owned().await?, Arc::clone(&self.job));
        let abandoned = CancellationToken::new();
        let _client = abandoned.clone().drop_guard();
        let run = move || {
            Handle::current().block_on(async {
                let result = match abandoned.run_until_cancelled(work(&job)).await {
                    Some(Ok(answer)) => Ok(answer),
                    Some(Err(error)) => Err(Store::explain(job.store().location(), job.explain(error)).await),
                    None => Err(anyhow!("the client has gone")),
                };
                let turns = Arc::clone(turn.semaphore());
                drop(turn);
                // With every turn in hand, no query needs the steps that went to disk.
                if let Ok(_all) = turns.try_acquire_many(QUERIES_AT_ONCE as u32) {
                    let _ = job.delete_all_steps().await;
                }
                result
            })
        };
        self.queries.spawn_blocking(run).await?
    }
}
