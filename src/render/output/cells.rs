//! A batch as rows of text.

use anyhow::Result;
use arrow::record_batch::RecordBatch;
use arrow::util::display::{ArrayFormatter, FormatOptions};

/// A null is an empty cell.
pub(crate) fn for_each_row(batch: &RecordBatch, mut visit: impl FnMut(&mut [String]) -> Result<()>) -> Result<()> {
    let options = FormatOptions::default();
    let columns = batch.columns().iter().map(|column| ArrayFormatter::try_new(column, &options));
    let columns = columns.collect::<Result<Vec<_>, _>>()?;
    let mut cells = vec![String::new(); columns.len()];
    for row in 0..batch.num_rows() {
        for (cell, column) in cells.iter_mut().zip(&columns) {
            cell.clear();
            column.value(row).write(cell)?;
        }
        visit(&mut cells)?;
    }
    Ok(())
}
