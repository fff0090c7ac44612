//! Streams rows into one Parquet file of the store.

use anyhow::{Context, Result};
use arrow::datatypes::SchemaRef;
use arrow::record_batch::RecordBatch;
use object_store::buffered::BufWriter;
use object_store::path::Path;
use parquet::arrow::AsyncArrowWriter;
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder};

use super::Store;

const ROW_GROUP_BYTES: usize = 16 << 20;

pub(crate) fn parquet_properties() -> WriterPropertiesBuilder {
    WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_statistics_enabled(EnabledStatistics::Chunk)
}

/// The file appears when it is closed, and not before.
pub(crate) struct TableWriter {
    store: Store,
    path: Path,
    writer: AsyncArrowWriter<BufWriter>,
    rows: u64,
}

impl TableWriter {
    pub(crate) fn create(store: &Store, path: Path, schema: SchemaRef) -> Result<Self> {
        // Without Arrow's own schema in the footer, every reader sees plain strings and not views.
        let options =
            ArrowWriterOptions::new().with_properties(parquet_properties().build()).with_skip_arrow_metadata(true);
        let writer = AsyncArrowWriter::try_new_with_options(
            BufWriter::new(store.objects.clone(), path.clone()),
            schema,
            options,
        )?;
        Ok(Self { store: store.clone(), path, writer, rows: 0 })
    }

    pub(crate) async fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        self.rows += batch.num_rows() as u64;
        let written = async {
            self.writer.write(batch).await?;
            if self.writer.in_progress_size() >= ROW_GROUP_BYTES { self.writer.flush().await } else { Ok(()) }
        };
        written.await.with_context(|| self.store.cannot_write(&self.path))
    }

    /// Returns the number of rows.
    pub(crate) async fn close(self) -> Result<u64> {
        self.writer.close().await.with_context(|| self.store.cannot_write(&self.path))?;
        self.store.make_durable(&self.path).await?;
        Ok(self.rows)
    }
}
