//! Runs the sparse product in ranges of words, so that its rows are never all in memory.
//!
//! Each core is a lane, and takes the next range when it is done with the last.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use arrow::datatypes::Schema;
use arrow::record_batch::RecordBatch;
use datafusion::common::ScalarValue;
use datafusion::error::DataFusionError;
use datafusion::prelude::{DataFrame, SessionConfig};
use futures::stream::{self, BoxStream, StreamExt, TryStreamExt};
use serde::Deserialize;
use tokio::task::JoinSet;

use crate::engine::{self, Engine, SqlFile, sql_file};
use crate::report::Progress;
use crate::store::{Access, TableWriter, layout};

const PAIRS_PER_RANGE: i64 = 8_000_000;

#[derive(Clone, Copy, Deserialize)]
struct WordRange {
    first: i64,
    last: i64,
}

pub(super) struct Ranges(Vec<WordRange>);

/// Files of which each reads the one before as a view, with `$first` and `$last` set to a range.
#[derive(Clone)]
pub(super) struct Product {
    pub(super) job: &'static str,
    pub(super) files: Vec<SqlFile>,
    pub(super) parameters: Vec<(&'static str, ScalarValue)>,
}

type Rows = BoxStream<'static, Result<RecordBatch, DataFusionError>>;

impl Ranges {
    /// Needs `units` and `members` in the engine.
    pub(super) async fn plan(engine: &Engine) -> Result<Self> {
        // Tests set this, to get several ranges from a small corpus.
        let chosen = std::env::var("WORDLOOM_PAIRS_PER_RANGE").ok().and_then(|text| text.parse().ok());
        let limits = [("pairs_per_range", chosen.unwrap_or(PAIRS_PER_RANGE).max(1).into())];
        Ok(Self(engine::rows(engine.query(sql_file!("graph/ranges"), &limits).await?).await?))
    }

    /// Writes a file for each lane, even if there are no rows. Returns how many there are.
    pub(super) async fn write(
        &self,
        engine: &Engine,
        product: Product,
        folder: object_store::path::Path,
    ) -> Result<u64> {
        let (schema, lanes) = self.lanes(engine, product).await?;
        let mut running = JoinSet::new();
        for (number, rows) in lanes.into_iter().enumerate() {
            let mut writer = TableWriter::create(engine.store(), layout::part(&folder, number), &schema, Access::Scan)?;
            running.spawn(async move {
                writer.write_all(rows, |_| {}).await?;
                writer.close().await
            });
        }
        running.join_all().await.into_iter().sum()
    }

    /// The rows, in no particular order.
    pub(super) async fn collect(&self, engine: &Engine, product: Product) -> Result<Vec<RecordBatch>> {
        let (_, lanes) = self.lanes(engine, product).await?;
        let running: JoinSet<_> = lanes.into_iter().map(|rows| rows.try_collect::<Vec<_>>()).collect();
        Ok(running.join_all().await.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
    }

    async fn lanes(&self, shared: &Engine, product: Product) -> Result<(Schema, Vec<Rows>)> {
        let remaining = Arc::new(Mutex::new((
            self.0.clone().into_iter(),
            Progress::start(product.job, "ranges of words", Some(self.0.len() as u64)),
        )));
        let mut lanes = Vec::new();
        for _ in 0..shared.context().copied_config().target_partitions().min(self.0.len()).max(1) {
            let (engine, product, remaining) =
                (Arc::new(lane_engine(shared).await?), product.clone(), Arc::clone(&remaining));
            let ranges = stream::iter(std::iter::from_fn(move || {
                let (ranges, progress) = &mut *remaining.lock().unwrap_or_else(PoisonError::into_inner);
                ranges.next().inspect(|_| progress.advance(1))
            }));
            let run = move |range| {
                let (engine, product) = (Arc::clone(&engine), product.clone());
                async move {
                    let query = product.query(&engine, range).await;
                    query.map_err(|error| DataFusionError::External(error.into()))?.execute_stream().await
                }
            };
            lanes.push(ranges.then(run).try_flatten().boxed());
        }
        let nothing = product.query(&lane_engine(shared).await?, WordRange { first: 0, last: 0 }).await?;
        Ok((nothing.schema().as_arrow().clone(), lanes))
    }
}

impl Product {
    async fn query(&self, engine: &Engine, range: WordRange) -> Result<DataFrame> {
        let parameters =
            [self.parameters.clone(), vec![("first", range.first.into()), ("last", range.last.into())]].concat();
        let mut name = "";
        for file in &self.files {
            engine.add_view(*file, &parameters).await?;
            name = file.name();
        }
        Ok(engine.context().table(name).await?)
    }
}

/// One partition, and joins in the order written: the bags are looked up, and the words stream past in order.
async fn lane_engine(shared: &Engine) -> Result<Engine> {
    let mut config = SessionConfig::new().with_target_partitions(1);
    config.options_mut().optimizer.join_reordering = false;
    shared.fork(config).await
}
