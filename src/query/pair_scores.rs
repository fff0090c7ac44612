//! A score for each pair of a file.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use arrow::array::{ArrayRef, Float64Array, RecordBatch};

use super::lookup::{Edge, Lookup};
use crate::engine::{Engine, strings};
use crate::parse::pair_file::PairFile;

pub(crate) async fn scores(engine: &Engine, snapshot: Option<&str>, pairs: PairFile) -> Result<RecordBatch> {
    let mut lookup = Lookup::open(engine, snapshot).await?;
    let typed: Vec<&str> = pairs.rows.iter().flat_map(|(_, cells)| &cells[..2]).map(String::as_str).collect();
    let found = lookup.words(&typed).await?;
    let unknown: BTreeSet<&str> =
        typed.iter().zip(&found).filter(|(_, word)| word.is_none()).map(|(typed, _)| *typed).collect();
    lookup.warn_of(&Vec::from_iter(unknown)).await?;
    let edges = lookup.edges_between(&found).await?;
    let score = |edge: &Option<Edge>| edge.as_ref().map_or(0.0, |edge| edge.score);

    // People's ratings often come in a column with our column's name.
    let others = pairs.other_columns.iter().map(|name| if name == "score" { "given_score" } else { name });
    let given = |(place, name)| (name, strings(pairs.rows.iter().map(|(_, cells)| &cells[place] as &String)));
    let scores: ArrayRef = Arc::new(Float64Array::from_iter_values(edges.iter().map(score)));
    let columns = ["word1", "word2"].into_iter().chain(others).enumerate().map(given).chain([("score", scores)]);
    Ok(RecordBatch::try_from_iter(columns)?)
}
