//! Sends plans to a scheduler, and sends them again if an executor took the result with it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use ballista_core::execution_plans::execute_physical_plan;
use ballista_core::extension::SessionConfigExt;
use datafusion::common::DataFusionError;
use datafusion::execution::SendableRecordBatchStream;
use datafusion::physical_plan::ExecutionPlan;
use datafusion::prelude::SessionConfig;
use datafusion_proto::protobuf::PhysicalPlanNode;

use super::failure::{decode, would_recur};
use super::status::Status;
use super::work::Codec;
use crate::base::display::shorten;
use crate::base::report;
use crate::engine::{Address, Budget};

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
pub(super) struct Connection {
    address: Address,
    pub(super) session: String,
}

impl Connection {
    /// With the budget of each executor.
    pub(super) async fn open(address: &Address) -> Result<(Self, Vec<Budget>)> {
        let executors = staffed(address, None, SHORT_PATIENCE).await?.executors;
        let connection = Self { address: address.clone(), session: uuid::Uuid::new_v4().to_string() };
        Ok((connection, executors.iter().map(|executor| executor.budget).collect()))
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

/// The status of a scheduler that has an executor.
async fn staffed(address: &Address, driver: Option<&str>, patience: Duration) -> Result<Status> {
    let has_one = |status: &Status| !status.executors.is_empty();
    Some(Status::wait_for(address, driver, patience, has_one).await?).filter(has_one).ok_or_else(|| {
        anyhow!("the scheduler at {address} has no executor. Start one with `wordloom cluster executor --scheduler {address}`")
    })
}
