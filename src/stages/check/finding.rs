//! What `check` finds wrong with a file, and what becomes of it.

use std::fmt;

use anyhow::Result;
use arrow::array::RecordBatch;
use arrow::datatypes::DataType::Utf8;
use object_store::path::Path;
use serde::Serialize;

use crate::engine;
use crate::store::{Flaw, Store};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Problem {
    Flawed(Flaw),
    /// A file of fetches that other files hold too.
    Surplus,
    /// A file in a result's folder that is no part of it.
    Unlisted,
    /// A result that was built before a site was forgotten.
    Outdated,
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flawed(flaw) => flaw.fmt(formatter),
            Self::Surplus => formatter.write_str("repeats what other files hold, or held before a prune"),
            Self::Unlisted => formatter.write_str("is not in its manifest"),
            Self::Outdated => formatter.write_str("still counts a site that was forgotten"),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) path: Path,
    pub(crate) problem: Problem,
    /// What a repair did, or why it could not.
    pub(crate) outcome: Option<String>,
    /// Whether something is gone for good.
    pub(crate) is_loss: bool,
}

impl Finding {
    pub(super) fn new(path: Path, problem: Problem) -> Self {
        Self { path, problem, outcome: None, is_loss: false }
    }

    pub(crate) fn repaired(&mut self, how: impl Into<String>) {
        (self.outcome, self.is_loss) = (Some(how.into()), false);
    }

    pub(crate) fn lost(&mut self, what: impl Into<String>) {
        (self.outcome, self.is_loss) = (Some(what.into()), true);
    }

    /// Whether it lies below a folder, and nothing has been done about it yet.
    pub(crate) fn is_open_in(&self, folder: &Path) -> bool {
        self.outcome.is_none() && self.path.prefix_matches(folder)
    }
}

pub(crate) fn rows(store: &Store, findings: &[Finding]) -> Result<RecordBatch> {
    #[derive(Serialize)]
    struct Row<'a> {
        file: String,
        problem: String,
        repair: Option<&'a str>,
    }
    let rows: Vec<Row> = findings
        .iter()
        .map(|own| Row {
            file: store.address(&own.path),
            problem: own.problem.to_string(),
            repair: own.outcome.as_deref(),
        })
        .collect();
    Ok(engine::from_rows(engine::fields([("file", Utf8), ("problem", Utf8), ("repair", Utf8)]), &rows)?)
}
