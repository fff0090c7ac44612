//! Applies a retention. It spares each URL's current fetch, the newest snapshot, named ones, and all that they need.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, Utc};
use object_store::ObjectMeta;
use object_store::path::Path;

use super::Remover;
use crate::base::report;
use crate::parse::page;
use crate::store::fetches::{Detail, Reader};
use crate::store::manifest::Extraction;
use crate::store::{Lease, Role, Store, StoredDictionary, layout};
use crate::web::fetch::{Fetch, Kind};
use crate::web::url_hash;

pub(crate) async fn run(store: &Store, keep: Duration, is_dry: bool) -> Result<()> {
    let (mut remover, cutoff) = (Remover::new(store, is_dry), Utc::now() - keep);
    let size = async || anyhow::Ok(store.list(&Path::default()).await?.iter().map(|file| file.size).sum::<u64>());
    let before = size().await?;
    let job = async |lease: &mut Lease| {
        for kind in Kind::TABLES {
            prune_fetches(&mut remover, kind, cutoff, lease).await?;
        }
        for part in lease.sweep(is_dry).await? {
            remover.removed.add("parts of files that killed jobs left", &part.to_string_lossy());
        }
        let extractions = prune_results(&mut remover, cutoff).await?;
        prune_caches(&mut remover, &extractions).await
    };
    store.leased(Role::Prune, job).await?;
    let kept = format!("what is younger than {}", humantime::format_duration(keep));
    report::say(match (remover.removed.total(), is_dry) {
        (0, _) => format!("Nothing to prune in {}, keeping {kept}", store.location()),
        (_, true) => format!("A dry run on {}, keeping {kept}", store.location()),
        (_, false) => {
            let freed = report::size(before.saturating_sub(size().await?));
            format!("Pruned {}, keeping {kept}: {freed} freed", store.location())
        }
    });
    remover.print();
    Ok(())
}

async fn prune_fetches(remover: &mut Remover<'_>, kind: Kind, cutoff: DateTime<Utc>, lease: &mut Lease) -> Result<()> {
    if !remover.is_dry {
        remover.store.finish_replacing(&kind.folder()).await?;
    }
    let (files, current) = loop {
        let files = remover.store.fetch_files(&kind.folder()).await?;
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
                Reader::each(remover.store, file, Detail::Headers, &mut note).await?;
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
        let before = remover.removed.total();
        remover.remove_fetches(file, &format!("old fetches in `{}`", kind.folder()), &goes).await?;
        if kind == Kind::Page && !remover.is_dry && remover.removed.total() > before {
            remover.store.mark_pruned_before(cutoff).await?;
        }
    }
    Ok(())
}

/// Returns the extractions that stay, the newest first.
async fn prune_results(remover: &mut Remover<'_>, cutoff: DateTime<Utc>) -> Result<Vec<Extraction>> {
    let mut snapshots = remover.store.snapshots().await?;
    let newest = snapshots.iter().find(|snapshot| snapshot.name.is_none()).map(|snapshot| snapshot.id.clone());
    snapshots.retain(|snapshot| {
        snapshot.name.is_some() || snapshot.created >= cutoff || Some(&snapshot.id) == newest.as_ref()
    });
    let mut extractions = Vec::from_iter(remover.store.newest_extraction().await?);
    for snapshot in &snapshots {
        if extractions.iter().all(|kept| kept.id != snapshot.extraction) {
            extractions.push(remover.store.extraction(&snapshot.extraction).await?);
        }
    }
    let graphs = snapshots.iter().map(|snapshot| snapshot.id.as_str()).collect();
    remove_runs(remover, layout::GRAPHS, graphs, "old, replaced or unfinished snapshots").await?;
    let extracts = extractions.iter().map(|extraction| extraction.id.as_str()).collect();
    remove_runs(remover, layout::EXTRACTS, extracts, "extractions that no snapshot needs").await?;
    remove_runs(remover, layout::SCRATCH, HashSet::new(), "scratch files that killed cluster jobs left").await?;
    Ok(extractions)
}

async fn remove_runs(remover: &mut Remover<'_>, parent: &str, kept: HashSet<&str>, what: &str) -> Result<()> {
    let mut runs = BTreeMap::<String, Vec<Path>>::new();
    for ObjectMeta { location, .. } in remover.store.list(&parent.into()).await? {
        let id = location.parts().nth(1).map(|id| id.as_ref().to_owned()).unwrap_or_default();
        runs.entry(id).or_default().push(location);
    }
    for (id, mut files) in runs.into_iter().filter(|(id, _)| !kept.contains(id.as_str())) {
        // The manifest goes first, so that nobody reads what is half gone.
        files.sort_by_key(|file| file.extension() != Some("json"));
        remove(remover, &files, what, &id).await?;
    }
    Ok(())
}

async fn prune_caches(remover: &mut Remover<'_>, extractions: &[Extraction]) -> Result<()> {
    let store = remover.store;
    let pages = store.fetch_file_names(&layout::pages()).await?;
    let current = pages.iter().map(|name| layout::readings(page::VERSION).join(name.as_str()));
    let candidates = extractions.first().map(Extraction::candidates).unwrap_or_default();
    let needed: HashSet<Path> =
        extractions.iter().flat_map(Extraction::parsed_pages).chain(current).chain(candidates).collect();
    let remembered = store.corrections().await?.dictionaries;
    let used = extractions.iter().flat_map(|own| own.settings.dictionaries.values()).chain(remembered.values());
    let used: HashSet<Path> = used.map(StoredDictionary::path).collect();
    for file in store.list(&layout::DICTIONARIES.into()).await?.iter().filter(|file| !used.contains(&file.location)) {
        remove(remover, std::slice::from_ref(&file.location), "dictionaries that nothing uses", file.location.as_ref())
            .await?;
    }
    for folder in [layout::READINGS, layout::CANDIDATES] {
        for file in store.list(&folder.into()).await?.into_iter().filter(|file| !needed.contains(&file.location)) {
            remove(remover, std::slice::from_ref(&file.location), "files of outdated readings", file.location.as_ref())
                .await?;
        }
    }
    Ok(())
}

async fn remove(remover: &mut Remover<'_>, files: &[Path], what: &str, example: &str) -> Result<()> {
    remover.removed.add(what, example);
    if remover.is_dry { Ok(()) } else { remover.store.delete(files).await }
}
