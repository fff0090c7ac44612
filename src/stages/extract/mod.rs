//! `pages` to `documents`, `keywords` and `links`.
//!
//! What looks at one page is kept, file by file, and done once. What depends on the corpus is settled
//! anew each time from small columns, so a series of extracts equals one full extract.

mod candidate_files;
mod candidates;
mod past;
mod readings;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Result, bail};
use arrow::record_batch::RecordBatch;
use object_store::path::Path;
use serde::Deserialize;

pub(crate) use past::as_of;

use crate::base::report::{self, Progress, Tally, count};
use crate::engine::{Engine, Parameters, SqlFile, Tuning, Watcher, sql_file};
use crate::parse::page;
use crate::store::manifest::{ExtractSettings, Extraction, Sizes};
use crate::store::{Access, HOW_TO_COLLECT, Role, is_gone, layout};
use crate::tables::{Catalog, Table};
use readings::NewReadings;

/// A running crawl merges its small files now and then, which may be just as they are read.
const ATTEMPTS: usize = 5;

pub(crate) async fn run(job: &Engine, settings: &ExtractSettings) -> Result<()> {
    job.store().leased(Role::Build, async |_| bring_up_to_date(job, settings).await.map(drop)).await
}

/// Returns the state of the tables. The caller holds a lease.
pub(crate) async fn bring_up_to_date(job: &Engine, settings: &ExtractSettings) -> Result<Extraction> {
    for _ in 0..ATTEMPTS {
        match attempt(job, settings).await {
            Err(error) if is_gone(&error) => {}
            done => return done,
        }
    }
    bail!("the store's files keep vanishing while they are read. Check what else writes to it, and run again")
}

async fn attempt(job: &Engine, settings: &ExtractSettings) -> Result<Extraction> {
    let (store, started) = (job.store(), Instant::now());
    let files = store.fetch_file_names(&layout::pages()).await?;
    if files.is_empty() {
        bail!("the store at {} holds no pages. {HOW_TO_COLLECT}", store.location());
    }
    let (items, last) = (store.fetch_file_names(&layout::items()).await?, store.newest_extraction().await?);
    let change = last.as_ref().and_then(|last| change(last, settings));
    if let Some(change) = &change {
        report::say(format!("Extracting again: {change}"));
    }
    let new = readings::read_new_files(job, &files, last.as_ref()).await?;
    if let Some(last) = last.filter(|last| change.is_none() && last.files == files && last.items == items) {
        report::say(format!("No new pages to extract: {}", describe(&last.sizes)));
        return Ok(last);
    }
    if !job.is_on_a_cluster() {
        // The first steps of settling leave a core idle.
        rayon::spawn(crate::text::prepare_yake);
    }
    let (id, settings) = (layout::new_id(), settings.clone());
    let (version, candidates, sizes) = (page::VERSION, Vec::new(), Sizes::default());
    let mut extraction = Extraction { id, version, settings, as_of: None, files, items, candidates, sizes };
    let chosen_again = settle_or_discard(job, &mut extraction, &new).await?;
    let (left_out, sizes) = (left_out(job, &extraction).await?, &extraction.sizes);
    let time = report::elapsed(started.elapsed());
    report::say(format!("Extracted {} in {time}: {}", count(new.pages, "new page"), describe(sizes)));
    if sizes.repeated_blocks > 0 {
        report::say(format!("  left out {} that their sites repeat", count(sizes.repeated_blocks, "block")));
    }
    if sizes.edited > 0 {
        report::say(format!("  their sites' templates changed the text of {}", count(sizes.edited, "document")));
    }
    if chosen_again > 0 {
        report::say(format!(
            "  chose the keywords of {} again, as their repeated blocks or templates changed",
            count(chosen_again, "older page")
        ));
    }
    if sizes.without_keywords > 0 {
        report::say(format!("  found no keyword in {}", count(sizes.without_keywords, "document")));
    }
    left_out.print("left out");
    if sizes.duplicates >= 10 && 2 * sizes.duplicates > sizes.documents {
        report::warn(
            "most documents are duplicates. A site may name one canonical on every page, or send one page for every URL; \
             `documents.duplicate_of` shows which",
        );
    }
    Ok(extraction)
}

