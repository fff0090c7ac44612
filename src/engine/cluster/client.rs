//! The driver's side: it sends plans to a scheduler, and sends them again if an executor took the result with it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use arrow::array::{AsArray, RecordBatch};
use async_trait::async_trait;
use ballista_core::execution_plans::execute_physical_plan;
use ballista_core::extension::SessionConfigExt;
use ballista_core::optimizer::ballista_default_optimizer_rules;
use datafusion::common::DataFusionError;
use datafusion::datasource::memory::MemorySourceConfig;
use datafusion::execution::{SendableRecordBatchStream, SessionStateBuilder};
use datafusion::physical_plan::ExecutionPlan;
use datafusion::prelude::SessionConfig;
use datafusion_proto::protobuf::PhysicalPlanNode;
use futures::TryStreamExt;
use object_store::path::Path;
use serde::de::DeserializeOwned;

use super::MESSAGE_BYTES;
use super::failure::{decode, would_recur};
use super::loop_joins::LoopJoinsInOneTask;
use super::results::RemotePlanner;
use super::status::Status;
use super::work::{Codec, ONE_TEXT, Work, WorkExec, text_row};
use crate::base::display::shorten;
use crate::base::report::{self, count};
use crate::engine::{Address, Budget, Common, Executors, JobPaths, Outcome, Piece, Target, Task, Tuning};
use crate::store::Store;

/// The context of an error that the cluster is not to blame for.
pub(super) const IN_THE_DRIVER: &str = "in the driver";

const BROKE_UP: &str = "the cluster broke up during the job";
const ATTEMPTS: usize = 4;
/// For processes that were started just before.
const SHORT_PATIENCE: Duration = Duration::from_secs(3);
/// For a scheduler or a last executor that comes back during a job.
const PATIENCE: Duration = Duration::from_secs(15);
const WATCH_EVERY: Duration = Duration::from_secs(2);

#[derive(Clone, Debug)]
pub(crate) struct Cluster {
    address: Address,

    budget: Budget,
    session: String,
}

impl Cluster {
    /// Fails at once unless a job on this store could run.
    pub(crate) async fn connect(address: &Address, store: &Store) -> Result<Self> {
        let budgets: Vec<Budget> =
            staffed(address, None, SHORT_PATIENCE).await?.executors.iter().map(|executor| executor.budget).collect();
        let cores = budgets.iter().map(|budget| budget.cores).sum();
        let per_core = budgets.iter().map(|budget| budget.of_one_core().memory).min().unwrap_or(0);
        let (budget, session) = (Budget { memory: per_core * cores, cores }, uuid::Uuid::new_v4().to_string());
        let cluster = Self { address: address.clone(), budget, session };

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
        config
            .with_ballista_grpc_client_max_message_size(MESSAGE_BYTES as usize)
            .with_ballista_job_name(&self.session)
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
        let batches: Vec<RecordBatch> = self.submit(plan, config, TryStreamExt::try_collect).await?;
        let texts = batches.iter().flat_map(|batch| batch.column(0).as_string::<i32>().iter().flatten());
        Ok(texts.map(serde_json::from_str).collect::<Result<_, _>>()?)
    }

    /// Runs a plan, and gives its rows to `receive`, which may have to start again.
    pub(super) async fn submit<T, F: Future<Output = Result<T, DataFusionError>>>(
        &self,
        plan: Arc<dyn ExecutionPlan>,
        config: &SessionConfig,
        receive: impl Fn(SendableRecordBatchStream) -> F,
    ) -> Result<T> {
        let (url, settings, codec) = (format!("http://{}", self.address), config.ballista_config(), Codec::default());
        let mut attempts = 0;
        loop {
            let (url, plan, session) = (url.clone(), Arc::clone(&plan), self.session.clone());
            let rows = execute_physical_plan::<PhysicalPlanNode>(url, &settings, plan, &codec, session, config.clone());
            let problem = tokio::select! {
                received = async { receive(rows.await?).await } => match received {
                    Ok(result) => return Ok(result),
                    Err(DataFusionError::Context(place, error)) if place == IN_THE_DRIVER => return Err((*error).into()),
                    Err(error) => error.to_string(),
                },
                error = self.until_deserted() => return Err(error),
            };
            attempts += 1;
            if attempts == ATTEMPTS || would_recur(&problem) {
                bail!(decode(&problem));
            }
            staffed(&self.address, None, SHORT_PATIENCE).await.context(BROKE_UP)?;
            let cause = shorten(&decode(&problem).cause, 200);
            report::warn(format!("the cluster lost a process or a connection, so a step runs again ({cause})"));
        }
    }

    /// Ballista's client waits for ever for a scheduler that hangs. This also tells the scheduler that the job is still wanted.
    async fn until_deserted(&self) -> anyhow::Error {
        loop {
            tokio::time::sleep(WATCH_EVERY).await;
            if let Err(error) = staffed(&self.address, Some(&self.session), PATIENCE).await {
                return error.context(BROKE_UP);
            }
        }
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
            .with_query_planner(Arc::new(RemotePlanner(self.clone())))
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

/// The status of a scheduler that has an executor.
async fn staffed(address: &Address, driver: Option<&str>, patience: Duration) -> Result<Status> {
    let has_one = |status: &Status| !status.executors.is_empty();
    Some(Status::wait_for(address, driver, patience, has_one).await?).filter(has_one).ok_or_else(|| {
        anyhow!("the scheduler at {address} has no executor. Start one with `wordloom cluster executor --scheduler {address}`")
    })
}
