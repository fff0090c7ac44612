//! Gives each article's lead a vector by a sentence model. Those of the last build are taken over.

use std::time::Instant;

use anyhow::Result;
use arrow::datatypes::DataType::{self, Float32, Int64, Utf8};
use arrow::datatypes::Field;
use futures::TryStreamExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::vectors::Article;
use crate::base::report::{self, Progress, count};
use crate::engine::{self, Engine, Run, SqlFile, Step, sql_file};
use crate::models::SentenceModel;

pub(super) const STEP: SqlFile = sql_file!("news/article_embeddings");
const ARTICLES_AT_ONCE: usize = 64;

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Embedding {
    pub(super) id: i64,
    /// For `forget`.
    pub(super) url: String,
    pub(super) language: String,
    pub(super) digest: i64,
    pub(super) vector: Vec<f32>,
}

#[derive(Deserialize)]
struct Wanted {
    id: i64,
    url: String,
    language: String,
    digest: i64,
    vector: Option<Vec<f32>>,
    lead: Option<String>,
}

pub(super) fn columns() -> Vec<Field> {
    let vector = DataType::new_list(Float32, true);
    engine::fields([("id", Int64), ("url", Utf8), ("language", Utf8), ("digest", Int64), ("vector", vector)])
}

/// Runs the step, and stores its rows.
pub(super) async fn write(run: &mut Run<'_>, step: &'static Step, model: &SentenceModel) -> Result<()> {
    let (engine, mut progress) = (run.engine(), Progress::start("embed", "articles", Some(run.rows("originals")?)));
    let (started, mut new) = (Instant::now(), 0);
    let mut pieces = engine.pieces_of(engine::no_rows(columns())).await?;
    let mut batches = run.query(step).await?.execute_stream().await?;
    let embedded = |Wanted { id, url, language, digest, vector, lead }| {
        let vector = vector.map_or_else(|| model.embed_document(&lead.unwrap_or_default()), Ok)?;
        anyhow::Ok(Embedding { id, url, language, digest, vector })
    };
    while let Some(batch) = batches.try_next().await? {
        let (mut wanted, mut rows) = (engine::rows_of::<Wanted>(&batch)?.into_iter(), Vec::new());
        while wanted.len() > 0 {
            let some = Vec::from_iter(wanted.by_ref().take(ARTICLES_AT_ONCE));
            new += some.iter().filter(|own| own.vector.is_none()).count() as u64;
            progress.advance(some.len() as u64);
            rows.extend(tokio::task::block_in_place(|| {
                some.into_par_iter().map(embedded).collect::<Result<Vec<_>>>()
            })?);
        }
        pieces.extend(engine.pieces_of(engine::from_rows(columns(), &rows)?).await?);
    }
    drop(progress);
    report::say(format!("Embedded {} in {}", count(new, "article"), report::elapsed(started.elapsed())));
    engine.add_pieces("embedded", pieces).await?;
    let rows = engine.context().table("embedded").await?;
    engine.add_stored(step.name(), rows, run.folder_of(step), step.header.access).await?;
    engine.delete_steps(&["embedded"]).await
}

/// One or none for each article, in their order.
pub(super) async fn read(engine: &Engine, articles: &[Article]) -> Result<Vec<Option<Embedding>>> {
    let mut embeddings = Vec::from_iter(articles.iter().map(|_| None));
    let put = |own: Embedding| {
        if let Ok(place) = articles.binary_search_by_key(&own.id, |article| article.id) {
            embeddings[place] = Some(own);
        }
    };
    engine::for_each_row(engine.context().table(STEP.name()).await?, put).await?;
    Ok(embeddings)
}
