//! Runs `sql/2_graph/` and `sql/3_score/` over an extraction, and writes the result as a snapshot.

mod bans;
mod basis;
mod build;
mod communities;
mod embedding;
mod loss;
mod page_bags;
mod periods;
mod product;
mod ranges;
mod rebuild;
mod senses;
pub(crate) mod settings;
mod shard;
mod summary;

use std::time::Instant;

use anyhow::{Result, bail};

pub(crate) use rebuild::rebuild;

use crate::base::report;
use crate::engine::Engine;
use crate::stages::extract;
use crate::stages::extract::settings::ExtractRequest;
use crate::stages::graph::settings::GraphSettings;
use crate::store::manifest::{Extraction, Snapshot};
use crate::store::{Role, layout};
use crate::tables::By;

pub(crate) async fn run(job: &Engine, extract_settings: &ExtractRequest, settings: &GraphSettings) -> Result<()> {
    job.store().leased(Role::Build, async |_| extract_and_build(job, extract_settings, settings).await).await
}

async fn extract_and_build(job: &Engine, extract_settings: &ExtractRequest, settings: &GraphSettings) -> Result<()> {
    let mut extraction = extract::bring_up_to_date(job, extract_settings).await?;
    if let Some(moment) = settings.as_of {
        extraction = extract::as_of(job, &extraction, moment, settings.force).await?;
    }
    if extraction.sizes.documents == 0 {
        let left_out = extract::left_out(job, &extraction).await?;
        let reasons: Vec<String> =
            left_out.reasons().iter().map(|(reason, urls, _)| format!("{reason}: {urls}")).collect();
        bail!(
            "no stored page is a document ({}), so there is no graph to build. \
             `wordloom inspect URL` explains a page; crawl or import pages that have text",
            reasons.join("; ")
        );
    }

    if let Some(by) = &settings.per {
        return publish_series(job, &extraction, settings, by).await;
    }
    let (started, last) = (Instant::now(), job.store().newest_snapshot(settings.name.as_deref()).await?);
    summary::print(job.store(), &publish(job, &extraction, settings, last.as_ref()).await?, started);
    if settings.filter.is_some() || settings.as_of.is_some() {
        periods::report_undated(job, &extraction, settings).await?;
    }
    Ok(())
}

/// A period that would lose its documents does not hold up the later ones.
async fn publish_series(job: &Engine, extraction: &Extraction, settings: &GraphSettings, by: &By) -> Result<()> {
    let engine = periods::selection(job, extraction, Some(settings)).await?;
    let parts = periods::plan(&engine, extraction, settings, by).await?;
    let (stored, mut kept) = (job.store().snapshots().await?, 0);
    let (bases, mut unchanged) = (basis::of_parts(&engine, extraction, settings, &parts).await?, 0);
    let noun = if matches!(by, By::Period(_)) { "period" } else { "graph" };
    drop(engine);
    for (period, basis) in parts.iter().map(|part| &part.settings).zip(bases) {
        let (started, last) = (Instant::now(), stored.iter().find(|last| last.name == period.name));
        if !settings.force && last.is_some_and(|last| last.basis.as_ref() == Some(&basis)) {
            unchanged += 1;
            continue;
        }
        match publish(job, extraction, &GraphSettings { basis: Some(basis), ..period.clone() }, last).await {
            Ok(snapshot) => summary::print_sizes(&snapshot, started),
            Err(error) if error.is::<loss::Loss>() => {
                report::warn(format!("`{}`: {error}", period.name.as_deref().unwrap_or_default()));
                kept += 1;
            }
            Err(error) => return Err(error),
        }
    }
    if unchanged > 0 {
        report::say(format!("Kept {} whose documents and keywords have not changed", report::count(unchanged, noun)));
    }
    if kept > 0 {
        bail!("{} kept the last snapshot, for the reason above", report::count(kept, noun));
    }
    Ok(())
}

/// `last` is the snapshot that it takes the place of.
async fn publish(
    job: &Engine,
    extraction: &Extraction,
    settings: &GraphSettings,
    last: Option<&Snapshot>,
) -> Result<Snapshot> {
    let (store, id) = (job.store(), layout::new_id());
    let built = build::snapshot(job, extraction, settings, build::Past::Last(last), &id).await;
    match &built {
        Ok(snapshot) => store.publish(layout::graph(&id), snapshot).await?,
        Err(_) => store.discard(&layout::graph(&id)).await,
    }
    built
}
