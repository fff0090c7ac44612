//! Applies a retention. It spares each URL's current fetch, the newest snapshot, named ones, and all that they need.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, Utc};
use object_store::path::Path;

use super::{Remover, old_fetches};
use crate::base::report;
use crate::parse::page;
use crate::store::manifest::{Extraction, Index, Snapshot};
use crate::store::{Lease, Role, Store, StoredDictionary, layout};
use crate::web::fetch::Kind;

#[derive(Debug)]
pub(crate) struct PruneSettings {
    /// Without it, nothing goes for its age.
    pub(crate) keep: Option<Duration>,
    /// Names, ids and series of the snapshots that go whatever their age.
    pub(crate) snapshots: Vec<String>,
    pub(crate) is_dry: bool,
}

pub(crate) async fn run(store: &Store, settings: &PruneSettings) -> Result<()> {
    let (mut remover, cutoff) = (Remover::new(store, settings.is_dry), settings.keep.map(|keep| Utc::now() - keep));
    let unwanted = unwanted_snapshots(store, &settings.snapshots).await?;
    let size = async || anyhow::Ok(store.list(&Path::default()).await?.iter().map(|file| file.size).sum::<u64>());
    let before = size().await?;
    let job = async |lease: &mut Lease| {
        // What only takes deleting comes first, since the disk may be full.
        for part in lease.sweep(settings.is_dry).await? {
            remover.removed.add("parts of files that killed jobs left", &part.to_string_lossy());
        }
        let extractions = prune_results(&mut remover, cutoff, &unwanted).await?;
        if !settings.is_dry {
            prune_caches(&mut remover, &extractions).await?;
        }
        lease.show().await?;
        for (kind, cutoff) in Kind::TABLES.into_iter().filter_map(|kind| Some((kind, cutoff?))) {
            old_fetches::remove(&mut remover, kind, cutoff, lease).await?;
        }
        prune_caches(&mut remover, &extractions).await
    };
    store.leased(Role::Prune, job).await?;
    let kept = settings.keep.map(|keep| format!(", keeping what is younger than {}", humantime::format_duration(keep)));
    let place = format!("{}{}", store.location(), kept.unwrap_or_default());
    report::say(match (remover.removed.total(), settings.is_dry) {
        (0, _) => format!("Nothing to prune in {place}"),
        (_, true) => format!("A dry run on {place}"),
        (_, false) => format!("Pruned {place}: {} freed", report::size(before.saturating_sub(size().await?))),
    });
    remover.print();
    Ok(())
}

/// Their ids. A name stands for its earlier snapshots too, or one of those would take the deleted one's place.
async fn unwanted_snapshots(store: &Store, names: &[String]) -> Result<HashSet<String>> {
    let (all, mut unwanted) = (store.every_snapshot().await?, HashSet::new());
    for name in names {
        let is_of_series = |own: &&Snapshot| own.period.as_ref().is_some_and(|period| period.series == *name);
        let is_named = all.iter().any(|own| own.name.as_ref() == Some(name));
        let mut chosen: Vec<&Snapshot> = all.iter().filter(|own| !is_named && is_of_series(own)).collect();
        if chosen.is_empty() {
            chosen.push(Snapshot::choose(&all, Some(name))?);
        }
        let goes = |own: &&Snapshot| {
            chosen.iter().any(|one| one.id == own.id || (one.name.is_some() && one.name == own.name && own.id < one.id))
        };
        unwanted.extend(all.iter().filter(goes).map(|own| own.id.clone()));
    }
    Ok(unwanted)
}

