//! Groups words by Leiden, over each word's best neighbours.

use std::sync::Arc;

use anyhow::Result;
use arrow::array::{ArrayRef, Int64Array, RecordBatch};

use crate::algo::leiden::{WeightedEdge, group};
use crate::engine::{self, Engine};

/// As a row, as an edge of ours, and in Leiden's graphs.
const BYTES_PER_EDGE: usize = 120;

/// Reads `neighbour_graph`, and gives each word's `id` and `community`.
pub(super) async fn find(engine: &Engine) -> Result<RecordBatch> {
    let _memory = engine.reserve("communities", engine.rows_in("neighbour_graph")? as usize * BYTES_PER_EDGE)?;
    let edges: Vec<WeightedEdge> = engine::rows(engine.context().table("neighbour_graph").await?).await?;
    let communities = group(&edges)?;
    let numbers = communities.iter().zip(1..).flat_map(|(words, number)| std::iter::repeat_n(number, words.len()));
    let column = |values: Vec<i64>| Arc::new(Int64Array::from(values)) as ArrayRef;
    Ok(RecordBatch::try_from_iter([("id", column(communities.concat())), ("community", column(numbers.collect()))])?)
}
