//! Progress within the steps that go file by file.

use std::sync::{Arc, Mutex, PoisonError};

use arrow::record_batch::RecordBatch;

use crate::base::report::{self, Progress};
use crate::engine::Watcher;

/// A progress bar for tasks, which moves by the pages in the rows that they write.
pub(super) fn watch_pages(job: &'static str, total: u64, pages_in: fn(&RecordBatch) -> usize) -> Watcher {
    report::warn_if_unoptimised(total);
    let progress = Mutex::new(Progress::start(job, "pages", Some(total)));
    Arc::new(move |rows| progress.lock().unwrap_or_else(PoisonError::into_inner).advance(pages_in(rows) as u64))
}
