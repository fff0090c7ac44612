//! Removes a site: its fetches, and its rows in all that was extracted from them.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail};
use arrow::array::{AsArray, BooleanArray, RecordBatch};
use arrow::compute::{cast, filter_record_batch};
use arrow::datatypes::{DataType, Int64Type};
use futures::{StreamExt, TryStreamExt};
use object_store::ObjectMeta;

use super::Remover;
use crate::base::report;
use crate::base::suggest::did_you_mean;
use crate::store::fetches::{Detail, Reader};
use crate::store::{Access, Lease, Role, Store, TableWriter, layout};
use crate::web::fetch::{Fetch, Kind};
use crate::web::{HostPattern, host_of};

pub(crate) async fn run(store: &Store, hosts: &[HostPattern], is_dry: bool) -> Result<()> {
    let mut remover = Remover::new(store, is_dry);
    let is_theirs = |url: &str| host_of(url).is_some_and(|host| hosts.iter().any(|pattern| pattern.matches(&host)));
    let job = async |lease: &mut Lease| {
        lease.sweep(is_dry).await?;
        // Fetches go last, so that a run which is killed finds the site again.
        if !is_dry {
            forget_extracted(store, &is_theirs).await?;
        }
        let (theirs, others): (Vec<_>, Vec<_>) =
            store.sources().await?.into_iter().partition(|source| is_theirs(&source.url));
        // A site's feed may be on another host.
        let goes = |row: &Fetch| {
            is_theirs(&row.url)
                || (row.kind == Kind::Item && row.headers.get(crate::web::fetch::SOURCE_HEADER).is_some_and(is_theirs))
                || (row.kind == Kind::Feed && theirs.iter().any(|source| source.feed.as_ref() == Some(&row.url)))
        };
        for kind in Kind::TABLES {
            if !is_dry {
                store.finish_replacing(&kind.folder()).await?;
            }
            for file in store.fetch_files(&kind.folder()).await? {
                remover.remove_fetches(&file, &format!("fetches in `{}`", kind.folder()), &goes).await?;
            }
        }
        theirs.iter().for_each(|source| remover.removed.add("sources of news", &source.url));
        if !is_dry && !theirs.is_empty() {
            store.save_sources(others).await?;
        }
        // With no page left, no later graph could take the place of these.
        if !is_dry && remover.removed.total() > 0 && store.fetch_files(&layout::pages()).await?.is_empty() {
            for snapshot in store.snapshots().await? {
                remover.removed.add("snapshots, since no page is left", snapshot.label());
            }
            for folder in [layout::GRAPHS, layout::EXTRACTS, layout::CANDIDATES, layout::READINGS] {
                store.discard(&folder.into()).await;
            }
        }
        Ok(())
    };
    store.leased(Role::Forget, job).await?;
    if remover.removed.total() == 0 {
        bail!("the store has no fetch from that host.{}", suggestion(store, hosts).await?);
    }
    report::say(format!("{} {}", if is_dry { "A dry run on" } else { "Forgot the site in" }, store.location()));
    remover.print();
    if !is_dry {
        // The marks would keep the site's archives from being imported again.
        store.discard(&layout::imports()).await;
        if !store.snapshots().await?.is_empty() {
            report::say(
                "Snapshots still count its words: run `wordloom graph --force`, the same for each named one, \
                 and then `wordloom prune --keep 0s`.",
            );
        }
        if store.newest_news_build().await?.is_some() {
            report::say("Stories still count its articles, and lack those that it led: run `wordloom news build`.");
        }
        report::say("To keep a crawl from fetching it again, use --exclude.");
    }
    Ok(())
}

async fn suggestion(store: &Store, hosts: &[HostPattern]) -> Result<String> {
    let mut known = BTreeSet::new();
    for file in store.fetch_files(&layout::pages()).await? {
        Reader::each(store, &file, Detail::Headers, |row: Fetch| known.extend(host_of(&row.url))).await?;
    }
    let hint = match hosts.first() {
        Some(HostPattern::Name(name) | HostPattern::Below(name)) => did_you_mean(name, known),
        _ => String::new(),
    };
    Ok(if hint.is_empty() { " `SELECT DISTINCT host FROM pages` lists the hosts.".to_owned() } else { hint })
}

/// Manifests name these files, so each is replaced under its own name.
async fn forget_extracted(store: &Store, is_theirs: &dyn Fn(&str) -> bool) -> Result<()> {
    // Rows without a URL go first, while the readings still tell which fetches are the site's.
    let (readings, mut fetches) = (store.files(&layout::READINGS.into()).await?, HashSet::new());
    for file in &readings {
        let mut batches = store.read_columns(file, |name| matches!(name, "url" | "fetch_id")).await?;
        while let Some(batch) = batches.try_next().await? {
            let theirs = filter_record_batch(&batch, &rows_of(&batch, is_theirs, &HashSet::new())?)?;
            fetches.extend(fetch_ids(&theirs).into_iter().flatten());
        }
    }
    let others = [store.files(&layout::CANDIDATES.into()).await?, store.files(&layout::EXTRACTS.into()).await?];
    // An article may come from a feed's item alone.
    let mut news = Vec::new();
    for folder in [layout::NEWS, layout::TOPICS, layout::PENDING] {
        news.extend(store.files(&folder.into()).await?);
    }
    for file in news.iter().chain(others.iter().flatten().chain(&readings).filter(|_| !fetches.is_empty())) {
        remove_rows(store, file, |batch| rows_of(batch, is_theirs, &fetches)).await?;
    }
    Ok(())
}

fn fetch_ids(batch: &RecordBatch) -> Vec<Option<i64>> {
    let ids = batch.column_by_name("fetch_id").and_then(|ids| ids.as_primitive_opt::<Int64Type>());
    ids.map_or_else(|| vec![None; batch.num_rows()], |ids| ids.iter().collect())
}

fn rows_of(batch: &RecordBatch, is_theirs: &dyn Fn(&str) -> bool, fetches: &HashSet<i64>) -> Result<BooleanArray> {
    Ok(match batch.column_by_name("url") {
        Some(urls) => {
            cast(urls, &DataType::Utf8)?.as_string::<i32>().iter().map(|url| Some(url.is_some_and(is_theirs))).collect()
        }
        None => fetch_ids(batch).into_iter().map(|id| Some(id.is_some_and(|id| fetches.contains(&id)))).collect(),
    })
}

async fn remove_rows(
    store: &Store,
    file: &ObjectMeta,
    goes: impl Fn(&RecordBatch) -> Result<BooleanArray>,
) -> Result<()> {
    let (mut keys, mut has_any) = (store.read_columns(file, |name| matches!(name, "url" | "fetch_id")).await?, false);
    while !has_any && let Some(batch) = keys.try_next().await? {
        has_any = goes(&batch)?.true_count() > 0;
    }
    if has_any {
        let batches = store.read_columns(file, |_| true).await?;
        let mut writer = TableWriter::create(store, file.location.clone(), batches.schema(), Access::Scan)?;
        let without =
            |batch: RecordBatch| anyhow::Ok(filter_record_batch(&batch, &arrow::compute::not(&goes(&batch)?)?)?);
        let rest =
            batches.map(|batch| without(batch?).map_err(|error| parquet::errors::ParquetError::External(error.into())));
        writer.write_all(rest).await?;
        writer.close().await?;
    }
    Ok(())
}
