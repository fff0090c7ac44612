//! `news build`: runs `sql/news/` over an extraction and the feeds' items, and publishes `articles` and `stories`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use arrow::array::{ArrayRef, Float32Array, Float64Array, Int64Array, RecordBatch};
use arrow::datatypes::DataType::{self, Binary, Int64, Utf8};
use serde::Deserialize;

use super::{clusters, vectors};
use crate::base::report::{self, count};
use crate::engine::{Engine, SqlFile, Tuning, fields, no_rows, sql_file, strings};
use crate::parse::page;
use crate::stages::extract;
use crate::store::manifest::{ExtractSettings, NewsBuild};
use crate::store::{Access, Role, layout};
use crate::tables::{Catalog, Table};

/// Its vector as an article and as a group, its chief terms twice, and its share of the terms' counts.
const BYTES_PER_ARTICLE: usize = 2_000;

pub(crate) async fn run(job: &Engine, reading: &ExtractSettings, weights: &BTreeMap<String, f64>) -> Result<()> {
    let store = job.store();
    let build = async |_: &mut _| {
        let (engine, last) = (job.fresh(Tuning::AsWritten), store.newest_news_build().await?);
        add_inputs(&engine, reading).await?;
        let (started, mut build) = (Instant::now(), NewsBuild::after(last.as_ref(), page::VERSION));
        if let Err(error) = write(&engine, &mut build, last.as_ref(), weights).await {
            store.discard(&layout::news_build(&build.id)).await;
            return Err(error);
        }
        store.publish(layout::news_build(&build.id), &build).await?;
        // The one before stays, since somebody may be reading it.
        store.discard_runs_before(layout::NEWS, last.as_ref().map(|last| last.id.as_str())).await?;
        let new = build.next_story_id - last.map_or(1, |last| last.next_story_id);
        report::say(format!(
            "Built {} ({} new) from {} in {}",
            count(build.stories, "story"),
            report::number(new as u64),
            count(build.articles, "article"),
            report::elapsed(started.elapsed()),
        ));
        if build.articles == 0 {
            report::warn("no stored page is an article. The table `sites` says what they are; `news poll` reads feeds");
        }
        Ok(())
    };
    store.leased(Role::News, build).await
}

/// Adds `items` and the tables behind `documents`.
async fn add_inputs(engine: &Engine, reading: &ExtractSettings) -> Result<()> {
    Catalog::new(engine, None).add(Table::Items).await?;
    let is_empty = async |folder| anyhow::Ok(engine.store().fetch_files(&folder).await?.is_empty());
    if !is_empty(layout::pages()).await? || is_empty(layout::items()).await? {
        let extraction = extract::bring_up_to_date(engine, reading).await?;
        return Catalog::of_extraction(engine, &extraction).add_readings().await.map(drop);
    }
    // Some feeds have items and no pages. The readings of none have the right columns.
    engine.add_fetches("pages", &[]).await?;
    engine.add_view(sql_file!("extract/answers"), &[]).await?;
    engine.add_step(sql_file!("extract/readings"), &[("file", "".into())]).await?;

    engine.add_batch(
        "standing",
        no_rows(fields([("url", Utf8), ("fetch_id", Int64), ("problem", Utf8), ("duplicate_of", Utf8)])),
    )?;
    engine.add_batch("targets", no_rows(fields([("key", Utf8), ("url", Utf8)])))?;
    let numbers = || DataType::new_list(Int64, true);
    engine.add_batch("revisions", no_rows(fields([("fetch_id", Int64), ("repeated", numbers()), ("edits", numbers())])))
}

async fn write(
    engine: &Engine,
    build: &mut NewsBuild,
    last: Option<&NewsBuild>,
    weights: &BTreeMap<String, f64>,
) -> Result<()> {
    let reader = engine.fork(Tuning::Pages, &["readings", "standing", "targets", "revisions", "items"]).await?;
    reader.add_step(sql_file!("news/listed"), &[]).await?;
    reader.add_view(sql_file!("news/pieces"), &[]).await?;
    reader.add_step(sql_file!("news/reports"), &[]).await?;
    add_wordings(&reader, build, last).await?;
    engine.share(&reader, &["reports", "wordings"]).await?;
    for file in [sql_file!("news/numbered"), sql_file!("news/reprints"), sql_file!("news/precedence")] {
        engine.add_step(file, &[]).await?;
    }
    reader.share(engine, &["precedence"]).await?;
    reader.add_step(sql_file!("news/terms"), &[]).await?;
    let groups = add_clusters(engine, &reader).await?;
    engine.add_step(sql_file!("news/placed"), &[]).await?;
    add_story_ids(engine, groups, last, &mut build.next_story_id).await?;

    reader.share(engine, &["placed", "story_ids"]).await?;
    let articles = reader.query(sql_file!("news/articles"), &[]).await?;
    build.articles = reader.add_stored("articles", articles, build.table("articles"), Access::Scan).await?;
    let given: ArrayRef = Arc::new(Float64Array::from_iter_values(weights.values().copied()));
    engine
        .add_batch("weights", RecordBatch::try_from_iter([("source", strings(weights.keys())), ("weight", given)])?)?;
    let stories = engine.query(sql_file!("news/stories"), &[]).await?;
    build.stories = engine.add_stored("stories", stories, build.table("stories"), Access::Lookup).await?;
    build.languages = languages(engine).await?;
    // The texts make room for the sort of the index.
    drop(reader);
    engine.delete_steps(&["reports"]).await?;
    keep(engine, build, sql_file!("news/indexed"), Access::Scan).await?;
    keep(engine, build, sql_file!("news/postings"), Access::Lookup).await.map(drop)
}

