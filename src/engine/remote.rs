//! What the engine asks of a cluster. `cluster/` answers it with Ballista.

use std::sync::Arc;

use anyhow::Result;
use async_trait::async_trait;
use datafusion::execution::SessionStateBuilder;
use datafusion::physical_plan::ExecutionPlan;
use datafusion::prelude::SessionConfig;
use object_store::path::Path;
use serde::{Deserialize, Serialize};

use super::resources::Budget;
use super::sink::Target;
use super::source::Piece;
use super::tasks::{Common, Outcome, Task};
use super::tuning::Tuning;
use crate::store::Store;

#[async_trait]
pub(crate) trait Executors: Send + Sync {
    /// All cores, each with the memory of the poorest.
    fn budget(&self) -> Budget;

    /// For a session whose queries run there.
    fn prepare(&self, builder: SessionStateBuilder, tuning: Tuning) -> SessionStateBuilder;

    /// Takes each partition of a plan to the target.
    async fn drain(
        &self,
        job: JobPaths,
        plan: Arc<dyn ExecutionPlan>,
        config: &SessionConfig,
        target: Target,
    ) -> Result<Vec<Piece>>;

    /// Gives the outcomes in the order of the tasks.
    async fn run_tasks(&self, job: JobPaths, common: Common, tasks: Vec<Task>) -> Result<Vec<Outcome>>;
}

/// Where a job's files are. It names no endpoint, so a driver cannot send an executor's keys elsewhere.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct JobPaths {
    pub(super) store: String,
    pub(super) scratch: String,
}

impl JobPaths {
    pub(crate) fn new(store: &Store, scratch: &Path) -> Self {
        Self { store: store.location().to_string(), scratch: scratch.to_string() }
    }
}
