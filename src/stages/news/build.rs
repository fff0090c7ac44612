//! `news build`: runs `sql/news/` over an extraction and the feeds' items, and publishes `articles` and `stories`.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use arrow::array::{ArrayRef, Float64Array, RecordBatch};
use arrow::datatypes::DataType::{self, Binary, Int64, Utf8};
use object_store::path::Path;
use serde::Deserialize;

use super::{clusters, index, story_ids};
use crate::base::report::{self, count};
use crate::engine::{self, Engine, Run, Tuning, fields, no_rows, sql_file, strings};
use crate::parse::page;
use crate::stages::extract;
use crate::stages::extract::settings::ExtractRequest;
use crate::store::manifest::{Extraction, NewsBuild};
use crate::store::{Role, layout};
use crate::tables::{Catalog, Table, jobs};

pub(crate) async fn run(
    job: &Engine,
    extract_settings: &ExtractRequest,
    weights: &BTreeMap<String, f64>,
) -> Result<()> {
    let build = async |_: &mut _| {
        let last = job.store().newest_news_build().await?;
        let extraction = match has_only_items(job).await? {
            true => None,
            false => Some(extract::bring_up_to_date(job, extract_settings).await?),
        };
        publish(job, extraction.as_ref(), NewsBuild::after(last.as_ref(), page::VERSION), last.as_ref(), weights)
            .await?;
        // The one before stays, since somebody may be reading it.
        job.store().discard_runs_before(layout::NEWS, last.as_ref().map(|last| last.id.as_str())).await
    };
    job.store().leased(Role::News, build).await
}

/// Builds the stories again, and leaves no older build. The caller holds the lease.
pub(crate) async fn rebuild(
    job: &Engine,
    weights: &BTreeMap<String, f64>,
    is_damaged: &dyn Fn(&Path) -> bool,
) -> Result<()> {
    let (store, builds) = (job.store(), job.store().manifests::<NewsBuild>(layout::NEWS).await?);
    let mut kept = builds.first().map(|newest| newest.id.clone());
    if let Some(newest) = builds.first()
        && (is_damaged(&newest.folder()) || store.is_outdated(&newest.folder()).await?)
    {
        // Stories take their ids from the newest articles that can be read. Of another version, nothing else is taken over.
        let last = builds.iter().find(|build| !is_damaged(&build.table(Table::Articles.name())));
        let last = last.map(|last| NewsBuild { version: 0, ..last.clone() });
        let extraction = match store.newest_extraction().await? {
            Some(own) if !has_only_items(job).await? => Some(extract::catch_up(job, &own.settings).await?),
            _ => None,
        };
        let empty =
            || NewsBuild { first_id: newest.first_id.clone(), ..NewsBuild::after(last.as_ref(), page::VERSION) };
        let mut built = publish(job, extraction.as_ref(), empty(), last.as_ref(), weights).await?;
        // The same articles get the same ids again. With others, an id that was given out might go to another story.
        let sizes = |build: &NewsBuild| (build.articles, build.stories, build.next_story_id);
        if empty().next_story_id < newest.next_story_id && sizes(&built) != sizes(newest) {
            let onward = NewsBuild { next_story_id: newest.next_story_id, ..empty() };
            built = publish(job, extraction.as_ref(), onward, last.as_ref(), weights).await?;
        }
        kept = Some(built.id);
    }
    store.discard_runs_before(layout::NEWS, kept.as_deref()).await
}

async fn has_only_items(job: &Engine) -> Result<bool> {
    let is_empty = async |folder| anyhow::Ok(job.store().fetch_files(&folder).await?.is_empty());
    Ok(is_empty(layout::pages()).await? && !is_empty(layout::items()).await?)
}

