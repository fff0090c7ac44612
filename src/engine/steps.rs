//! Runs a query on all cores, or on the cluster, and keeps its rows for later queries or in the store.

use std::sync::Arc;

use anyhow::Result;
use arrow::record_batch::RecordBatch;
use datafusion::execution::SessionState;
use datafusion::logical_expr::LogicalPlan;
use datafusion::physical_plan::coalesce_partitions::CoalescePartitionsExec;
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::{ExecutionPlan, ExecutionPlanProperties};
use datafusion::physical_planner::{DefaultPhysicalPlanner, PhysicalPlanner};
use datafusion::prelude::DataFrame;
use futures::TryStreamExt;
use object_store::path::Path;
use serde::de::DeserializeOwned;
use tokio::task::JoinSet;

use super::shortage::is_out_of_memory;
use super::sink::Target;
use super::source::{Piece, Source};
use super::trace::{Timer, note_spills};
use super::{Engine, Parameters, SqlFile, Tuning};
use crate::store::{Access, layout};

/// More would be too coarse to share out among cores.
const LARGEST_PIECE: usize = 64 << 20;

impl Engine {
    /// Runs a SQL file, whose rows are then a table under its name. Returns how many there are.
    pub(crate) async fn add_step(&self, file: SqlFile, parameters: Parameters<'_>) -> Result<u64> {
        self.add_temporary(file.name(), self.query(file, parameters).await?).await
    }

    pub(crate) async fn add_temporary(&self, name: &str, query: DataFrame) -> Result<u64> {
        let (timer, target) = (Timer::start(name), self.step_target());
        let pieces = self.run(query, async |plan, state| match &self.cluster {
            Some(cluster) => cluster.drain(self.job()?, plan, state.config(), target.clone()).await,
            None => self.drain_here(plan, state, |_| target.clone()).await,
        });
        self.add_pieces(name, timer.stop(pieces.await?)).await
    }

    /// Runs a SQL file into a folder of the store, which is then a table under `name`. Returns its rows.
    pub(crate) async fn add_stored(&self, name: &str, query: DataFrame, folder: Path, access: Access) -> Result<u64> {
        self.add_stored_in_turn(name, vec![query], folder, access).await
    }

    /// The same for the rows of several queries, of which one runs at a time.
    pub(crate) async fn add_stored_in_turn(
        &self,
        name: &str,
        queries: Vec<DataFrame>,
        folder: Path,
        access: Access,
    ) -> Result<u64> {
        let (timer, mut pieces) = (Timer::start(name), Vec::new());
        for query in queries {
            let written = pieces.len();
            pieces.extend(self.write(query, |number| layout::part(&folder, written + number), access).await?);
        }
        let rows = timer.stop(pieces).iter().map(|piece| piece.rows).sum();
        self.add_files(name, &[folder]).await?;
        Ok(rows)
    }

    /// Returns a piece for each file.
    async fn write(&self, query: DataFrame, path: impl Fn(usize) -> Path, access: Access) -> Result<Vec<Piece>> {
        let part = |number| Target::File(path(number).into(), access);
        self.run(query, async |plan, state| match &self.cluster {
            Some(cluster) => {
                let drafts = cluster.drain(self.job()?, plan, state.config(), Target::Draft(access)).await?;
                let drafts = self.workspace.unite(drafts).await?;
                for (number, draft) in drafts.iter().flat_map(|draft| &draft.file).enumerate() {
                    self.store().copy(&Path::parse(draft)?, &path(number)).await?;
                }
                Ok(drafts)
            }
            // Only edges are worth a file for each core.
            None if access == Access::Edges => self.drain_here(plan, state, part).await,
            None => self.drain_here(Arc::new(CoalescePartitionsExec::new(plan)), state, part).await,
        })
        .await
    }

    /// The rows of a small result that takes large joins.
    pub(crate) async fn step_rows<T: DeserializeOwned>(&self, file: SqlFile) -> Result<Vec<T>> {
        self.add_step(file, &[]).await?;
        super::rows(self.context.table(file.name()).await?).await
    }

    /// Makes rows that the driver worked out a step.
    pub(crate) async fn add_rows(&self, name: &str, rows: RecordBatch) -> Result<()> {
        self.add_pieces(name, self.pieces_of(rows).await?).await.map(drop)
    }

