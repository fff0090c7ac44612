//! Counts and writes the edges in ranges of source words, so that they are never all in memory.
//!
//! Each core is a lane with one file, and takes the next range when it has written the last.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use datafusion::common::ScalarValue;
use datafusion::execution::SendableRecordBatchStream;
use datafusion::prelude::SessionConfig;
use futures::TryStreamExt;
use serde::Deserialize;
use tokio::task::JoinSet;

use crate::engine::{self, Engine, sql_file};
use crate::report::Progress;
use crate::store::{Snapshot, TableWriter, layout};

const PAIRS_PER_RANGE: i64 = 2_000_000;

#[derive(Clone, Copy, Deserialize)]
struct WordRange {
    first: i64,
    last: i64,
}

/// What the lanes share.
struct Work {
    remaining: Mutex<std::vec::IntoIter<WordRange>>,
    progress: Mutex<Progress>,
    min_count: i64,
    scoring: Vec<(&'static str, ScalarValue)>,
}

/// Needs the steps up to `bags` in the engine. Returns the number of edges.
pub(super) async fn write(engine: &Engine, snapshot: &Snapshot, link_ends: u64) -> Result<u64> {
    let limits = [("words", (snapshot.words as i64).into()), ("pairs_per_range", PAIRS_PER_RANGE.into())];
    let mut ranges: Vec<WordRange> = engine::rows(engine.query(sql_file!("graph/ranges"), &limits).await?).await?;
    if ranges.is_empty() {
        // An empty table still needs a file, to have columns.
        ranges.push(WordRange { first: 0, last: 0 });
    }
    let lanes = engine.context().copied_config().target_partitions().min(ranges.len());
    let (documents, link_ends) = (snapshot.documents as f64, link_ends.max(1) as f64);
    let work = Arc::new(Work {
        remaining: Mutex::new(ranges.into_iter()),
        progress: Mutex::new(Progress::start("graph", "words", Some(snapshot.words))),
        min_count: snapshot.pruning.min_count.into(),
        scoring: vec![
            ("documents", documents.into()),
            ("link_ends", link_ends.into()),
            ("link_share", (documents / (documents + link_ends)).into()),
            ("counts_only", snapshot.counts_only.into()),
        ],
    });

    let mut running = JoinSet::new();
    for lane in 0..lanes {
        let (engine, work) = (lane_engine(engine).await?, Arc::clone(&work));
        let path = layout::part(&snapshot.table("edges"), lane);
        running.spawn(async move { work.run_lane(&engine, path).await });
    }
    let mut edges = 0;
    while let Some(written) = running.join_next().await {
        edges += written??;
    }
    Ok(edges)
}

/// One partition, and joins in the order written: the bags are looked up, and the words stream past in order.
async fn lane_engine(shared: &Engine) -> Result<Engine> {
    let mut config = SessionConfig::new().with_target_partitions(1);
    config.options_mut().optimizer.join_reordering = false;
    let engine = Engine::with_config(shared.store(), config)?;
    for name in ["vocabulary", "page_words", "bags"] {
        engine.add(name, shared.context().table_provider(name).await?)?;
    }
    Ok(engine)
}

impl Work {
    async fn run_lane(&self, engine: &Engine, path: object_store::path::Path) -> Result<u64> {
        let mut writer = None;
        while let Some(range) = self.next_range() {
            let mut edges = self.edges(engine, range).await?;
            let writer = match &mut writer {
                Some(writer) => writer,
                None => writer.insert(TableWriter::create(engine.store(), path.clone(), edges.schema())?),
            };
            while let Some(batch) = edges.try_next().await? {
                writer.write(&batch).await?;
            }
            self.progress.lock().unwrap_or_else(PoisonError::into_inner).advance((range.last - range.first + 1) as u64);
        }
        match writer {
            Some(writer) => writer.close().await,
            None => Ok(0),
        }
    }

    fn next_range(&self) -> Option<WordRange> {
        self.remaining.lock().unwrap_or_else(PoisonError::into_inner).next()
    }

    async fn edges(&self, engine: &Engine, range: WordRange) -> Result<SendableRecordBatchStream> {
        let limits = [("first", range.first.into()), ("last", range.last.into()), ("min_count", self.min_count.into())];
        engine.add_view(sql_file!("graph/pairs"), &limits).await?;
        Ok(engine.query(sql_file!("graph/edges"), &self.scoring).await?.execute_stream().await?)
    }
}
