//! Runs a step as one task for each range of pages, from `$first` to `$last`. Its `@reads` has the pages' loads.

use anyhow::{Context, Result};

use super::ranges;
use crate::engine::{Common, Run, Step, Task, Tuning};

pub(super) async fn run(run: &Run<'_>, step: &'static Step) -> Result<()> {
    let (engine, (inputs, actions)) = (run.engine(), run.as_task(step, &[])?);
    let loads = step.header.reads.first().with_context(|| format!("{} needs `@reads page_loads`", step.file))?;
    // A page's bags are held several times over while they are added up.
    let ranges = ranges::plan(engine, loads, engine.budget().part() / 4).await?;
    let task = |range: ranges::Range| {
        Ok(Task { inputs: range.inputs()?, actions: actions.clone(), target: engine.step_target(), failure: None })
    };
    let tasks = ranges.into_iter().map(task).collect::<Result<_>>()?;
    let outcome = engine.run_tasks(step.name(), Common { tuning: Tuning::Streaming, inputs }, tasks, None).await?;
    engine.add_pieces(step.name(), outcome.pieces).await.map(drop)
}
