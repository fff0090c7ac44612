//! Where a table's rows are, in a form that can be sent to an executor.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use arrow::datatypes::SchemaRef;
use arrow::record_batch::RecordBatch;
use datafusion::datasource::file_format::parquet::ParquetFormat;
use datafusion::datasource::listing::{ListingOptions, ListingTable, ListingTableConfig, ListingTableUrl};
use datafusion::datasource::{MemTable, TableProvider};
use datafusion::execution::memory_pool::MemoryReservation;
use object_store::path::Path;
use serde::{Deserialize, Serialize};

use super::Engine;
use super::named_files::NamedFiles;
use crate::store::{Store, fetches};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Source {
    /// Parquet files of the store.
    Files(Vec<String>),
    /// The same with the columns of `pages`. There may be none.
    Fetches(Vec<String>),
    /// At least one piece, and either all in memory or none.
    Step(Vec<Piece>),
}

impl Source {
    pub(crate) fn files(paths: &[Path]) -> Self {
        Self::Files(paths.iter().map(Path::to_string).collect())
    }

    pub(crate) fn fetches(paths: &[Path]) -> Self {
        Self::Fetches(paths.iter().map(Path::to_string).collect())
    }
}

/// Some of a result's rows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub(crate) rows: u64,
    /// As they are in memory.
    pub(crate) bytes: usize,
    /// The bytes that went to disk for lack of memory: its own, and those of the sorts and sums that made it.
    pub(super) spilled: usize,
    /// The least and the greatest of the first column, if that holds whole numbers.
    pub(crate) span: Option<(i64, i64)>,
    pub(super) file: Option<String>,
    #[serde(skip)]
    pub(super) kept: Option<Arc<Kept>>,
}

#[derive(Debug)]
pub(super) struct Kept {
    /// At least one, for the columns' sake.
    pub(super) batches: Vec<RecordBatch>,
    pub(super) _memory: MemoryReservation,
}

impl Engine {
    pub(super) async fn provider(&self, source: &Source) -> Result<Arc<dyn TableProvider>> {
        match source {
            Source::Fetches(paths) if paths.is_empty() => {
                in_memory(vec![RecordBatch::new_empty(fetches::SCHEMA.clone())])
            }
            Source::Fetches(paths) => self.listing(self.store(), paths, Some(fetches::SCHEMA.clone())).await,
            Source::Files(paths) => {
                let table = self.listing(self.store(), paths, None).await;
                // DataFusion only says that it found no file.
                for path in paths.iter().filter(|_| table.is_err()) {
                    self.store().meta(&Path::parse(path)?).await?;
                }
                table
            }
            Source::Step(pieces) if pieces.iter().all(|piece| piece.file.is_none()) => {
                in_memory(pieces.iter().flat_map(|piece| &piece.kept).flat_map(|kept| kept.batches.clone()).collect())
            }
            Source::Step(pieces) => {
                let files: Vec<String> = pieces.iter().filter_map(|piece| piece.file.clone()).collect();
                self.listing(&self.workspace.scratch()?.0, &files, None).await
            }
        }
    }

    async fn listing(
        &self,
        store: &Store,
        paths: &[String],
        schema: Option<SchemaRef>,
    ) -> Result<Arc<dyn TableProvider>> {
        let urls = paths.iter().map(|path| url_of(store, &Path::parse(path)?)).collect::<Result<_>>()?;
        let config = ListingTableConfig::new_with_multi_paths(urls)
            .with_listing_options(ListingOptions::new(Arc::new(ParquetFormat::new())).with_file_extension(".parquet"));
        let config = match schema {
            Some(schema) => config.with_schema(schema),
            None => config.infer_schema(&self.context.state()).await?,
        };
        Ok(Arc::new(NamedFiles(ListingTable::try_new(config)?)))
    }
}

pub(super) fn in_memory(batches: Vec<RecordBatch>) -> Result<Arc<dyn TableProvider>> {
    let schema = batches.first().ok_or_else(|| anyhow!("a step has no piece"))?.schema();
    Ok(Arc::new(MemTable::try_new(schema, vec![batches])?))
}

fn url_of(store: &Store, path: &Path) -> Result<ListingTableUrl> {
    let mut url = store.mount()?;
    if let Ok(mut segments) = url.path_segments_mut() {
        segments.extend(store.location().prefix().parts().chain(path.parts()));
    }
    Ok(ListingTableUrl::try_new(url, None)?)
}
