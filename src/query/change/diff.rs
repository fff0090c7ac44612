//! Lists the relations that appeared, grew, faded and vanished.

use anyhow::Result;
use arrow::array::RecordBatch;
use arrow::datatypes::DataType::{Float64, Int64, Utf8};

use super::{Comparison, Series, compare};
use crate::base::report::{self, count, number};
use crate::engine::{self, Engine, fields};
use crate::query::change::settings::DiffSettings;
use crate::store::manifest::Snapshot;

/// It says what it found.
pub(crate) async fn between(
    engine: &Engine,
    old: Option<&str>,
    new: &str,
    settings: &DiffSettings,
) -> Result<([Snapshot; 2], Comparison)> {
    let all = engine.store().snapshots().await?;
    let [old, new] = match old {
        Some(old) => [Snapshot::choose(&all, Some(old))?.clone(), Snapshot::choose(&all, Some(new))?.clone()],
        None => Series::latest_two(&all)?,
    };
    let comparison = compare(engine, [&old, &new], settings).await?;
    let [from, to] = [&old, &new].map(|own| format!("`{}` ({})", own.label(), count(own.documents, "document")));
    report::say(comparison.summary([&from, &to]));
    let total: u64 = comparison.totals.values().sum();
    if total == 0 {
        report::say("  No change is larger than chance would give. To see the largest, lower --min-significance.");
    } else if total > comparison.changes.len() as u64 {
        let (shown, total) = (number(comparison.changes.len() as u64), number(total));
        report::say(format!("  These are {shown} of {total}; -n and --per-theme show more."));
    }
    let routine = comparison.changes.iter().filter(|change| change.is_routine).count() as u64;
    if routine > 0 {
        let rows = count(routine, "row");
        report::say(format!("  Words of the calendar, and of reports that are mostly figures, come last: {rows}."));
    }
    Ok(([old, new], comparison))
}

pub(crate) fn rows(comparison: &Comparison) -> Result<RecordBatch> {
    let columns = fields([
        ("change", Utf8),
        ("source", Utf8),
        ("target", Utf8),
        ("old_pages", Int64),
        ("new_pages", Int64),
        ("old_percent", Float64),
        ("new_percent", Float64),
        ("old_score", Float64),
        ("new_score", Float64),
        ("significance", Float64),
        ("theme", Utf8),
    ]);
    Ok(engine::from_rows(columns, &comparison.changes)?)
}
