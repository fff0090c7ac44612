//! The most important stories, and their articles.

use std::ops::Range;

use anyhow::Result;
use chrono::{DateTime, Utc};
use datafusion::prelude::{DataFrame, col, lit};
use serde::{Deserialize, Serialize};

use crate::engine::{self, Engine, Tuning, sql_file};
use crate::tables::{Catalog, Table};

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Story {
    pub(crate) story_id: i64,
    pub(crate) title: String,
    pub(crate) sources: u64,
    pub(crate) last_seen: Option<DateTime<Utc>>,
    pub(crate) importance: f64,
    /// Its lead first, and then by time.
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
    pub(crate) author: Option<String>,
    pub(crate) language: Option<String>,
    pub(crate) duplicate_of: Option<String>,
    pub(crate) opening: String,
}

pub(crate) enum Which {
    /// These of the most important, which is the first.
    Top(Range<usize>),
    Id(i64),
}

pub(crate) async fn ranked(engine: &Engine, limit: u32) -> Result<DataFrame> {
    Catalog::new(engine, None).add(Table::Stories).await?;
    engine.query(sql_file!("queries/top_stories"), &[("limit", i64::from(limit).into())]).await
}

pub(crate) async fn with_articles(job: &Engine, which: Which) -> Result<Vec<Story>> {
    let engine = job.fresh(Tuning::AsWritten);
    Catalog::new(&engine, None).add(Table::Stories).await?;
    let asked = match which {
        Which::Top(places) => {
            let best = engine.query(sql_file!("queries/top_stories"), &[("limit", (places.end as i64).into())]).await?;
            best.limit(places.start, None)?
        }
        Which::Id(id) => engine.context().table(Table::Stories.name()).await?.filter(col("story_id").eq(lit(id)))?,
    };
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
