//! Runs a step that reads a view of `bag_products`, and opens its sums into pairs of words.
//!
//! Bags that fit in memory are multiplied whole, by all cores. Otherwise each task multiplies a shard of
//! them and writes its sums out, and those are added up in ranges of words. Both ways give the same rows.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};

use super::page_bags;
use super::ranges::{self, Range};
use crate::base::report::Progress;
use crate::engine::{Action, Common, Inputs, Outcome, Piece, Run, Source, Step, Target, Task, Tuning, sql_file};
use crate::store::layout;

/// A product holds bags in about half of their bytes, and may take one and a half parts for each core.
const SHRINKS_BY: usize = 3;
/// Its index counts the items in 32 bits.
const MOST_HELD: usize = 40 << 30;

/// A view like `SELECT … FROM bag_products('bags', …, 'words')`.
struct Product {
    view: &'static Step,
    bags: &'static [String],
    words: &'static str,
}

impl Product {
    fn of(view: &'static Step) -> Option<Self> {
        let (words, bags) = view.quoted_inputs.split_last()?;
        Some(Self { view, bags, words })
    }
}

/// The products of one job, which share the partial sums of their bags.
#[derive(Default)]
pub(super) struct Products {
    /// It is decided once, since a product may free bags when it has their sums.
    is_sharded: Option<bool>,
    /// By the table of bags and that of words.
    partial_sums: BTreeMap<(&'static str, &'static str), Vec<Piece>>,
    pairs: BTreeMap<&'static str, u64>,
}

impl Products {
    /// How many pairs a step saw, before any pruning.
    pub(super) fn pairs_of(&self, step: &str) -> u64 {
        self.pairs.get(step).copied().unwrap_or(0)
    }

    /// Whether the bags so far, and what `page_bags` is made of, are too many to hold at once.
    pub(super) fn is_sharded(&mut self, run: &Run<'_>) -> Result<bool> {
        if let Some(decided) = self.is_sharded {
            return Ok(decided);
        }
        let (engine, products) = (run.engine(), run.steps().iter().filter_map(Product::of));
        let bags = products.flat_map(|product| product.bags).map(String::as_str).chain(page_bags::PARTS);
        let made: BTreeSet<&str> = bags.filter(|name| engine.has(name)).collect();
        let bytes = made.iter().map(|name| Ok(bytes_of(&engine.pieces(name)?))).sum::<Result<usize>>()?;
        let room = (SHRINKS_BY * engine.budget().part() * engine.budget().cores).min(MOST_HELD);
        Ok(*self.is_sharded.insert(bytes > room || engine.is_on_a_cluster()))
    }

    /// If the step sorts its rows, that holds within each range of source words, and the ranges are in order.
    pub(super) async fn run(&mut self, run: &mut Run<'_>, step: &'static Step) -> Result<()> {
        let read = run.reads(step, &[]);
        let all: Vec<Product> = run.steps().iter().filter_map(Product::of).collect();
        let own = all.iter().find(|product| read.contains(product.view.name()));
        let own = own.with_context(|| format!("{} reads no view of bag_products", step.file))?;
        let pairs = if self.is_sharded(run)? {
            self.multiply_shards(run, &all).await?;
            self.merge(run, step, own).await?
        } else {
            multiply_whole(run, step, own).await?
        };
        self.pairs.insert(step.name(), pairs);
        Ok(())
    }