/// Returns the extractions that stay, the newest first.
async fn prune_results(
    remover: &mut Remover<'_>,
    cutoff: Option<DateTime<Utc>>,
    unwanted: &HashSet<String>,
) -> Result<Vec<Extraction>> {
    let store = remover.store;
    let (mut snapshots, mut names) = (store.every_snapshot().await?, HashSet::new());
    snapshots.retain(|own| own.name.clone().is_none_or(|name| names.insert(name)));
    for snapshot in snapshots.extract_if(.., |snapshot| unwanted.contains(&snapshot.id)) {
        remover.remove_folder(&snapshot.folder(), "snapshots, as asked", snapshot.label()).await?;
    }
    // If a newer one has lost its folder, queries use the newest that has not.
    let present = store.runs(layout::GRAPHS).await?;
    let in_use =
        snapshots.iter().find(|own| own.name.is_none() && present.contains(&own.folder())).map(|own| own.id.clone());
    let is_young = |time: DateTime<Utc>| cutoff.is_none_or(|cutoff| time >= cutoff);
    snapshots.retain(|own| own.name.is_some() || is_young(own.created) || Some(&own.id) >= in_use.as_ref());
    let mut extractions = Vec::from_iter(store.newest_extraction().await?);
    for snapshot in &snapshots {
        if extractions.iter().all(|kept| kept.id != snapshot.extraction) {
            extractions.push(store.extraction(&snapshot.extraction).await?);
        }
    }
    let is_kept = |id: &str| snapshots.iter().any(|own| own.id == id) || (remover.is_dry && unwanted.contains(id));
    let graphs = other_runs(store, layout::GRAPHS, is_kept).await?;
    let extracts = other_runs(store, layout::EXTRACTS, |id| extractions.iter().any(|own| own.id == id)).await?;
    let aside = other_runs(store, layout::QUARANTINE, |id| layout::time_of(id).is_none_or(is_young)).await?;
    let mut kept: Vec<Index> = store.manifests(layout::INDEX).await?;
    kept.retain(|index| extractions.iter().any(|own| own.id == index.extraction));
    let indexes = other_runs(store, layout::INDEX, |id| kept.iter().any(|own| own.id == id)).await?;
    for (runs, what) in [
        ([indexes, store.other_segments(&kept).await?].concat(), "outdated parts of the index"),
        (graphs, "old, replaced or unfinished snapshots"),
        (extracts, "extractions that no snapshot needs"),
        (other_runs(store, layout::SCRATCH, |_| false).await?, "scratch files that killed cluster jobs left"),
        (aside, "damaged files in quarantine"),
    ] {
        for run in runs {
            remover.remove_folder(&run, what, run.filename().unwrap_or_default()).await?;
        }
    }
    Ok(extractions)
}

async fn other_runs(store: &Store, parent: &str, is_kept: impl Fn(&str) -> bool) -> Result<Vec<Path>> {
    Ok(store.recorded_runs(parent).await?.into_iter().filter(|run| !run.filename().is_some_and(&is_kept)).collect())
}

async fn prune_caches(remover: &mut Remover<'_>, extractions: &[Extraction]) -> Result<()> {
    let store = remover.store;
    let readings = store.reading_names().await?;
    let current = readings.iter().map(|name| layout::readings(page::VERSION).join(name.as_str()));
    let candidates = extractions.first().map(Extraction::candidates).unwrap_or_default();
    let remembered = store.corrections().await?.dictionaries;
    let dictionaries = extractions.iter().flat_map(|own| own.settings.dictionaries.values()).chain(remembered.values());
    let mut needed: HashSet<Path> = extractions.iter().flat_map(Extraction::parsed_pages).chain(current).collect();
    needed.extend(dictionaries.map(StoredDictionary::path).chain(candidates));
    let embeddings = store.list(&layout::EMBEDDINGS.into()).await?.into_iter().map(|file| file.location);
    needed.extend(embeddings.filter(|file| extractions.iter().any(|own| layout::embeds(file, own.version))));
    for (folder, what) in [
        (layout::EMBEDDINGS, "files of outdated readings"),
        (layout::DICTIONARIES, "dictionaries that nothing uses"),
        (layout::READINGS, "files of outdated readings"),
        (layout::CANDIDATES, "files of outdated readings"),
    ] {
        for file in store.list(&folder.into()).await?.into_iter().filter(|file| !needed.contains(&file.location)) {
            remover.removed.add(what, file.location.as_ref());
            if !remover.is_dry {
                store.delete(&[file.location]).await?;
            }
        }
    }
    Ok(())
}
