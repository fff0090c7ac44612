//! A sentence model with the vectors that it gave a collection's documents.

use std::sync::Arc;

use anyhow::{Context, Result};
use arrow::array::AsArray;
use arrow::datatypes::{Float32Type, Int64Type};
use datafusion::execution::memory_pool::MemoryReservation;
use futures::TryStreamExt;
use rayon::prelude::*;

use super::collection::Collection;
use crate::algo::dense::dot;
use crate::engine::{Engine, Tuning, sql_file};
use crate::models::SentenceModel;
use crate::tables::embeddings;

pub(crate) struct SentenceVectors {
    model: Arc<SentenceModel>,
    /// Document after document. One that has no vector has zeros.
    values: Vec<f32>,
    pub(super) is_complete: bool,
    _memory: MemoryReservation,
}

impl SentenceVectors {
    pub(crate) async fn load(job: &Engine, collection: &Collection, model: Arc<SentenceModel>) -> Result<Self> {
        let (engine, width) = (job.fresh(Tuning::AsWritten), model.embed_query("")?.len());
        embeddings::add(&engine, collection.index.as_ref().context("articles are not embedded")?, &model).await?;
        let _memory = engine.reserve("the documents' vectors", collection.len() * width * size_of::<f32>())?;
        let (mut values, mut is_known) = (vec![0.0; collection.len() * width], vec![false; collection.len()]);
        let mut batches = engine.query(sql_file!("index/current_embeddings"), &[]).await?.execute_stream().await?;
        while let Some(batch) = batches.try_next().await? {
            let documents = batch["document"].as_primitive::<Int64Type>().values();
            for (document, vector) in documents.iter().zip(batch["vector"].as_list::<i32>().iter()) {
                if let Some((number, vector)) = collection.number_of(*document).zip(vector) {
                    let stored = vector.as_primitive::<Float32Type>().values();
                    values[number * width..][..width].iter_mut().zip(stored).for_each(|(own, value)| *own = *value);
                    is_known[number] = true;
                }
            }
        }
        Ok(Self { model, values, is_complete: !is_known.contains(&false), _memory })
    }

    /// For each document, from 0 to 1.
    pub(super) fn closeness_to(&self, query: &str) -> Result<Vec<f32>> {
        let asked = self.model.embed_query(query)?;
        Ok(self.values.par_chunks(asked.len()).with_min_len(4_096).map(|own| dot(own, &asked).max(0.0)).collect())
    }
}
