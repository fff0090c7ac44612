//! A short vector for each word, from its row of contexts: a truncated SVD by subspace iteration.
//!
//! Every sum is taken in a fixed order with plain arithmetic, so the result does not depend on the
//! number of cores or on the processor's vector instructions. That rules out a BLAS.

use std::sync::Arc;

use anyhow::Result;
use arrow::array::{ArrayRef, AsArray, Float32Array, Int64Array, ListArray, RecordBatch};
use arrow::buffer::OffsetBuffer;
use arrow::datatypes::{DataType, Field, Float32Type, Int64Type};
use nalgebra::DMatrix;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::algo::dense::add_scaled;
use crate::engine::Engine;

const MAX_DIMENSIONS: usize = 200;
/// More passes come closer to the true SVD, and agree no better with people.
const PASSES: usize = 2;
/// Each direction is scaled by this power of its singular value, so that the few largest do not decide alone.
const SINGULAR_VALUE_POWER: f64 = 0.25;

/// Reads the step `contexts`, and gives each word's `id` and `direction`.
///
/// Only the vectors are held. The contexts are read again for each product.
pub(super) async fn of_contexts(engine: &Engine) -> Result<RecordBatch> {
    let scan = async |visit: &mut dyn FnMut(&RecordBatch)| engine.scan_step("contexts", visit).await;
    directions(scan, |bytes| engine.reserve("word vectors", bytes)).await
}

/// `scan` shows rows of `word`, `context` and `strength` in a fixed order. Each pair comes once, and stands for both of its cells.
async fn directions<Memory>(
    scan: impl AsyncFn(&mut dyn FnMut(&RecordBatch)) -> Result<()>,
    reserve: impl FnOnce(usize) -> Result<Memory>,
) -> Result<RecordBatch> {
    let mut rows_of_words: Vec<Option<usize>> = Vec::new();
    scan(&mut |batch| {
        for (word, context, _) in cells(batch) {
            rows_of_words.resize(rows_of_words.len().max(word.max(context) + 1), None);
            (rows_of_words[word], rows_of_words[context]) = (Some(0), Some(0));
        }
    })
    .await?;
    let ids: Vec<i64> = (0..).zip(&rows_of_words).filter_map(|(id, row)| row.and(Some(id))).collect();
    rows_of_words.iter_mut().flatten().enumerate().for_each(|(number, row)| *row = number);
    // A small corpus has few topics, and with more dimensions than that, no two words would be alike.
    let width = (2 * ids.len().isqrt()).clamp(1, MAX_DIMENSIONS);
    let _memory = reserve(2 * ids.len() * width * size_of::<f32>())?;

    let sign = |place: usize| if xxh3_64(&(place as u64).to_le_bytes()) & 1 == 0 { 1.0 } else { -1.0 };
    let mut vectors = Dense { width, values: (0..ids.len() * width).map(sign).collect() };
    // The matrix is symmetric, so it is its own transpose.
    for _ in 0..PASSES {
        vectors = times(&scan, &rows_of_words, vectors).await?;
        vectors = vectors.with_singular_values(0.0);
        vectors = times(&scan, &rows_of_words, vectors).await?;
    }
    vectors = vectors.with_singular_values(SINGULAR_VALUE_POWER);
    for row in vectors.values.chunks_mut(width) {
        let length = row.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        row.iter_mut().for_each(|value| *value /= length);
    }
    let (item, offsets) =
        (Field::new_list_field(DataType::Float32, true), OffsetBuffer::from_repeated_length(width, ids.len()));
    let directions = ListArray::try_new(Arc::new(item), offsets, Arc::new(Float32Array::from(vectors.values)), None)?;
    let columns: [(_, ArrayRef); 2] = [("id", Arc::new(Int64Array::from(ids))), ("direction", Arc::new(directions))];
    Ok(RecordBatch::try_from_iter(columns)?)
}

fn cells(batch: &RecordBatch) -> impl Iterator<Item = (usize, usize, f32)> {
    let [words, contexts] = ["word", "context"].map(|name| batch[name].as_primitive::<Int64Type>().values());
    let strengths = batch["strength"].as_primitive::<Float32Type>().values();
    words
        .iter()
        .zip(contexts)
        .zip(strengths)
        .map(|((word, context), strength)| (*word as usize, *context as usize, *strength))
}

