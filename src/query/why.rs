//! The counts behind an edge, and passages that use both of its words.

use anyhow::Result;
use arrow::array::RecordBatch;
use arrow::datatypes::DataType::{Float64, Int64, Utf8};
use serde::Serialize;

use super::evidence;
use super::lookup::{Edge, Lookup, distinct_pair};
use crate::base::report;
use crate::engine::{self, Engine, fields};
use crate::store::manifest::Pruning;

#[derive(Serialize)]
struct Passage {
    url: String,
    passage: String,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    edge: &'a Edge,
    #[serde(flatten)]
    passage: Option<&'a Passage>,
}

/// People get the counts, and then the passages if there are any.
pub(crate) async fn tables(
    engine: &Engine,
    snapshot: Option<&str>,
    typed: [&str; 2],
    limit: u32,
    is_for_people: bool,
) -> Result<Vec<RecordBatch>> {
    let mut lookup = Lookup::open(engine, snapshot).await?;
    let pair = distinct_pair(lookup.require(typed[0]).await?, lookup.require(typed[1]).await?)?;
    let edge = lookup.edge(&pair).await?;
    if !edge.is_edge {
        report::say(format!(
            "`{}` and `{}` have no edge: {}.",
            pair[0],
            pair[1],
            lack_of_edge(lookup.snapshot.pruning)
        ));
    }
    let found = evidence::find(engine, &lookup.snapshot, &[pair].into(), limit).await?;
    let quotes = found.into_values().flat_map(|evidence| evidence.quotes);
    let passages: Vec<Passage> =
        quotes.filter_map(|quote| Some(Passage { url: quote.url, passage: quote.passage? })).collect();

    let counts = fields([
        ("source", Utf8),
        ("target", Utf8),
        ("page_count", Int64),
        ("link_count", Int64),
        ("passage_count", Int64),
        ("similarity", Float64),
        ("score", Float64),
    ]);
    let quotes = fields([("url", Utf8), ("passage", Utf8)]);
    if is_for_people {
        let passages = (!passages.is_empty()).then(|| engine::from_rows(quotes, &passages)).transpose()?;
        return Ok([engine::from_rows(counts, &[edge])?].into_iter().chain(passages).collect());
    }
    // Programs get one table, with the counts on every row.
    let quoted = if passages.is_empty() { vec![None] } else { passages.iter().map(Some).collect() };
    let rows: Vec<Row> = quoted.into_iter().map(|passage| Row { edge: &edge, passage }).collect();
    Ok(vec![engine::from_rows([counts, quotes].concat(), &rows)?])
}

/// Why two words of a graph have no edge.
pub(crate) fn lack_of_edge(Pruning { min_count, must_meet, .. }: Pruning) -> String {
    match min_count {
        1 => "they never meet".to_owned(),
        _ if must_meet => format!("they meet fewer than {min_count} times, or only over links (--min-count)"),
        _ => format!("they meet fewer than {min_count} times (--min-count)"),
    }
}
