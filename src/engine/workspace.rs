//! What all sessions of one job share: its memory, its scratch files and its functions.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};
use datafusion::execution::SessionState;
use datafusion::execution::disk_manager::{DiskManagerBuilder, DiskManagerMode};
use datafusion::execution::memory_pool::{GreedyMemoryPool, MemoryPool};
use datafusion::execution::runtime_env::{RuntimeEnv, RuntimeEnvBuilder};
use object_store::path::Path;

use super::Functions;
use super::pool::Pool;
use super::spill::SpillFolder;
use crate::base::error::describe;
use crate::engine::{Budget, Resources};
use crate::store::{Store, layout};

pub(crate) struct Workspace {
    pub(super) store: Store,
    pub(super) budget: Budget,
    pub(super) runtime: Arc<RuntimeEnv>,
    /// For the rows of steps.
    pub(super) kept: Arc<dyn MemoryPool>,
    pub(super) functions: Functions,
    /// What sessions in this process start from. Registering all functions takes longer than many a step.
    pub(super) local_state: OnceLock<SessionState>,
    /// A folder for the files of steps. A job that needs none works without it.
    scratch: Result<(Store, Path), String>,
    spill: Option<SpillFolder>,
}

/// A runtime that spills into this folder, if there is one.
pub(crate) fn runtime_builder(spill: Option<&SpillFolder>) -> RuntimeEnvBuilder {
    let mode = match spill {
        Some(folder) => DiskManagerMode::Directories(vec![folder.path().to_owned()]),
        None => DiskManagerMode::Disabled,
    };
    let disk = DiskManagerBuilder::default().with_mode(mode).with_max_temp_directory_size(u64::MAX);
    // Without a limit, one sort's merge takes all the memory that is free, and the other sorts fail.
    let disk = disk.with_max_spill_merge_fan_in(8);
    // By default a folder's listing is cached for ever, and other jobs add files.
    RuntimeEnvBuilder::new().with_object_list_cache_limit(0).with_disk_manager_builder(disk)
}

impl Workspace {
    pub(super) async fn of_driver(
        store: &Store,
        resources: &Resources,
        functions: Functions,
        is_on_a_cluster: bool,
    ) -> Result<Self> {
        let (budget, spill) = (resources.budget, SpillFolder::create(&resources.spill_parent()));
        let scratch = match &spill {
            Err(error) if resources.spill.is_some() => return Err(anyhow!(describe(error))),
            _ if is_on_a_cluster => Ok((store.clone(), layout::scratch(&layout::new_id()))),
            Ok(folder) => Ok((Store::for_spills(folder.path()).await?, Path::default())),
            Err(error) => Err(describe(error)),
        };
        let pool = Arc::new(Pool::new(budget.for_operators()));
        let runtime = runtime_builder(spill.as_ref().ok()).with_memory_pool(pool).build_arc()?;
        for mounted in scratch.iter().map(|(store, _)| store).chain([store]) {
            runtime.register_object_store(&mounted.mount()?, mounted.volume());
        }
        // Executors cannot read what a driver keeps.
        let kept = Arc::new(GreedyMemoryPool::new(if is_on_a_cluster { 0 } else { budget.for_steps() }));
        Ok(Self {
            store: store.clone(),
            budget,
            runtime,
            kept,
            functions,
            local_state: OnceLock::new(),
            scratch,
            spill: spill.ok(),
        })
    }

    /// The runtime is the task's own, and knows the store.
    pub(crate) fn of_executor(
        store: Store,
        scratch: Path,
        budget: Budget,
        functions: Functions,
        runtime: &RuntimeEnv,
    ) -> Result<Self> {
        let pool = Arc::new(Pool::new(budget.for_operators()));
        let runtime = RuntimeEnvBuilder::from_runtime_env(runtime).with_memory_pool(pool).build_arc()?;
        let (scratch, kept) = (Ok((store.clone(), scratch)), Arc::new(GreedyMemoryPool::new(0)));
        Ok(Self { store, budget, runtime, kept, functions, local_state: OnceLock::new(), scratch, spill: None })
    }

    pub(super) fn scratch(&self) -> Result<&(Store, Path)> {
        self.scratch.as_ref().map_err(|problem| anyhow!(problem.clone()))
    }

    /// Whether other processes read this one's steps.
    pub(super) fn shares_files_only(&self) -> bool {
        self.scratch.as_ref().is_ok_and(|(store, _)| store.is_remote())
    }

    pub(super) async fn clear(&self, is_on_a_cluster: bool) {
        if let (true, Ok((store, folder))) = (is_on_a_cluster, &self.scratch) {
            store.discard(folder).await;
        }
        // Tasks that were cut short may still hold this workspace when the process ends.
        self.spill.iter().for_each(SpillFolder::remove);
    }

    pub(super) fn spill_parent(&self) -> &std::path::Path {
        self.spill.as_ref().and_then(|spill| spill.path().parent()).unwrap_or("".as_ref())
    }
}
