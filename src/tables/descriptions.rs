//! The sentences that a vision model wrote of the documents' pictures.

use anyhow::Result;
use arrow::datatypes::DataType::Utf8;
use arrow::datatypes::Field;
use object_store::path::Path;

use crate::engine::{self, Engine, SqlFile, sql_file};
use crate::store::manifest::{Classification, Index};

const DESCRIPTIONS: SqlFile = sql_file!("topics/descriptions");
pub(crate) const INDEXED: SqlFile = sql_file!("index/indexed_descriptions");

pub(crate) fn columns() -> Vec<Field> {
    engine::fields(["url", "image_url", "description", "model", "content_digest"].map(|name| (name, Utf8)))
}

/// None if the run has no description.
pub(crate) fn folder(run: &Classification) -> Option<Path> {
    (run.descriptions > 0).then(|| run.table(DESCRIPTIONS.stored_name()))
}

/// Adds `descriptions`, which is empty without a run.
pub(crate) async fn add(engine: &Engine, run: Option<&Classification>) -> Result<()> {
    add_or_empty(engine, DESCRIPTIONS, run.and_then(folder)).await
}

/// Adds `document_descriptions`, as the index has them.
pub(crate) async fn add_indexed(engine: &Engine, index: &Index) -> Result<()> {
    add_or_empty(engine, INDEXED, index.classification.as_ref().map(|_| index.folder().join(INDEXED.name()))).await?;
    engine.add_step(sql_file!("index/document_descriptions"), &[]).await.map(drop)
}

async fn add_or_empty(engine: &Engine, file: SqlFile, folder: Option<Path>) -> Result<()> {
    match folder {
        Some(folder) => engine.add_files(file.name(), &[folder]).await,
        None => engine.add_batch(file.name(), engine::no_rows(columns())),
    }
}
