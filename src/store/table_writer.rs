//! Streams rows into one Parquet file of the store.

use std::sync::Arc;

use anyhow::{Context, Result};
use arrow::compute::cast;
use arrow::datatypes::{Field, Schema, SchemaRef};
use arrow::record_batch::RecordBatch;
use futures::{Stream, TryStreamExt};
use object_store::buffered::BufWriter;
use object_store::path::Path;
use parquet::arrow::AsyncArrowWriter;
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder};
use serde::{Deserialize, Serialize};

use super::Store;
use super::dictionary_writer::DictionaryWriter;
use super::parquet_sink::ParquetSink;

const ROW_GROUP_BYTES: usize = 16 << 20;
const LOOKUP_ROWS: usize = 16_384;
const INDEX_ROWS: usize = 1_024;
const SMALL_PAGE_BYTES: usize = 32 << 10;
/// Each part of an upload waits in memory.
const UPLOADS_AT_ONCE: usize = 2;

/// How a table is mostly used.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Access {
    Scan,
    /// By its first column, which is sorted. Small row groups then keep a lookup to one of them.
    Lookup,
    /// The same, for rows that are large.
    Index,
    /// By the numbers of some rows. Small pages keep a read near them.
    Rows,
    /// Very many rows of few distinct words and numbers.
    Edges,
    /// Read once or twice by the job that writes it.
    Scratch,
}

pub(crate) fn parquet_properties() -> WriterPropertiesBuilder {
    WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_statistics_enabled(EnabledStatistics::Chunk)
}

/// The file appears when it is closed, and not before.
pub(crate) struct TableWriter {
    store: Store,
    path: Path,
    access: Access,
    schema: SchemaRef,
    encoder: Encoder,
    rows: u64,
}

enum Encoder {
    General(Box<AsyncArrowWriter<ParquetSink>>),
    Coded(Box<DictionaryWriter>),
}

impl TableWriter {
    pub(crate) fn create(store: &Store, path: Path, columns: &Schema, access: Access) -> Result<Self> {
        // The planner's guess at which columns have nulls is no part of the format.
        let fields = columns.fields().iter().map(|field| Field::new(field.name(), field.data_type().clone(), true));
        let schema = Arc::new(Schema::new(fields.collect::<Vec<_>>()));
        let file = BufWriter::new(store.objects.clone(), path.clone()).with_max_concurrency(UPLOADS_AT_ONCE);
        let file = ParquetSink::new(file);
        let general = |properties: WriterPropertiesBuilder, file| {
            // Without Arrow's own schema in the footer, every reader sees plain strings and not views.
            let options = ArrowWriterOptions::new().with_skip_arrow_metadata(access != Access::Scratch);
            let options = options.with_properties(properties.build());
            anyhow::Ok(Encoder::General(AsyncArrowWriter::try_new_with_options(file, schema.clone(), options)?.into()))
        };
        let encoder = match access {
            Access::Scan => general(parquet_properties(), file)?,
            Access::Lookup => general(parquet_properties().set_max_row_group_row_count(Some(LOOKUP_ROWS)), file)?,
            Access::Index => general(parquet_properties().set_max_row_group_row_count(Some(INDEX_ROWS)), file)?,
            Access::Rows => {
                let small = parquet_properties().set_data_page_size_limit(SMALL_PAGE_BYTES).set_write_batch_size(32);
                general(small.set_dictionary_enabled(false), file)?
            }
            Access::Scratch => {
                general(parquet_properties().set_compression(Compression::LZ4_RAW).set_dictionary_enabled(false), file)?
            }
            Access::Edges => Encoder::Coded(DictionaryWriter::new(file, &schema, parquet_properties().build())?.into()),
        };
        Ok(Self { store: store.clone(), path, access, schema, encoder, rows: 0 })
    }

    /// The batch's columns are the file's, or can be cast to them.
    pub(crate) async fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        let columns = batch.columns().iter().zip(self.schema.fields());
        let columns = columns.map(|(column, field)| cast(column, field.data_type())).collect::<Result<_, _>>()?;
        let batch = RecordBatch::try_new(self.schema.clone(), columns)?;
        self.rows += batch.num_rows() as u64;
        let written = async {
            match &mut self.encoder {
                Encoder::Coded(writer) => writer.write(&batch).await?,
                Encoder::General(writer) => {
                    writer.write(&batch).await?;
                    if writer.in_progress_size() >= ROW_GROUP_BYTES {
                        writer.flush().await?;
                    }
                }
            }
            anyhow::Ok(())
        };
        written.await.with_context(|| self.store.cannot_write(&self.path))
    }

    pub(crate) async fn write_all<E: std::error::Error + Send + Sync + 'static>(
        &mut self,
        mut batches: impl Stream<Item = Result<RecordBatch, E>> + Unpin,
    ) -> Result<()> {
        while let Some(batch) = batches.try_next().await? {
            self.write(&batch).await?;
        }
        Ok(())
    }

    pub(crate) async fn end_group(&mut self) -> Result<()> {
        let ended = match &mut self.encoder {
            Encoder::General(writer) => writer.flush().await.map_err(Into::into),
            Encoder::Coded(writer) => writer.end_group().await,
        };
        ended.with_context(|| self.store.cannot_write(&self.path))
    }

    /// Returns the number of rows.
    pub(crate) async fn close(self) -> Result<u64> {
        let closed = match self.encoder {
            Encoder::General(writer) => writer.close().await.map(drop).map_err(Into::into),
            Encoder::Coded(writer) => writer.close().await,
        };
        closed.with_context(|| self.store.cannot_write(&self.path))?;
        if self.access != Access::Scratch {
            self.store.make_durable(&self.path).await?;
        }
        Ok(self.rows)
    }
}
