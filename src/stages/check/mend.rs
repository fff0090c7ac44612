//! The repairs that need no job: from a spare copy, from a file's own checksums, or by giving up what is lost.

use anyhow::Result;
use object_store::path::Path;
use serde_json::Value;

use super::{Finding, Problem};
use crate::base::report::number;
use crate::store::fetches::{Receipt, rewrite};
use crate::store::integrity::{checksums, json};
use crate::store::{Flaw, Store, layout};
use crate::web::fetch::Kind;

/// Leaves open the findings that call for a job. The caller holds the lease.
pub(crate) async fn mend(store: &Store, findings: &mut [Finding]) -> Result<()> {
    // A later repair may read what an earlier one has restored.
    for finding in findings.iter_mut() {
        restore(store, finding).await?;
    }
    for finding in findings.iter_mut().filter(|own| own.outcome.is_none()) {
        let path = finding.path.clone();
        let is_in = |folder: &str| path.prefix_matches(&folder.into());
        if Kind::TABLES.iter().any(|kind| is_in(kind.folder().as_ref())) {
            mend_fetches(store, finding).await?;
        } else if finding.problem == Problem::Unlisted {
            finding.repaired(format!("moved to {}", quarantine(store, &path).await?));
        } else if is_in(layout::PENDING) {
            store.delete(&[path]).await?;
            finding.repaired("removed; the next `classify run` does that work again");
        } else if [layout::corrections(), layout::sources(), layout::pruned()].contains(&path) {
            let advice = match &path {
                own if *own == layout::corrections() => "Pass your lists with --remember again",
                own if *own == layout::sources() => "Name the sources to `news poll` again",
                _ => "`graph --as-of` no longer knows which fetches were pruned",
            };
            store.delete(&[json::spare_of(&path)]).await?;
            finding.lost(format!("no sound copy is left; moved to {}. {advice}", quarantine(store, &path).await?));
        } else if path.filename() == Some(layout::MANIFEST) && store.has(&path).await? {
            let run: Path = path.parts().take(2).collect();
            finding.lost(format!("no sound copy is left; its folder was moved to {}", quarantine(store, &run).await?));
        } else if is_in(layout::DICTIONARIES) {
            finding.lost("cannot be rebuilt. Run `wordloom extract` with the same --dictionary");
        }
    }
    for finding in findings.iter_mut().filter(|own| own.is_open_in(&layout::RECEIPTS.into())) {
        store.delete(std::slice::from_ref(&finding.path)).await?;
        finding.repaired("written again");
    }
    if store.format().await? != Some(1) {
        store.write_missing_receipts().await?;
    }
    Ok(())
}

/// Gives a file back its own bytes, where they can be had.
async fn restore(store: &Store, finding: &mut Finding) -> Result<()> {
    let path = finding.path.clone();
    if path == layout::marker() {
        store.write_marker().await?;
        finding.repaired("written again");
    } else if !matches!(finding.problem, Problem::Flawed(_)) {
    } else if path.extension() == Some("parquet") {
        let bytes = store.get(&path).await?;
        if let Some(mended) = bytes.as_ref().and_then(|bytes| checksums::mend(bytes).filter(|own| own != bytes)) {
            store.put(&path, mended.into()).await?;
            finding.repaired("mended from its checksums");
        }
    } else if let Some(other) = store.get(&json::first_of(&path).unwrap_or_else(|| json::spare_of(&path))).await?
        && json::decode::<Value>(&other).is_some()
    {
        store.put(&path, other).await?;
        finding.repaired("restored from its other copy");
    }
    Ok(())
}

async fn mend_fetches(store: &Store, finding: &mut Finding) -> Result<()> {
    let path = finding.path.clone();
    let folder: Path = path.parts().take(1).collect();
    // Since the audit, a repair of another file may have changed what this one is good for.
    let survey = store.survey(&folder).await?;
    match &finding.problem {
        Problem::Flawed(Flaw::Overlapping) => {
            rewrite::remove_shared(store, &store.meta(&path).await?, &survey.files).await?;
            finding.repaired("written again without those fetches");
        }
        Problem::Surplus if survey.surplus.contains(&path) && !are_sound(store, &survey.files).await => {
            finding.repaired("kept, to stand in for a damaged file");
        }
        _ if survey.surplus.contains(&path) => {
            store.delete_fetch_files(&[path]).await?;
            finding.repaired("removed");
        }
        Problem::Surplus => finding.repaired("kept, to stand in for a damaged file"),
        _ => give_up(store, finding, &folder).await?,
    }
    Ok(())
}

async fn are_sound(store: &Store, files: &[object_store::ObjectMeta]) -> bool {
    for file in files {
        if store.verify(file).await.is_err() {
            return false;
        }
    }
    true
}

/// Keeps what can still be read of a file of fetches, unless a copy of it has all.
async fn give_up(store: &Store, finding: &mut Finding, folder: &Path) -> Result<()> {
    let path = finding.path.clone();
    let receipt: Option<Receipt> = store.get(&layout::receipt(&path)).await?.and_then(|bytes| json::decode(&bytes));
    let (mut had, mut saved, mut moved) = (receipt.as_ref().map(|own| own.fetches), 0, String::new());
    if store.has(&path).await? {
        let (file, aside) = (store.meta(&path).await?, place_in_quarantine(&path)?);
        store.copy(&path, &aside).await?;
        moved = format!(" The file is in {aside}.");
        let footer = store.footer(&file).await.ok();
        had = had.or(footer.as_ref().map(|own| own.rows));
        if let Some(id) = footer.as_ref().map(|own| own.id).or(receipt.map(|own| own.id))
            && let Some(copy) = store.sound_copy(folder, &path, id).await?
        {
            store.delete_fetch_files(&[path]).await?;
            finding.repaired(format!("removed, since {copy} has the same fetches"));
            return Ok(());
        } else if footer.is_some() {
            saved = rewrite::salvage(store, &file).await?;
        }
    }
    store.delete_fetch_files(&[path]).await?;
    // The marks would keep its archives from being imported again.
    store.discard(&layout::imports()).await;
    let lost =
        had.map_or("its".to_owned(), |had| format!("{} of its {}", number(had.saturating_sub(saved)), number(had)));
    finding.lost(format!(
        "{lost} fetches are lost.{moved} Put it back from a backup, or crawl or import again. Snapshots keep its documents"
    ));
    Ok(())
}

fn place_in_quarantine(path: &Path) -> Result<Path> {
    Ok(Path::parse(format!("{}/{}/{path}", layout::QUARANTINE, layout::new_id()))?)
}

/// Moves a file or a folder to where nothing reads it, and returns that place.
pub(crate) async fn quarantine(store: &Store, path: &Path) -> Result<Path> {
    let aside = place_in_quarantine(path)?;
    let files = match store.has(path).await? {
        true => vec![path.clone()],
        false => store.list(path).await?.into_iter().map(|file| file.location).collect(),
    };
    for file in &files {
        store.copy(file, &Path::parse(format!("{aside}{}", &file.as_ref()[path.as_ref().len()..]))?).await?;
    }
    store.delete(&files).await.map(|()| aside)
}
