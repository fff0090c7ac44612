//! The counts behind an edge, and passages that use both of its words.

use anyhow::Result;
use arrow::datatypes::DataType::{Float64, Int64, Utf8};
use arrow::datatypes::Field;
use serde::{Deserialize, Serialize};

use super::lookup::Lookup;
use super::relate::in_order;
use crate::engine::{self, Catalog, Engine, Table, Tuning, sql_file};
use crate::error::wrong_call;
use crate::output::Output;
use crate::report;
use crate::settings::Pruning;

#[derive(Clone, Deserialize, Serialize)]
struct Edge {
    source: String,
    target: String,
    page_count: Option<i64>,
    link_count: Option<i64>,
    passage_count: Option<i64>,
    similarity: f64,
    score: f64,
    #[serde(skip_serializing)]
    is_edge: bool,
}

#[derive(Deserialize, Serialize)]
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

pub(crate) async fn run(
    engine: &Engine,
    snapshot: Option<&str>,
    typed: [&str; 2],
    limit: u32,
    output: &Output,
) -> Result<()> {
    let mut lookup = Lookup::open(engine, snapshot).await?;
    let pair = in_order(lookup.require(typed[0]).await?, lookup.require(typed[1]).await?);
    if pair[0] == pair[1] {
        return Err(wrong_call(format!("both are the word `{}`; give two different words", pair[0])));
    }
    let edge: Edge = engine::only_row(lookup.pairs([&pair].into()).await?).await?;
    if !edge.is_edge {
        let Pruning { min_count, must_meet, .. } = lookup.snapshot.pruning;
        let reason = match min_count {
            1 => "they never meet".to_owned(),
            _ if must_meet => format!("they meet fewer than {min_count} times, or only over links (--min-count)"),
            _ => format!("they meet fewer than {min_count} times (--min-count)"),
        };
        report::say(format!("`{}` and `{}` have no edge: {reason}.", pair[0], pair[1]));
    }
    let passages = passages(&mut lookup, &edge, limit).await?;

    let counts = [
        ("source", Utf8),
        ("target", Utf8),
        ("page_count", Int64),
        ("link_count", Int64),
        ("passage_count", Int64),
        ("similarity", Float64),
        ("score", Float64),
    ];
    let counts = counts.map(|(name, kind)| Field::new(name, kind, true)).to_vec();
    let quotes = ["url", "passage"].map(|name| Field::new(name, Utf8, true)).to_vec();
    if output.is_table() {
        output.print(&engine::from_rows(counts, &[edge])?)?;
        return if passages.is_empty() { Ok(()) } else { output.print_below(&engine::from_rows(quotes, &passages)?) };
    }
    // Programs get one table, with the counts on every row.
    let quoted = if passages.is_empty() { vec![None] } else { passages.iter().map(Some).collect() };
    let rows: Vec<Row> = quoted.into_iter().map(|passage| Row { edge: &edge, passage }).collect();
    output.print(&engine::from_rows([counts, quotes].concat(), &rows)?)
}

/// Looks first in the documents that have both words as keywords, and reads the rest only if those give too few.
async fn passages(lookup: &mut Lookup<'_>, edge: &Edge, limit: u32) -> Result<Vec<Passage>> {
    #[derive(Deserialize)]
    struct Lexicon {
        text: String,
    }
    let store = lookup.engine.store();
    let extraction = store.extraction(&lookup.snapshot.extraction).await?;
    let engine = lookup.engine.fresh(Tuning::Pages);
    let mut catalog = Catalog::of_extraction(&engine, &extraction);
    for table in [Table::Documents, Table::Keywords] {
        catalog.add(table).await?;
    }
    engine.add_selected(lookup.snapshot.filter.as_deref()).await?;

    let words = [("source", edge.source.as_str().into()), ("target", edge.target.as_str().into())];
    let Lexicon { text } = engine::only_row(lookup.engine.query(sql_file!("ask/lexicon_text"), &words).await?).await?;
    let settings = [
        ("lexicon", text.into()),
        ("rules", serde_json::to_string(&extraction.settings.words)?.into()),
        ("limit", i64::from(limit).into()),
    ];
    let known = edge.passage_count.filter(|_| edge.is_edge).unwrap_or(i64::MAX);
    let mut found = Vec::new();
    for keywords in [2_i64, 0] {
        if (found.len() as i64) < known.min(limit.into()) {
            let parameters = [&words[..], &settings, &[("keywords", keywords.into())]].concat();
            found = engine::rows(engine.query(sql_file!("ask/passages"), &parameters).await?).await?;
        }
    }
    Ok(found)
}
