//! `check` and `forget`: both end by running the jobs that rebuild what is damaged or outdated.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use object_store::path::Path;

use super::setup::Setup;
use crate::base::error::describe;
use crate::base::report::{self, count, number};
use crate::engine::Engine;
use crate::render::output::Output;
use crate::stages::check::{self, Audit, Finding, Problem};
use crate::stages::{classify, extract, graph, news};
use crate::store::manifest::{Extraction, Snapshot};
use crate::store::{Role, Store, layout};

/// What `news build` takes from a job file.
pub(super) type Weights = BTreeMap<String, f64>;

pub(super) async fn check(setup: &Setup, repairs: bool, weights: &Weights, output: &Output) -> Result<()> {
    let store = Store::existing(setup.location.clone()).await?;
    let mut audit = check::audit(&store, true).await?;
    if repairs && !audit.findings.is_empty() {
        let repair = async |_: &mut _| {
            check::mend(&store, &mut audit.findings).await?;
            setup.work(async |engine| rebuild(engine, &mut audit.findings, weights).await).await
        };
        store.leased(Role::Repair, repair).await?;
    }
    let Audit { findings, files, bytes, unverified } = audit;
    if !findings.is_empty() || !output.is_table() {
        print(&store, &findings, output)?;
    }
    report::say(format!("Checked {} ({}) in {}", count(files, "file"), report::size(bytes), store.location()));
    if unverified > 0 {
        report::say(format!("  {} unverified: they are of format 1, and have no checksums", number(unverified)));
    }
    let (all, losses) = (count(findings.len() as u64, "problem"), findings.iter().filter(|own| own.is_loss).count());
    match (findings.len(), repairs) {
        (0, _) => report::say("No damage was found."),
        (_, false) => bail!("found {all}. Run `wordloom check --repair`"),
        _ if losses > 0 => bail!("of {all}, {} could not be put right in full, as said above", number(losses as u64)),
        _ => report::say(format!("Repaired {all}, and nothing is lost.")),
    }
    Ok(())
}

/// Paths and advice are too long for a table's cells.
fn print(store: &Store, findings: &[Finding], output: &Output) -> Result<()> {
    if !output.is_table() {
        return output.print(&check::rows(store, findings)?);
    }
    for Finding { path, problem, outcome, .. } in findings {
        report::say(format!("{} {problem}", store.address(path)));
        outcome.iter().for_each(|outcome| report::say(format!("  {outcome}")));
    }
    Ok(())
}

/// Rebuilds the results that `forget` has marked.
pub(super) async fn after_forget(setup: &Setup, weights: &Weights) -> Result<()> {
    let job = async |engine: &Engine| {
        let mut findings = check::audit(engine.store(), false).await?.findings;
        findings.retain(|own| own.problem == Problem::Outdated);
        engine.store().leased(Role::Repair, async |_| rebuild(engine, &mut findings, weights).await).await?;
        findings.retain(|own| own.is_loss);
        print(engine.store(), &findings, &Output::standard(None))
    };
    setup.work(job).await
}

/// Settles the open findings below a folder.
fn settle(findings: &mut [Finding], folder: &Path, outcome: Result<&str, String>) {
    for finding in findings.iter_mut().filter(|own| own.is_open_in(folder)) {
        match &outcome {
            Ok(how) => finding.repaired(*how),
            Err(why) => finding.lost(why),
        }
    }
}

fn is_open(findings: &[Finding], folder: &Path) -> bool {
    findings.iter().any(|own| own.is_open_in(folder))
}

