//! `check`, and the end of `forget`: finds what is damaged or outdated, has it rebuilt, and says what became of it.

use anyhow::{Result, bail};

use super::rebuild::{self, Weights};
use super::setup::Setup;
use crate::base::report::{self, count, number};
use crate::engine::Engine;
use crate::render::output::Output;
use crate::stages::check::{self, Audit, Finding, Outcome, Problem};
use crate::stages::retention;
use crate::store::{Role, Store};

pub(super) async fn run(setup: &Setup, repairs: bool, weights: &Weights, output: &Output) -> Result<()> {
    let (store, mut audit) = (Store::open_for_check(setup.location.clone()).await?, Audit::default());
    let repair = async |_: &mut _| {
        audit = check::audit(&store, true).await?;
        check::mend(&store, &mut audit.findings).await?;
        setup.work(async |engine| rebuild::run(engine, &mut audit.findings, weights).await).await
    };
    let ended = match repairs {
        true => store.leased(Role::Repair, repair).await,
        false => check::audit(&store, true).await.map(|own| audit = own),
    };
    let Audit { mut findings, files, bytes, unverified } = audit;
    let unfinished = findings.iter_mut().find(|own| own.problem == Problem::Unfinished);
    if let Some(finding) = unfinished.filter(|_| repairs && ended.is_ok()) {
        retention::forget::run(&store, &[], false).await?;
        after_forget(setup, weights).await?;
        finding.outcome = Outcome::Repaired("finished".to_owned());
    }
    if ended.is_ok() || !findings.is_empty() {
        print(&store, &findings, output)?;
    }
    ended?;
    report::say(format!("Checked {} ({}) in {}", count(files, "file"), report::size(bytes), store.location()));
    if unverified > 0 {
        report::say(format!("  {} unverified: they are of format 1, and have no checksums", number(unverified)));
    }
    let (all, losses) = (count(findings.len() as u64, "problem"), findings.iter().filter(|own| own.is_loss()).count());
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
    for Finding { path, problem, outcome } in findings {
        report::say(format!("{} {problem}", store.address(path)));
        if let Outcome::Repaired(text) | Outcome::Lost(text) = outcome {
            report::say(format!("  {text}"));
        }
    }
    Ok(())
}

/// Rebuilds the results that `forget` has marked.
pub(super) async fn after_forget(setup: &Setup, weights: &Weights) -> Result<()> {
    let job = async |engine: &Engine| {
        let mut findings = check::audit(engine.store(), false).await?.findings;
        findings.retain(|own| own.problem == Problem::Outdated);
        rebuild::run(engine, &mut findings, weights).await?;
        let mut left = engine.store().every_snapshot().await?;
        left.retain(|snapshot| findings.iter().any(|own| own.is_loss() && own.path == snapshot.folder()));
        if !left.is_empty() {
            report::warn(format!(
                "{} cannot be built again, and still counts the site's words. This deletes them:\n  wordloom prune{}",
                count(left.len() as u64, "snapshot"),
                left.iter().map(|own| format!(" --snapshot {}", own.id)).collect::<String>()
            ));
        }
        Ok(())
    };
    setup.work(async |engine| engine.store().leased(Role::Repair, async |_| job(engine).await).await).await
}
