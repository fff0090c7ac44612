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
    /// The note of a `forget` that has not ended.
    Unfinished,
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flawed(flaw) => flaw.fmt(formatter),
            Self::Surplus => formatter.write_str("repeats what other files hold, or held before a `prune` or `forget`"),
            Self::Unlisted => formatter.write_str("is not in its manifest"),
            Self::Unfinished => formatter.write_str("is of a `forget` that has not ended"),
            Self::Outdated => formatter.write_str("still counts a site that was forgotten"),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) path: Path,
    pub(crate) problem: Problem,
    pub(crate) outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outcome {
    Open,
    /// With how.
    Repaired(String),
    /// With what is gone for good, and what the user can do.
    Lost(String),
}

impl Finding {
    pub(super) fn new(path: Path, problem: Problem) -> Self {
        Self { path, problem, outcome: Outcome::Open }
    }

    pub(super) fn repaired(&mut self, how: impl Into<String>) {
        self.outcome = Outcome::Repaired(how.into());
    }

    pub(super) fn lost(&mut self, what: impl Into<String>) {
        self.outcome = Outcome::Lost(what.into());
    }

    pub(crate) fn is_loss(&self) -> bool {
        matches!(self.outcome, Outcome::Lost(_))
    }

    /// Whether it lies below a folder, and nothing has been done about it yet.
    pub(crate) fn is_open_in(&self, folder: &Path) -> bool {
        self.outcome == Outcome::Open && self.path.prefix_matches(folder)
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
            repair: match &own.outcome {
                Outcome::Open => None,
                Outcome::Repaired(text) | Outcome::Lost(text) => Some(text),
            },
        })
        .collect();
    Ok(engine::from_rows(engine::fields([("file", Utf8), ("problem", Utf8), ("repair", Utf8)]), &rows)?)
}
