//! A short vector for each word, from its row of contexts: a truncated SVD by subspace iteration.
//!
//! Every sum is taken in a fixed order with plain arithmetic, so the result does not depend on the
//! number of cores or on the processor's vector instructions. That rules out a BLAS.

use std::sync::Arc;

use anyhow::Result;
use arrow::array::{ArrayRef, AsArray, Int64Array, ListArray, RecordBatch};
use arrow::datatypes::{Float32Type, Int64Type};
use nalgebra::DMatrix;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

const MAX_DIMENSIONS: usize = 200;
/// More passes come closer to the true SVD, and agree no better with people.
const PASSES: usize = 2;
/// Each direction is scaled by this power of its singular value, so that the few largest do not decide alone.
const SINGULAR_VALUE_POWER: f64 = 0.25;

/// From rows of `word`, `context` and `strength` to rows of `id` and `direction`, which has length 1.
pub(super) fn directions(contexts: Vec<RecordBatch>) -> Result<RecordBatch> {
    let (ids, matrix) = Sparse::from_batches(contexts);
    // A small corpus has few topics, and with more dimensions than that, no two words would be alike.
    let width = (2 * ids.len().isqrt()).clamp(1, MAX_DIMENSIONS);
    let sign = |place: usize| if xxh3_64(&(place as u64).to_le_bytes()) & 1 == 0 { 1.0 } else { -1.0 };
    let mut vectors = Dense { width, values: (0..ids.len() * width).map(sign).collect() };
    // The matrix is symmetric, so it is its own transpose.
    for _ in 0..PASSES {
        vectors = matrix.times(&matrix.times(&vectors).with_singular_values(0.0));
    }
    let vectors = vectors.with_singular_values(SINGULAR_VALUE_POWER);
    let direction = |row: &[f32]| {
        let length = row.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        Some(row.iter().map(|value| Some(value / length)).collect::<Vec<_>>())
    };
    let directions = ListArray::from_iter_primitive::<Float32Type, _, _>(vectors.values.chunks(width).map(direction));
    let columns: [(_, ArrayRef); 2] = [("id", Arc::new(Int64Array::from(ids))), ("direction", Arc::new(directions))];
    Ok(RecordBatch::try_from_iter(columns)?)
}

/// For each row, its columns and values in order.
struct Sparse(Vec<Vec<(u32, f32)>>);

impl Sparse {
    /// Each pair comes once, and stands for both of its cells. Also returns the word of each row.
    fn from_batches(batches: Vec<RecordBatch>) -> (Vec<i64>, Self) {
        let mut by_word: Vec<Vec<(u32, f32)>> = Vec::new();
        for batch in batches {
            let [words, contexts] = ["word", "context"].map(|name| batch[name].as_primitive::<Int64Type>().values());
            let strengths = batch["strength"].as_primitive::<Float32Type>().values();
            for ((&word, &context), &strength) in words.iter().zip(contexts).zip(strengths) {
                by_word.resize(by_word.len().max(word.max(context) as usize + 1), Vec::new());
                by_word[word as usize].push((context as u32, strength));
                by_word[context as usize].push((word as u32, strength));
            }
        }
        let ids: Vec<i64> = (0..).zip(&by_word).filter(|(_, row)| !row.is_empty()).map(|(id, _)| id).collect();
        let mut places = vec![0; by_word.len()];
        ids.iter().zip(0..).for_each(|(&id, place)| places[id as usize] = place);
        by_word.retain(|row| !row.is_empty());
        by_word.par_iter_mut().for_each(|row| {
            row.iter_mut().for_each(|(column, _)| *column = places[*column as usize]);
            row.sort_unstable_by_key(|(column, _)| *column);
        });
        (ids, Self(by_word))
    }

    fn times(&self, other: &Dense) -> Dense {
        other.mixed(self.0.len(), |row| self.0[row].iter().map(|&(column, value)| (column as usize, value)))
    }
}

/// Row after row.
struct Dense {
    width: usize,
    values: Vec<f32>,
}

fn add_scaled(sum: &mut [f32], factor: f32, row: &[f32]) {
    sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += factor * value);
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
    use arrow::array::Float32Array;

    use super::*;

    fn vectors(pairs: &[(i64, i64)]) -> Vec<Vec<f32>> {
        let ids = |ids: Vec<i64>| Arc::new(Int64Array::from(ids)) as ArrayRef;
        let (words, contexts) = pairs.iter().copied().unzip();
        let strengths = Arc::new(Float32Array::from(vec![1.0; pairs.len()])) as ArrayRef;
        let batch =
            RecordBatch::try_from_iter([("word", ids(words)), ("context", ids(contexts)), ("strength", strengths)]);
        let found = directions(vec![batch.unwrap()]).unwrap();
        let lists = found["direction"].as_list::<i32>().iter().flatten();
        lists.map(|list| list.as_primitive::<Float32Type>().values().to_vec()).collect()
    }

    #[test]
    fn words_that_never_meet_but_keep_the_same_company_are_alike() {
        let mut pairs = vec![(0, 10), (0, 11), (1, 10), (1, 11), (2, 12), (2, 13)];
        let found = vectors(&pairs);
        let dot = |a: usize, b: usize| found[a].iter().zip(&found[b]).map(|(a, b)| a * b).sum::<f32>();
        assert!(dot(0, 1) > 0.99 && dot(0, 2).abs() < 0.01, "{} {}", dot(0, 1), dot(0, 2));
        pairs.reverse();
        assert_eq!(vectors(&pairs), found);
        assert!(vectors(&[]).is_empty());
    }
}
