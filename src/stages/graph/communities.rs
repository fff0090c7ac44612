//! Groups words by Leiden, over each word's strongest ties.

use std::sync::Arc;

use anyhow::Result;
use arrow::array::{ArrayRef, Int64Array, RecordBatch};

use crate::algo::leiden::{Tie, group};
use crate::engine::{self, Engine, Timer};

/// As a row, as an edge of ours, and in Leiden's graphs.
const BYTES_PER_TIE: usize = 120;

/// Reads `ties`, and adds `membership`.
pub(super) async fn find(engine: &Engine) -> Result<()> {
    let timer = Timer::start("leiden");
    let _memory = engine.reserve("communities", engine.rows_in("ties")? as usize * BYTES_PER_TIE)?;
    let ties: Vec<Tie> = engine::rows(engine.context().table("ties").await?).await?;
    let communities = group(&ties)?;
    timer.stop(Vec::new());
    add(engine, &communities).await
}

/// Adds `membership`: each word's id and its community.
pub(super) async fn add(engine: &Engine, communities: &[Vec<i64>]) -> Result<()> {
    let numbers = communities.iter().zip(1..).flat_map(|(words, number)| std::iter::repeat_n(number, words.len()));
    let column = |values: Vec<i64>| Arc::new(Int64Array::from(values)) as ArrayRef;
    let columns = [("id", column(communities.concat())), ("community", column(numbers.collect()))];
    engine.add_rows("membership", RecordBatch::try_from_iter(columns)?).await
}
