//! A digest of all that a period's graph is built from. While it stays the same, the graph need not be built again.

use std::collections::HashMap;

use anyhow::Result;
use arrow::datatypes::DataType::{Int64, Utf8};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::periods::Part;
use super::settings::GraphSettings;
use crate::engine::{self, Engine, Tuning, sql_file};
use crate::store::manifest::Extraction;
use crate::tables::{Catalog, Table, jobs};

/// One for each of these parts, which `settings` gave. The engine has `grouped`.
pub(super) async fn of_parts(
    engine: &Engine,
    extraction: &Extraction,
    settings: &GraphSettings,
    parts: &[Part],
) -> Result<Vec<String>> {
    #[derive(Serialize)]
    struct Label<'a> {
        label: &'a str,
        part: usize,
    }
    #[derive(Deserialize)]
    struct Digest {
        part: usize,
        digest: i64,
    }
    for table in [Table::Keywords, Table::Links] {
        Catalog::of_extraction(engine, extraction).add(table).await?;
    }
    let labels =
        parts.iter().enumerate().flat_map(|(part, own)| own.labels.iter().map(move |label| Label { label, part }));
    let columns = engine::fields([("label", Utf8), ("part", Int64)]);
    engine.add_rows("part_labels", engine::from_rows(columns, &Vec::from_iter(labels))?).await?;
    let digests: Vec<Digest> = engine.tuned(Tuning::AsWritten).step_rows(sql_file!("queries/period_digests")).await?;
    let digests: HashMap<usize, i64> = digests.into_iter().map(|own| (own.part, own.digest)).collect();

    // Whoever edits a step of sql/ gets another graph too.
    let method = jobs::GRAPH.files().map(|file| file.sql()).collect::<Result<Vec<_>>>()?;
    let common = (env!("CARGO_PKG_VERSION"), extraction.version, method, &extraction.settings, &settings.without);
    let of_part = |(number, Part { settings: own, .. }): (usize, &Part)| {
        let documents = digests.get(&number);
        let choice = (&own.filter, own.as_of, &own.topics, &own.period, own.min_pages, own.min_count, own.counts_only);
        Ok(format!("{:032x}", xxh3_128(&serde_json::to_vec(&(&common, choice, documents))?)))
    };
    parts.iter().enumerate().map(of_part).collect()
}
