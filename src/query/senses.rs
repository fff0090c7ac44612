//! A word's neighbours, grouped by its senses.

use anyhow::Result;
use datafusion::prelude::{DataFrame, col};
use serde::Deserialize;

use super::lookup::Lookup;
use super::related;
use crate::engine::{self, Engine, sql_file};
use crate::store::manifest::Snapshot;
use crate::tables::Table;

const SENSES: Table = Table::OfGraph("senses");

#[derive(Clone, Deserialize)]
pub(crate) struct Neighbour {
    sense: u32,
    pub(crate) related: String,
    pub(crate) score: f64,
}

/// Up to `limit` for each sense. With no words, shows a few from different parts of the graph.
pub(crate) async fn listing(
    engine: &Engine,
    snapshot: Option<&str>,
    words: Option<Vec<String>>,
    limit: u32,
) -> Result<DataFrame> {
    let mut lookup = Lookup::open(engine, snapshot).await?;
    let words = related::add_asked(&mut lookup, words).await?;
    lookup.add_rows(SENSES, "word", words.iter(), "their_senses").await?;
    engine.query(sql_file!("queries/senses"), &[("limit", i64::from(limit).into())]).await
}

/// An old snapshot has none, and nor has one of counts alone.
pub(crate) fn are_in(snapshot: &Snapshot) -> bool {
    snapshot.rows.contains_key(SENSES.name())
}

/// The neighbours of each sense, for a word as the graph spells it.
pub(crate) async fn of_word(lookup: &mut Lookup<'_>, word: String) -> Result<Vec<Vec<Neighbour>>> {
    lookup.add_rows(SENSES, "word", [word].iter(), "their_senses").await?;
    let rows = lookup.engine.context().table("their_senses").await?.sort_by(vec![col("sense"), col("rank")])?;
    let rows: Vec<Neighbour> = engine::rows(rows).await?;
    Ok(rows.chunk_by(|a, b| a.sense == b.sense).map(<[_]>::to_vec).collect())
}
