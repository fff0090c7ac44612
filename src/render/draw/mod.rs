//! Pictures of a graph, as SVG and as HTML that needs no server.

mod changes;
mod chart;
mod file;
mod labels;
mod layout;
mod picture;
mod plot;
mod quotes;
mod script;
mod sketch;

use std::path::PathBuf;

use anyhow::{Result, bail};

pub(crate) use changes::sketch as sketch_changes;
pub(crate) use chart::Chart;
pub(crate) use file::{File, is_picture};
pub(crate) use picture::Picture;
pub(crate) use plot::Plot;
pub(crate) use quotes::Quotes;
pub(crate) use script::SCRIPT;
pub(crate) use sketch::sketch;

use crate::base::error::wrong_call;
use crate::base::report::number;
use crate::engine::Engine;
use crate::query::change::Comparison;
use crate::query::selection::Focus;
use crate::store::manifest::Snapshot;

pub(crate) const STYLE: &str = include_str!("../../../assets/style.css");

/// More could not be read, and take long to lay out.
pub(crate) const MOST_WORDS_DRAWN: usize = 1_000;

#[derive(Debug)]
pub(crate) struct DrawSettings {
    pub(crate) output: PathBuf,
    pub(crate) focus: Focus,
    pub(crate) since: Option<String>,
    pub(crate) passages: u32,
}

pub(crate) async fn run(engine: &Engine, snapshot: Option<&str>, options: &DrawSettings) -> Result<()> {
    if options.focus.size() > MOST_WORDS_DRAWN {
        return Err(wrong_call(format!(
            "a drawing holds {} words at most. Lower --top, or take more to Gephi with `wordloom export -o graph.gexf`",
            number(MOST_WORDS_DRAWN as u64)
        )));
    }
    let (file, store) = (File::create(&options.output)?, engine.store());
    let snapshot = store.snapshot(snapshot).await?;
    let (sketch, old) = match &options.since {
        None => (sketch(engine, &snapshot, &options.focus).await?, None),
        Some(old) => {
            let old = store.snapshot(Some(old)).await?;
            let comparison = changes::compare(engine, [&old, &snapshot], &options.focus).await?;
            (sketch_changes(engine, [&old, &snapshot], &comparison, &options.focus).await?, Some(old))
        }
    };
    write(engine, file, sketch, &snapshot, old.as_ref(), options.passages).await
}

/// Draws what `diff` has listed.
pub(crate) async fn changes(
    engine: &Engine,
    file: File,
    [old, new]: [&Snapshot; 2],
    comparison: &Comparison,
    passages: u32,
) -> Result<()> {
    let focus = Focus { around: comparison.around.clone(), ..Focus::default() };
    write(engine, file, sketch_changes(engine, [old, new], comparison, &focus).await?, new, Some(old), passages).await
}

async fn write(
    engine: &Engine,
    file: File,
    sketch: sketch::Sketch,
    snapshot: &Snapshot,
    old: Option<&Snapshot>,
    passages: u32,
) -> Result<()> {
    if sketch.nodes.is_empty() {
        bail!("the graph has no words. Run `wordloom graph --min-pages 1 --min-count 1`, or collect more pages");
    }
    let picture = Picture::new(sketch);
    let quotes = match file.is_html() {
        true => quotes::of_ties(engine, &picture, snapshot, old, passages).await?,
        false => Vec::new(),
    };
    file.write_picture(&picture, &quotes)
}
