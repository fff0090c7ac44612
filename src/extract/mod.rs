//! `pages` to `documents`, `keywords` and `links`.
//!
//! What looks at one page is kept, file by file, and done once. What depends on the corpus is settled
//! anew each time from small columns, so a series of extracts equals one full extract.

mod candidates;
mod readings;

use std::time::Instant;

use anyhow::{Result, bail};
use object_store::path::Path;
use serde::Deserialize;

use crate::engine::{self, Catalog, Engine, Parameters, SqlFile, Table, sql_file};
use crate::read;
use crate::report::{self, Tally, count};
use crate::settings::ExtractSettings;
use crate::store::{Extraction, HOW_TO_COLLECT, Sizes, Store, layout};

/// Brings the tables up to date, and returns their state.
pub(crate) async fn run(store: &Store, settings: &ExtractSettings) -> Result<Extraction> {
    let started = Instant::now();
    let files = store.file_names(&layout::pages()).await?;
    if files.is_empty() {
        bail!("the store at {} holds no pages. {HOW_TO_COLLECT}", store.location());
    }
    let last = store.newest_extraction().await?;
    let change = last.as_ref().and_then(|last| change(last, settings));
    if let Some(change) = &change {
        report::say(format!("Extracting again: {change}"));
    }
    let new_pages = readings::read_new_files(store, &files).await?;
    if let Some(last) = last.filter(|last| change.is_none() && last.files == files) {
        report::say(format!("No new pages to extract: {}", describe(&last.sizes)));
        return Ok(last);
    }

    let (id, settings) = (layout::new_id(), settings.clone());
    let mut extraction = Extraction { id, version: read::VERSION, settings, files, sizes: Sizes::default() };
    let scored = match settle(store, &mut extraction).await {
        Ok(scored) => scored,
        Err(error) => {
            store.discard(&layout::extract(&extraction.id)).await;
            return Err(error);
        }
    };
    let left_out = left_out(store, &extraction).await?;
    let time = report::elapsed(started.elapsed());
    report::say(format!("Extracted {} in {time}: {}", count(new_pages, "new page"), describe(&extraction.sizes)));
    if extraction.sizes.repeated_blocks > 0 {
        report::say(format!("  left out {} that their sites repeat", count(extraction.sizes.repeated_blocks, "block")));
    }
    if scored.again > 0 {
        report::say(format!("  chose the keywords of {} again, for that reason", count(scored.again, "older page")));
    }
    left_out.print("left out");
    Ok(extraction)
}

/// Why the last extraction's keywords do not hold, if they do not.
fn change(last: &Extraction, settings: &ExtractSettings) -> Option<String> {
    if last.version != read::VERSION {
        Some("this version reads pages differently".to_owned())
    } else if last.settings.keywords != settings.keywords {
        Some(format!("the number of keywords changed from {} to {}", last.settings.keywords, settings.keywords))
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

async fn settle(store: &Store, extraction: &mut Extraction) -> Result<candidates::Scored> {
    let engine = Engine::new(store)?;
    let keep = async |file: SqlFile, parameters: Parameters<'_>| {
        engine.add_stored(file, parameters, extraction.table(file.name())).await
    };
    engine.add_files("readings", &extraction.readings(), None).await?;
    engine.add_step(sql_file!("extract/newest"), &[]).await?;
    keep(sql_file!("extract/targets"), &[]).await?;
    engine.add_step(sql_file!("extract/copies"), &[]).await?;
    engine.add_step(sql_file!("extract/near_copies"), &[]).await?;
    keep(sql_file!("extract/standing"), &[]).await?;
    keep(sql_file!("extract/repeats"), &[]).await?;

    let scored = candidates::bring_up_to_date(&engine, extraction).await?;
    engine.add_files("candidates", &scored.files, None).await?;
    engine.add_view(sql_file!("extract/proposed"), &[]).await?;
    engine.add_step(sql_file!("extract/function_words"), &[]).await?;
    engine.add_step(sql_file!("extract/forms"), &[]).await?;
    engine.add_step(sql_file!("extract/phrases"), &[]).await?;
    keep(sql_file!("extract/forms_of_words"), &[]).await?;
    keep(sql_file!("extract/keywords"), &[("keywords", i64::from(extraction.settings.keywords).into())]).await?;

    let totals = Engine::new(store)?;
    let mut catalog = Catalog::of_extraction(&totals, extraction);
    for table in [Table::Documents, Table::Keywords, Table::Links] {
        catalog.add(table).await?;
    }
    catalog.add_sources().await?;
    extraction.sizes = engine::only_row(totals.query(sql_file!("extract/totals"), &[]).await?).await?;
    store.publish(layout::extract(&extraction.id), extraction).await?;
    Ok(scored)
}

/// The stored URLs that are no documents, by reason.
pub(crate) async fn left_out(store: &Store, extraction: &Extraction) -> Result<Tally> {
    #[derive(Deserialize)]
    struct Reason {
        reason: String,
        urls: u64,
        example: String,
    }
    let engine = Engine::new(store)?;
    let files: Vec<Path> = extraction.files.iter().map(|name| layout::pages().join(name.as_str())).collect();
    engine.add_fetches("pages", &files).await?;
    engine.add_files("standing", &[extraction.table("standing")], None).await?;
    let mut tally = Tally::default();
    let query = engine.query(sql_file!("extract/left_out"), &[]).await?;
    engine::for_each_row(query, |row: Reason| tally.add_many(&row.reason, &row.example, row.urls)).await?;
    Ok(tally)
}
