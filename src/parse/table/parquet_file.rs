//! A Parquet file's rows, a batch at a time.

use std::io::Read;

use anyhow::{Context, Result};
use arrow::array::RecordBatch;
use arrow::compute::cast;
use arrow::datatypes::DataType;
use arrow::json::WriterBuilder;
use arrow::json::writer::JsonArray;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

use super::{Cells, Row, Rows};
use crate::base::error::contain_panic;
use crate::parse::compressed::spooled;

const BATCH_ROWS: usize = 256;
const DAMAGED: &str = "the Parquet file is cut or damaged";

pub(super) fn rows(stream: impl Read) -> Result<Rows> {
    let file = spooled(stream)?;
    let open = || ParquetRecordBatchReaderBuilder::try_new(file)?.with_batch_size(BATCH_ROWS).build();
    let mut batches = contain_panic(open).context(DAMAGED)?.context(DAMAGED)?;
    let mut next = move || {
        let batch = contain_panic(|| batches.next()).context(DAMAGED)?;
        batch.map(|batch| cells_of(&batch.context(DAMAGED)?)).transpose()
    };
    let cells = std::iter::from_fn(move || next().transpose()).flat_map(|batch| match batch {
        Ok(rows) => Vec::from_iter(rows.into_iter().map(Ok)),
        Err(error) => vec![Err(error)],
    });
    Ok(Box::new((1..).zip(cells).map(|(number, cells)| Ok(Row::new(format!("row {number}"), Ok(cells?))))))
}

fn cells_of(batch: &RecordBatch) -> Result<Vec<Cells>> {
    let column = |(field, column): (&arrow::datatypes::FieldRef, &arrow::array::ArrayRef)| {
        // Some writers do not mark their text as text. Other bytes, such as pictures, become null.
        let is_bytes = matches!(field.data_type(), DataType::Binary | DataType::LargeBinary | DataType::BinaryView);
        anyhow::Ok((field.name().clone(), if is_bytes { cast(column, &DataType::Utf8)? } else { column.clone() }))
    };
    let columns = batch.schema_ref().fields().iter().zip(batch.columns()).map(column);
    let mut writer = WriterBuilder::new().with_explicit_nulls(true).build::<_, JsonArray>(Vec::new());
    writer.write(&RecordBatch::try_from_iter(columns.collect::<Result<Vec<_>>>()?)?)?;
    writer.finish()?;
    Ok(serde_json::from_slice(&writer.into_inner())?)
}
