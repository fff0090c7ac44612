//! The most important stories, and their articles.

use anyhow::Result;
use chrono::{DateTime, Utc};
use datafusion::prelude::{DataFrame, col, lit};
use serde::{Deserialize, Serialize};

use super::search::Filter;
use crate::base::paging::Paging;
use crate::base::report::count;
use crate::engine::{self, Engine, Tuning, sql_file};
use crate::parse::dates::Precision;
use crate::tables::{Catalog, Table};

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Story {
    pub(crate) story_id: i64,
    pub(crate) title: String,
    pub(crate) sources: u64,
    pub(crate) last_seen: Option<DateTime<Utc>>,
    pub(crate) importance: f64,
    /// Its lead first, and then in the order in which they were surely out.
    #[serde(skip_deserializing)]
    pub(crate) articles: Vec<Article>,
}

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Article {
    #[serde(skip_serializing)]
    story_id: i64,
    pub(crate) url: String,
    pub(crate) source: String,
    pub(crate) title: String,
    pub(crate) published: Option<DateTime<Utc>>,
    pub(crate) precision: Option<Precision>,
    pub(crate) published_by: Option<DateTime<Utc>>,
    pub(crate) may_be_first: bool,
    pub(crate) author: Option<String>,
    pub(crate) language: Option<String>,
    pub(crate) duplicate_of: Option<String>,
    pub(crate) opening: String,
}

/// Adds `articles` and `stories`. With a filter, these are the stories as the articles that pass it have them.
/// Returns what the user should know of that.
async fn add_tables(engine: &Engine, filter: &Filter) -> Result<Option<String>> {
    filter.check()?;
    let build = engine.store().news_build().await?;
    for name in [Table::Articles, Table::Stories].map(Table::name) {
        engine.add_files(name, &[build.table(name)]).await?;
    }
    let table = async |table: Table| engine.context().table(table.name()).await;
    if !build.has_precision() {
        engine
            .add(Table::Articles.name(), engine.query(sql_file!("queries/earlier_articles"), &[]).await?.into_view())?;
    }
    let Some(condition) = filter.on_columns("source", ["appeared", "published_by"]) else { return Ok(None) };
    Catalog::new(engine, None).add_weights(&build.settings)?;
    let passing = table(Table::Articles).await?.filter(condition)?;
    engine.add("period_articles", passing.clone().into_view())?;
    engine.add(Table::Stories.name(), engine.query(sql_file!("queries/period_stories"), &[]).await?.into_view())?;

    let undated = match filter.since.or(filter.until) {
        Some(_) => table(Table::Articles).await?.filter(col("appeared").is_null())?.count().await?,
        None => 0,
    };
    let notes = [
        (passing.count().await? == 0).then(|| "No article passes the filters.".to_owned()),
        (undated > 0).then(|| format!("A period leaves out {} without a date.", count(undated as u64, "article"))),
    ];
    Ok(notes.into_iter().flatten().reduce(|one, other| format!("{one} {other}")))
}

async fn best(engine: &Engine, limit: usize) -> Result<DataFrame> {
    engine.query(sql_file!("queries/top_stories"), &[("limit", (limit as i64).into())]).await
}

/// With a note for the user.
pub(crate) async fn ranked(engine: &Engine, filter: &Filter, limit: u32) -> Result<(DataFrame, Option<String>)> {
    let note = add_tables(engine, filter).await?;
    Ok((best(engine, limit as usize).await?, note))
}

pub(crate) struct Top {
    pub(crate) stories: Vec<Story>,
    /// On all pages.
    pub(crate) total: usize,
    pub(crate) note: Option<String>,
}

pub(crate) async fn page(job: &Engine, filter: &Filter, paging: Paging) -> Result<Top> {
    let engine = job.fresh(Tuning::AsWritten);
    let note = add_tables(&engine, filter).await?;
    let total = engine.context().table(Table::Stories.name()).await?.count().await?;
    let places = paging.of(total);
    let stories = with_articles(&engine, best(&engine, places.end).await?.limit(places.start, None)?).await?;
    Ok(Top { stories, total, note })
}

pub(crate) async fn one(job: &Engine, id: i64) -> Result<Option<Story>> {
    let engine = job.fresh(Tuning::AsWritten);
    add_tables(&engine, &Filter::default()).await?;
    let asked = engine.context().table(Table::Stories.name()).await?.filter(col("story_id").eq(lit(id)))?;
    Ok(with_articles(&engine, asked).await?.pop())
}

async fn with_articles(engine: &Engine, asked: DataFrame) -> Result<Vec<Story>> {
    let mut stories: Vec<Story> = engine::rows(asked.clone()).await?;
    engine.add("asked", asked.into_view())?;
    let add = |article: Article| {
        if let Some(story) = stories.iter_mut().find(|story| story.story_id == article.story_id) {
            story.articles.push(article);
        }
    };
    engine::for_each_row(engine.query(sql_file!("queries/story_articles"), &[]).await?, add).await?;
    Ok(stories)
}
