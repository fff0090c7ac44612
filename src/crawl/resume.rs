//! Rebuilds the frontier from `pages`, which is the crawler's only state.

use anyhow::{Context, Result};
use serde::Deserialize;
use url::Url;

use super::frontier::Frontier;
use crate::engine::{self, Engine, sql_file};
use crate::store::{Store, layout};
use crate::{demo, report};

/// Returns whether earlier runs stored a page within the scope.
pub(super) async fn restore(store: &Store, frontier: &mut Frontier, seeds: &[Url]) -> Result<bool> {
    #[derive(Deserialize)]
    struct Answered {
        key: String,
        is_page: bool,
    }
    #[derive(Deserialize)]
    struct Discovered {
        url: String,
        depth: u32,
    }
    #[derive(Deserialize)]
    struct Attempt {
        key: String,
        last_time: i64,
    }
    let unreadable = || format!("cannot resume from {}", store.address(&layout::pages()));
    let engine = Engine::new(store)?;
    engine.add_fetches("pages", &[layout::pages()]).await?;
    engine.add_view(sql_file!("extract/answers"), &[]).await?;

    let answered = engine.query(sql_file!("crawl/answered"), &[]).await?;
    let mut had_pages = false;
    let mark = |row: Answered| {
        had_pages = had_pages || (row.is_page && Url::parse(&row.key).is_ok_and(|url| frontier.covers(&url)));
        frontier.mark_answered(&row.key);
    };
    engine::for_each_row(answered, mark).await.with_context(unreadable)?;
    let attempts = engine.query(sql_file!("crawl/attempts"), &[]).await?;
    engine::for_each_row(attempts, |row: Attempt| frontier.mark_tried(&row.key, row.last_time)).await?;
    let demo_seeds = demo::seeds();
    if seeds != demo_seeds && demo_seeds.iter().any(|seed| frontier.is_seen(seed)) {
        report::warn(
            "this store holds the demo's pages, which will be in the graph too. For a store of its own, pass --store (STORE= with make)",
        );
    }
    seeds.iter().for_each(|seed| frontier.offer(seed.clone(), 0));

    let discovered = engine.query(sql_file!("crawl/discovered"), &[]).await?;
    let offer = |row: Discovered| {
        // The demo's hosts exist only inside its own crawl, and must never be looked up.
        if let Some(url) = Url::parse(&row.url).ok().filter(|url| seeds == demo_seeds || !demo::serves(url)) {
            frontier.offer(url, row.depth);
        }
    };
    engine::for_each_row(discovered, offer).await.with_context(unreadable)?;
    Ok(had_pages)
}
