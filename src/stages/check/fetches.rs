//! The repair of a table of fetches. Nothing could rebuild a fetch, so no file goes until sound ones hold its rows.

use anyhow::Result;
use object_store::path::Path;

use super::quarantine::place_in_quarantine;
use super::{Finding, Outcome, Problem};
use crate::base::report::number;
use crate::store::fetches::{Receipt, rewrite};
use crate::store::integrity::json;
use crate::store::{Flaw, Store, layout};

pub(super) async fn repair(store: &Store, folder: &Path, findings: &mut [Finding]) -> Result<()> {
    if !findings.iter().any(|own| own.path.prefix_matches(folder)) {
        return Ok(());
    }
    let is_damage = |own: &Finding| matches!(&own.problem, Problem::Flawed(flaw) if *flaw != Flaw::Overlapping);
    for finding in findings.iter_mut().filter(|own| own.is_open_in(folder) && is_damage(own)) {
        finding.outcome = give_up(store, &finding.path, folder).await?;
    }
    // All files are sound now, and one that was surplus may have come to stand in for a damaged one.
    let mut survey = store.survey(folder).await?;
    while let Some((path, _)) = survey.flawed.iter().find(|(_, flaw)| *flaw == Flaw::Overlapping) {
        rewrite::remove_shared(store, &store.meta(path).await?, &survey.files).await?;
        survey = store.survey(folder).await?;
    }
    if survey.flawed.is_empty() {
        store.delete_fetch_files(&survey.surplus).await?;
    }
    for finding in findings.iter_mut().filter(|own| own.is_open_in(folder)) {
        let how = match store.has(&finding.path).await? {
            true => "kept, since it stands in for a damaged file",
            false => "removed, and each of its fetches that counts is in one other file",
        };
        finding.outcome = Outcome::Repaired(how.to_owned());
    }
    Ok(())
}

/// Keeps what can still be read of a file, unless a copy of it has all.
async fn give_up(store: &Store, path: &Path, folder: &Path) -> Result<Outcome> {
    let receipt: Option<Receipt> = store.get(&layout::receipt(path)).await?.and_then(|bytes| json::decode(&bytes));
    let (mut had, mut saved, mut moved) = (receipt.as_ref().map(|own| own.fetches), 0, String::new());
    if store.has(path).await? {
        let (file, aside) = (store.meta(path).await?, place_in_quarantine(path)?);
        store.copy(path, &aside).await?;
        moved = format!(" The file is in {aside}.");
        let footer =
            store.footer(&file).await.ok().filter(|own| receipt.as_ref().is_none_or(|receipt| receipt.id == own.id));
        had = had.or(footer.as_ref().map(|own| own.rows));
        if let Some(id) = footer.as_ref().map(|own| own.id).or(receipt.map(|own| own.id))
            && let Some(copy) = store.sound_copy(folder, path, id).await?
        {
            store.delete_fetch_files(std::slice::from_ref(path)).await?;
            return Ok(Outcome::Repaired(format!("removed, since {copy} stands for it")));
        } else if footer.is_some() {
            saved = rewrite::salvage(store, &file).await?;
        }
    }
    store.delete_fetch_files(std::slice::from_ref(path)).await?;
    // The marks would keep its archives from being imported again.
    store.discard(&layout::imports()).await;
    let lost =
        had.map_or("its".to_owned(), |had| format!("{} of its {}", number(had.saturating_sub(saved)), number(had)));
    Ok(Outcome::Lost(format!(
        "{lost} fetches cannot be read.{moved} Put it back from a backup, or crawl or import again. Snapshots keep its documents"
    )))
}