async fn keep(engine: &Engine, build: &NewsBuild, file: SqlFile, access: Access) -> Result<u64> {
    engine.add_stored(file.name(), engine.query(file, &[]).await?, build.table(file.name()), access).await
}

/// Scanning the texts is most of the work, so that is done only for the articles that the last build lacked.
async fn add_wordings(engine: &Engine, build: &NewsBuild, last: Option<&NewsBuild>) -> Result<()> {
    match last.filter(|last| last.version == build.version) {
        Some(last) => engine.add_files("last_wordings", &[last.table("wordings")]).await?,
        None => {
            let terms = || DataType::new_list(Int64, true);
            let columns =
                [("url", Utf8), ("digest", Int64), ("signature", Binary), ("terms", terms()), ("index_terms", terms())];
            engine.add_batch("last_wordings", no_rows(fields(columns)))?;
        }
    }
    engine.add_view(sql_file!("news/known"), &[]).await?;
    engine.add_view(sql_file!("news/fresh"), &[]).await?;
    keep(engine, build, sql_file!("news/wordings"), Access::Scan).await.map(drop)
}

async fn languages(engine: &Engine) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Used {
        language: String,
    }
    let used: Vec<Used> = engine.step_rows(sql_file!("news/languages")).await?;
    Ok(used.into_iter().map(|own| own.language).collect())
}

fn numbers(values: impl IntoIterator<Item = i64>) -> ArrayRef {
    Arc::new(Int64Array::from_iter_values(values))
}

/// Reads `terms`, and adds `clusters`. Each is named by its earliest article's id.
async fn add_clusters(engine: &Engine, reader: &Engine) -> Result<BTreeSet<i64>> {
    let _memory = engine.reserve("stories", reader.rows_in("terms")? as usize * BYTES_PER_ARTICLE)?;
    let articles = vectors::read(reader).await?;
    reader.delete_steps(&["terms"]).await?;
    let found = clusters::find(&articles);
    let names = || found.iter().map(|(earliest, _)| articles[*earliest].id);
    let columns = [
        ("id", numbers(articles.iter().map(|article| article.id))),
        ("group_id", numbers(names())),
        ("centrality", Arc::new(Float32Array::from_iter_values(found.iter().map(|(_, own)| (own * 1e4).round())))),
    ];
    engine.add_rows("clusters", RecordBatch::try_from_iter(columns)?).await?;
    Ok(names().collect())
}

/// A story's id goes to the group that has most of its articles. No id is ever used for another story.
async fn add_story_ids(
    engine: &Engine,
    groups: BTreeSet<i64>,
    last: Option<&NewsBuild>,
    next_id: &mut i64,
) -> Result<()> {
    #[derive(Deserialize)]
    struct Heir {
        group_id: i64,
        story_id: i64,
        shared: u64,
    }
    let (mut ids, mut taken) = (BTreeMap::new(), HashSet::new());
    if let Some(last) = last {
        engine.add_files("last_articles", &[last.table("articles")]).await?;
        let mut heirs: Vec<Heir> = engine.step_rows(sql_file!("news/heirs")).await?;
        heirs.sort_by_key(|heir| (Reverse(heir.shared), heir.story_id, heir.group_id));
        for Heir { group_id, story_id, .. } in heirs {
            if !ids.contains_key(&group_id) && taken.insert(story_id) {
                ids.insert(group_id, story_id);
            }
        }
    }
    for group in groups {
        ids.entry(group).or_insert_with(|| std::mem::replace(next_id, *next_id + 1));
    }
    let columns = [("group_id", numbers(ids.keys().copied())), ("story_id", numbers(ids.values().copied()))];
    engine.add_rows("story_ids", RecordBatch::try_from_iter(columns)?).await
}
