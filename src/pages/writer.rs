//! Gathers fetches into large Parquet files.

use std::sync::Arc;

use anyhow::Result;
use object_store::path::Path;
use parquet::arrow::ArrowWriter;
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::properties::EnabledStatistics;

use super::{Fetch, SCHEMA, to_batch};
use crate::store::{Store, parquet_properties};

/// Compressed size at which a file is closed.
const FILE_BYTES: usize = 64 << 20;
/// Raw size of a row group: what a reader of one page has to decompress.
const ROW_GROUP_BYTES: usize = 16 << 20;
const ZSTD_LEVEL: i32 = 3;

pub(crate) struct PageWriter {
    store: Store,
    folder: Path,
    crawl: String,
    row_group: Vec<Fetch>,
    row_group_bytes: usize,
    /// Held in memory and sent in one request, so that a file is never seen in part.
    file: Option<ArrowWriter<Vec<u8>>>,
    files_written: usize,
    bytes_written: u64,
}

impl PageWriter {
    pub(crate) fn new(store: &Store, folder: Path, crawl: &str) -> Self {
        Self {
            store: store.clone(),
            folder,
            crawl: crawl.to_owned(),
            row_group: Vec::new(),
            row_group_bytes: 0,
            file: None,
            files_written: 0,
            bytes_written: 0,
        }
    }

    pub(crate) async fn add(&mut self, fetch: Fetch) -> Result<()> {
        let links: usize = fetch.outlinks.iter().map(String::len).sum();
        self.row_group_bytes += size_of::<Fetch>() + links + fetch.body.as_ref().map_or(0, Vec::len);
        self.row_group.push(fetch);
        if self.row_group_bytes >= ROW_GROUP_BYTES {
            self.encode_row_group()?;
            if self.file.as_ref().is_some_and(|file| file.bytes_written() >= FILE_BYTES) {
                self.flush().await?;
            }
        }
        Ok(())
    }

    /// Puts everything added so far in the store.
    pub(crate) async fn flush(&mut self) -> Result<()> {
        self.encode_row_group()?;
        let Some(file) = self.file.take() else { return Ok(()) };
        let bytes = file.into_inner()?;
        let path = self.folder.clone().join(format!("{}-{:05}.parquet", self.crawl, self.files_written));
        self.files_written += 1;
        self.bytes_written += bytes.len() as u64;
        self.store.put(&path, bytes.into()).await
    }

    pub(crate) fn bytes_written(&self) -> u64 {
        self.bytes_written
    }

    fn encode_row_group(&mut self) -> Result<()> {
        if self.row_group.is_empty() {
            return Ok(());
        }
        let batch = to_batch(&std::mem::take(&mut self.row_group), &self.crawl)?;
        self.row_group_bytes = 0;
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(new_file()?),
        };
        file.write(&batch)?;
        Ok(file.flush()?)
    }
}

fn new_file() -> Result<ArrowWriter<Vec<u8>>> {
    let properties = parquet_properties()
        .set_compression(Compression::ZSTD(ZstdLevel::try_new(ZSTD_LEVEL)?))
        .set_column_dictionary_enabled("body".into(), false)
        .set_column_statistics_enabled("body".into(), EnabledStatistics::None)
        .build();
    Ok(ArrowWriter::try_new(Vec::new(), Arc::clone(&SCHEMA), Some(properties))?)
}