async fn publish(
    job: &Engine,
    extraction: Option<&Extraction>,
    mut build: NewsBuild,
    last: Option<&NewsBuild>,
    weights: &BTreeMap<String, f64>,
) -> Result<NewsBuild> {
    let (engine, started, first_new) = (job.fresh(Tuning::AsWritten), Instant::now(), build.next_story_id);
    add_inputs(&engine, extraction).await?;
    if let Err(error) = write(&engine, &mut build, last, weights).await {
        job.store().discard(&build.folder()).await;
        return Err(error);
    }
    job.store().publish(build.folder(), &build).await?;
    report::say(format!(
        "Built {} ({} new) from {} in {}",
        count(build.stories, "story"),
        report::number((build.next_story_id - first_new) as u64),
        count(build.articles, "article"),
        report::elapsed(started.elapsed()),
    ));
    if build.articles == 0 {
        report::warn("no stored page is an article. The table `sites` says what they are; `news poll` reads feeds");
    }
    Ok(build)
}

/// Adds `items` and the tables behind `documents`.
async fn add_inputs(engine: &Engine, extraction: Option<&Extraction>) -> Result<()> {
    Catalog::new(engine, None).add(Table::Items).await?;
    if let Some(extraction) = extraction {
        return Catalog::of_extraction(engine, extraction).add_parsed_pages().await.map(drop);
    }
    // Some feeds have items and no pages. The parsed pages of none have the right columns.
    engine.add_fetches("pages", &[]).await?;
    engine.add_view(sql_file!("1_extract/responses"), &[]).await?;
    engine.add_step(sql_file!("1_extract/parsed_pages"), &[("file", "".into())]).await?;

    engine.add_batch(
        "page_status",
        no_rows(fields([("url", Utf8), ("fetch_id", Int64), ("problem", Utf8), ("duplicate_of", Utf8)])),
    )?;
    engine.add_batch("link_targets", no_rows(fields([("key", Utf8), ("url", Utf8)])))?;
    let numbers = || DataType::new_list(Int64, true);
    engine
        .add_batch("page_edits", no_rows(fields([("fetch_id", Int64), ("repeated", numbers()), ("edits", numbers())])))
}

async fn write(
    engine: &Engine,
    build: &mut NewsBuild,
    last: Option<&NewsBuild>,
    weights: &BTreeMap<String, f64>,
) -> Result<()> {
    #[derive(Deserialize)]
    struct Used {
        language: String,
        articles: u64,
    }
    add_last_build(engine, build, last).await?;
    let given: ArrayRef = Arc::new(Float64Array::from_iter_values(weights.values().copied()));
    engine
        .add_batch("weights", RecordBatch::try_from_iter([("source", strings(weights.keys())), ("weight", given)])?)?;
    let mut run = Run::start(&jobs::NEWS, engine, build.folder())?;
    while let Some(step) = run.next_in_rust().await? {
        match step.rust_module() {
            Some("clusters") => engine.add_computed(step.name(), clusters::of_articles(engine)).await?,
            Some("story_ids") => {
                engine.add_computed(step.name(), story_ids::assign(engine, &mut build.next_story_id)).await?;
            }
            _ => return Err(step.unknown_module()),
        }
    }
    (build.articles, build.stories) = (run.rows(Table::Articles.name())?, run.rows(Table::Stories.name())?);
    let used: Vec<Used> = engine::rows(engine.context().table("languages").await?).await?;
    build.language = used.iter().rev().max_by_key(|own| own.articles).map(|own| own.language.clone());
    build.languages = used.into_iter().map(|own| own.language).collect();
    index::write(engine, build, last).await
}

/// Its stories keep their ids, and its articles' texts need not be scanned again, which is most of the work.
async fn add_last_build(engine: &Engine, build: &NewsBuild, last: Option<&NewsBuild>) -> Result<()> {
    match last {
        Some(last) => engine.add_files("last_articles", &[last.table(Table::Articles.name())]).await?,
        None => engine.add_batch("last_articles", no_rows(fields([("url", Utf8), ("story_id", Int64)])))?,
    }
    if let Some(last) = last.filter(|last| last.version == build.version) {
        let features = last.table(sql_file!("news/article_features").stored_name());
        return engine.add_files("last_features", &[features]).await;
    }
    let columns = [("url", Utf8), ("digest", Int64), ("signature", Binary), ("terms", DataType::new_list(Int64, true))];
    engine.add_batch("last_features", no_rows(fields(columns)))
}
