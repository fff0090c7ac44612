//! Tells a lack of memory or of room to spill from other errors, and says the cure.

use anyhow::anyhow;
use datafusion::common::DataFusionError;

use super::workspace::Workspace;
use crate::base::error::{Fault, RemoteError, causes};
use crate::base::report;
use crate::store::CannotWrite;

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

pub(super) fn is_out_of_memory(error: &anyhow::Error) -> bool {
    RemoteError::has(error, Fault::OutOfMemory)
        || causes(error).any(|cause| matches!(cause.downcast_ref(), Some(DataFusionError::ResourcesExhausted(_))))
}

/// DataFusion writes nothing but its spills.
fn is_spill_full(error: &anyhow::Error) -> bool {
    let is_spill = match error.downcast_ref::<CannotWrite>() {
        Some(failure) => matches!(failure, CannotWrite::Spill(_)),
        None => causes(error).any(|cause| cause.is::<DataFusionError>()),
    };
    is_spill && CannotWrite::is_for_room(error)
}

impl Workspace {
    /// The same error, or its cure if it is a shortage.
    pub(super) fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        match RemoteError::within(&error).map(|remote| (remote, remote.fault)) {
            Some((_, Some(Fault::DiskFull))) => {
                anyhow!("an executor's spill folder is full. Give it a larger --spill, or more --memory")
            }
            Some((_, Some(Fault::OutOfMemory))) => {
                anyhow!("this job needs more memory for each core than the executors have. Raise their --memory")
            }
            // It has passed through a plan, which has nothing to add to it.
            Some((remote, _)) if error.chain().next().is_some_and(|first| first.is::<DataFusionError>()) => {
                remote.clone().into()
            }
            None if is_spill_full(&error) => anyhow!(
                "the spill folder {} is full. Free space there, choose another with --spill, or raise --memory",
                self.spill_parent().display()
            ),
            None if is_out_of_memory(&error) => match self.scratch() {
                Ok(_) => error.context(OutOfMemory(self.budget.memory)),
                Err(problem) => problem.context("this job does not fit in memory"),
            },
            _ => error,
        }
    }
}
