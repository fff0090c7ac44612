//! A digest of all that a period's graph is built from. While it stays the same, the graph need not be built again.

use std::collections::HashMap;

use anyhow::Result;
use arrow::datatypes::DataType::Date32;
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::periods;
use super::settings::GraphSettings;
use crate::engine::{self, Engine, Tuning, sql_file};
use crate::store::manifest::Extraction;
use crate::tables::{Catalog, Table, jobs};

/// One for each of these periods, which `settings` gave.
pub(super) async fn of_periods(
    job: &Engine,
    extraction: &Extraction,
    settings: &GraphSettings,
    periods: &[GraphSettings],
) -> Result<Vec<String>> {
    #[derive(Serialize)]
    struct Day {
        day: NaiveDate,
        start: NaiveDate,
    }
    #[derive(Deserialize)]
    struct Part {
        start: NaiveDate,
        digest: i64,
    }
    let engine = periods::selection(job, extraction, Some(settings)).await?;
    for table in [Table::Keywords, Table::Links] {
        Catalog::of_extraction(&engine, extraction).add(table).await?;
    }
    let spans = periods.iter().filter_map(|own| own.period.as_ref()).map(|own| (own.start, own.unit.next(own.start)));
    let days = spans.flat_map(|(start, end)| {
        start.iter_days().take_while(move |day| *day < end).map(move |day| Day { day, start })
    });
    let columns = engine::fields([("day", Date32), ("start", Date32)]);
    engine.add_rows("period_days", engine::from_rows(columns, &Vec::from_iter(days))?).await?;
    let parts: Vec<Part> = engine.tuned(Tuning::AsWritten).step_rows(sql_file!("queries/period_digests")).await?;
    let digests: HashMap<NaiveDate, i64> = parts.into_iter().map(|part| (part.start, part.digest)).collect();

    // Whoever edits a step of sql/ gets another graph too.
    let method = jobs::GRAPH.files().map(|file| file.sql()).collect::<Result<Vec<_>>>()?;
    let common = (env!("CARGO_PKG_VERSION"), extraction.version, method, &extraction.settings, &settings.without);
    let of_period = |own: &GraphSettings| {
        let documents = own.period.as_ref().map(|period| digests.get(&period.start));
        let choice = (&own.filter, own.as_of, &own.topics, &own.period, own.min_pages, own.min_count, own.counts_only);
        Ok(format!("{:032x}", xxh3_128(&serde_json::to_vec(&(&common, choice, documents))?)))
    };
    periods.iter().map(of_period).collect()
}
