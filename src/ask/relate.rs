//! A score for each pair of a file.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::Result;
use arrow::array::{ArrayRef, Float64Array, RecordBatch};
use serde::Deserialize;

use super::lookup::Lookup;
use crate::engine::{self, Engine, strings};
use crate::output::Output;
use crate::text::pair_file::PairFile;

pub(crate) async fn run(engine: &Engine, snapshot: Option<&str>, pairs: PairFile, output: &Output) -> Result<()> {
    let mut lookup = Lookup::open(engine, snapshot).await?;
    let typed: Vec<&str> = pairs.rows.iter().flat_map(|(_, cells)| &cells[..2]).map(String::as_str).collect();
    let found = lookup.words(&typed).await?;
    let unknown: BTreeSet<&str> =
        typed.iter().zip(&found).filter(|(_, word)| word.is_none()).map(|(typed, _)| *typed).collect();
    lookup.warn_of(&Vec::from_iter(unknown)).await?;

    let known: Vec<Option<[String; 2]>> =
        found.chunks(2).map(|pair| Some(in_order(pair[0].clone()?, pair[1].clone()?))).collect();
    let edges = edges(&mut lookup, known.iter().flatten().collect()).await?;
    let scores: HashMap<[String; 2], f64> =
        edges.into_iter().map(|edge| ([edge.source, edge.target], edge.score)).collect();
    let score = |pair: &Option<[String; 2]>| pair.as_ref().and_then(|pair| scores.get(pair)).copied().unwrap_or(0.0);

    // People's ratings often come in a column with our column's name.
    let others = pairs.other_columns.iter().map(|name| if name == "score" { "given_score" } else { name });
    let given = |(place, name)| (name, strings(pairs.rows.iter().map(|(_, cells)| &cells[place] as &String)));
    let scores: ArrayRef = Arc::new(Float64Array::from_iter_values(known.iter().map(score)));
    let columns = ["word1", "word2"].into_iter().chain(others).enumerate().map(given).chain([("score", scores)]);
    output.print(&RecordBatch::try_from_iter(columns)?)
}

pub(super) fn in_order(a: String, b: String) -> [String; 2] {
    if a <= b { [a, b] } else { [b, a] }
}

#[derive(Deserialize)]
struct Edge {
    source: String,
    target: String,
    score: f64,
}

async fn edges(lookup: &mut Lookup<'_>, pairs: BTreeSet<&[String; 2]>) -> Result<Vec<Edge>> {
    engine::rows(lookup.pairs(pairs).await?).await
}
