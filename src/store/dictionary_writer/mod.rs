//! Writes plain Parquet for columns of few distinct values, several times as fast as the general writer.
//!
//! That one spends more on an edge than counting it takes. This one knows a short string by its 16-byte view,
//! packs codes in whole bytes, and takes a column's statistics from its dictionary. parquet-rs writes the
//! pages' headers and the footer.

mod chunk;
mod dictionary;

use std::sync::Arc;

use anyhow::Result;
use arrow::datatypes::Schema;
use arrow::record_batch::RecordBatch;
use parquet::arrow::ArrowSchemaConverter;
use parquet::arrow::async_writer::AsyncFileWriter;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;

use super::parquet_sink::ParquetSink;
use dictionary::Column;

const ROWS_PER_GROUP: usize = 1 << 20;

pub(super) struct DictionaryWriter {
    file: ParquetSink,
    parquet: SerializedFileWriter<Vec<u8>>,
    columns: Vec<Column>,
    rows_in_group: usize,
}

impl DictionaryWriter {
    /// For strings, 64-bit integers and doubles, all of which may be null.
    pub(super) fn new(file: ParquetSink, schema: &Schema, properties: WriterProperties) -> Result<Self> {
        let columns = schema.fields().iter().map(|field| Column::new(field.data_type())).collect::<Result<_>>()?;
        let root = ArrowSchemaConverter::new().convert(schema)?.root_schema_ptr();
        let parquet = SerializedFileWriter::new(Vec::new(), root, Arc::new(properties))?;
        Ok(Self { file, parquet, columns, rows_in_group: 0 })
    }

    pub(super) async fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        self.columns.iter_mut().zip(batch.columns()).try_for_each(|(column, values)| column.extend(values))?;
        self.rows_in_group += batch.num_rows();
        if self.rows_in_group >= ROWS_PER_GROUP { self.end_group().await } else { Ok(()) }
    }

    pub(super) async fn end_group(&mut self) -> Result<()> {
        if std::mem::take(&mut self.rows_in_group) == 0 {
            return Ok(());
        }
        self.encode_group()?;
        Ok(self.file.write(std::mem::take(self.parquet.inner_mut()).into()).await?)
    }

    fn encode_group(&mut self) -> Result<()> {
        let descriptions = self.parquet.schema_descr().columns().to_vec();
        let mut group = self.parquet.next_row_group()?;
        for (column, description) in self.columns.iter_mut().zip(descriptions) {
            let (bytes, summary) = chunk::encode(column, description)?;
            group.append_column(&bytes, summary)?;
            column.clear();
        }
        Ok(group.close().map(drop)?)
    }

    pub(super) async fn close(mut self) -> Result<()> {
        self.end_group().await?;
        self.file.write(self.parquet.into_inner()?.into()).await?;
        Ok(self.file.complete().await?)
    }
}

#[cfg(test)]
mod tests {
    use arrow::array::{ArrayRef, Float64Array, Int64Array, StringArray};
    use arrow::compute::concat_batches;
    use object_store::ObjectStoreExt;
    use object_store::memory::InMemory;
    use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
    use parquet::file::statistics::Statistics;

    use super::*;

    /// Runs, codes of one, two and three bytes, long strings, and some, all and no nulls.
    fn rows(count: i64) -> RecordBatch {
        let word = |row: i64| (row % 11 != 3).then(|| format!("{}é{}", "long ".repeat(row as usize % 5), row % 300));
        let columns: [(_, ArrayRef, _); 5] = [
            ("runs", Arc::new(StringArray::from_iter_values((0..count).map(|row| format!("w{}", row / 100)))), true),
            ("words", Arc::new((0..count).map(word).collect::<StringArray>()), true),
            ("distinct", Arc::new(Int64Array::from_iter_values((0..count).map(|row| row * 7 - 20))), true),
            ("none", Arc::new(Int64Array::new_null(count as usize)), true),
            ("scores", Arc::new(Float64Array::from_iter_values((0..count).map(|row| (row % 9) as f64 - 0.5))), true),
        ];
        RecordBatch::try_from_iter_with_nullable(columns).unwrap()
    }

    #[tokio::test]
    async fn the_general_reader_gets_the_same_rows_and_true_statistics() {
        for count in [0, 1, 9, 70_003] {
            let (store, path, batch) = (Arc::new(InMemory::new()), object_store::path::Path::from("a"), rows(count));
            let mut writer = DictionaryWriter::new(
                ParquetSink::new(object_store::buffered::BufWriter::new(store.clone(), path.clone())),
                &batch.schema(),
                WriterProperties::default(),
            )
            .unwrap();
            for _ in 0..2 {
                writer.write(&batch).await.unwrap();
                writer.end_group().await.unwrap();
            }
            writer.close().await.unwrap();

            let bytes = store.get(&path).await.unwrap().bytes().await.unwrap();
            let reader = ParquetRecordBatchReaderBuilder::try_new(bytes).unwrap();
            assert_eq!(reader.metadata().num_row_groups(), if count == 0 { 0 } else { 2 });
            for group in reader.metadata().row_groups() {
                let expected = Statistics::int64(Some(-20), Some(count * 7 - 27), None, Some(0), false);
                assert_eq!(group.column(2).statistics().unwrap().max_bytes_opt(), expected.max_bytes_opt());
                assert_eq!(group.column(2).statistics().unwrap().min_bytes_opt(), expected.min_bytes_opt());
                assert_eq!(group.column(0).statistics().unwrap().min_bytes_opt(), Some(&b"w0"[..]));
                assert_eq!(group.column(3).statistics().unwrap().null_count_opt(), Some(count as u64));
            }
            let found: Vec<RecordBatch> = reader.build().unwrap().map(Result::unwrap).collect();
            let whole = |batches: &[RecordBatch]| concat_batches(&batch.schema(), batches).unwrap();
            assert_eq!(whole(&found), whole(&[batch.clone(), batch.clone()]));
        }
    }
}
