//! Holds a store's files against their checksums, manifests and receipts. It writes nothing, and may run beside any job.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use futures::{StreamExt, stream};
use object_store::ObjectMeta;
use object_store::path::Path;
use serde_json::Value;

use super::{Finding, Problem};
use crate::base::report::Progress;
use crate::store::integrity::json;
use crate::store::manifest::{Extraction, Snapshot};
use crate::store::{Damage, Flaw, Segment, Store, is_gone, layout};
use crate::web::fetch::Kind;

const FILES_AT_ONCE: usize = 4;

#[derive(Default)]
pub(crate) struct Audit {
    pub(crate) findings: Vec<Finding>,
    pub(crate) files: u64,
    pub(crate) bytes: u64,
    /// The files of format 1, which have no checksums.
    pub(crate) unverified: u64,
}

/// Unless it `reads_all`, it takes Parquet files to be sound if they are there.
pub(crate) async fn audit(store: &Store, reads_all: bool) -> Result<Audit> {
    let mut auditor = Auditor { store, problems: BTreeMap::new(), audit: Audit::default() };
    match store.format().await {
        Ok(Some(_)) => {}
        Ok(None) => auditor.note(layout::marker(), Flaw::Missing),
        Err(error) => auditor.blame(layout::marker(), Err::<(), _>(error)).map(drop)?,
    }
    let mut listing = store.list(&Path::default()).await?;
    listing.retain(|file| is_checked(&file.location));
    auditor.read_files(&listing, reads_all).await?;
    let first = auditor.references().await?;
    if !first.is_empty() {
        // What is wrong twice in a row is not the doing of a job that is at work.
        for (path, problem) in auditor.references().await?.into_iter().filter(|own| first.contains(own)) {
            auditor.problems.entry(path).or_insert(problem);
        }
    }
    let findings = auditor.problems.into_iter().map(|(path, problem)| Finding::new(path, problem)).collect();
    Ok(Audit { findings, ..auditor.audit })
}

/// Not what running jobs keep for themselves, nor what a user has put beside the store's own.
fn is_checked(path: &Path) -> bool {
    let top = path.parts().next().map(|part| part.as_ref().to_owned()).unwrap_or_default();
    let others = [layout::READINGS, layout::CANDIDATES, layout::SEGMENTS, layout::PENDING, layout::EMBEDDINGS];
    match path.extension() {
        Some("parquet") => {
            layout::RESULTS.iter().chain(&others).any(|own| *own == top)
                || Kind::TABLES.iter().any(|kind| path.parts().count() == 2 && kind.folder().as_ref() == top)
        }
        _ if layout::file_of_receipt(path).is_some() => true,
        _ => {
            let first = layout::file_of_spare(path).unwrap_or_else(|| path.clone());
            [layout::corrections(), layout::sources(), layout::engines(), layout::pruned()].contains(&first)
                || (layout::RESULTS.iter().any(|kind| first.prefix_matches(&(*kind).into()))
                    && first.filename() == Some(layout::MANIFEST))
        }
    }
}

struct Auditor<'a> {
    store: &'a Store,
    problems: BTreeMap<Path, Problem>,
    audit: Audit,
}

