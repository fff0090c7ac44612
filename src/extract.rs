//! `pages` to `documents`, `keywords` and `links`, in two steps.
//!
//! *Reading* looks at each new fetch by itself. *Settling* decides what depends on the whole corpus.

use std::collections::HashSet;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use datafusion::prelude::SessionConfig;
use object_store::path::Path;
use serde::Deserialize;

use crate::engine::{self, Catalog, Engine, Table, sql_file};
use crate::read;
use crate::report::{self, Progress, Tally, count};
use crate::settings::ExtractSettings;
use crate::store::{Extraction, HOW_TO_COLLECT, Store, layout};

/// Bodies in flight are not counted by DataFusion, so batches of them are small.
const PAGES_PER_BATCH: usize = 64;

/// Brings the tables up to date, and returns their state.
pub(crate) async fn run(store: &Store, settings: &ExtractSettings) -> Result<Extraction> {
    let started = Instant::now();
    let files = file_names(store, &layout::pages()).await?;
    if files.is_empty() {
        bail!("the store at {} holds no pages. {HOW_TO_COLLECT}", store.location());
    }
    let reader = reader_name(settings)?;
    match store.newest_extraction().await? {
        Some(last) if last.reader == reader && last.files == files => {
            report::say(format!("No new pages to extract: {}", sizes(&last)));
            return Ok(last);
        }
        Some(last) if last.version != read::VERSION => {
            report::say("Extracting again: this version reads pages differently")
        }
        Some(last) if last.settings != *settings => report::say(format!(
            "Extracting again: the number of keywords changed from {} to {}",
            last.settings.keywords, settings.keywords
        )),
        _ => {}
    }

    let read = read_new_files(store, settings, &reader, &files).await?;
    let mut extraction = Extraction {
        id: layout::new_id(),
        reader,
        version: read::VERSION,
        settings: settings.clone(),
        files,
        documents: 0,
        duplicates: 0,
        keywords: 0,
        links: 0,
    };
    if let Err(error) = settle(store, &mut extraction).await {
        store.discard(&layout::extract(&extraction.id)).await;
        return Err(error);
    }
    let left_out = left_out(store, &extraction).await?;
    report::say(format!(
        "Extracted {} in {}: {}",
        count(read, "new page"),
        report::elapsed(started.elapsed()),
        sizes(&extraction)
    ));
    left_out.print("left out");
    Ok(extraction)
}

fn sizes(extraction: &Extraction) -> String {
    format!(
        "{} ({}), {}, {}",
        count(extraction.documents, "document"),
        count(extraction.duplicates, "duplicate"),
        count(extraction.keywords, "keyword"),
        count(extraction.links, "link")
    )
}

fn reader_name(settings: &ExtractSettings) -> Result<String> {
    Ok(format!("v{}-{:016x}", read::VERSION, xxhash_rust::xxh3::xxh3_64(&serde_json::to_vec(settings)?)))
}

async fn file_names(store: &Store, folder: &Path) -> Result<Vec<String>> {
    let files = store.files(folder).await?;
    let directly_inside = files.iter().filter(|file| file.location.parts().count() == folder.parts().count() + 1);
    Ok(directly_inside.filter_map(|file| file.location.filename().map(str::to_owned)).collect())
}

/// Each file of pages gets a file of readings, so a killed run loses only the file that it was on.
async fn read_new_files(store: &Store, settings: &ExtractSettings, reader: &str, files: &[String]) -> Result<u64> {
    let done: HashSet<String> = file_names(store, &layout::readings(reader)).await?.into_iter().collect();
    let mut config = SessionConfig::new().with_batch_size(PAGES_PER_BATCH);
    config.options_mut().optimizer.enable_leaf_expression_pushdown = false;
    let engine = Engine::with_config(store, config)?;

    let mut queries = Vec::new();
    let mut total = 0;
    for name in files.iter().filter(|name| !done.contains(*name)) {
        let path = layout::pages().join(name.as_str());
        let damaged = format!("cannot read {} (if it is damaged, move it out of the store)", store.address(&path));
        engine.add_fetches("pages", &[path]).await?;
        engine.add_view(sql_file!("extract/answers"), &[]).await?;
        total += engine.context().table("answers").await?.count().await.context(damaged)? as u64;
        let query =
            engine.query(sql_file!("extract/readings"), &[("keywords", i64::from(settings.keywords).into())]).await?;
        queries.push((name, query));
    }

    let mut progress = Progress::start("extract", "pages", Some(total));
    for (name, query) in queries {
        let written =
            engine.write(query, layout::readings(reader).join(name.as_str()), |rows| progress.advance(rows)).await;
        written.with_context(|| format!("cannot extract {}", store.address(&layout::pages().join(name.as_str()))))?;
    }
    Ok(total)
}

async fn settle(store: &Store, extraction: &mut Extraction) -> Result<()> {
    #[derive(Deserialize)]
    struct Totals {
        documents: u64,
        duplicates: u64,
        keywords: u64,
        links: u64,
    }
    let engine = Engine::new(store)?;
    engine.add_files("readings", &extraction.readings(), None).await?;
    engine.add_step(sql_file!("extract/newest"), &[]).await?;
    for (name, file) in [("targets", sql_file!("extract/targets")), ("standing", sql_file!("extract/standing"))] {
        let folder = extraction.table(name);
        engine.write(engine.query(file, &[]).await?, layout::part(&folder, 0), |_| {}).await?;
        engine.add_files(name, &[folder], None).await?;
    }

    let mut catalog = Catalog::of_extraction(&engine, extraction);
    for table in [Table::Documents, Table::Keywords, Table::Links] {
        catalog.add(table).await?;
    }
    let Totals { documents, duplicates, keywords, links } =
        engine::only_row(engine.query(sql_file!("extract/totals"), &[]).await?).await?;
    *extraction = Extraction { documents, duplicates, keywords, links, ..extraction.clone() };
    store.publish(layout::extract(&extraction.id), extraction).await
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
