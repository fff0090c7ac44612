//! Runs the jobs that rebuild damaged or outdated results, in the order in which those are made from each other.

use std::collections::BTreeMap;

use anyhow::Result;
use object_store::path::Path;

use crate::base::error::{CannotRebuild, describe};
use crate::base::report::{self, count};
use crate::engine::Engine;
use crate::stages::check::{self, Finding, Outcome, Problem};
use crate::stages::{classify, extract, graph, news};
use crate::store::manifest::{Extraction, Snapshot};
use crate::store::{Damage, is_gone, layout};

/// What `news build` takes from a job file.
pub(super) type Weights = BTreeMap<String, f64>;

/// Gives the open findings below a folder their outcome.
fn close(findings: &mut [Finding], folder: &Path, outcome: &Outcome) {
    findings.iter_mut().filter(|own| own.is_open_in(folder)).for_each(|own| own.outcome = outcome.clone());
}

fn is_open(findings: &[Finding], folder: &Path) -> bool {
    findings.iter().any(|own| own.is_open_in(folder))
}

fn repaired(how: &str) -> Outcome {
    Outcome::Repaired(how.to_owned())
}

/// A failure that may pass, such as a lack of memory, stays an error: nobody is to delete anything for it.
fn lost_to(error: anyhow::Error, advice: &str) -> Result<Outcome> {
    let why = match Damage::within(&error) {
        Some(damage) => format!("{} {}", damage.address, damage.flaw),
        None if is_gone(&error) => "a file that it was made from is lost".to_owned(),
        None if error.is::<CannotRebuild>() => describe(&error),
        None => return Err(error),
    };
    Ok(Outcome::Lost(format!("cannot be rebuilt: {why}. {advice}")))
}

fn deleting<'a>(snapshots: impl IntoIterator<Item = &'a Snapshot>) -> String {
    let flags: String = snapshots.into_iter().map(|own| format!(" --snapshot {}", own.id)).collect();
    format!("Put it back from a backup, or give up what needs it: `wordloom prune{flags}`")
}

/// The caller holds the lease.
pub(super) async fn run(job: &Engine, findings: &mut [Finding], weights: &Weights) -> Result<()> {
    let (store, caches) = (job.store(), [layout::READINGS, layout::CANDIDATES].map(Path::from));
    for finding in findings.iter().filter(|own| caches.iter().any(|folder| own.is_open_in(folder))) {
        if store.has(&finding.path).await? {
            check::quarantine(store, &finding.path).await?;
        }
    }
    let snapshots = store.every_snapshot().await?;
    let index_or_its_sources = [layout::INDEX, layout::SEGMENTS, layout::EXTRACTS, layout::READINGS];
    if index_or_its_sources.iter().any(|own| is_open(findings, &(*own).into())) {
        store.drop_index().await?;
    }
    rebuild_extractions(job, &snapshots, findings).await?;
    rebuild_index(job, findings).await?;
    caches.iter().for_each(|own| close(findings, own, &repaired("removed; `extract` makes it again if it is needed")));
    for snapshot in &snapshots {
        rebuild_snapshot(job, snapshot, findings).await?;
    }
    if is_open(findings, &layout::NEWS.into()) {
        let is_damaged =
            |folder: &Path| findings.iter().any(|own| own.is_open_in(folder) && own.problem != Problem::Outdated);
        let built = news::build::rebuild(job, weights, &is_damaged).await.map(|()| repaired("built again"));
        close(findings, &layout::NEWS.into(), &built.or_else(|error| lost_to(error, "Run `wordloom news build`"))?);
    }
    for run in store.recorded_runs(layout::MODELS).await? {
        if is_open(findings, &run) {
            let aside = check::quarantine(store, &run).await?;
            let advice = format!("cannot be rebuilt, and was moved to {aside}. Run `wordloom classify train` again");
            close(findings, &run, &Outcome::Lost(advice));
        }
    }
    if is_open(findings, &layout::TOPICS.into()) {
        let built = classify::run::rebuild(job, &|folder| is_open(findings, folder)).await;
        let outcome =
            built.map(|()| repaired("classified again")).or_else(|error| lost_to(error, "Run `wordloom classify run`"));
        close(findings, &layout::TOPICS.into(), &outcome?);
    }
    for id in snapshots.iter().map(|own| &own.extraction) {
        let advice = deleting(snapshots.iter().filter(|own| own.extraction == *id));
        close(findings, &layout::extract(id), &Outcome::Lost(format!("cannot be rebuilt. {advice}")));
    }
    close(findings, &Path::default(), &Outcome::Lost("cannot be rebuilt. Put it back from a backup".to_owned()));
    Ok(())
}

