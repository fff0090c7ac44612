//! How relations change between snapshots.

mod compare;
pub(crate) mod diff;
mod recount;
mod row;
mod series;
pub(crate) mod settings;
mod themes;
pub(crate) mod timeline;

pub(crate) use compare::{Comparison, compare};
pub(crate) use row::{Change, Kind};
pub(crate) use series::{Point, Series};

/// To three significant digits, since a few pages in a million are still a relation.
fn percent(part: u64, whole: u64) -> f64 {
    format!("{:.2e}", 100.0 * part as f64 / whole as f64).parse().unwrap_or(0.0)
}
