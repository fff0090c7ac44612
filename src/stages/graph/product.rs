//! Runs the sparse product of units, which are pages or passages, and opens its `sums` into pairs of words.
//!
//! Units that fit in memory are multiplied whole, by all cores. Otherwise each task multiplies a shard of
//! them and writes its sums out, and those are added up in ranges of words. Both ways give the same rows.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use datafusion::common::ScalarValue;
use object_store::path::Path;

use super::ranges::{self, Range};
use crate::base::report::Progress;
use crate::engine::{Action, Common, Engine, Inputs, Outcome, Piece, Source, SqlFile, Target, Task, Tuning, sql_file};
use crate::store::{Access, layout};

pub(super) enum Product {
    Whole,
    /// The partial sums of each step of units.
    Sharded(HashMap<&'static str, Vec<Piece>>),
}

/// A SQL file that reads the `sums` of some steps of units, and these tables.
pub(super) struct Pairs {
    pub(super) units: &'static [&'static str],
    pub(super) file: SqlFile,
    pub(super) tables: &'static [&'static str],
    pub(super) parameters: Vec<(&'static str, ScalarValue)>,
}

pub(super) struct Written {
    pub(super) edges: u64,
    /// Before pruning.
    pub(super) pairs: u64,
}

fn bytes_of(pieces: &[Piece]) -> usize {
    pieces.iter().map(|piece| piece.bytes).sum()
}

/// Adds `units`: the bags of these steps.
pub(super) async fn add_units(engine: &Engine, steps: &[&str]) -> Result<()> {
    let mut all: Option<datafusion::prelude::DataFrame> = None;
    for step in steps {
        let bags = engine.context().table(*step).await?.select_columns(&["bag"])?;
        all = Some(if let Some(all) = all { all.union(bags)? } else { bags });
    }
    engine.add("units", all.context("a product needs units")?.into_view())
}

impl Product {
    /// Needs `vocabulary`. It may delete the steps of units.
    pub(super) async fn prepare(engine: &Engine, units: &[&'static str]) -> Result<Self> {
        let budget = engine.budget();
        let total = units.iter().map(|step| Ok(bytes_of(&engine.pieces(step)?))).sum::<Result<usize>>()?;
        if total <= budget.part() * budget.cores && !engine.is_on_a_cluster() {
            return Ok(Self::Whole);
        }
        let mut sums = HashMap::new();
        for step in units {
            let pieces = engine.pieces(step)?;
            let limit = ranges::share(engine, bytes_of(&pieces), budget.part());
            let task = |shard| Task {
                inputs: Inputs::default().table("units", Source::Step(shard)),
                actions: vec![Action::view(sql_file!("graph/sums")), Action::Send(sql_file!("graph/partial_sums"))],
                target: engine.step_target(),
                failure: None,
            };
            let common = Common { tuning: Tuning::Streaming, inputs: engine.inputs(&["vocabulary"])? };
            let tasks = shards(pieces, limit).into_iter().map(task).collect();
            let outcome = engine.run_tasks("products", common, tasks, None).await?;
            engine.delete_steps(&[step]).await?;
            sums.insert(*step, outcome.pieces);
        }
        Ok(Self::Sharded(sums))
    }

    /// Makes the rows a step. If the file sorts them, that holds within each range of source words, and the ranges are in order.
    pub(super) async fn add_step(&self, engine: &Engine, pairs: Pairs) -> Result<()> {
        let name = pairs.file.name();
        if let Self::Sharded(sums) = self {
            let outcome = merge(engine, sums, &pairs, |_| engine.step_target()).await?;
            return engine.add_pieces(name, outcome.pieces).await.map(drop);
        }
        let (whole, _) = multiply(engine, &pairs).await?;
        whole.add_step(pairs.file, &pairs.parameters).await?;
        engine.share(&whole, &[name]).await
    }

    pub(super) async fn write_edges(self, engine: &Engine, pairs: Pairs, folder: &Path) -> Result<Written> {
        if let Self::Sharded(sums) = self {
            let part = |number| Target::File(layout::part(folder, number).into(), Access::Edges);
            let outcome = merge(engine, &sums, &pairs, part).await?;
            engine.delete_steps(&["partial_sums"]).await?;
            return Ok(Written { edges: outcome.pieces.iter().map(|piece| piece.rows).sum(), pairs: outcome.pairs });
        }
        let (whole, total) = multiply(engine, &pairs).await?;
        let query = whole.query(pairs.file, &pairs.parameters).await?;
        let edges = whole.add_stored("edges", query, folder.clone(), Access::Edges).await?;
        engine.delete_steps(pairs.units).await?;
        Ok(Written { edges, pairs: total.load(Ordering::Relaxed) })
    }
}

/// Runs of pieces. Each is filled to the limit, and passes it by less than a piece.
fn shards(pieces: Vec<Piece>, limit: usize) -> Vec<Vec<Piece>> {
    let mut shards: Vec<Vec<Piece>> = Vec::new();
    for piece in pieces {
        match shards.last_mut() {
            Some(shard) if bytes_of(shard) < limit => shard.push(piece),
            _ => shards.push(vec![piece]),
        }
    }
    shards
}

/// A session with `sums`, and the count of its pairs as they pass.
async fn multiply(engine: &Engine, pairs: &Pairs) -> Result<(Engine, Arc<AtomicU64>)> {
    let whole = engine.fork(Tuning::Streaming, &[pairs.tables, pairs.units, &["vocabulary"]].concat()).await?;
    add_units(&whole, pairs.units).await?;
    let words = engine.rows_in("vocabulary")?;
    let (progress, total) = (Mutex::new(Progress::start(pairs.file.name(), "words", Some(words))), Arc::default());
    let counted: Arc<AtomicU64> = Arc::clone(&total);
    let count = move |words, pairs| {
        progress.lock().unwrap_or_else(PoisonError::into_inner).advance(words);
        counted.fetch_add(pairs, Ordering::Relaxed);
    };
    whole.add_paced("sums", whole.query(sql_file!("graph/sums"), &[]).await?, count).await?;
    Ok((whole, total))
}

async fn merge(
    engine: &Engine,
    sums: &HashMap<&str, Vec<Piece>>,
    pairs: &Pairs,
    target: impl Fn(usize) -> Target,
) -> Result<Outcome> {
    engine.add_pieces("partial_sums", pairs.units.iter().flat_map(|step| sums[step].clone()).collect()).await?;
    let ranges = ranges::plan(engine, sql_file!("graph/word_loads"), engine.budget().part() / 2).await?;
    let pieces = engine.pieces("partial_sums")?;
    let task = |(number, range): (usize, Range)| {
        let overlaps =
            |piece: &&Piece| piece.span.is_none_or(|(first, last)| first <= range.last && range.first <= last);
        Ok(Task {
            inputs: range
                .inputs()?
                .table("partial_sums", Source::Step(pieces.iter().filter(overlaps).cloned().collect())),
            actions: vec![
                Action::Paced("gathered".to_owned(), sql_file!("graph/gathered")),
                Action::Paced("sums".to_owned(), sql_file!("graph/merged")),
                Action::Send(pairs.file),
            ],
            target: target(number),
            failure: None,
        })
    };
    let tasks = ranges.into_iter().enumerate().map(task).collect::<Result<_>>()?;
    let inputs = engine.inputs(pairs.tables)?.parameters(&pairs.parameters)?;
    engine.run_tasks(pairs.file.name(), Common { tuning: Tuning::Streaming, inputs }, tasks, None).await
}
