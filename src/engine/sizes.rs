//! The bytes that rows really take. Arrow's own figure counts all of a buffer that a slice only shares.

use std::sync::Arc;

use arrow::array::{Array, ArrayRef, AsArray, GenericByteViewArray, RecordBatch};
use arrow::datatypes::{ByteViewType, DataType};
use arrow::error::ArrowError;

pub(super) fn bytes_of(batch: &RecordBatch) -> usize {
    batch.columns().iter().map(|column| column_bytes(column)).sum()
}

fn column_bytes(column: &dyn Array) -> usize {
    match column.data_type() {
        DataType::Utf8View => 16 * column.len() + column.as_string_view().total_buffer_bytes_used(),
        DataType::BinaryView => 16 * column.len() + column.as_binary_view().total_buffer_bytes_used(),
        DataType::Struct(_) => column.as_struct().columns().iter().map(|field| column_bytes(field)).sum(),
        DataType::List(_) => {
            let lists = column.as_list::<i32>();
            let [start, end] = [0, lists.len()].map(|row| lists.value_offsets()[row] as usize);
            4 * lists.len() + column_bytes(&lists.values().slice(start, end - start))
        }
        _ => column.to_data().get_slice_memory_size().unwrap_or_else(|_| column.get_array_memory_size()),
    }
}

/// The same rows, in batches of this size at most, or of one row.
pub(super) fn slices(batch: RecordBatch, bytes: usize) -> Vec<RecordBatch> {
    let (rows, half) = (batch.num_rows(), batch.num_rows() / 2);
    if rows <= 1 || bytes_of(&batch) <= bytes {
        return vec![batch];
    }
    [batch.slice(0, half), batch.slice(half, rows - half)].into_iter().flat_map(|half| slices(half, bytes)).collect()
}

/// The same rows, without the values of other rows that their buffers would keep alive.
pub(super) fn compacted(batch: RecordBatch) -> Result<RecordBatch, ArrowError> {
    if batch.num_columns() == 0 {
        return Ok(batch);
    }
    RecordBatch::try_new(batch.schema(), batch.columns().iter().map(compacted_column).collect())
}

fn compacted_column(column: &ArrayRef) -> ArrayRef {
    fn compact<T: ByteViewType>(views: &GenericByteViewArray<T>) -> ArrayRef {
        let held: usize = views.data_buffers().iter().map(|buffer| buffer.capacity()).sum();
        // Every batch that is taken from these rows would copy the list of their buffers.
        let is_wasteful = 4 * held > 5 * views.total_buffer_bytes_used() || views.data_buffers().len() > 8;
        Arc::new(if is_wasteful { views.gc() } else { views.clone() })
    }
    match column.data_type() {
        DataType::Utf8View => compact(column.as_string_view()),
        DataType::BinaryView => compact(column.as_binary_view()),
        // A slice holds all of its buffers, and kernels give a slice's result as much room as the whole had.
        _ if column.get_buffer_memory_size() > 2 * column_bytes(column) + 1_024 => {
            arrow::compute::concat(&[column, &column.slice(0, 0)]).unwrap_or_else(|_| Arc::clone(column))
        }
        _ => Arc::clone(column),
    }
}

#[cfg(test)]
mod tests {
    use arrow::array::BinaryViewArray;

    use super::*;

    #[test]
    fn slices_are_bounded_by_their_own_bytes_whatever_the_skew() {
        let values = (0..100).map(|row| vec![7; if row == 40 { 50_000 } else { 100 }]);
        let batch = RecordBatch::try_from_iter([("bag", Arc::new(BinaryViewArray::from_iter_values(values)) as _)]);
        let slices = slices(batch.unwrap(), 2_000);
        assert_eq!(slices.iter().map(RecordBatch::num_rows).sum::<usize>(), 100);
        assert!(slices.iter().all(|slice| slice.num_rows() == 1 || bytes_of(slice) <= 2_000));
        assert!(compacted(slices[0].clone()).unwrap().get_array_memory_size() < 4_000);
    }
}
