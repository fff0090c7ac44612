//! Streams one Parquet file of the store, for the jobs that go through rows and need no query.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result};
use bytes::Bytes;
use futures::future::BoxFuture;
use object_store::{ObjectMeta, ObjectStore, ObjectStoreExt};
use parquet::arrow::arrow_reader::ArrowReaderOptions;
use parquet::arrow::async_reader::{AsyncFileReader, ParquetRecordBatchStream};
use parquet::arrow::{ParquetRecordBatchStreamBuilder, ProjectionMask};
use parquet::errors::{ParquetError, Result as Read};
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};

use super::Store;

/// Rows may be whole pages.
const ROWS_PER_BATCH: usize = 128;
const USUAL_FOOTER_BYTES: usize = 64 << 10;

pub(crate) type Batches = ParquetRecordBatchStream<StoredFile>;

impl Store {
    pub(crate) async fn read_columns(&self, file: &ObjectMeta, is_wanted: impl Fn(&str) -> bool) -> Result<Batches> {
        let builder = ParquetRecordBatchStreamBuilder::new(StoredFile(Arc::clone(&self.objects), file.clone())).await;
        let builder = builder.with_context(|| format!("cannot read {}", self.address(&file.location)))?;
        let fields = builder.schema().fields().iter().enumerate();
        let wanted = fields.filter(|(_, field)| is_wanted(field.name())).map(|(place, _)| place);
        let mask = ProjectionMask::roots(builder.parquet_schema(), wanted);
        Ok(builder.with_projection(mask).with_batch_size(ROWS_PER_BATCH).build()?)
    }
}

pub(crate) struct StoredFile(Arc<dyn ObjectStore>, ObjectMeta);

fn external(error: object_store::Error) -> ParquetError {
    ParquetError::External(error.into())
}

impl AsyncFileReader for StoredFile {
    fn get_bytes(&mut self, range: Range<u64>) -> BoxFuture<'_, Read<Bytes>> {
        Box::pin(async { self.0.get_range(&self.1.location, range).await.map_err(external) })
    }

    fn get_byte_ranges(&mut self, ranges: Vec<Range<u64>>) -> BoxFuture<'_, Read<Vec<Bytes>>> {
        Box::pin(async move { self.0.get_ranges(&self.1.location, &ranges).await.map_err(external) })
    }

    fn get_metadata<'a>(&'a mut self, _: Option<&'a ArrowReaderOptions>) -> BoxFuture<'a, Read<Arc<ParquetMetaData>>> {
        let (reader, size) = (ParquetMetaDataReader::new().with_prefetch_hint(Some(USUAL_FOOTER_BYTES)), self.1.size);
        Box::pin(async move { reader.load_and_finish(self, size).await.map(Arc::new) })
    }
}