impl Auditor<'_> {
    fn note(&mut self, path: Path, flaw: Flaw) {
        self.problems.entry(path).or_insert(Problem::Flawed(flaw));
    }

    /// None if the file is damaged, or has been removed since it was listed.
    fn blame<T>(&mut self, path: Path, result: Result<T>) -> Result<Option<T>> {
        match result {
            Ok(value) => return Ok(Some(value)),
            Err(error) if is_gone(&error) => {}
            Err(error) => match Damage::within(&error) {
                Some(damage) => self.note(path, damage.flaw.clone()),
                None => return Err(error),
            },
        }
        Ok(None)
    }

    async fn read_files(&mut self, listing: &[ObjectMeta], reads_all: bool) -> Result<()> {
        let (store, mut progress) = (self.store, Progress::start("check", "files", Some(listing.len() as u64)));
        let verify = async |file: &ObjectMeta| match file.location.extension() {
            Some("parquet") if !reads_all => Ok(true),
            Some("parquet") => store.verify(file).await,
            _ => match store.get(&file.location).await? {
                Some(bytes) if json::decode::<Value>(&bytes).is_none() => {
                    Err(store.damage(&file.location, Flaw::Altered).into())
                }
                bytes => Ok(bytes.is_none_or(|bytes| json::has_checksum(&bytes))),
            },
        };
        let mut results = stream::iter(listing).map(verify).buffered(FILES_AT_ONCE);
        for file in listing {
            let Some(result) = results.next().await else { break };
            let has_checksums = self.blame(file.location.clone(), result)?;
            self.audit.unverified += u64::from(has_checksums == Some(false));
            (self.audit.files, self.audit.bytes) = (self.audit.files + 1, self.audit.bytes + file.size);
            progress.advance(1);
            if let Some(first) = layout::file_of_spare(&file.location)
                && !store.has(&first).await?
                && store.has(&file.location).await?
            {
                self.note(first, Flaw::Missing);
            }
        }
        Ok(())
    }

    /// Whether all is there that a receipt or a manifest names, and nothing else.
    async fn references(&self) -> Result<Vec<(Path, Problem)>> {
        let (store, mut found) = (self.store, Vec::new());
        let flawed = |(path, flaw)| (path, Problem::Flawed(flaw));
        for kind in Kind::TABLES {
            let survey = store.survey(&kind.folder()).await?;
            found.extend(survey.flawed.into_iter().map(flawed));
            found.extend(survey.surplus.into_iter().map(|path| (path, Problem::Surplus)));
        }
        for kind in layout::RESULTS {
            for run in store.recorded_runs(kind).await? {
                let Some(contents) = unless_damaged(store.contents(&run).await)?.flatten() else { continue };
                let comparison = store.compare(&run, &contents, &run).await?;
                found.extend(comparison.flawed.into_iter().map(flawed));
                found.extend(comparison.unlisted.into_iter().map(|path| (path, Problem::Unlisted)));
                found.extend(contents.outdated.then_some((run, Problem::Outdated)));
            }
        }
        found.extend(store.has(&layout::forgetting()).await?.then(|| (layout::forgetting(), Problem::Unfinished)));
        let mut needed = BTreeSet::new();
        for run in store.recorded_runs(layout::GRAPHS).await? {
            let snapshot: Option<Snapshot> = unless_damaged(store.manifest(&run).await)?.flatten();
            needed.extend(snapshot.map(|own| layout::extract(&own.extraction).join(layout::MANIFEST)));
        }
        let mut dictionaries =
            Vec::from_iter(unless_damaged(store.corrections().await)?.unwrap_or_default().dictionaries);
        let mut is_newest = true;
        for run in store.recorded_runs(layout::EXTRACTS).await? {
            let Some(own): Option<Extraction> = unless_damaged(store.manifest(&run).await)?.flatten() else { continue };
            needed.extend(own.parsed_pages());
            // `prune` keeps the candidates of no other.
            if own.as_of.is_none() && std::mem::take(&mut is_newest) {
                needed.extend(own.candidates());
            }
            dictionaries.extend(own.settings.dictionaries);
        }
        let index = unless_damaged(store.newest_index().await)?.flatten();
        needed.extend(index.iter().flat_map(|own| &own.segments).flat_map(Segment::files));
        for folder in [layout::READINGS, layout::CANDIDATES, layout::SEGMENTS, layout::EXTRACTS] {
            for file in store.list(&folder.into()).await? {
                needed.remove(&file.location);
            }
        }
        found.extend(needed.into_iter().map(|path| flawed((path, Flaw::Missing))));
        for (path, dictionary) in dictionaries.iter().map(|(_, own)| (own.path(), own)).collect::<BTreeMap<_, _>>() {
            found.extend(store.dictionary_text(dictionary).await?.err().map(|flaw| flawed((path, flaw))));
        }
        Ok(found)
    }
}

/// The damaged file is found when it is read by itself.
fn unless_damaged<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if Damage::within(&error).is_some() => Ok(None),
        result => result.map(Some),
    }
}
