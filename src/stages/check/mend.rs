//! The repairs that need no job: from a spare copy, from a file's own checksums, or by giving up what is lost.

use anyhow::Result;
use object_store::path::Path;
use serde_json::Value;

use super::quarantine::quarantine;
use super::{Finding, Outcome, Problem, fetches};
use crate::store::integrity::{checksums, json};
use crate::store::{Store, layout};
use crate::web::fetch::Kind;

/// Leaves open the findings that call for a job. The caller holds the lease.
pub(crate) async fn mend(store: &Store, findings: &mut [Finding]) -> Result<()> {
    // A later repair may read what an earlier one has restored.
    for finding in findings.iter_mut() {
        restore(store, finding).await?;
    }
    for kind in Kind::TABLES {
        fetches::repair(store, &kind.folder(), findings).await?;
    }
    for finding in findings.iter_mut().filter(|own| own.outcome == Outcome::Open) {
        let path = finding.path.clone();
        let is_in = |folder: &str| path.prefix_matches(&folder.into());
        if finding.problem == Problem::Unlisted {
            finding.repaired(format!("moved to {}", quarantine(store, &path).await?));
        } else if is_in(layout::PENDING) {
            store.delete(&[path]).await?;
            finding.repaired("removed; the next `classify run` does that work again");
        } else if is_in(layout::EMBEDDINGS) {
            store.delete(&[path]).await?;
            finding.repaired("removed; the next `search --sentence-model` does that work again");
        } else if path == layout::engines() {
            store.delete(&[layout::spare(&path), path]).await?;
            finding.repaired("removed; the next `metasearch` learns the engines again");
        } else if [layout::corrections(), layout::sources(), layout::pruned()].contains(&path) {
            let advice = match &path {
                own if *own == layout::corrections() => "Pass your lists with --remember again",
                own if *own == layout::sources() => "Name the sources to `news poll` again",
                _ => "`graph --as-of` no longer knows which fetches were pruned",
            };
            store.delete(&[layout::spare(&path)]).await?;
            finding.lost(format!("no sound copy is left; moved to {}. {advice}", quarantine(store, &path).await?));
        } else if path.filename() == Some(layout::MANIFEST) && !is_in(layout::INDEX) && store.has(&path).await? {
            let run: Path = path.parts().take(2).collect();
            finding.lost(format!("no sound copy is left; its folder was moved to {}", quarantine(store, &run).await?));
        } else if is_in(layout::DICTIONARIES) {
            finding.lost("cannot be rebuilt. Run `wordloom extract` with the same --dictionary");
        }
    }
    for finding in findings.iter_mut().filter(|own| own.is_open_in(&layout::RECEIPTS.into())) {
        store.delete(std::slice::from_ref(&finding.path)).await?;
        finding.repaired("written again, if its file is there");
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
    } else if let Some(other) = store.get(&layout::file_of_spare(&path).unwrap_or_else(|| layout::spare(&path))).await?
        && json::decode::<Value>(&other).is_some()
    {
        store.put(&path, other).await?;
        finding.repaired("restored from its other copy");
    }
    Ok(())
}
