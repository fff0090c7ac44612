//! Gathers fetches into Parquet files.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Result;
use arrow::array::RecordBatch;
use bytes::Bytes;
use object_store::path::Path;
use parquet::arrow::ArrowWriter;
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::properties::EnabledStatistics;

use super::SCHEMA;
use super::columns::to_batch;
use super::footer::Lineage;
use crate::store::integrity::checksums::Summer;
use crate::store::{Store, parquet_properties};
use crate::web::fetch::Fetch;

/// Compressed size at which a file is closed.
pub(super) const FILE_BYTES: usize = 64 << 20;
/// Raw size of a row group: what a reader of one page has to decompress.
const ROW_GROUP_BYTES: usize = 16 << 20;
const BATCH_BYTES: usize = 1 << 20;
/// Level 3 saves a tenth of the space, and takes a third of a crawl's time.
const ZSTD_LEVEL: i32 = 1;

/// A file that is built in memory and sent in one request, so that it is never seen in part.
pub(super) struct Draft {
    file: ArrowWriter<Vec<u8>>,
    row_group_bytes: usize,
}

impl Draft {
    pub(super) fn new() -> Result<Self> {
        let properties = parquet_properties()
            .set_compression(Compression::ZSTD(ZstdLevel::try_new(ZSTD_LEVEL)?))
            .set_column_dictionary_enabled("body".into(), false)
            .set_column_statistics_enabled("body".into(), EnabledStatistics::None)
            .build();
        Ok(Self {
            file: ArrowWriter::try_new(Vec::with_capacity(FILE_BYTES), Arc::clone(&SCHEMA), Some(properties))?,
            row_group_bytes: 0,
        })
    }

    pub(super) fn add(&mut self, batch: &RecordBatch) -> Result<()> {
        self.file.write(batch)?;
        for column in batch.columns() {
            self.row_group_bytes += column.to_data().get_slice_memory_size()?;
        }
        if self.row_group_bytes >= ROW_GROUP_BYTES {
            self.row_group_bytes = 0;
            self.file.flush()?;
        }
        Ok(())
    }

    pub(super) fn finish(mut self, lineage: Lineage) -> Result<Bytes> {
        lineage.into_metadata().into_iter().for_each(|pair| self.file.append_key_value_metadata(pair));
        Ok(Summer::default().finish(self.file.into_inner()?).into())
    }
}

pub(crate) struct PageWriter {
    store: Store,
    folder: Path,
    crawl: String,
    batch: Vec<Fetch>,
    batch_bytes: usize,
    draft: Option<Draft>,
    /// Kept until the store has them, so that a flush that fails or is cancelled loses nothing.
    unsent: VecDeque<(Path, Bytes)>,
    files_written: usize,
    bytes_written: u64,
}

impl PageWriter {
    pub(crate) fn new(store: &Store, folder: Path, crawl: &str) -> Self {
        Self {
            store: store.clone(),
            folder,
            crawl: crawl.to_owned(),
            batch: Vec::new(),
            batch_bytes: 0,
            draft: None,
            unsent: VecDeque::new(),
            files_written: 0,
            bytes_written: 0,
        }
    }

    pub(crate) fn add(&mut self, fetch: Fetch) -> Result<()> {
        let links: usize = fetch.outlinks.iter().map(String::len).sum();
        self.batch_bytes += size_of::<Fetch>() + links + fetch.body.as_ref().map_or(0, Vec::len);
        self.batch.push(fetch);
        if self.batch_bytes >= BATCH_BYTES { self.encode() } else { Ok(()) }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.draft.as_ref().is_some_and(|draft| draft.file.bytes_written() >= FILE_BYTES)
    }

    /// Puts everything added so far in the store.
    pub(crate) async fn flush(&mut self) -> Result<()> {
        self.encode()?;
        if let Some(draft) = self.draft.take() {
            let path = self.folder.clone().join(format!("{}-{:06}.parquet", self.crawl, self.files_written));
            self.unsent.push_back((path, draft.finish(Lineage::default())?));
            self.files_written += 1;
        }
        while let Some((path, bytes)) = self.unsent.front() {
            self.store.add_fetch_file(path, bytes.clone()).await?;
            self.bytes_written += bytes.len() as u64;
            self.unsent.pop_front();
        }
        Ok(())
    }

    pub(crate) fn bytes_written(&self) -> u64 {
        self.bytes_written
    }

    fn encode(&mut self) -> Result<()> {
        if self.batch.is_empty() {
            return Ok(());
        }
        let batch = to_batch(&std::mem::take(&mut self.batch), &self.crawl)?;
        self.batch_bytes = 0;
        match &mut self.draft {
            Some(draft) => draft.add(&batch),
            None => self.draft.insert(Draft::new()?).add(&batch),
        }
    }
}
