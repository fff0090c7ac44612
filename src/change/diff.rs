//! Lists the relations that appeared, grew, faded and vanished.

use anyhow::Result;
use arrow::datatypes::DataType::{Float64, Int64, Utf8};

use super::compare;
use crate::engine::{self, Engine, fields};
use crate::output::Output;
use crate::report::{self, count, number};
use crate::settings::DiffSettings;

pub(crate) async fn run(engine: &Engine, names: [&str; 2], settings: &DiffSettings, output: &Output) -> Result<()> {
    let store = engine.store();
    let (old, new) = (store.snapshot(Some(names[0])).await?, store.snapshot(Some(names[1])).await?);
    let comparison = compare(engine, [&old, &new], settings).await?;
    let [from, to] = [&old, &new].map(|own| format!("`{}` ({})", own.label(), count(own.documents, "document")));
    report::say(format!("From {from} to {to}: {}", comparison.summary()));
    let total: u64 = comparison.totals.values().sum();
    if total == 0 {
        report::say("  No change is larger than chance would give. To see the largest, lower --min-significance.");
    } else if total > comparison.changes.len() as u64 {
        report::say(format!("  These are the first {} of {}; -n shows more.", comparison.changes.len(), number(total)));
    }
    let columns = fields([
        ("change", Utf8),
        ("source", Utf8),
        ("target", Utf8),
        ("old_pages", Int64),
        ("new_pages", Int64),
        ("old_score", Float64),
        ("new_score", Float64),
        ("significance", Float64),
    ]);
    output.print(&engine::from_rows(columns, &comparison.changes)?)
}
