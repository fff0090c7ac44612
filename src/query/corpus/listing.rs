//! An answer: a page of rows, and what to say about them.

use anyhow::Result;
use arrow::array::RecordBatch;
use datafusion::functions_aggregate::min_max::max;
use datafusion::prelude::{col, lit};
use serde::Deserialize;

use crate::base::paging::Paging;
use crate::engine::{self, Engine};
use crate::tables::{By, Group};

pub(crate) struct Listing {
    pub(crate) rows: RecordBatch,
    /// What a chart shows: all counts of words that were asked for, or else `rows`.
    pub(crate) drawn: RecordBatch,
    /// On all pages. Of a word list with groups, that of the longest.
    pub(crate) total: usize,
    /// What was counted, in one sentence.
    pub(crate) summary: String,
    pub(crate) notes: Vec<String>,
    /// With any, the second column has their names.
    pub(crate) groups: Option<(By, Vec<Group>)>,
}

impl Listing {
    pub(super) fn new(rows: RecordBatch, total: usize, summary: String) -> Self {
        Self { drawn: rows.clone(), rows, total, summary, notes: Vec::new(), groups: None }
    }
}

/// A page of a step's rows, and their total. Their `place` counts from 1, and they are sorted by `section` first.
pub(super) async fn page_of(engine: &Engine, step: &str, paging: Paging) -> Result<(RecordBatch, usize)> {
    #[derive(Deserialize)]
    struct Last {
        place: Option<usize>,
    }
    let all = engine.context().table(step).await?;
    let last: Last = engine::only_row(all.clone().aggregate(vec![], vec![max(col("place")).alias("place")])?).await?;
    let (total, places) = (last.place.unwrap_or(0), paging.of(last.place.unwrap_or(0)));
    let page = all.filter(col("place").between(lit(places.start as u64 + 1), lit(places.end as u64)))?;
    Ok((
        engine::one_batch(page.sort_by(vec![col("section"), col("place")])?.drop_columns(&["section", "place"])?)
            .await?,
        total,
    ))
}
