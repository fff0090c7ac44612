//! The driver's side: the engine's steps and tasks as Ballista's jobs.

use std::sync::Arc;

use anyhow::Result;
use arrow::array::{AsArray, RecordBatch};
use async_trait::async_trait;
use ballista_core::extension::SessionConfigExt;
use ballista_core::optimizer::ballista_default_optimizer_rules;
use datafusion::datasource::memory::MemorySourceConfig;
use datafusion::execution::SessionStateBuilder;
use datafusion::physical_plan::ExecutionPlan;
use datafusion::prelude::SessionConfig;
use futures::TryStreamExt;
use object_store::path::Path;
use serde::de::DeserializeOwned;

use super::connection::Connection;
use super::loop_joins::LoopJoinsInOneTask;
use super::results::RemotePlanner;
use super::work::{ONE_TEXT, Work, WorkExec, text_row};
use crate::base::report::{self, count};
use crate::engine::{Address, Budget, Common, Executors, JobPaths, Outcome, Piece, Target, Task, Tuning};
use crate::store::Store;

#[derive(Clone, Debug)]
pub(crate) struct Cluster {
    connection: Connection,
    budget: Budget,
}

impl Cluster {
    /// Fails at once unless a job on this store could run.
    pub(crate) async fn connect(address: &Address, store: &Store) -> Result<Self> {
        let (connection, budgets) = Connection::open(address).await?;
        let cores = budgets.iter().map(|budget| budget.cores).sum();
        let per_core = budgets.iter().map(|budget| budget.of_one_core().memory).min().unwrap_or(0);
        let cluster = Self { connection, budget: Budget { memory: per_core * cores, cores } };

        // The scheduler deals tasks out in turn, so one for each core reaches every idle executor.
        let (probe, rows) = (Work::Probe(store.identity().await?), vec![String::new(); cores]);

        report::say(format!(
            "Running on the cluster at {address}: {}, {}",
            count(budgets.len() as u64, "executor"),
            count(cores as u64, "core")
        ));
        cluster.work_on_rows::<()>(JobPaths::new(store, &Path::default()), probe, &rows).await?;
        Ok(cluster)
    }

    fn config(&self, tuning: Tuning) -> SessionConfig {
        let config = tuning.config(self.budget.cores.max(2)).upgrade_for_ballista();
        let batch_size = config.batch_size() as u64;
        super::for_large_and_lost_messages(config)
            .with_ballista_job_name(&self.connection.session)
            .with_repartition_joins(true)
            .set_bool("datafusion.optimizer.prefer_hash_join", true)
            // Ballista changes broadcast joins after the plan around them is fixed. Shuffled ones stay as they are.
            .with_ballista_broadcast_join_threshold_bytes(0)
            .set_u64("datafusion.optimizer.hash_join_single_partition_threshold", 0)
            .set_u64("datafusion.optimizer.hash_join_single_partition_threshold_rows", 0)
            .set_u64("ballista.scheduler.max_partitions_per_task", 1)
            .set_u64("ballista.shuffle.sort_based.batch_size", batch_size)
            .set_u64("ballista.shuffle.sort_based.memory_limit_per_task_bytes", self.budget.part() as u64)
            .set_u64("ballista.client.io_retry_wait_time_ms", 500)
    }

    /// Each row is a partition, and so a task of Ballista's.
    async fn work_on_rows<T: DeserializeOwned>(&self, job: JobPaths, work: Work, rows: &[String]) -> Result<Vec<T>> {
        let partitions = rows.iter().map(|row| Ok(vec![text_row(row)?])).collect::<Result<Vec<_>>>()?;
        let input = MemorySourceConfig::try_new_exec(&partitions, ONE_TEXT.clone(), None)?;
        self.answers(WorkExec::plan(job, work, input), &self.config(Tuning::Usual)).await
    }

    async fn answers<T: DeserializeOwned>(
        &self,
        plan: Arc<dyn ExecutionPlan>,
        config: &SessionConfig,
    ) -> Result<Vec<T>> {
        let batches: Vec<RecordBatch> = self.connection.submit(plan, config, TryStreamExt::try_collect).await?;
        let texts = batches.iter().flat_map(|batch| batch.column(0).as_string::<i32>().iter().flatten());
        Ok(texts.map(serde_json::from_str).collect::<Result<_, _>>()?)
    }
}

#[async_trait]
impl Executors for Cluster {
    fn budget(&self) -> Budget {
        self.budget
    }

    fn prepare(&self, builder: SessionStateBuilder, tuning: Tuning) -> SessionStateBuilder {
        let builder = builder.with_config(self.config(tuning)).with_optimizer_rules(ballista_default_optimizer_rules());
        builder
            .with_physical_optimizer_rule(Arc::new(LoopJoinsInOneTask))
            .with_query_planner(Arc::new(RemotePlanner(self.connection.clone())))
    }

    async fn drain(
        &self,
        job: JobPaths,
        plan: Arc<dyn ExecutionPlan>,
        config: &SessionConfig,
        target: Target,
    ) -> Result<Vec<Piece>> {
        Ok(self.answers::<Vec<Piece>>(WorkExec::plan(job, Work::Drain(target), plan), config).await?.concat())
    }

    async fn run_tasks(&self, job: JobPaths, common: Common, tasks: Vec<Task>) -> Result<Vec<Outcome>> {
        let rows = tasks.iter().enumerate().map(|task| serde_json::to_string(&task)).collect::<Result<Vec<_>, _>>()?;
        let mut outcomes: Vec<(usize, Outcome)> = self.work_on_rows(job, Work::Task(common), &rows).await?;
        outcomes.sort_by_key(|(number, _)| *number);
        Ok(outcomes.into_iter().map(|(_, outcome)| outcome).collect())
    }
}
