//! `pages` to `documents`, `keywords`, `keyphrases` and `links`.
//!
//! What looks at one page is kept, file by file, and done once. What depends on the corpus is decided
//! anew each time from small columns, so a series of extracts equals one full extract.

mod candidate_files;
mod candidates;
pub(crate) mod index;
mod keywords;
mod lemmas;
mod parsed_pages;
mod past;
mod progress;
mod rebuild;
pub(crate) mod settings;
mod summary;

use std::time::Instant;

use anyhow::{Result, bail};
use arrow::record_batch::RecordBatch;
use object_store::path::Path;
use serde::Deserialize;

pub(crate) use index::bring_up_to_date as index;
pub(crate) use past::as_of;
pub(crate) use rebuild::{parse_again, settle_again};

use crate::base::report::{self, Tally};
use crate::engine::{self, Engine, Run, Tuning, sql_file};
use crate::parse::page;
use crate::store::manifest::{ExtractSettings, Extraction};
use crate::store::{HOW_TO_COLLECT, Role, again_if_gone, fetches, layout};
use crate::tables::jobs;
use crate::text::Keys;
use candidates::CandidateFiles;
use parsed_pages::NewPages;
use settings::ExtractRequest;
use summary::{change, describe};

pub(crate) async fn run(job: &Engine, request: &ExtractRequest) -> Result<()> {
    job.store().leased(Role::Build, async |_| bring_up_to_date(job, request).await.map(drop)).await
}

/// Returns the state of the tables. The caller holds a lease.
pub(crate) async fn bring_up_to_date(job: &Engine, request: &ExtractRequest) -> Result<Extraction> {
    catch_up(job, &request.settle(job.store()).await?).await
}

/// The same, with settings that are settled.
pub(crate) async fn catch_up(job: &Engine, settings: &ExtractSettings) -> Result<Extraction> {
    let extraction = again_if_gone(async || attempt(job, settings).await).await?;
    index::bring_up_to_date(job, &extraction).await.map(|()| extraction)
}

async fn attempt(job: &Engine, settings: &ExtractSettings) -> Result<Extraction> {
    let (store, started) = (job.store(), Instant::now());
    let files = store.fetch_file_names(&layout::pages()).await?;
    let (items, last) = (store.fetch_file_names(&layout::items()).await?, store.newest_extraction().await?);
    if files.is_empty() && items.is_empty() {
        bail!("the store at {} holds no pages. {HOW_TO_COLLECT}", store.location());
    }
    let change = last.as_ref().and_then(|last| change(last, settings));
    if let Some(change) = &change {
        report::say(format!("Extracting again: {change}"));
    }
    let new = parsed_pages::read_new_files(job, &layout::reading_names(&files, &items), last.as_ref()).await?;
    if let Some(last) = last.as_ref().filter(|last| change.is_none() && last.files == files && last.items == items) {
        report::say(format!("No new pages to extract: {}", describe(&last.sizes)));
        return Ok(last.clone());
    }
    let (id, settings) = (layout::new_id(), settings.clone());
    let (version, (candidates, languages, sizes)) = (page::VERSION, Default::default());
    let mut extraction = Extraction { id, version, settings, as_of: None, files, items, candidates, languages, sizes };
    let chosen_again = run_steps_or_discard(job, &mut extraction, &new).await?;
    let left_out = left_out(job, &extraction).await?;
    summary::print(&extraction.sizes, new.pages, chosen_again, started);
    left_out.print("left out");
    summary::advise(&extraction, last.as_ref());
    Ok(extraction)
}

async fn run_steps_or_discard(job: &Engine, extraction: &mut Extraction, new: &NewPages) -> Result<u64> {
    let outcome = async {
        let items = extraction.items.clone();
        let chosen_again = run_steps(job, extraction, &items, new).await?;
        job.store().publish(extraction.folder(), extraction).await.map(|()| chosen_again)
    };
    let outcome = outcome.await;
    if outcome.is_err() {
        job.store().discard(&layout::extract(&extraction.id)).await;
    }
    outcome
}

/// Runs `sql/1_extract/` from the parsed pages on. Returns the number of older pages whose keywords were chosen again.
/// `items` are the files that give pages their dates.
async fn run_steps(job: &Engine, extraction: &mut Extraction, items: &[String], new: &NewPages) -> Result<u64> {
    #[derive(Deserialize)]
    struct Size {
        language: String,
        documents: u64,
    }
    let (engine, settings) = (job.fresh(Tuning::Usual), &extraction.settings);
    engine.add_files("parsed_pages", &extraction.parsed_pages()).await?;
    let items: Vec<Path> = items.iter().map(|name| layout::items().join(name.as_str())).collect();
    match items.is_empty() {
        // A cluster cannot read a table that has no file.
        true => engine.add_rows("stored_items", RecordBatch::new_empty(fetches::SCHEMA.clone())).await?,
        false => engine.add_fetches("stored_items", &items).await?,
    }
    let (mut run, mut chosen) = (Run::start(&jobs::EXTRACT, &engine, extraction.folder())?, CandidateFiles::default());
    run.set(&[
        ("as_of", extraction.as_of.map_or(i64::MAX, |moment| moment.0.timestamp_micros()).into()),
        ("with_templates", (!settings.no_templates).into()),
        ("with_folding", (settings.words.keys == Keys::Folded).into()),
        ("settled_languages", lemmas::settled_languages(settings).into()),
    ]);
    while let Some(step) = run.next_in_rust().await? {
        match step.rust_module() {
            Some("candidates") => {
                chosen = candidates::bring_up_to_date(&engine, extraction, new).await?;
                engine.add_files(step.name(), &chosen.files).await?;
            }
            Some("lemmas") => engine.add_computed(step.name(), lemmas::find(&engine, settings)).await?,
            Some("keywords") => keywords::rank(&mut run, step, settings.keywords).await?,
            _ => return Err(step.unknown_module()),
        }
    }
    extraction.sizes = engine::only_row(engine.context().table("totals").await?).await?;
    let languages: Vec<Size> = engine::rows(engine.context().table("language_sizes").await?).await?;
    extraction.languages = languages.into_iter().map(|own| (own.language, own.documents)).collect();
    extraction.candidates = chosen.files.iter().map(Path::to_string).collect();
    Ok(chosen.again)
}

/// The stored URLs that are no documents, by reason.
pub(crate) async fn left_out(job: &Engine, extraction: &Extraction) -> Result<Tally> {
    #[derive(Deserialize)]
    struct Reason {
        reason: String,
        urls: u64,
        example: String,
    }
    let engine = job.fresh(Tuning::Usual);
    let files: Vec<Path> = extraction.files.iter().map(|name| layout::pages().join(name.as_str())).collect();
    engine.add_fetches("pages", &files).await?;
    engine.add_stored_step(sql_file!("1_extract/page_status"), &extraction.folder()).await?;
    let mut tally = Tally::default();
    for Reason { reason, urls, example } in engine.step_rows(sql_file!("queries/left_out")).await? {
        tally.add_many(&reason, &example, urls);
    }
    Ok(tally)
}