/// The matrix of contexts times a dense one. A row belongs to one core, and gets its terms in the order of their words.
async fn times(
    scan: &impl AsyncFn(&mut dyn FnMut(&RecordBatch)) -> Result<()>,
    rows_of_words: &[Option<usize>],
    other: Dense,
) -> Result<Dense> {
    let (mut values, cores) = (vec![0.0; other.values.len()], rayon::current_num_threads());
    let mut shares: Vec<Vec<&mut [f32]>> = (0..cores).map(|_| Vec::new()).collect();
    values.chunks_mut(other.width).enumerate().for_each(|(row, sum)| shares[row % cores].push(sum));
    let mut terms = vec![Vec::new(); cores];
    scan(&mut |batch| {
        for (word, context, strength) in cells(batch) {
            let [word, context] = [word, context].map(|id| rows_of_words[id].unwrap_or(0));
            terms[word % cores].push((word / cores, context, strength));
            terms[context % cores].push((context / cores, word, strength));
        }
        shares.par_iter_mut().zip(&mut terms).for_each(|(sums, terms)| {
            terms.drain(..).for_each(|(sum, row, strength)| add_scaled(sums[sum], strength, other.row(row)));
        });
    })
    .await?;
    Ok(Dense { width: other.width, values })
}

/// Row after row.
struct Dense {
    width: usize,
    values: Vec<f32>,
}

impl Dense {
    fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }

    /// A matrix in which each row is a sum of this one's rows, with the factors that `mix` gives.
    fn mixed<I: Iterator<Item = (usize, f32)>>(&self, rows: usize, mix: impl Fn(usize) -> I + Sync) -> Self {
        let mut values = vec![0.0; rows * self.width];
        values.par_chunks_mut(self.width).enumerate().for_each(|(row, sum)| {
            mix(row).for_each(|(other, factor)| add_scaled(sum, factor, self.row(other)));
        });
        Self { width: self.width, values }
    }

    /// The same left singular vectors, with each singular value raised to this power.
    fn with_singular_values(&self, power: f64) -> Self {
        const NOISE: f64 = 1e-6;
        let eigen = self.gram().symmetric_eigen();
        let largest = eigen.eigenvalues.max();
        let scale = |square: f64| if square > largest * NOISE { square.powf((power - 1.0) / 2.0) } else { 0.0 };
        let cells = (0..self.width).flat_map(|row| (0..self.width).map(move |column| (row, column)));
        let values = cells.map(|cell| (eigen.eigenvectors[cell] * scale(eigen.eigenvalues[cell.1])) as f32).collect();
        let turn = Self { width: self.width, values };
        turn.mixed(self.values.len() / self.width, |row| self.row(row).iter().copied().enumerate())
    }

    /// The transpose times the matrix itself.
    fn gram(&self) -> DMatrix<f64> {
        const ROWS_PER_PART: usize = 2_048;
        let part = |rows: &[f32]| {
            let mut sums = vec![0.0; self.width * self.width];
            for row in rows.chunks(self.width) {
                sums.chunks_mut(self.width).zip(row).for_each(|(sum, &factor)| add_scaled(sum, factor, row));
            }
            sums
        };
        let parts: Vec<Vec<f32>> = self.values.par_chunks(ROWS_PER_PART * self.width).map(part).collect();
        let cell = |row, column| parts.iter().map(|sums| f64::from(sums[row * self.width + column])).sum();
        DMatrix::from_fn(self.width, self.width, cell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vectors(pairs: &[(i64, i64)], rows_per_batch: usize) -> Vec<Vec<f32>> {
        let ids = |ids: Vec<i64>| Arc::new(Int64Array::from(ids)) as ArrayRef;
        let (words, contexts) = pairs.iter().copied().unzip();
        let strengths = Arc::new(Float32Array::from(vec![1.0; pairs.len()])) as ArrayRef;
        let batch =
            RecordBatch::try_from_iter([("word", ids(words)), ("context", ids(contexts)), ("strength", strengths)]);
        let batch = batch.unwrap();
        let scan = async |visit: &mut dyn FnMut(&RecordBatch)| {
            (0..pairs.len()).step_by(rows_per_batch).for_each(|row| visit(&batch.slice(row, rows_per_batch)));
            Ok(())
        };
        let found = futures::executor::block_on(directions(scan, Ok)).unwrap();
        let lists = found["direction"].as_list::<i32>().iter().flatten();
        lists.map(|list| list.as_primitive::<Float32Type>().values().to_vec()).collect()
    }

    #[test]
    fn words_that_never_meet_but_keep_the_same_company_are_alike() {
        let pairs = vec![(0, 10), (0, 11), (1, 10), (1, 11), (2, 12), (2, 13)];
        let found = vectors(&pairs, 6);
        let dot = |a: usize, b: usize| found[a].iter().zip(&found[b]).map(|(a, b)| a * b).sum::<f32>();
        assert!(dot(0, 1) > 0.99 && dot(0, 2).abs() < 0.01, "{} {}", dot(0, 1), dot(0, 2));
        assert_eq!(vectors(&pairs, 1), found);
        assert!(vectors(&[], 1).is_empty());
    }
}
