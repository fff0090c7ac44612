//! The arithmetic of a score. Packed, a vector passes through a join as a view, and its products are exact.

use std::sync::Arc;

use arrow::array::{ArrayRef, AsArray, BinaryViewArray, Float64Array, ListArray};
use arrow::datatypes::DataType::{self, BinaryView, Float32, Float64};
use arrow::datatypes::{Float32Type, Float64Type};
use datafusion::common::Result;

use super::doc::Doc;
use super::{Function, bags};

/// Stands for 1. No vector is longer than that, so a sum of products fits in 32 bits.
const ONE: f32 = 16_384.0;

pub(super) fn all() -> Vec<Function> {
    let vector = DataType::new_list(Float32, true);
    vec![
        Function::new(
            Doc::public(
                "log_likelihood(count, expected)",
                "How surprising a count c is where chance expects e: c · ln(c / e) − (c − e), or 0 if c is no higher.",
            ),
            vec![Float64, Float64],
            Float64,
            log_likelihood,
        ),
        Function::new(
            Doc::internal(
                "shift(earlier, later, share, other_share)",
                "The G statistic of two counts, where chance would give the later one a share of their sum that lies \
             between the two shares. It is negative for a fall.",
            ),
            vec![Float64; 4],
            Float64,
            shift,
        ),
        Function::new(
            Doc::internal("scale_vector(vector, factor)", "The vector times the factor, rounded."),
            vec![vector.clone(), Float32],
            vector.clone(),
            scale_vector,
        ),
        Function::new(
            Doc::public("pack_vector(vector)", "A row of `vectors` in packed form, for `similarity`."),
            vec![vector],
            BinaryView,
            pack_vector,
        ),
        Function::new(
            Doc::public(
                "similarity(a, b)",
                "The dot product of two packed vectors, but never below 0. With a null it is 0.",
            ),
            vec![BinaryView, BinaryView],
            Float64,
            similarity,
        ),
    ]
}

fn pack_vector(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let pack = |vector: ArrayRef| -> Vec<u8> {
        let values = vector.as_primitive::<Float32Type>().values().iter();
        values.flat_map(|value| ((value * ONE).round() as i16).to_le_bytes()).collect()
    };
    Ok(Arc::new(arguments[0].as_list::<i32>().iter().map(|vector| vector.map(pack)).collect::<BinaryViewArray>()))
}

/// The dot product, but never below 0. A word without a vector is similar to nothing.
fn similarity(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let dot = |(a, b): (&[u8], &[u8])| {
        let product =
            |(a, b): (&[u8; 2], &[u8; 2])| i32::from(i16::from_le_bytes(*a)) * i32::from(i16::from_le_bytes(*b));
        let sum = a.as_chunks().0.iter().zip(b.as_chunks().0).map(product).fold(0, i32::wrapping_add);
        f64::from(sum.max(0)) / f64::from(ONE * ONE)
    };
    Ok(Arc::new(Float64Array::from_iter_values(bags(&arguments[0]).zip(bags(&arguments[1])).map(dot))))
}

/// Rounded, so that the stored vector is as short in Parquet as it is precise.
fn scale_vector(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let scale = |(vector, factor): (Option<ArrayRef>, Option<f32>)| {
        let (values, factor) = (vector?.as_primitive::<Float32Type>().values().to_vec(), factor?);
        Some(values.into_iter().map(move |value| Some((value * factor * ONE).round() / ONE)))
    };
    let rows = arguments[0].as_list::<i32>().iter().zip(arguments[1].as_primitive::<Float32Type>());
    Ok(Arc::new(ListArray::from_iter_primitive::<Float32Type, _, _>(rows.map(scale))))
}

/// The G statistic of an earlier and a later count, where chance would give the later one some share of their sum.
/// It is negative for a fall. Of the two shares given, the one that explains more is taken.
fn shift(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let of_row = |row: usize| {
        let [earlier, later, one, other] =
            [0, 1, 2, 3].map(|at| arguments[at].as_primitive::<Float64Type>().value(row));
        let total = earlier + later;
        let expected = later.max(total * one.min(other)).min(total * one.max(other));
        let term = |count: f64, expected: f64| {
            if count > 0.0 && expected > 0.0 { count * (count / expected).ln() } else { 0.0 }
        };
        (2.0 * (term(later, expected) + term(earlier, total - expected))).copysign(later - expected)
    };
    Ok(Arc::new(Float64Array::from_iter_values((0..arguments[0].len()).map(of_row))))
}

/// How surprising a count is where chance expects another: c·ln(c/e) − (c − e), or 0 if it is no higher.
fn log_likelihood(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let surprise = |count: f64, expected: f64| match count > expected && expected > 0.0 {
        true => count * (count / expected).ln() - (count - expected),
        false => 0.0,
    };
    let [counts, expected] = [0, 1].map(|place| arguments[place].as_primitive::<Float64Type>());
    Ok(Arc::new(arrow::compute::binary::<_, _, _, Float64Type>(counts, expected, surprise)?))
}
