//! Gives each page a bag of its own words and its neighbours'.
//!
//! If the pages and their links fit in memory, they stand for those bags. Otherwise a task makes those of each range of pages.

use std::sync::Arc;

use anyhow::Result;

use super::ranges::{self, Range};
use crate::engine::{Action, Common, Engine, Piece, Source, Step, Task, Timer, Tuning, sql_file};
use crate::udf::LinkedBags;

/// The steps that it is made of.
pub(super) const PARTS: [&str; 2] = ["own_bags", "link_evidence"];

pub(super) async fn hold(engine: &Engine, step: &Step) -> Result<()> {
    let (timer, table) = (Timer::start(step.name()), async |name| engine.context().table(name).await);
    let bags = LinkedBags::load(table(PARTS[0]).await?, table(PARTS[1]).await?, table("vocabulary").await?);
    engine.add(step.name(), Arc::new(bags.await?))?;
    timer.stop_after(engine.rows_in(PARTS[0])?);
    Ok(())
}

pub(super) async fn write(engine: &Engine, step: &Step) -> Result<()> {
    let (parts, loads) = (sql_file!("2_graph/sharding/bag_parts"), sql_file!("2_graph/sharding/page_loads"));
    engine.tuned(Tuning::AsWritten).add_step(parts, &[]).await?;
    engine.add_step(loads, &[]).await?;
    // A page's bags are held several times over while they are added up.
    let ranges = ranges::plan(engine, loads.name(), engine.budget().part() / 4).await?;
    let (pieces, mut scanned) = (engine.pieces(parts.name())?, 0);
    let task = |range: &Range| {
        let own: Vec<Piece> = range.pieces_among(&pieces);
        scanned += own.iter().map(|piece| piece.bytes as u64).sum::<u64>();
        let actions = vec![Action::Send(sql_file!("2_graph/sharding/linked_bags"))];
        let inputs = range.inputs()?.table(parts.name(), Source::Step(own));
        Ok(Task { inputs, actions, target: engine.step_target(), failure: None })
    };
    let tasks = ranges.iter().map(task).collect::<Result<_>>()?;
    tracing::info!(target: "wordloom::step", ranges = ranges.len(), scanned, "page_ranges");
    let common = Common { tuning: Tuning::Streaming, inputs: Default::default() };
    let outcome = engine.run_tasks(step.name(), common, tasks, None).await?;
    engine.delete_steps(&[parts.name(), loads.name()]).await?;
    engine.add_pieces(step.name(), outcome.pieces).await.map(drop)
}