    /// The same for the rows of an algorithm, which is timed as a step.
    pub(crate) async fn add_computed(&self, name: &str, rows: impl Future<Output = Result<RecordBatch>>) -> Result<()> {
        let timer = Timer::start(name);
        self.add_pieces(name, timer.stop(self.pieces_of(rows.await?).await?)).await.map(drop)
    }

    pub(crate) async fn pieces_of(&self, rows: RecordBatch) -> Result<Vec<Piece>> {
        let stream = RecordBatchStreamAdapter::new(rows.schema(), futures::stream::iter([Ok(rows)]));
        self.workspace.drain(Box::pin(stream), &self.step_target()).await
    }

    /// Returns the number of rows.
    pub(crate) async fn add_pieces(&self, name: &str, pieces: Vec<Piece>) -> Result<u64> {
        let rows = pieces.iter().map(|piece| piece.rows).sum();
        self.add_source(name, Source::Step(self.workspace.unite(pieces).await?)).await?;
        Ok(rows)
    }

    pub(crate) fn pieces(&self, step: &str) -> Result<Vec<Piece>> {
        match self.source(step)? {
            Source::Step(pieces) => Ok(pieces),
            _ => anyhow::bail!("`{step}` is no step"),
        }
    }

    pub(crate) fn rows_in(&self, step: &str) -> Result<u64> {
        Ok(self.pieces(step)?.iter().map(|piece| piece.rows).sum())
    }

    /// Shows this process a step's rows, in the order in which they were made.
    pub(crate) async fn scan_step(&self, step: &str, mut visit: impl FnMut(&RecordBatch)) -> Result<()> {
        let reader = Self::on_one_core(Arc::clone(&self.workspace), Tuning::Streaming);
        for piece in self.pieces(step)? {
            let table = reader.provider(&Source::Step(vec![piece])).await?;
            let mut batches = reader.context.read_table(table)?.execute_stream().await?;
            while let Some(batch) = batches.try_next().await? {
                visit(&batch);
            }
        }
        Ok(())
    }

    pub(crate) fn step_target(&self) -> Target {
        Target::Step { piece_bytes: (self.budget().part() / 8).min(LARGEST_PIECE) }
    }

    /// A hash join cannot spill, so a query that runs out of memory is tried again with joins that sort.
    async fn run(
        &self,
        query: DataFrame,
        drain: impl AsyncFn(Arc<dyn ExecutionPlan>, &SessionState) -> Result<Vec<Piece>>,
    ) -> Result<Vec<Piece>> {
        let (mut state, query) = query.into_parts();
        match drain(plan(&state, &query).await?, &state).await {
            Err(error) if is_out_of_memory(&error) && self.tuning != Tuning::Streaming => {
                let options = state.config_mut().options_mut();
                (options.optimizer.prefer_hash_join, options.optimizer.repartition_joins) = (false, true);
                // With one partition, the planner pays no heed to that.
                options.execution.target_partitions = options.execution.target_partitions.max(2);
                // A sort merges all the batches that it holds, which is very slow if they are many and small.
                let batch_size = state.config().batch_size().min((self.budget().part() >> 18).max(256));
                *state.config_mut() = state.config().clone().with_batch_size(batch_size);
                drain(plan(&state, &query).await?, &state).await
            }
            done => done,
        }
    }

    /// Each partition goes to the target that its number gives.
    async fn drain_here(
        &self,
        plan: Arc<dyn ExecutionPlan>,
        state: &SessionState,
        target: impl Fn(usize) -> Target,
    ) -> Result<Vec<Piece>> {
        let mut running = JoinSet::new();
        for partition in 0..plan.output_partitioning().partition_count() {
            let (rows, target) = (plan.execute(partition, state.task_ctx())?, target(partition));
            let workspace = Arc::clone(&self.workspace);
            running.spawn(async move { workspace.drain(rows, &target).await });
        }
        let mut pieces = Vec::new();
        while let Some(done) = running.join_next().await {
            match done? {
                Ok(own) => pieces.extend(own),
                Err(error) => {
                    running.shutdown().await;
                    return Err(error);
                }
            }
        }
        note_spills(&plan, &mut pieces);
        Ok(pieces)
    }
}

/// The plan itself, and not the one that fetches its rows from a cluster.
async fn plan(state: &SessionState, query: &LogicalPlan) -> Result<Arc<dyn ExecutionPlan>> {
    Ok(DefaultPhysicalPlanner::default().create_physical_plan(&state.optimize(query)?, state).await?)
}
