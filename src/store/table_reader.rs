//! Streams one Parquet file of the store, for the jobs that go through rows and need no query.

use std::collections::HashMap;
use std::future::poll_fn;
use std::ops::Range;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;

use anyhow::{Context, Result};
use arrow::array::{RecordBatch, UInt32Array};
use arrow::compute::{concat_batches, take_record_batch};
use bytes::Bytes;
use futures::TryStreamExt;
use futures::future::BoxFuture;
use object_store::path::Path;
use object_store::{ObjectMeta, ObjectStore, ObjectStoreExt};
use parquet::arrow::arrow_reader::{ArrowReaderOptions, RowSelection, RowSelectionPolicy};
use parquet::arrow::async_reader::{AsyncFileReader, ParquetRecordBatchStream};
use parquet::arrow::{ParquetRecordBatchStreamBuilder, ProjectionMask};
use parquet::errors::{ParquetError, Result as Read};
use parquet::file::metadata::{PageIndexPolicy, ParquetMetaData, ParquetMetaDataReader};

use super::integrity::checksums;
use super::{Flaw, Store};
use crate::base::error::{causes, contain_panic};

/// Rows may be whole pages.
const ROWS_PER_BATCH: usize = 128;
const VERIFIED_AT_ONCE: usize = 8 << 20;

pub(crate) type Batches = ParquetRecordBatchStream<StoredFile>;

impl Store {
    pub(crate) async fn read_columns(&self, file: &ObjectMeta, is_wanted: impl Fn(&str) -> bool) -> Result<Batches> {
        self.read_group(file, None, is_wanted).await
    }

    /// Of one row group, or else of all.
    pub(super) async fn read_group(
        &self,
        file: &ObjectMeta,
        group: Option<usize>,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Batches> {
        let open = async {
            let now = ObjectMeta { size: self.objects.head(&file.location).await?.size, ..file.clone() };
            anyhow::Ok(ParquetRecordBatchStreamBuilder::new(StoredFile(Arc::clone(&self.objects), now)).await?)
        };
        let mut builder = open.await.with_context(|| format!("cannot read {}", self.address(&file.location)))?;
        if let Some(group) = group {
            builder = builder.with_row_groups(vec![group]);
        }
        let fields = builder.schema().fields().iter().enumerate();
        let wanted = fields.filter(|(_, field)| is_wanted(field.name())).map(|(place, _)| place);
        let mask = ProjectionMask::roots(builder.parquet_schema(), wanted);
        Ok(builder.with_projection(mask).with_batch_size(ROWS_PER_BATCH).build()?)
    }

    /// The same store, with these columns of these files in memory.
    pub(super) async fn holding(&self, files: Vec<(Path, &[&str])>) -> Result<Self> {
        let mut held = HashMap::new();
        for (path, columns) in files {
            held.insert(path.clone(), self.read_rows(&path, columns, None).await?);
        }
        Ok(Self { held: Arc::new(held), ..self.clone() })
    }

    /// These columns, in the file's order, of the rows with these sorted numbers or else of all.
    pub(super) async fn read_rows(&self, path: &Path, columns: &[&str], rows: Option<&[u32]>) -> Result<RecordBatch> {
        if let Some(held) = self.held.get(path)
            && let Ok(places) =
                columns.iter().map(|name| held.schema_ref().index_of(name)).collect::<Result<Vec<_>, _>>()
        {
            let all = held.project(&places)?;
            let some = rows.map(|rows| take_record_batch(&all, &UInt32Array::from(rows.to_vec())));
            return Ok(some.transpose()?.unwrap_or(all));
        }
        let read = async {
            let meta = ObjectMeta { location: path.clone(), ..self.objects.head(path).await? };
            let options = ArrowReaderOptions::new().with_offset_index_policy(rows.is_some().into());
            let file = StoredFile(Arc::clone(&self.objects), meta);
            let mut builder = ParquetRecordBatchStreamBuilder::new_with_options(file, options).await?;
            let total = builder.metadata().file_metadata().num_rows() as usize;
            if let Some(rows) = rows {
                let ranges = rows.iter().map(|row| *row as usize..*row as usize + 1);
                builder = builder.with_row_selection(RowSelection::from_consecutive_ranges(ranges, total));
            }
            let mask = ProjectionMask::columns(builder.parquet_schema(), columns.iter().copied());
            let builder = builder.with_projection(mask).with_row_selection_policy(RowSelectionPolicy::Selectors);
            let stream = builder.with_batch_size(rows.map_or(total, <[u32]>::len).max(1)).build()?;
            let (schema, mut batches) = (Arc::clone(stream.schema()), stream.try_collect::<Vec<_>>().await?);
            anyhow::Ok(if batches.len() == 1 { batches.remove(0) } else { concat_batches(&schema, &batches)? })
        };
        read.await.with_context(|| format!("cannot read {}", self.address(path)))
    }

    /// Reads all of a file. Returns whether it has checksums; without any, its rows are decoded at least.
    pub(crate) async fn verify(&self, file: &ObjectMeta) -> Result<bool> {
        let (path, size) = (&file.location, self.objects.head(&file.location).await?.size);
        let footer = checksums::footer_length(&self.objects.get_range(path, size - 8..size).await?).unwrap_or(0) as u64;
        let before = self.objects.get_range(path, (size - footer).saturating_sub(64)..size - footer).await?;
        if checksums::are_before(&before, size - footer) {
            for start in (0..size).step_by(VERIFIED_AT_ONCE) {
                self.objects.get_range(path, start..size.min(start + VERIFIED_AT_ONCE as u64)).await?;
            }
            return Ok(true);
        }
        let decode =
            async { anyhow::Ok(self.read_columns(file, |_| true).await?.try_for_each(async |_| Ok(())).await?) };
        self.decoding(path, decode).await.map(|()| false)
    }

    /// Without checksums, damage shows as a decoder that fails or panics.
    pub(super) async fn decoding<T>(&self, path: &Path, read: impl Future<Output = Result<T>>) -> Result<T> {
        let mut read = pin!(read);
        let contained =
            poll_fn(|context| contain_panic(|| read.as_mut().poll(context).map(Some)).unwrap_or(Poll::Ready(None)));
        match contained.await {
            Some(Ok(value)) => Ok(value),
            Some(Err(error)) if causes(&error).any(|cause| cause.is::<object_store::Error>()) => Err(error),
            _ => Err(self.damage(path, Flaw::Altered).into()),
        }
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

    fn get_metadata<'a>(
        &'a mut self,
        options: Option<&'a ArrowReaderOptions>,
    ) -> BoxFuture<'a, Read<Arc<ParquetMetaData>>> {
        let pages = options.map_or(PageIndexPolicy::Skip, ArrowReaderOptions::offset_index_policy);
        let (reader, size) = (ParquetMetaDataReader::new().with_offset_index_policy(pages), self.1.size);
        Box::pin(async move { reader.load_and_finish(self, size).await.map(Arc::new) })
    }
}
