//! Reads one file of fetches, a batch at a time.

use anyhow::{Context, Result};
use arrow::array::RecordBatch;
use futures::TryStreamExt;
use object_store::ObjectMeta;

use super::columns::from_batch;
use crate::store::{Batches, Store};
use crate::web::fetch::Fetch;

/// Which of the large columns are read.
#[derive(Clone, Copy)]
pub(crate) enum Detail {
    Headers,
    Links,
    Whole,
}

pub(crate) struct Reader {
    batches: Batches,
    address: String,
}

impl Reader {
    pub(crate) async fn open(store: &Store, file: &ObjectMeta, detail: Detail) -> Result<Self> {
        Self::of_group(store, file, detail, None).await
    }

    /// Of one row group, or else of all.
    pub(super) async fn of_group(
        store: &Store,
        file: &ObjectMeta,
        detail: Detail,
        group: Option<usize>,
    ) -> Result<Self> {
        let address = store.address(&file.location);
        let unwanted: &[&str] = match detail {
            Detail::Headers => &["body", "outlinks"],
            Detail::Links => &["body", "headers"],
            Detail::Whole => &[],
        };
        Ok(Self { batches: store.read_group(file, group, |name| !unwanted.contains(&name)).await?, address })
    }

    pub(super) async fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        self.batches.try_next().await.with_context(|| format!("cannot read {}", self.address))
    }

    /// Shows `visit` each row of a file.
    pub(crate) async fn each(
        store: &Store,
        file: &ObjectMeta,
        detail: Detail,
        mut visit: impl FnMut(Fetch),
    ) -> Result<()> {
        let mut reader = Self::open(store, file, detail).await?;
        while let Some(rows) = reader.next().await? {
            rows.into_iter().for_each(&mut visit);
        }
        Ok(())
    }

    pub(crate) async fn next(&mut self) -> Result<Option<Vec<Fetch>>> {
        Ok(self.next_batch().await?.as_ref().map(from_batch))
    }
}
