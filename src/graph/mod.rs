//! Runs `sql/graph/` over an extraction, and writes the result as a snapshot.

mod edges;

use std::time::Instant;

use anyhow::{Result, bail};
use datafusion::prelude::DataFrame;

use crate::engine::{self, Catalog, Engine, Table, sql_file};
use crate::error::wrong_call;
use crate::extract;
use crate::report::{self, count};
use crate::settings::{ExtractSettings, GraphSettings};
use crate::store::{Extraction, Snapshot, Store, layout};

pub(crate) async fn run(store: &Store, reading: &ExtractSettings, settings: &GraphSettings) -> Result<()> {
    let extraction = extract::run(store, reading).await?;
    if extraction.documents == 0 {
        let left_out = extract::left_out(store, &extraction).await?;
        let reasons: Vec<String> =
            left_out.reasons().iter().map(|(reason, urls, _)| format!("{reason}: {urls}")).collect();
        bail!(
            "no stored page is a document ({}), so there is no graph to build. \
             `wordloom inspect URL` explains a page; crawl or import pages that have text",
            reasons.join("; ")
        );
    }

    let started = Instant::now();
    let id = layout::new_id();
    let snapshot = match build(store, &extraction, settings, &id).await {
        Ok(snapshot) => snapshot,
        Err(error) => {
            store.discard(&layout::graph(&id)).await;
            return Err(error);
        }
    };
    store.publish(layout::graph(&id), &snapshot).await?;
    summarise(store, &snapshot, started);
    Ok(())
}

async fn build(store: &Store, extraction: &Extraction, settings: &GraphSettings, id: &str) -> Result<Snapshot> {
    let engine = Engine::new(store)?;
    let mut catalog = Catalog::of_extraction(&engine, extraction);
    for table in [Table::Documents, Table::Keywords, Table::Links] {
        catalog.add(table).await?;
    }
    engine.add("chosen", chosen_documents(&engine, settings.filter.as_deref()).await?.into_view())?;
    let documents = engine.add_step(sql_file!("graph/corpus"), &[]).await?;
    if documents == 0 {
        bail!(
            "--where leaves no document that is not a duplicate. Try the condition with `wordloom sql` on `documents`"
        );
    }

    let pruning = settings.pruning(documents);
    let link_ends = engine.add_step(sql_file!("graph/neighbours"), &[]).await?;
    engine.add_step(sql_file!("graph/page_keywords"), &[]).await?;
    let words =
        engine.add_step(sql_file!("graph/vocabulary"), &[("min_pages", i64::from(pruning.min_pages).into())]).await?;
    engine.add_step(sql_file!("graph/page_words"), &[]).await?;
    engine.add_step(sql_file!("graph/bags"), &[]).await?;

    let mut snapshot = Snapshot {
        id: id.to_owned(),
        name: settings.name.clone(),
        created: chrono::Utc::now(),
        extraction: extraction.id.clone(),
        filter: settings.filter.clone(),
        pruning,
        counts_only: settings.counts_only,
        documents,
        words,
        edges: 0,
    };
    engine
        .write(engine.query(sql_file!("graph/words"), &[]).await?, layout::part(&snapshot.table("words"), 0), |_| {})
        .await?;
    snapshot.edges = edges::write(&engine, &snapshot, link_ends).await?;
    Ok(snapshot)
}

async fn chosen_documents(engine: &Engine, filter: Option<&str>) -> Result<DataFrame> {
    let documents = engine.context().table("documents").await?;
    let Some(filter) = filter else { return Ok(documents) };
    let chosen = documents.parse_sql_expr(filter).and_then(|condition| documents.filter(condition));
    chosen.map_err(|error| wrong_call(format!("--where: {}", engine::explain(error))))
}

fn summarise(store: &Store, snapshot: &Snapshot, started: Instant) {
    let name = snapshot.name.as_ref().map(|name| format!(" `{name}`")).unwrap_or_default();
    report::say(format!(
        "Built the graph{name} of {} in {}: {}, {}",
        count(snapshot.documents, "document"),
        report::elapsed(started.elapsed()),
        count(snapshot.words, "word"),
        count(snapshot.edges, "edge"),
    ));
    let pruning = snapshot.pruning;
    if pruning.min_pages > 1 || pruning.min_count > 1 {
        report::say(format!(
            "  kept words of {} or more (--min-pages) and pairs of weight {} or more (--min-count)",
            count(pruning.min_pages.into(), "page"),
            pruning.min_count
        ));
    }
    report::say(format!("  in {}", store.address(&layout::graph(&snapshot.id))));
    if snapshot.edges == 0 {
        report::warn("the graph has no edges. Lower --min-pages and --min-count, or collect more pages");
    }
}
