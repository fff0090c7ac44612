//! Where a Parquet writer's bytes go: into the store, with their checksums.

use bytes::Bytes;
use futures::future::BoxFuture;
use object_store::buffered::BufWriter;
use parquet::arrow::async_writer::AsyncFileWriter;
use parquet::errors::{ParquetError, Result};
use tokio::io::AsyncWriteExt;

use super::integrity::checksums::Summer;

pub(super) struct ParquetSink {
    file: BufWriter,
    summer: Summer,
    /// Held back, since the last bytes that come are the footer.
    last: Bytes,
}

impl ParquetSink {
    pub(super) fn new(file: BufWriter) -> Self {
        Self { file, summer: Summer::default(), last: Bytes::new() }
    }

    async fn send(&mut self, bytes: Bytes) -> Result<()> {
        self.file.put(bytes).await.map_err(|error| ParquetError::External(error.into()))
    }
}

impl AsyncFileWriter for ParquetSink {
    fn write(&mut self, bytes: Bytes) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            if bytes.is_empty() {
                return Ok(());
            }
            let earlier = std::mem::replace(&mut self.last, bytes);
            self.summer.add(&earlier);
            self.send(earlier).await
        })
    }

    fn complete(&mut self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            let end = std::mem::take(&mut self.summer).finish(std::mem::take(&mut self.last).into());
            self.send(end.into()).await?;
            Ok(self.file.shutdown().await?)
        })
    }
}
