//! Moves rows between Arrow and Rust structs. For small results and for nested values, not for edges.

use std::sync::Arc;

use anyhow::{Context, Result};
use arrow::array::{ArrayRef, RecordBatch, StringArray};
use arrow::compute::{cast, concat_batches};
use arrow::datatypes::{DataType, Field, FieldRef, Schema};
use arrow::error::ArrowError;
use arrow::json::ReaderBuilder;
use datafusion::prelude::DataFrame;
use futures::TryStreamExt;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

pub(crate) async fn for_each_row<T: DeserializeOwned>(query: DataFrame, mut visit: impl FnMut(T)) -> Result<()> {
    let mut stream = query.execute_stream().await?;
    while let Some(batch) = stream.try_next().await? {
        rows_of(&batch)?.into_iter().for_each(&mut visit);
    }
    Ok(())
}

pub(crate) fn rows_of<T: DeserializeOwned>(batch: &RecordBatch) -> Result<Vec<T>> {
    // SQL makes some sums decimals, which serde_arrow gives only as text.
    let plain = |(field, column): (&FieldRef, &ArrayRef)| match column.data_type() {
        DataType::Decimal128(_, 0) => Ok((field.name().clone(), cast(column, &DataType::Int64)?)),
        DataType::Decimal128(..) => Ok((field.name().clone(), cast(column, &DataType::Float64)?)),
        _ => anyhow::Ok((field.name().clone(), Arc::clone(column))),
    };
    let columns = batch.schema_ref().fields().iter().zip(batch.columns()).map(plain);
    let batch = RecordBatch::try_from_iter(columns.collect::<Result<Vec<_>>>()?)?;
    // With its type erased, the code for each kind of column is compiled once, and not for each struct.
    let mut rows = <dyn erased_serde::Deserializer>::erase(serde_arrow::Deserializer::from_record_batch(&batch)?);
    Ok(erased_serde::deserialize(&mut rows)?)
}

/// For `#[serde(deserialize_with)]`, on a field whose column may be null.
pub(crate) fn null_as_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    value: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(value)?.unwrap_or_default())
}

pub(crate) async fn rows<T: DeserializeOwned>(query: DataFrame) -> Result<Vec<T>> {
    let mut all = Vec::new();
    for_each_row(query, |row| all.push(row)).await?;
    Ok(all)
}

pub(crate) async fn one_batch(query: DataFrame) -> Result<RecordBatch> {
    let (schema, batches) = (query.schema().inner().clone(), query.collect().await?);
    Ok(concat_batches(&batches.first().map_or(schema, RecordBatch::schema), &batches)?)
}

pub(crate) async fn only_row<T: DeserializeOwned>(query: DataFrame) -> Result<T> {
    rows(query).await?.pop().context("a query of totals gave no row")
}

pub(crate) fn from_rows<T: Serialize>(fields: Vec<Field>, rows: &[T]) -> Result<RecordBatch, ArrowError> {
    let schema = Arc::new(Schema::new(fields));
    let mut decoder = ReaderBuilder::new(Arc::clone(&schema)).build_decoder()?;
    decoder.serialize(rows)?;
    Ok(decoder.flush()?.unwrap_or_else(|| RecordBatch::new_empty(schema)))
}

pub(crate) fn no_rows(fields: Vec<Field>) -> RecordBatch {
    RecordBatch::new_empty(Arc::new(Schema::new(fields)))
}

pub(crate) fn fields<const N: usize>(columns: [(&str, DataType); N]) -> Vec<Field> {
    columns.into_iter().map(|(name, kind)| Field::new(name, kind, true)).collect()
}

pub(crate) fn strings(values: impl IntoIterator<Item = impl AsRef<str>>) -> ArrayRef {
    Arc::new(StringArray::from_iter_values(values))
}