/// In the order in which results are made from each other. The caller holds the lease.
async fn rebuild(job: &Engine, findings: &mut [Finding], weights: &Weights) -> Result<()> {
    let store = job.store();
    for finding in findings.iter() {
        let is_cache = [layout::READINGS, layout::CANDIDATES].iter().any(|own| finding.is_open_in(&(*own).into()));
        if is_cache && store.has(&finding.path).await? {
            check::quarantine(store, &finding.path).await?;
        }
    }
    let snapshots = store.every_snapshot().await?;
    for extraction in store.extractions().await? {
        rebuild_extraction(job, &extraction, &snapshots, findings).await?;
    }
    for folder in [layout::READINGS, layout::CANDIDATES] {
        settle(findings, &folder.into(), Ok("removed; `extract` makes it again if it is needed"));
    }
    for snapshot in &snapshots {
        rebuild_snapshot(job, snapshot, findings).await?;
    }
    let why = |error: anyhow::Error| format!("cannot be rebuilt: {}", describe(&error));
    if is_open(findings, &layout::NEWS.into()) {
        let is_damaged =
            |folder: &Path| findings.iter().any(|own| own.is_open_in(folder) && own.problem != Problem::Outdated);
        let built = news::build::rebuild(job, weights, &is_damaged).await;
        settle(findings, &layout::NEWS.into(), built.map(|()| "the stories were built again").map_err(why));
    }
    let advice = "cannot be rebuilt. Run `wordloom classify train` with the same examples";
    for run in store.runs(layout::MODELS).await?.into_iter().filter(|run| is_open(findings, run)).collect::<Vec<_>>() {
        let aside = check::quarantine(store, &run).await?;
        settle(findings, &run, Err(format!("{advice}. The model was moved to {aside}")));
    }
    if is_open(findings, &layout::TOPICS.into()) {
        let built = classify::run::rebuild(job, &|folder| is_open(findings, folder)).await;
        settle(findings, &layout::TOPICS.into(), built.map(|()| "the documents were classified again").map_err(why));
    }
    let advice = "cannot be rebuilt. `wordloom prune --snapshot NAME` deletes the snapshots that need it";
    settle(findings, &Path::default(), Err(advice.to_owned()));
    Ok(())
}

async fn rebuild_extraction(
    job: &Engine,
    extraction: &Extraction,
    snapshots: &[Snapshot],
    findings: &mut [Finding],
) -> Result<()> {
    let (folder, store) = (extraction.folder(), job.store());
    let users: Vec<&str> =
        snapshots.iter().filter(|own| own.extraction == extraction.id).map(|own| own.id.as_str()).collect();
    let is_newest = store.newest_extraction().await?.is_some_and(|newest| newest.id == extraction.id);
    let deleting = format!("`wordloom prune --snapshot {}`", users.join(" --snapshot "));
    let why = |error: anyhow::Error| match users.is_empty() {
        true => format!("cannot be rebuilt: {}. Run `wordloom extract`", describe(&error)),
        false => {
            format!("cannot be rebuilt: {}. Run `wordloom graph`; {deleting} deletes what needs it", describe(&error))
        }
    };
    let lost: Vec<Path> = extraction.parsed_pages().into_iter().filter(|path| is_open(findings, path)).collect();
    if users.is_empty() && !is_newest && (!lost.is_empty() || is_open(findings, &folder)) {
        store.delete_below(&folder).await?;
        settle(findings, &folder, Ok("removed, since no snapshot needs it"));
        return Ok(());
    }
    if !lost.is_empty() {
        let outcome = match extract::parse_again(job, extraction).await {
            Ok(0) => Ok("its pages were parsed again"),
            Ok(pages) => {
                Err(format!("older snapshots lose the text of {}, whose fetches are gone", count(pages, "page")))
            }
            Err(error) => Err(why(error)),
        };
        lost.iter().for_each(|path| settle(findings, path, outcome.clone()));
    }
    let candidates = if is_newest { extraction.candidates() } else { Vec::new() };
    if candidates.iter().chain([&folder]).any(|path| is_open(findings, path)) {
        let outcome = extract::settle_again(job, extraction).await.map(|_| "rebuilt").map_err(why);
        candidates.iter().chain([&folder]).for_each(|path| settle(findings, path, outcome.clone()));
    }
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
            Ok("rebuilt")
        }
        Ok(None) => {
            job.store().delete_below(&folder).await?;
            report::say(format!("Deleted the snapshot {}, which has no document left", snapshot.label()));
            Ok("deleted, since it has no document left")
        }
        Err(error) => Err(format!(
            "cannot be rebuilt: {}. `wordloom prune --snapshot {}` deletes it",
            describe(&error),
            snapshot.id
        )),
    };
    settle(findings, &folder, outcome);
    Ok(())
}