    /// For all bags that are made so far, so that those which only products read can go.
    async fn multiply_shards(&mut self, run: &Run<'_>, all: &[Product]) -> Result<()> {
        let engine = run.engine();
        for (bags, words) in all.iter().flat_map(|own| own.bags.iter().map(|bags| (bags.as_str(), own.words))) {
            if !engine.has(bags) || !engine.has(words) || self.partial_sums.contains_key(&(bags, words)) {
                continue;
            }
            let pieces = engine.pieces(bags)?;
            let limit = ranges::share(engine, bytes_of(&pieces), 2 * engine.budget().part());
            let task = |shard| Task {
                inputs: Inputs::default().table("shard", Source::Step(shard)),
                actions: vec![Action::Send(sql_file!("2_graph/sharding/partial_sums"))],
                target: engine.step_target(),
                failure: None,
            };
            let inputs = Inputs::default().table("words", engine.source(words)?);
            let tasks = shards(pieces, limit).into_iter().map(task).collect();
            let outcome =
                engine.run_tasks("products", Common { tuning: Tuning::Streaming, inputs }, tasks, None).await?;
            self.partial_sums.insert((bags, words), outcome.pieces);
            let views: Vec<&str> = all.iter().filter(|own| own.words == words).map(|own| own.view.name()).collect();
            if run.readers_left(bags).into_iter().all(|reader| !run.reads(reader, &views).contains(bags)) {
                engine.delete_steps(&[bags]).await?;
            }
        }
        Ok(())
    }

    /// Returns the number of pairs.
    async fn merge(&self, run: &mut Run<'_>, step: &'static Step, product: &Product) -> Result<u64> {
        let (engine, folder) = (run.engine(), run.folder_of(step));
        let sums = product.bags.iter().filter_map(|bags| self.partial_sums.get(&(bags.as_str(), product.words)));
        engine.add_pieces("partial_sums", sums.flatten().cloned().collect()).await?;
        let loads = sql_file!("2_graph/sharding/word_loads");
        engine.add_step(loads, &[]).await?;
        let ranges = ranges::plan(engine, loads.name(), engine.budget().part() / 2).await?;
        engine.delete_steps(&[loads.name()]).await?;

        let (pieces, (inputs, actions)) = (engine.pieces("partial_sums")?, run.as_task(step, &[product.view.name()])?);
        let merging = [
            Action::Paced("gathered_sums".to_owned(), sql_file!("2_graph/sharding/gathered_sums")),
            Action::Paced(product.view.name().to_owned(), sql_file!("2_graph/sharding/merged_sums")),
        ];
        let task = |(number, range): (usize, Range)| {
            let own = Source::Step(range.pieces_among(&pieces));
            let target = match step.is_stored() {
                true => Target::File(layout::part(&folder, number).into(), step.header.access),
                false => engine.step_target(),
            };
            let actions = [&merging[..], &actions].concat();
            Ok(Task { inputs: range.inputs()?.table("partial_sums", own), actions, target, failure: None })
        };
        let tasks = ranges.into_iter().enumerate().map(task).collect::<Result<_>>()?;
        let Outcome { pieces, pairs } =
            engine.run_tasks(step.name(), Common { tuning: Tuning::Streaming, inputs }, tasks, None).await?;
        run.note_rows(step, pieces.iter().map(|piece| piece.rows).sum());
        match step.is_stored() {
            true => engine.add_files(step.name(), &[folder]).await?,
            false => drop(engine.add_pieces(step.name(), pieces).await?),
        }
        match product.bags.iter().all(|bags| run.readers_left(bags).len() <= 1) {
            true => engine.delete_steps(&["partial_sums"]).await?,
            false => engine.forget(&["partial_sums"])?,
        }
        Ok(pairs)
    }
}

/// Returns the number of pairs.
async fn multiply_whole(run: &mut Run<'_>, step: &'static Step, product: &Product) -> Result<u64> {
    let (engine, pairs) = (run.engine().tuned(Tuning::Streaming), Arc::new(AtomicU64::new(0)));
    let progress = Mutex::new(Progress::start(step.name(), "words", Some(run.rows(product.words)?)));
    let counted = Arc::clone(&pairs);
    let count = move |words, pairs| {
        progress.lock().unwrap_or_else(PoisonError::into_inner).advance(words);
        counted.fetch_add(pairs, Ordering::Relaxed);
    };
    engine.add_paced(product.view.name(), engine.query(product.view.file, &[]).await?, count).await?;
    run.run_query(step).await?;
    // It can be read only once.
    engine.forget(&[product.view.name()])?;
    Ok(pairs.load(Ordering::Relaxed))
}

fn bytes_of(pieces: &[Piece]) -> usize {
    pieces.iter().map(|piece| piece.bytes).sum()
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
