//! Tells a lack of memory or of room to spill from other errors, and says the cure.
//!
//! It goes by an error's text, since an executor's arrives as that.

use anyhow::anyhow;

use super::remote::REMOTE_FAILURE;
use super::workspace::Workspace;
use crate::base::error::describe;
use crate::base::report;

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
    let text = describe(error);
    text.contains("Resources exhausted") || text.contains("ResourcesExhausted")
}

/// An error about the store or an output file names it with "cannot write".
fn is_spill_full(text: &str) -> bool {
    let is_disk_full = ["No space left", "quota exceeded", "File too large"].iter().any(|sign| text.contains(sign));
    is_disk_full && (!text.contains("cannot write ") || text.contains("--spill"))
}

impl Workspace {
    /// The same error, or its cure if it is a shortage.
    pub(super) fn explain(&self, error: anyhow::Error, is_on_a_cluster: bool) -> anyhow::Error {
        let text = describe(&error);
        match (is_spill_full(&text), is_out_of_memory(&error), text.contains(REMOTE_FAILURE)) {
            (true, _, true) => {
                anyhow!("an executor's spill folder is full. Give it a larger --spill, or more --memory")
            }
            (true, _, false) => anyhow!(
                "the spill folder {} is full. Free space there, choose another with --spill, or raise --memory",
                self.spill_parent().display()
            ),
            (_, true, true) => {
                anyhow!("this job needs more memory for each core than the executors have. Raise their --memory")
            }
            (_, true, false) => match self.scratch() {
                Ok(_) => error.context(OutOfMemory(self.budget.memory)),
                Err(problem) => problem.context("this job does not fit in memory"),
            },
            // The cluster's errors pass through a plan, which has nothing to add to them.
            _ => match text.strip_prefix("Execution error: ").filter(|_| is_on_a_cluster) {
                Some(bare) => anyhow!(bare.to_owned()),
                None => error,
            },
        }
    }
}
