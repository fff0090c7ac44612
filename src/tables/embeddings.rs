//! The vectors that a sentence model gave the documents. They outlive an index, since they take long to work out.

use anyhow::Result;
use arrow::datatypes::DataType::{self, Float32, Int64, Utf8};
use arrow::datatypes::Field;
use object_store::path::Path;

use crate::engine::{self, Engine, sql_file};
use crate::models::SentenceModel;
use crate::store::manifest::Index;
use crate::store::{Store, layout};

pub(crate) fn columns() -> Vec<Field> {
    let vector = DataType::new_list(Float32, true);
    engine::fields([("url", Utf8), ("fetch_id", Int64), ("variant", Int64), ("vector", vector)])
}

pub(crate) fn folder(index: &Index, model: &SentenceModel) -> Path {
    layout::embeddings(index.versions[0], model.digest)
}

pub(crate) async fn files(store: &Store, index: &Index, model: &SentenceModel) -> Result<Vec<Path>> {
    Ok(store.files(&folder(index, model)).await?.into_iter().map(|own| own.location).collect())
}

/// Adds `embeddings` and `indexed_documents`, and returns the files of the first.
pub(crate) async fn add(engine: &Engine, index: &Index, model: &SentenceModel) -> Result<Vec<Path>> {
    engine.add_stored_step(sql_file!("index/indexed_documents"), &index.folder()).await?;
    let files = files(engine.store(), index, model).await?;
    match files.is_empty() {
        true => engine.add_batch("embeddings", engine::no_rows(columns()))?,
        false => engine.add_files("embeddings", &files).await?,
    }
    Ok(files)
}
