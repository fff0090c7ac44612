//! Takes a site's rows out of the parsed pages and the results, and marks the results that are to be rebuilt without it.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use arrow::array::{AsArray, BooleanArray, RecordBatch};
use arrow::compute::{cast, filter_record_batch, not};
use arrow::datatypes::{DataType, Int64Type};
use futures::TryStreamExt;
use object_store::ObjectMeta;
use object_store::path::Path;

use crate::store::{Access, Store, TableWriter, layout};

struct Site<'a> {
    store: &'a Store,
    is_theirs: &'a dyn Fn(&str) -> bool,
    listed: &'a HashSet<String>,
    /// Whether the rows of those URLs go from a table that does not tell items from pages.
    takes_all_listed: bool,
    /// For the rows that have no URL, or another site's.
    fetches: HashSet<i64>,
}

/// `listed` are the URLs elsewhere that its feeds have items for. Returns how many results and stray files had rows of it.
pub(super) async fn remove(store: &Store, is_theirs: &dyn Fn(&str) -> bool, listed: &HashSet<String>) -> Result<u64> {
    let (mut site, mut parsed) =
        (Site { store, is_theirs, listed, takes_all_listed: false, fetches: HashSet::new() }, Vec::new());
    for file in store.files(&layout::READINGS.into()).await? {
        let theirs = site.fetches_in(&file).await?;
        parsed.extend((!theirs.is_empty()).then_some(file));
        site.fetches.extend(theirs.into_iter().flatten());
    }
    let strays = if parsed.is_empty() { site.stray_files().await? } else { 0 };
    // Its segments mix many sites' texts.
    if !parsed.is_empty() || strays > 0 {
        store.drop_index().await?;
    }
    let mut outdated = BTreeSet::new();
    for extraction in store.extractions().await? {
        if extraction.parsed_pages().iter().any(|path| parsed.iter().any(|file| file.location == *path)) {
            let snapshots = store.every_snapshot().await?.into_iter().filter(|own| own.extraction == extraction.id);
            outdated.extend(snapshots.map(|own| own.folder()).chain([extraction.folder()]));
        }
    }
    for run in &outdated {
        store.mark_outdated(run).await?;
    }
    // No job is running, so a folder without a manifest is a killed one's.
    for kind in [layout::GRAPHS, layout::EXTRACTS, layout::NEWS, layout::TOPICS] {
        site.takes_all_listed = kind == layout::TOPICS;
        for run in store.recorded_runs(kind).await? {
            let Some(contents) = store.contents(&run).await? else {
                store.delete_below(&run).await?;
                continue;
            };
            let comparison = store.compare(&run, &contents, &run).await?;
            if contents.outdated {
                outdated.insert(run.clone());
            } else if kind == layout::NEWS && !listed.is_empty() && outdated.insert(run.clone()) {
                store.mark_outdated(&run).await?;
            }
            store.delete(&comparison.unlisted).await?;
            for file in comparison.files.iter().filter(|_| kind != layout::GRAPHS) {
                if !site.fetches_in(file).await?.is_empty() {
                    // An article may come from a feed's item alone.
                    if kind == layout::NEWS && outdated.insert(run.clone()) {
                        store.mark_outdated(&run).await?;
                    }
                    store.swap_file(&file.location, async |path| site.copy_without(file, path).await).await?;
                }
            }
        }
    }
    site.takes_all_listed = false;
    let mut caches = store.files(&layout::PENDING.into()).await?;
    caches.extend(store.files(&layout::EMBEDDINGS.into()).await?);
    caches.extend(if parsed.is_empty() { Vec::new() } else { store.files(&layout::CANDIDATES.into()).await? });
    // Parsed pages go last, since they tell which fetches are the site's. Manifests name these files, so they keep their names.
    for file in caches.iter().chain(&parsed) {
        if !site.fetches_in(file).await?.is_empty() {
            site.copy_without(file, file.location.clone()).await?;
        }
    }
    Ok(outdated.len() as u64 + strays)
}

fn fetch_ids(batch: &RecordBatch) -> Vec<Option<i64>> {
    let ids = batch.column_by_name("fetch_id").and_then(|ids| ids.as_primitive_opt::<Int64Type>());
    ids.map_or_else(|| vec![None; batch.num_rows()], |ids| ids.iter().collect())
}

impl Site<'_> {
    fn rows_in(&self, batch: &RecordBatch) -> Result<BooleanArray> {
        let texts = |name| batch.column_by_name(name).map(|urls| cast(urls, &DataType::Utf8)).transpose();
        // A picture's description goes with the picture, whatever page shows it.
        let columns = [texts("url")?, texts("image_url")?];
        let items = batch.column_by_name("is_item").and_then(|own| own.as_boolean_opt());
        let is_theirs = |(row, id): (usize, Option<i64>)| {
            let is_listed =
                |url| items.map_or(self.takes_all_listed, |own| own.value(row)) && self.listed.contains(url);
            let mut urls = columns.iter().flatten().map(|urls| urls.as_string::<i32>().value(row));
            Some(
                urls.any(|url| (self.is_theirs)(url) || is_listed(url))
                    || id.is_some_and(|id| self.fetches.contains(&id)),
            )
        };
        Ok(fetch_ids(batch).into_iter().enumerate().map(is_theirs).collect())
    }

    /// One for each of its rows in a file, even if that has no such column.
    async fn fetches_in(&self, file: &ObjectMeta) -> Result<Vec<Option<i64>>> {
        let mut batches =
            self.store.read_columns(file, |name| matches!(name, "url" | "image_url" | "fetch_id" | "is_item")).await?;
        let mut theirs = Vec::new();
        while let Some(batch) = batches.try_next().await? {
            theirs.extend(fetch_ids(&filter_record_batch(&batch, &self.rows_in(&batch)?)?));
        }
        Ok(theirs)
    }

    /// A copy of the store may have these from before its fetches were forgotten. A damaged file tells nothing.
    async fn stray_files(&self) -> Result<u64> {
        let mut strays = 0;
        for folder in [layout::INDEX, layout::QUARANTINE] {
            for file in self.store.files(&folder.into()).await? {
                strays += u64::from(self.fetches_in(&file).await.is_ok_and(|own| !own.is_empty()));
            }
        }
        Ok(strays)
    }

    async fn copy_without(&self, file: &ObjectMeta, path: Path) -> Result<()> {
        let mut batches = self.store.read_columns(file, |_| true).await?;
        let mut writer = TableWriter::create(self.store, path, batches.schema(), Access::Scan)?;
        while let Some(batch) = batches.try_next().await? {
            writer.write(&filter_record_batch(&batch, &not(&self.rows_in(&batch)?)?)?).await?;
        }
        writer.close().await.map(drop)
    }
}