/// Why the last extraction's keywords do not hold, if they do not.
fn change(last: &Extraction, settings: &ExtractSettings) -> Option<String> {
    if last.version != page::VERSION {
        Some("this version reads pages differently".to_owned())
    } else if last.settings.keywords != settings.keywords {
        Some(format!("the number of keywords changed from {} to {}", last.settings.keywords, settings.keywords))
    } else if last.settings.no_templates != settings.no_templates {
        Some(format!("templates are turned {}", if settings.no_templates { "off" } else { "on" }))
    } else {
        (last.settings.words != settings.words).then(|| "the stop words, words to keep or aliases changed".to_owned())
    }
}

fn describe(sizes: &Sizes) -> String {
    format!(
        "{} ({}), {}, {}",
        count(sizes.documents, "document"),
        count(sizes.duplicates, "duplicate"),
        count(sizes.keywords, "keyword"),
        count(sizes.links, "link")
    )
}

async fn settle_or_discard(job: &Engine, extraction: &mut Extraction, new: &NewReadings) -> Result<u64> {
    let settled = settle(job, extraction, new).await;
    if settled.is_err() {
        job.store().discard(&layout::extract(&extraction.id)).await;
    }
    settled
}

/// Returns the number of older pages whose keywords were chosen again.
async fn settle(job: &Engine, extraction: &mut Extraction, new: &NewReadings) -> Result<u64> {
    let engine = job.fresh(Tuning::Usual);
    let keep = async |file: SqlFile| keep(&engine, extraction, file, &[]).await;
    engine.add_files("readings", &extraction.readings()).await?;
    let as_of = extraction.as_of.map_or(i64::MAX, |moment| moment.0.timestamp_micros());
    engine.add_step(sql_file!("extract/newest"), &[("as_of", as_of.into())]).await?;
    keep(sql_file!("extract/targets")).await?;
    date_by_feeds(&engine, extraction, as_of).await?;
    engine.add_step(sql_file!("extract/copies"), &[]).await?;
    // Copies must not make their own text look repeated, nor repeated text make pages look like copies.
    engine.alias("signatures", "newest").await?;
    let suspects = engine.add_step(sql_file!("extract/near_copies"), &[]).await?;
    engine.add_step(sql_file!("extract/standing"), &[]).await?;
    if engine.add_step(sql_file!("extract/repeats"), &[]).await? > 0 && suspects > 0 {
        let reader = engine.fork(Tuning::Pages, &["newest", "near_copies", "repeats", "readings"]).await?;
        reader.add_step(sql_file!("extract/signatures"), &[]).await?;
        engine.share(&reader, &["signatures"]).await?;
        engine.add_step(sql_file!("extract/near_copies"), &[]).await?;
    }
    keep(sql_file!("extract/standing")).await?;
    fit_templates(&engine, extraction).await?;
    keep(sql_file!("extract/templates")).await?;
    keep(sql_file!("extract/revisions")).await?;

    let candidates = candidates::bring_up_to_date(&engine, extraction, new).await?;
    let words = engine.fork(Tuning::AsWritten, &["standing", "revisions"]).await?;
    drop(engine);
    settle_words(&words, extraction, &candidates.files).await?;

    let totals = job.fresh(Tuning::AsWritten);
    let mut catalog = Catalog::of_extraction(&totals, extraction);
    for table in [Table::Documents, Table::Keywords, Table::Links] {
        catalog.add(table).await?;
    }
    catalog.add_readings().await?;
    extraction.sizes = totals.step_rows(sql_file!("extract/totals")).await?.pop().unwrap_or_default();
    extraction.candidates = candidates.files.iter().map(Path::to_string).collect();
    job.store().publish(layout::extract(&extraction.id), extraction).await?;
    Ok(candidates.again)
}

/// Needs `newest` and `targets`, and writes `feed_dates`.
async fn date_by_feeds(engine: &Engine, extraction: &Extraction, as_of: i64) -> Result<()> {
    let files: Vec<Path> = extraction.items.iter().map(|name| layout::items().join(name.as_str())).collect();
    match files.is_empty() {
        // A cluster cannot read a table that has no file.
        true => engine.add_rows("stored_items", RecordBatch::new_empty(crate::store::fetches::SCHEMA.clone())).await?,
        false => engine.add_fetches("stored_items", &files).await?,
    }
    keep(engine, extraction, sql_file!("extract/feed_dates"), &[("as_of", as_of.into())]).await.map(drop)
}

