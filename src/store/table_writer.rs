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

use super::Store;

const ROW_GROUP_BYTES: usize = 16 << 20;
const LOOKUP_ROWS: usize = 16_384;

/// How a table is mostly read.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    Scan,
    /// By its first column, which is sorted. Small row groups then keep a lookup to one of them.
    Lookup,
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
    schema: SchemaRef,
    writer: AsyncArrowWriter<BufWriter>,
    rows: u64,
}

impl TableWriter {
    pub(crate) fn create(store: &Store, path: Path, columns: &Schema, access: Access) -> Result<Self> {
        // The planner's guess at which columns have nulls is no part of the format.
        let fields = columns.fields().iter().map(|field| Field::new(field.name(), field.data_type().clone(), true));
        let schema = Arc::new(Schema::new(fields.collect::<Vec<_>>()));
        let properties = match access {
            Access::Scan => parquet_properties(),
            Access::Lookup => parquet_properties().set_max_row_group_row_count(Some(LOOKUP_ROWS)),
        };
        // Without Arrow's own schema in the footer, every reader sees plain strings and not views.
        let options = ArrowWriterOptions::new().with_properties(properties.build()).with_skip_arrow_metadata(true);
        let writer = AsyncArrowWriter::try_new_with_options(
            BufWriter::new(store.objects.clone(), path.clone()),
            schema.clone(),
            options,
        )?;
        Ok(Self { store: store.clone(), path, schema, writer, rows: 0 })
    }

    async fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        self.rows += batch.num_rows() as u64;
        let written = async {
            self.writer.write(batch).await?;
            if self.writer.in_progress_size() >= ROW_GROUP_BYTES { self.writer.flush().await } else { Ok(()) }
        };
        written.await.with_context(|| self.store.cannot_write(&self.path))
    }

    /// Writes a stream whose columns are the file's, or can be cast to them, and shows `on_rows` each batch.
    pub(crate) async fn write_all<E: std::error::Error + Send + Sync + 'static>(
        &mut self,
        mut batches: impl Stream<Item = Result<RecordBatch, E>> + Unpin,
        mut on_rows: impl FnMut(&RecordBatch),
    ) -> Result<()> {
        while let Some(batch) = batches.try_next().await? {
            let columns = batch.columns().iter().zip(self.schema.fields());
            let columns = columns.map(|(column, field)| cast(column, field.data_type())).collect::<Result<_, _>>()?;
            self.write(&RecordBatch::try_new(self.schema.clone(), columns)?).await?;
            on_rows(&batch);
        }
        Ok(())
    }

    /// Returns the number of rows.
    pub(crate) async fn close(self) -> Result<u64> {
        self.writer.close().await.with_context(|| self.store.cannot_write(&self.path))?;
        self.store.make_durable(&self.path).await?;
        Ok(self.rows)
    }
}
