//! Applies a retention. It spares each URL's current fetch, the newest snapshot, named ones, and all that they need.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, Utc};
use object_store::ObjectMeta;
use object_store::path::Path;

use super::Broom;
use crate::pages::{Detail, Fetch, Kind, Reader};
use crate::store::{Extraction, Lease, Role, Store, layout};
use crate::web::url_hash;
use crate::{read, report};

pub(crate) async fn run(store: &Store, keep: Duration, is_dry: bool) -> Result<()> {
    let (mut broom, cutoff) = (Broom::new(store, is_dry), Utc::now() - keep);
    let size = async || anyhow::Ok(store.list(&Path::default()).await?.iter().map(|file| file.size).sum::<u64>());
    let before = size().await?;
    let job = async |lease: &mut Lease| {
        for kind in Kind::TABLES {
            prune_fetches(&mut broom, kind, cutoff, lease).await?;
        }
        for part in lease.sweep(is_dry).await? {
            broom.removed.add("parts of files that killed jobs left", &part.to_string_lossy());
        }
        let extractions = prune_results(&mut broom, cutoff).await?;
        prune_caches(&mut broom, &extractions).await
    };
    store.leased(Role::Prune, job).await?;
    let kept = format!("what is younger than {}", humantime::format_duration(keep));
    report::say(match (broom.removed.total(), is_dry) {
        (0, _) => format!("Nothing to prune in {}, keeping {kept}", store.location()),
        (_, true) => format!("A dry run on {}, keeping {kept}", store.location()),
        (_, false) => {
            let freed = report::size(before.saturating_sub(size().await?));
            format!("Pruned {}, keeping {kept}: {freed} freed", store.location())
        }
    });
    broom.print();
    Ok(())
}

async fn prune_fetches(broom: &mut Broom<'_>, kind: Kind, cutoff: DateTime<Utc>, lease: &mut Lease) -> Result<()> {
    if !broom.is_dry {
        broom.store.finish_replacing(&kind.folder()).await?;
    }
    let (files, current) = loop {
        let files = broom.store.fetch_files(&kind.folder()).await?;
        let settled = lease.of_no_running_job(files.clone()).await?;
        // A URL's newest answer and its newest whole one, which are all that `documents` may need.
        let mut current = HashMap::<u64, [i64; 2]>::new();
        let mut note = |row: Fetch| {
            if row.is_answer() {
                let times = current.entry(url_hash(&row.url)).or_insert([i64::MIN; 2]);
                *times = [times[0].max(row.time), if row.error.is_none() { times[1].max(row.time) } else { times[1] }];
            }
        };
        let read = async {
            for file in &files {
                Reader::each(broom.store, file, Detail::Headers, &mut note).await?;
            }
            Ok(())
        };
        match read.await {
            // A running crawl merged its files.
            Err(error) if crate::store::is_gone(&error) => {}
            result => break result.map(|()| (settled, current))?,
        }
    };
    let goes = |row: &Fetch| {
        let is_current =
            row.is_answer() && current.get(&url_hash(&row.url)).is_none_or(|times| times.contains(&row.time));
        row.time < cutoff.timestamp_micros() && !is_current
    };
    for file in &files {
        let before = broom.removed.total();
        broom.remove_fetches(file, &format!("old fetches in `{}`", kind.folder()), &goes).await?;
        if kind == Kind::Page && !broom.is_dry && broom.removed.total() > before {
            broom.store.mark_pruned_before(cutoff).await?;
        }
    }
    Ok(())
}

/// Returns the extractions that stay, the newest first.
async fn prune_results(broom: &mut Broom<'_>, cutoff: DateTime<Utc>) -> Result<Vec<Extraction>> {
    let mut snapshots = broom.store.snapshots().await?;
    let newest = snapshots.iter().find(|snapshot| snapshot.name.is_none()).map(|snapshot| snapshot.id.clone());
    snapshots.retain(|snapshot| {
        snapshot.name.is_some() || snapshot.created >= cutoff || Some(&snapshot.id) == newest.as_ref()
    });
    let mut extractions = Vec::from_iter(broom.store.newest_extraction().await?);
    for snapshot in &snapshots {
        if extractions.iter().all(|kept| kept.id != snapshot.extraction) {
            extractions.push(broom.store.extraction(&snapshot.extraction).await?);
        }
    }
    let graphs = snapshots.iter().map(|snapshot| snapshot.id.as_str()).collect();
    remove_runs(broom, layout::GRAPHS, graphs, "old, replaced or unfinished snapshots").await?;
    let extracts = extractions.iter().map(|extraction| extraction.id.as_str()).collect();
    remove_runs(broom, layout::EXTRACTS, extracts, "extractions that no snapshot needs").await?;
    remove_runs(broom, layout::SCRATCH, HashSet::new(), "scratch files that killed cluster jobs left").await?;
    Ok(extractions)
}

async fn remove_runs(broom: &mut Broom<'_>, parent: &str, kept: HashSet<&str>, what: &str) -> Result<()> {
    let mut runs = BTreeMap::<String, Vec<Path>>::new();
    for ObjectMeta { location, .. } in broom.store.list(&parent.into()).await? {
        let id = location.parts().nth(1).map(|id| id.as_ref().to_owned()).unwrap_or_default();
        runs.entry(id).or_default().push(location);
    }
    for (id, mut files) in runs.into_iter().filter(|(id, _)| !kept.contains(id.as_str())) {
        // The manifest goes first, so that nobody reads what is half gone.
        files.sort_by_key(|file| file.extension() != Some("json"));
        remove(broom, &files, what, &id).await?;
    }
    Ok(())
}

async fn prune_caches(broom: &mut Broom<'_>, extractions: &[Extraction]) -> Result<()> {
    let store = broom.store;
    let pages = store.fetch_file_names(&layout::pages()).await?;
    let current = pages.iter().map(|name| layout::readings(read::VERSION).join(name.as_str()));
    let candidates = extractions.first().map(Extraction::candidates).unwrap_or_default();
    let needed: HashSet<Path> =
        extractions.iter().flat_map(Extraction::readings).chain(current).chain(candidates).collect();
    for folder in [layout::READINGS, layout::CANDIDATES] {
        for file in store.list(&folder.into()).await?.into_iter().filter(|file| !needed.contains(&file.location)) {
            remove(broom, std::slice::from_ref(&file.location), "files of outdated readings", file.location.as_ref())
                .await?;
        }
    }
    Ok(())
}

async fn remove(broom: &mut Broom<'_>, files: &[Path], what: &str, example: &str) -> Result<()> {
    broom.removed.add(what, example);
    if broom.is_dry { Ok(()) } else { broom.store.delete(files).await }
}
