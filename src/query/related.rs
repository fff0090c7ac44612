//! Each word's best neighbours.

use std::sync::Arc;

use anyhow::{Result, bail};
use arrow::array::{ArrayRef, Int64Array, RecordBatch};
use datafusion::prelude::DataFrame;
use serde::Deserialize;

use super::lookup::Lookup;
use crate::engine::{self, Engine, sql_file, strings};
use crate::tables::{RELATED_PER_WORD, Table};

/// With no words, shows a few from different parts of the graph.
pub(crate) async fn neighbours(
    engine: &Engine,
    snapshot: Option<&str>,
    words: Option<Vec<String>>,
    limit: u32,
) -> Result<DataFrame> {
    let mut lookup = Lookup::open(engine, snapshot).await?;
    let words = add_asked(&mut lookup, words).await?;
    let parameters = [("limit", i64::from(limit).into())];
    if limit <= RELATED_PER_WORD && !lookup.snapshot.counts_only {
        lookup.add_rows(Table::Related, "word", words.iter(), "nearest").await?;
    } else {
        lookup.catalog.add(Table::Edges).await?;
        lookup.catalog.add_non_neighbours().await?;
        engine.add_view(sql_file!("queries/nearest"), &parameters).await?;
    }
    engine.query(sql_file!("queries/related"), &parameters).await
}

/// Adds `asked`, with `place`, `typed` and `word`, and returns the words that the graph has.
pub(super) async fn add_asked(lookup: &mut Lookup<'_>, words: Option<Vec<String>>) -> Result<Vec<String>> {
    let typed = match words {
        Some(words) => words,
        None => sample(lookup).await?,
    };
    let typed: Vec<&str> = typed.iter().map(String::as_str).collect();
    let found = match typed[..] {
        [only] => vec![Some(lookup.require(only).await?)],
        _ => lookup.words(&typed).await?,
    };
    let unknown: Vec<&str> =
        typed.iter().zip(&found).filter(|(_, word)| word.is_none()).map(|(typed, _)| *typed).collect();
    lookup.warn_of(&unknown).await?;
    let (typed, words): (Vec<&str>, Vec<String>) =
        typed.into_iter().zip(found).filter_map(|(typed, word)| Some((typed, word?))).unzip();
    if words.is_empty() {
        bail!("none of these words is in the graph; the table `words` lists those that are");
    }

    let places: ArrayRef = Arc::new(Int64Array::from_iter_values(0..words.len() as i64));
    let asked = RecordBatch::try_from_iter([("place", places), ("typed", strings(typed)), ("word", strings(&words))])?;
    lookup.engine.add_batch("asked", asked)?;
    Ok(words)
}

async fn sample(lookup: &mut Lookup<'_>) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Sample {
        word: String,
    }
    let (table, file) = match lookup.snapshot.counts_only {
        true => (Table::Words, sql_file!("queries/commonest")),
        false => (Table::Communities, sql_file!("queries/most_central")),
    };
    lookup.catalog.add(table).await?;
    let words: Vec<Sample> = engine::rows(lookup.engine.query(file, &[]).await?.limit(0, Some(6))?).await?;
    if words.is_empty() {
        lookup.catalog.add(Table::Words).await?;
        let any = lookup.engine.query(sql_file!("queries/commonest"), &[]).await?.limit(0, Some(1))?;
        let Some(Sample { word }) = engine::rows(any).await?.pop() else {
            bail!("the graph has no words. Run `wordloom graph --min-pages 1 --min-count 1`, or collect more pages")
        };
        return Ok(vec![word]);
    }
    Ok(words.into_iter().map(|row| row.word).collect())
}
