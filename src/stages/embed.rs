//! Gives each document of the index a vector by a sentence model, once. `search --sentence-model` runs this first.

use std::time::Instant;

use anyhow::Result;
use futures::TryStreamExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::report::{self, Progress, count};
use crate::engine::{self, Engine, Tuning, sql_file};
use crate::models::SentenceModel;
use crate::store::manifest::Index;
use crate::store::{Access, Role, TableWriter, layout};
use crate::tables::checkpoint::Checkpoint;
use crate::tables::{Catalog, Table, descriptions, embeddings};

const DOCUMENTS_AT_ONCE: usize = 32;
/// More are merged, and lose the rows of texts that are gone.
const MOST_FILES: usize = 32;

#[derive(Deserialize)]
struct Text {
    url: String,
    fetch_id: i64,
    variant: i64,
    text: String,
}

#[derive(Serialize)]
struct Embedding {
    url: String,
    fetch_id: i64,
    variant: i64,
    vector: Vec<f32>,
}

pub(crate) async fn bring_up_to_date(job: &Engine, model: &SentenceModel) -> Result<()> {
    // With nothing to do, the store need not be writable.
    if lacking(job, &job.store().index().await?, model).await?.1 == 0 {
        return Ok(());
    }
    let work = async |_: &mut _| {
        let (index, started) = (job.store().index().await?, Instant::now());
        let (engine, total) = lacking(job, &index, model).await?;
        if total == 0 {
            return Ok(());
        }
        report::say(format!("Embedding {} with {}. A later search need not.", count(total, "document"), model.name));
        embed(&engine, &index, model, total).await?;
        report::say(format!("Embedded them in {}", report::elapsed(started.elapsed())));
        merge(job, &index, model).await
    };
    job.store().leased(Role::Embed, work).await
}

/// A session with `unembedded_documents`, and their number.
async fn lacking(job: &Engine, index: &Index, model: &SentenceModel) -> Result<(Engine, u64)> {
    let engine = job.fresh(Tuning::AsWritten);
    embeddings::add(&engine, index, model).await?;
    engine.add_step(sql_file!("index/unembedded_documents"), &[]).await.map(|total| (engine, total))
}

async fn embed(engine: &Engine, index: &Index, model: &SentenceModel, total: u64) -> Result<()> {
    let extraction = engine.store().extraction(&index.extraction).await?;
    Catalog::of_extraction(engine, &extraction).add(Table::Documents).await?;
    descriptions::add_indexed(engine, index).await?;
    let folder = embeddings::folder(index, model);
    let mut checkpoint = Checkpoint::open(engine, "embeddings", embeddings::columns(), folder, None).await?;
    let mut progress = Progress::start("embed", "documents", Some(total));
    let texts = engine.tuned(Tuning::Pages).query(sql_file!("index/unembedded_texts"), &[]).await?;
    let mut batches = texts.execute_stream().await?;
    while let Some(batch) = batches.try_next().await? {
        for texts in engine::rows_of::<Text>(&batch)?.chunks(DOCUMENTS_AT_ONCE) {
            let embedded = |own: &Text| {
                let vector = model.embed_document(&own.text)?;
                Ok(Embedding { url: own.url.clone(), fetch_id: own.fetch_id, variant: own.variant, vector })
            };
            checkpoint
                .add(tokio::task::block_in_place(|| texts.par_iter().map(embedded).collect::<Result<_>>())?)
                .await?;
            progress.advance(texts.len() as u64);
        }
    }
    checkpoint.close("embeddings").await
}

async fn merge(job: &Engine, index: &Index, model: &SentenceModel) -> Result<()> {
    let (engine, store) = (job.fresh(Tuning::AsWritten), job.store());
    let files = embeddings::add(&engine, index, model).await?;
    if files.len() <= MOST_FILES {
        return Ok(());
    }
    let current = engine.query(sql_file!("index/current_embeddings"), &[]).await?.drop_columns(&["document"])?;
    let path = embeddings::folder(index, model).join(format!("{}.parquet", layout::new_id()));
    let mut batches = current.execute_stream().await?;
    let mut writer = TableWriter::create(store, path, &engine::no_rows(embeddings::columns()).schema(), Access::Scan)?;
    while let Some(batch) = batches.try_next().await? {
        writer.write(&batch).await?;
    }
    writer.close().await?;
    store.delete(&files).await
}
