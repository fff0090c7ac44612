//! The answers that are more than one plain table.

use std::io::Write;

use anyhow::Result;
use datafusion::prelude::DataFrame;
use serde::Deserialize;

use crate::base::display::printable;
use crate::base::report::{self, count};
use crate::engine::{self, Engine};
use crate::query::search::Filter;
use crate::render::output::Output;
use crate::{query, web};

/// Says the advice if there is no row.
pub(super) async fn rows_or(rows: DataFrame, advice: &str, output: &Output) -> Result<()> {
    if output.write(rows).await? == 0 {
        report::say(advice);
    }
    Ok(())
}

pub(super) async fn status(engine: &Engine, output: &Output) -> Result<()> {
    let status = query::status::of(engine).await?;
    output.print(&status.tables)?;
    if status.has_sources && output.is_table() {
        output.begin_another()?;
        sources(engine, output).await?;
    }
    status.advice.iter().for_each(report::say);
    Ok(())
}

pub(super) async fn sources(engine: &Engine, output: &Output) -> Result<()> {
    let advice = "The store has no sources. Name some with `wordloom news poll URL`.";
    rows_or(query::sources::health(engine).await?, advice, output).await
}

pub(super) async fn top_stories(engine: &Engine, filter: &Filter, limit: u32, output: &Output) -> Result<()> {
    let (stories, note) = query::top_stories::ranked(engine, filter, limit).await?;
    output.write(stories).await?;
    note.into_iter().for_each(report::say);
    if engine.store().sources().await?.iter().any(|source| source.url.parse().is_ok_and(|url| web::is_demo(&url))) {
        report::say(web::DEMO_NEWS_NOTICE);
    }
    Ok(())
}

pub(super) async fn templates(rows: DataFrame, output: &Output) -> Result<()> {
    #[derive(Deserialize)]
    struct Template {
        host: Option<String>,
        template: u64,
        pages: u64,
        url: String,
        pattern: String,
    }

    if !output.is_table() {
        return output.write(rows).await.map(drop);
    }
    let templates: Vec<Template> = engine::rows(rows).await?;
    let mut out = std::io::stdout().lock();
    for Template { host, template, pages, url, pattern } in &templates {
        let host = host.as_deref().unwrap_or("no host");
        let heading = format!("{host}, template {template}: {}, such as {url}", count(*pages, "page"));
        writeln!(out, "{}", printable(&heading))?;
        pattern.lines().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
        writeln!(out)?;
    }
    if templates.is_empty() {
        report::say(
            "No template was learnt. One takes five HTML pages of one design on a host; `sites` lists the hosts.",
        );
    }
    Ok(())
}
