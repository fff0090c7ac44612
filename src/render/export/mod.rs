//! Writes the graph for other programs, or `pages` as WARC.

mod archive;
mod destination;
mod rule_file;
mod rules;
pub(crate) mod settings;
mod synonyms;
mod xml;

use std::io::Write;

use anyhow::{Context, Result};
use datafusion::prelude::{DataFrame, col, lit};

pub(crate) use destination::Destination;

use crate::base::error::wrong_call;
use crate::base::report::{self, count};
use crate::engine::{Engine, Tuning, sql_file};
use crate::query::lookup::Lookup;
use crate::query::selection::{self, Focus, Measure};
use crate::render::export::settings::{EXPANSION_CUT_OFF, EXPANSIONS_PER_WORD, ExportFormat, ExportSettings};
use crate::render::output::{Format, Output};
use crate::tables::Table;
use destination::Stream;

/// Gephi and networkx labour from here on.
const MANY_EDGES: u64 = 1_000_000;

pub(crate) async fn run(
    job: &Engine,
    snapshot: Option<&str>,
    settings: &ExportSettings,
    destination: Destination,
) -> Result<()> {
    let format = settings.format;
    if format == ExportFormat::Warc && snapshot.is_some() {
        return Err(wrong_call("WARC holds all of `pages`, whatever the snapshot; leave out --snapshot"));
    }
    let mut stream = destination.open(format != ExportFormat::Warc)?;
    let written = match format {
        ExportFormat::Warc => archive::write(job.store(), &mut stream, destination.is_gzip()).await?,
        _ => write_graph(job, snapshot, settings, format, &mut stream).await?,
    };
    stream.finish()?;
    let place = destination.finish().await?;
    report::say(format!("Wrote {} to {place}", written.what));
    written.notes.iter().for_each(report::say);
    Ok(())
}

struct Written {
    what: String,
    notes: Vec<String>,
}

async fn write_graph(
    job: &Engine,
    snapshot: Option<&str>,
    settings: &ExportSettings,
    format: ExportFormat,
    stream: &mut Stream,
) -> Result<Written> {
    let engine = job.fresh(Tuning::AsWritten);
    let mut lookup = Lookup::open(&engine, snapshot).await?;
    let chosen = chosen_words(&mut lookup, &settings.focus).await?;
    if settings.synonyms {
        return synonyms::write(&mut lookup, settings, chosen, stream).await;
    }
    let nodes = add_nodes(&mut lookup, chosen, &settings.blocked).await?;
    let is_rules = format == ExportFormat::Rules;
    let least = settings.min_score.unwrap_or(if is_rules { EXPANSION_CUT_OFF } else { f64::MIN });
    lookup.catalog.add(Table::Edges).await?;
    lookup.catalog.add_non_neighbours().await?;
    engine.add_view(sql_file!("queries/export/strong_edges"), &[("min_score", least.into())]).await?;
    let per_word = settings.per_word.map(u32::from).or(is_rules.then_some(EXPANSIONS_PER_WORD));
    let edges = match per_word {
        Some(limit) => best_edges(&engine, limit, settings.focus.by, is_rules).await?,
        None => engine.context().table("strong_edges").await?,
    };
    if is_rules {
        return rules::write(&mut lookup, nodes, least, settings.inflections, stream).await;
    }

    let edges = edges.sort_by(vec![col("source"), col("target")])?;
    let words = engine.context().table("nodes").await?.sort_by(vec![col("word")])?;
    let rows = |format| Output::standard(Some(format));
    let edges = match format {
        ExportFormat::Csv => rows(Format::Csv).stream(edges, Box::new(stream.clone())).await?,
        ExportFormat::Json => {
            write!(stream, r#"{{"directed":false,"multigraph":false,"graph":{{}},"nodes":"#)?;
            rows(Format::Json).stream(words.with_column_renamed("word", "id")?, Box::new(stream.clone())).await?;
            write!(stream, r#","edges":"#)?;
            let edges = rows(Format::Json).stream(edges, Box::new(stream.clone())).await?;
            writeln!(stream, "}}")?;
            edges
        }
        _ => xml::write(format, words, edges, settings.score_as_weight, stream).await?,
    };
    let (mut notes, is_for_gephi) = (Vec::new(), matches!(format, ExportFormat::Graphml | ExportFormat::Gexf));
    if is_for_gephi && !settings.score_as_weight && !lookup.snapshot.counts_only {
        notes
            .push("  `weight` is the classic count, and may be 0. For Gephi's layouts, pass --score-as-weight.".into());
    }
    if edges == 0 {
        notes.push("warning: no edge is left. Lower --min-score, or choose more words".into());
    }
    if is_for_gephi && edges > MANY_EDGES {
        notes.push("  That is a lot for one program to open. --per-word 5 or --top 2000 keeps the best.".into());
    }
    Ok(Written { what: format!("{} and {}", count(nodes, "word"), count(edges, "edge")), notes })
}

/// None stands for all.
async fn chosen_words(lookup: &mut Lookup<'_>, focus: &Focus) -> Result<Option<Vec<String>>> {
    if !focus.is_given() {
        return Ok(None);
    }
    let size = if focus.top.is_none() && focus.community.is_some() { u32::MAX as usize } else { focus.size() };
    Ok(Some(selection::select(lookup, focus, size).await?.words.into_iter().map(|own| own.word).collect()))
}

/// Adds `nodes`: the chosen rows of `words`, less the blocked ones in any spelling. Returns how many there are.
async fn add_nodes(lookup: &mut Lookup<'_>, chosen: Option<Vec<String>>, blocked: &[String]) -> Result<u64> {
    lookup.catalog.add(Table::Words).await?;
    let engine = lookup.engine;
    let mut nodes = engine.context().table(Table::Words.name()).await?;
    if let Some(words) = chosen {
        nodes = nodes.filter(col("word").in_list(words.iter().map(lit).collect(), false))?;
    }
    if !blocked.is_empty() {
        let found = lookup.words(&blocked.iter().map(String::as_str).collect::<Vec<_>>()).await?;
        let known: Vec<_> = found.iter().flatten().map(lit).collect();
        report::say(format!("Of {}, the graph has {}", count(blocked.len() as u64, "blocked word"), known.len()));
        nodes = nodes.filter(col("word").in_list(known, true))?;
    }
    engine.add("nodes", nodes.clone().into_view())?;
    Ok(nodes.count().await.context("cannot read the graph's words")? as u64)
}

/// Also adds `nearest`: each word's best neighbours.
async fn best_edges(engine: &Engine, limit: u32, by: Measure, for_rules: bool) -> Result<DataFrame> {
    let parameters = [
        ("limit", i64::from(limit).into()),
        ("by_weight", (by == Measure::Weight).into()),
        ("for_rules", for_rules.into()),
    ];
    engine.add_step(sql_file!("queries/export/nearest"), &parameters).await?;
    engine.query(sql_file!("queries/export/best_edges"), &[]).await
}