async fn rebuild_extractions(job: &Engine, snapshots: &[Snapshot], findings: &mut [Finding]) -> Result<()> {
    let store = job.store();
    let lost_pages = |findings: &[Finding], own: &Extraction| -> Vec<Path> {
        own.parsed_pages().into_iter().filter(|path| is_open(findings, path)).collect()
    };
    // Today's reading of the pages takes the place of one that cannot be made again.
    if let Some(newest) = store.newest_extraction().await?.filter(Extraction::is_of_format_1)
        && (is_open(findings, &newest.folder()) || !lost_pages(findings, &newest).is_empty())
        && !store.fetch_files(&layout::pages()).await?.is_empty()
    {
        extract::catch_up(job, &newest.settings).await?;
    }
    let (newest, mut of_pages) = (store.newest_extraction().await?.map(|own| own.id), BTreeMap::new());
    // The oldest first, since a later one may no longer count a fetch that it does.
    for extraction in store.extractions().await?.iter().rev() {
        let (folder, lost) = (extraction.folder(), lost_pages(findings, extraction));
        let users: Vec<&Snapshot> = snapshots.iter().filter(|own| own.extraction == extraction.id).collect();
        let (is_newest, advice) = (newest.as_ref() == Some(&extraction.id), deleting(users.iter().copied()));
        let mut is_beyond_repair = false;
        if !lost.is_empty() && (is_newest || !users.is_empty()) {
            let outcome = match extract::parse_again(job, extraction).await {
                Ok(0) => repaired("its pages were parsed again"),
                Ok(pages) => Outcome::Lost(format!("the text of {} is lost with their fetches", count(pages, "page"))),
                Err(error) => lost_to(error, &advice)?,
            };
            for path in &lost {
                let known = of_pages.entry(path.clone()).or_insert_with(|| outcome.clone());
                if let Outcome::Lost(_) = outcome {
                    (*known, is_beyond_repair) = (outcome.clone(), true);
                }
            }
        }
        let tables = [if is_newest { extraction.candidates() } else { Vec::new() }, vec![folder.clone()]].concat();
        if tables.iter().any(|path| is_open(findings, path)) && (is_newest || !users.is_empty()) {
            let outcome = match extract::settle_again(job, extraction).await {
                Ok(_) => repaired("rebuilt"),
                Err(error) => lost_to(error, if users.is_empty() { "Run `wordloom extract`" } else { &advice })?,
            };
            is_beyond_repair |= matches!(outcome, Outcome::Lost(_));
            tables.iter().for_each(|path| close(findings, path, &outcome));
        }
        let is_unsound = is_beyond_repair || (!is_newest && (!lost.is_empty() || is_open(findings, &folder)));
        if users.is_empty() && is_unsound {
            store.delete_below(&folder).await?;
            close(findings, &folder, &repaired("removed, since no snapshot needs it"));
        }
    }
    of_pages.iter().for_each(|(path, outcome)| close(findings, path, outcome));
    Ok(())
}

async fn rebuild_index(job: &Engine, findings: &mut [Finding]) -> Result<()> {
    let built = match job.store().newest_extraction().await?.filter(|own| !own.is_of_format_1()) {
        Some(newest) => extract::index(job, &newest).await,
        None => Ok(()),
    };
    let outcome =
        built.map(|()| repaired("indexed again")).or_else(|error| lost_to(error, "Run `wordloom extract`"))?;
    [layout::INDEX, layout::SEGMENTS].into_iter().for_each(|own| close(findings, &own.into(), &outcome));
    Ok(())
}

async fn rebuild_snapshot(job: &Engine, snapshot: &Snapshot, findings: &mut [Finding]) -> Result<()> {
    let folder = snapshot.folder();
    if !is_open(findings, &folder) {
        return Ok(());
    }
    let is_outdated = findings.iter().any(|own| own.path == folder && own.problem == Problem::Outdated);
    let outcome = match graph::rebuild(job, snapshot, !is_outdated).await {
        Ok(Some(again)) => {
            report::say(format!(
                "Built the snapshot {} again, of {}",
                again.label(),
                count(again.documents, "document")
            ));
            repaired("rebuilt")
        }
        Ok(None) => {
            job.store().delete_below(&folder).await?;
            report::say(format!("Deleted the snapshot {}, which has no document left", snapshot.label()));
            repaired("deleted, since it has no document left")
        }
        Err(error) => lost_to(error, &deleting([snapshot]))?,
    };
    close(findings, &folder, &outcome);
    Ok(())
}
