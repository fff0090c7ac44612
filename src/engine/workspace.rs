//! What all sessions of one job share: its memory, its scratch files, and its cluster if it has one.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use datafusion::execution::disk_manager::{DiskManagerBuilder, DiskManagerMode};
use datafusion::execution::memory_pool::{FairSpillPool, GreedyMemoryPool, MemoryPool};
use datafusion::execution::runtime_env::{RuntimeEnv, RuntimeEnvBuilder};
use object_store::path::Path;

use super::spill::SpillFolder;
use crate::cluster::Cluster;
use crate::error::describe;
use crate::report;
use crate::settings::{Budget, Resources};
use crate::store::{Store, layout};

pub(crate) struct Workspace {
    pub(super) store: Store,
    pub(super) budget: Budget,
    pub(super) runtime: Arc<RuntimeEnv>,
    /// For the rows of steps.
    pub(super) kept: Arc<dyn MemoryPool>,
    pub(super) cluster: Option<Cluster>,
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
    // By default a folder's listing is cached for ever, and other jobs add files.
    RuntimeEnvBuilder::new().with_object_list_cache_limit(0).with_disk_manager_builder(disk)
}

impl Workspace {
    pub(super) async fn of_driver(store: &Store, resources: &Resources, cluster: Option<Cluster>) -> Result<Self> {
        let (budget, spill) = (resources.budget, SpillFolder::create(&resources.spill));
        let scratch = match &spill {
            _ if cluster.is_some() => Ok((store.clone(), layout::scratch(&layout::new_id()))),
            Ok(folder) => Ok((Store::for_spills(folder.path()).await?, Path::default())),
            Err(error) => Err(describe(error)),
        };
        let pool = Arc::new(FairSpillPool::new(budget.for_operators()));
        let runtime = runtime_builder(spill.as_ref().ok()).with_memory_pool(pool).build_arc()?;
        for mounted in scratch.iter().map(|(store, _)| store).chain([store]) {
            runtime.register_object_store(&mounted.mount()?, mounted.volume());
        }
        // Executors cannot read what a driver keeps.
        let kept = Arc::new(GreedyMemoryPool::new(if cluster.is_some() { 0 } else { budget.for_steps() }));
        Ok(Self { store: store.clone(), budget, runtime, kept, cluster, scratch, spill: spill.ok() })
    }

    /// The runtime is the task's own, and knows the store.
    pub(crate) fn of_executor(store: Store, scratch: Path, budget: Budget, runtime: Arc<RuntimeEnv>) -> Self {
        let (scratch, kept) = (Ok((store.clone(), scratch)), Arc::new(GreedyMemoryPool::new(0)));
        Self { store, budget, runtime, kept, cluster: None, scratch, spill: None }
    }

    pub(super) fn scratch(&self) -> Result<&(Store, Path)> {
        self.scratch.as_ref().map_err(|problem| anyhow!(problem.clone()))
    }

    /// Whether other processes read this one's steps.
    pub(super) fn shares_files_only(&self) -> bool {
        self.scratch.as_ref().is_ok_and(|(store, _)| store.is_remote())
    }

    /// Of the cores that do the work, wherever they are.
    pub(super) fn working_budget(&self) -> Budget {
        self.cluster.as_ref().map_or(self.budget, Cluster::budget)
    }

    pub(super) async fn clear(&self) {
        if let (Some(_), Ok((store, folder))) = (&self.cluster, &self.scratch) {
            store.discard(folder).await;
        }
        // Tasks that were cut short may still hold this workspace when the process ends.
        self.spill.iter().for_each(SpillFolder::remove);
    }

    /// The same error, or the cure if it comes from a lack of memory or of room to spill.
    pub(super) fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        let text = describe(&error);
        let is_disk_full = ["No space left", "quota exceeded", "File too large"].iter().any(|sign| text.contains(sign));
        let is_remote = text.contains(crate::cluster::REMOTE_FAILURE);
        if is_disk_full && is_remote {
            anyhow!("an executor's spill folder is full. Start it with a larger --spill folder, or more --memory")
        } else if is_disk_full && (!text.contains("cannot write ") || text.contains("--spill")) {
            let folder = self.spill.as_ref().and_then(|spill| spill.path().parent());
            let folder = folder.map(|folder| format!(" {}", folder.display())).unwrap_or_default();
            anyhow!(
                "the spill folder{folder} is full. Free space there, choose another with --spill, or raise --memory"
            )
        } else if !is_out_of_memory(&error) {
            // The cluster's errors pass through a plan, which has nothing to add to them.
            let bare = text.strip_prefix("Execution error: ").filter(|_| self.cluster.is_some());
            bare.map_or(error, |bare| anyhow!(bare.to_owned()))
        } else if is_remote {
            anyhow!("this job needs more memory for each core than the executors have. Raise their --memory")
        } else if let Err(problem) = &self.scratch {
            anyhow!("this job does not fit in memory, and {problem}")
        } else {
            error.context(OutOfMemory(self.budget.memory))
        }
    }
}

/// Stands in front of DataFusion's own account, which is for developers.
#[derive(Debug)]
pub(crate) struct OutOfMemory(usize);

impl std::fmt::Display for OutOfMemory {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            formatter,
            "this job needs more memory than its limit of {}, for work that cannot spill. \
             Raise --memory, or ask for less: a higher --min-pages, or a query with a smaller join",
            report::size(self.0 as u64)
        )
    }
}

/// By its text, since an executor's error arrives as that.
pub(super) fn is_out_of_memory(error: &anyhow::Error) -> bool {
    let text = describe(error);
    text.contains("Resources exhausted") || text.contains("ResourcesExhausted")
}
