//! The pages that are most like one page, and what the explorer shows of a page or a topic.

use anyhow::{Result, anyhow};
use datafusion::prelude::DataFrame;
use serde::{Deserialize, Serialize};

use super::lookup::UnknownWord;
use crate::classify::run::verdict_columns;
use crate::engine::{self, Catalog, Engine, Table, Tuning, sql_file};
use crate::output::Output;
use crate::report;
use crate::text::shorten;
use crate::web::url_key;

/// The URL of the document that was asked for, in any spelling, without its scheme, or by a URL that redirects to it.
pub(crate) async fn find_document(job: &Engine, asked: &str) -> Result<String> {
    #[derive(Deserialize)]
    struct Found {
        url: String,
    }
    let engine = job.fresh(Tuning::AsWritten);
    Catalog::new(&engine, None).add_sources().await?;
    for scheme in if asked.contains("://") { &[""][..] } else { &["", "https://", "http://"] } {
        let key = url_key(&format!("{scheme}{}", asked.trim()));
        if let Some(Found { url }) =
            engine::rows(engine.query(sql_file!("ask/document"), &[("key", key.into())]).await?).await?.pop()
        {
            return Ok(url);
        }
    }
    Err(anyhow!(UnknownWord(format!(
        "{asked} is no document of this store. `wordloom inspect` tells what became of a URL."
    ))))
}

pub(crate) async fn run(job: &Engine, asked: &str, limit: u32, output: &Output) -> Result<()> {
    let (url, engine) = (find_document(job, asked).await?, job.fresh(Tuning::Usual));
    if output.write(query(&engine, &url, limit).await?).await? == 0 {
        report::say("No other page shares a keyword or a topic with it.");
    }
    Ok(())
}

/// Adds `documents`, `keywords` and `verdicts`, which is empty before any `classify run`.
async fn query(engine: &Engine, url: &str, limit: u32) -> Result<DataFrame> {
    let mut catalog = Catalog::new(engine, None);
    for table in [Table::Documents, Table::Keywords] {
        catalog.add(table).await?;
    }
    match engine.store().newest_classification().await? {
        Some(run) => engine.add_files("verdicts", &[run.table("verdicts")]).await?,
        None => engine.add_batch("verdicts", engine::no_rows(verdict_columns()))?,
    }
    engine.query(sql_file!("ask/similar"), &[("url", url.into()), ("limit", i64::from(limit).into())]).await
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Vote {
    pub(crate) topic: String,
    pub(crate) score: f64,
    pub(crate) confident: bool,
}

/// A page in a list.
#[derive(Deserialize, Serialize)]
pub(crate) struct Listed {
    pub(crate) url: String,
    pub(crate) title: Option<String>,
    pub(crate) score: f64,
}

const OPENING_CHARS: usize = 300;

#[derive(Deserialize, Serialize)]
pub(crate) struct Profile {
    pub(crate) url: String,
    pub(crate) title: Option<String>,
    pub(crate) language: Option<String>,
    pub(crate) opening: String,
    #[serde(default)]
    pub(crate) topics: Vec<Vote>,
    #[serde(default)]
    pub(crate) keywords: Vec<String>,
    #[serde(default)]
    pub(crate) similar: Vec<Listed>,
}

pub(crate) async fn profile(job: &Engine, asked: &str, limit: u32) -> Result<Profile> {
    let (url, engine) = (find_document(job, asked).await?, job.fresh(Tuning::Usual));
    let similar = engine::rows(query(&engine, &url, limit).await?).await?;
    let profile: Profile =
        engine::only_row(engine.query(sql_file!("ask/profile"), &[("url", url.into())]).await?).await?;
    let body = profile.title.as_ref().and_then(|title| profile.opening.strip_prefix(title)?.strip_prefix('\n'));
    let opening = shorten(body.unwrap_or(&profile.opening).trim_start(), OPENING_CHARS);
    Ok(Profile { similar, opening, ..profile })
}
