//! Runs `metasearch`, with the store's own search as one of its engines.

use anyhow::Result;

use super::options::{ExtractOptions, JobFile, MetasearchOptions};
use super::setup::Setup;
use crate::base::paging::Paging;
use crate::base::report;
use crate::engine::Engine;
use crate::query::search::{self, Filter, Method, Searcher, Use};
use crate::render::output::{Output, print_merged};
use crate::stages::extract;
use crate::stages::metasearch::{self, Hit, Merged, MetasearchSettings};
use crate::store::Store;
use crate::web::url_key;

/// About a page of an engine's results. With fewer, a page's rank would depend on `-n`.
const OWN_RESULTS: usize = 20;

pub(super) async fn run(setup: &Setup, options: MetasearchOptions, job: JobFile) -> Result<()> {
    let output = Output::new(options.format, options.output.clone())?;
    let settings = options.over(job.metasearch, job.crawl, setup.resources.budget.memory)?;
    let reading = ExtractOptions::default().over(job.extract)?;
    if !settings.engines.is_empty() {
        Store::open_or_create(setup.location.clone()).await?;
    }
    let answer = async |engine: &Engine| {
        let store = engine.store();
        let knows_engines = store.newest_extraction().await?.is_some_and(|own| !own.is_of_format_1());
        if !knows_engines && !store.reading_names().await?.is_empty() {
            // Engines are found by `extract`. Pages without text must not keep the others from being asked.
            if let Err(error) = setup.work(async |own| extract::run(own, &reading).await).await {
                report::warn(format!("store: {}", crate::base::error::describe(&error)));
            }
        }
        let show = async |merged: &[Merged]| match output.is_table() && !output.is_file() {
            true => print_merged(merged),
            false => output.write_batch(engine, metasearch::rows(merged)?).await,
        };
        metasearch::run(engine, &settings, own_hits(engine, &settings).await?, show).await
    };
    setup.work(answer).await
}

/// None if the store has no index.
async fn own_hits(engine: &Engine, settings: &MetasearchSettings) -> Result<Option<Vec<Hit>>> {
    if engine.store().newest_index().await?.is_none() {
        return Ok(None);
    }
    let searcher =
        Searcher::open(engine, &Method { is_plain: false, snapshot: None, model: None }, Use::OneQuery).await?;
    let passing = Filter::default().apply(engine, &searcher.collection).await?;
    let paging = Paging { size: Some(settings.limit.max(OWN_RESULTS)), page: 1 };
    let hit = |own: search::Hit| Hit {
        key: url_key(&own.url),
        snippet: own.snippet(""),
        title: own.title.unwrap_or_default(),
        url: own.url,
    };
    Ok(Some(searcher.search(&settings.query, &passing, paging).await?.hits.into_iter().map(hit).collect()))
}