/// Adds `learnt` and `fits`.
async fn fit_templates(engine: &Engine, extraction: &Extraction) -> Result<()> {
    let with_templates = [("with_templates", (!extraction.settings.no_templates).into())];
    engine.add_step(sql_file!("extract/specimens"), &with_templates).await?;
    let reader = engine.fork(Tuning::Pages, &["specimens", "standing", "readings"]).await?;
    reader.add_step(sql_file!("extract/learnt"), &[]).await?;
    reader.add_step(sql_file!("extract/fits"), &[]).await?;
    engine.share(&reader, &["learnt", "fits"]).await
}

/// From candidates to spellings, phrases and `keywords`. Needs `standing` and `revisions`.
async fn settle_words(engine: &Engine, extraction: &Extraction, candidates: &[Path]) -> Result<()> {
    engine.add_files("candidates", candidates).await?;
    let documents = engine.add_step(sql_file!("extract/holders"), &[]).await?;
    engine.add_view(sql_file!("extract/proposed"), &[]).await?;
    match engine.add_step(sql_file!("extract/function_words"), &[]).await? {
        0 => engine.alias("usable", "proposed").await?,
        _ => engine.add_view(sql_file!("extract/usable"), &[]).await?,
    }
    engine.add_step(sql_file!("extract/recurring"), &[]).await?;
    engine.add_step(sql_file!("extract/form_keys"), &[]).await?;
    engine.add_step(sql_file!("extract/forms"), &[]).await?;
    engine.delete_steps(&["recurring", "form_keys"]).await?;
    engine.add_step(sql_file!("extract/phrases"), &[]).await?;
    keep(engine, extraction, sql_file!("extract/forms_of_words"), &[]).await?;
    engine.delete_steps(&["forms", "phrases"]).await?;
    rank_keywords(engine, extraction, documents).await
}

/// This sorts all candidates, which is the peak of a large job's memory. Each further slice costs another scan of them.
async fn rank_keywords(engine: &Engine, extraction: &Extraction, documents: u64) -> Result<()> {
    const BYTES_PER_KEYWORD: u64 = 200;
    const SLICE_BYTES: usize = 1_000_000_000;
    const MOST_SLICES: u64 = 4;
    let (file, limit) = (sql_file!("extract/keywords"), extraction.settings.keywords);
    let (bytes, room) = (documents * u64::from(limit) * BYTES_PER_KEYWORD, engine.budget().part().min(SLICE_BYTES));
    let slices = if engine.is_on_a_cluster() { 1 } else { bytes.div_ceil(room as u64).clamp(1, MOST_SLICES) as i64 };
    let mut queries = Vec::new();
    for slice in 0..slices {
        let parameters = [("keywords", i64::from(limit).into()), ("slices", slices.into()), ("slice", slice.into())];
        queries.push(engine.query(file, &parameters).await?);
    }
    engine.add_stored_in_turn(file.name(), queries, extraction.table(file.name()), Access::Scan).await.map(drop)
}

/// Writes a table of the extraction under the file's name. Returns its rows.
async fn keep(engine: &Engine, extraction: &Extraction, file: SqlFile, parameters: Parameters<'_>) -> Result<u64> {
    let query = engine.query(file, parameters).await?;
    engine.add_stored(file.name(), query, extraction.table(file.name()), Access::Scan).await
}

/// A progress bar for tasks, which moves by the pages in the rows that they write.
fn watch_pages(job: &'static str, total: u64, pages_in: fn(&RecordBatch) -> usize) -> Watcher {
    let progress = Mutex::new(Progress::start(job, "pages", Some(total)));
    Arc::new(move |rows| progress.lock().unwrap_or_else(PoisonError::into_inner).advance(pages_in(rows) as u64))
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
    engine.add_files("standing", &[extraction.table("standing")]).await?;
    let mut tally = Tally::default();
    for Reason { reason, urls, example } in engine.step_rows(sql_file!("extract/left_out")).await? {
        tally.add_many(&reason, &example, urls);
    }
    Ok(tally)
}
