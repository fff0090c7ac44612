//! The graph's word vectors, by the terms of a collection. A text's vector is the weighted sum of its words'.

use anyhow::Result;
use arrow::array::AsArray;
use arrow::compute::cast;
use arrow::datatypes::{DataType, Float32Type};
use datafusion::execution::memory_pool::MemoryReservation;
use futures::TryStreamExt;

use super::collection::Collection;
use super::segment::key_of;
use crate::algo::dense::{add_scaled, dot, unit};
use crate::engine::{Engine, Tuning};
use crate::store::manifest::Snapshot;
use crate::tables::{Catalog, Table};

pub(crate) struct WordVectors {
    width: usize,
    /// Row after row.
    values: Vec<f32>,
    /// For each term, its row.
    rows: Vec<Option<u32>>,
    memory: MemoryReservation,
}

impl WordVectors {
    /// Of several words with one term, the one that the graph is surest of stands for it. Phrases are left out.
    pub(crate) async fn load(job: &Engine, collection: &Collection, snapshot: Option<&Snapshot>) -> Result<Self> {
        let (engine, rows) = (job.fresh(Tuning::Usual), vec![None; collection.terms.idfs.len()]);
        let mut vectors = Self { width: 0, values: Vec::new(), rows, memory: engine.reserve("word vectors", 0)? };
        let Some(snapshot) = snapshot else { return Ok(vectors) };
        Catalog::of_snapshot(&engine, snapshot).add(Table::Vectors).await?;
        let mut batches = engine.context().table(Table::Vectors.name()).await?.execute_stream().await?;
        while let Some(batch) = batches.try_next().await? {
            let (words, lists) = (cast(&batch["word"], &DataType::Utf8)?, batch["vector"].as_list::<i32>());
            let values = lists.values().as_primitive::<Float32Type>().values();
            for (word, ends) in words.as_string::<i32>().iter().zip(lists.offsets().windows(2)) {
                let terms = collection.terms_of_form(word.unwrap_or_default());
                if let Some(term) = terms.iter().find_map(|own| collection.terms.numbers.get(&key_of(own))) {
                    vectors.offer(*term, &values[ends[0] as usize..ends[1] as usize]);
                }
            }
            vectors.memory.try_resize(size_of_val(&vectors.values[..]))?;
        }
        Ok(vectors)
    }

    fn offer(&mut self, term: u32, vector: &[f32]) {
        self.width = vector.len();
        let merit = |own: &[f32]| (dot(own, own), own.first().copied());
        match self.rows[term as usize] {
            Some(_) if self.of_term(term).is_some_and(|known| merit(known) >= merit(vector)) => {}
            Some(row) => self.values[row as usize * self.width..][..self.width].copy_from_slice(vector),
            None => {
                self.rows[term as usize] = Some((self.values.len() / self.width.max(1)) as u32);
                self.values.extend(vector);
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub(super) fn of_term(&self, term: u32) -> Option<&[f32]> {
        Some(&self.values[self.rows[term as usize]? as usize * self.width..][..self.width])
    }

    /// Of length 1, or else 0.
    pub(super) fn of_terms(&self, weighted: &[(u32, f32)]) -> Vec<f32> {
        let mut sum = vec![0.0; self.width];
        for (term, weight) in weighted {
            self.of_term(*term).into_iter().for_each(|own| add_scaled(&mut sum, *weight, own));
        }
        unit(sum)
    }

    /// For each term. A word that the graph knows little of has a short vector, and is close to nothing.
    pub(super) fn closeness_to(&self, direction: &[f32]) -> Vec<f32> {
        (0..self.rows.len() as u32).map(|term| self.of_term(term).map_or(0.0, |own| dot(own, direction))).collect()
    }
}
