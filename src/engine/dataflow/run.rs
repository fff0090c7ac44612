//! Runs a job's steps in order, and frees each temporary table after its last reader.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};
use datafusion::common::ScalarValue;
use datafusion::prelude::DataFrame;
use object_store::path::Path;

use super::job::{Job, prerequisites};
use super::step::Step;
use crate::base::report::Progress;
use crate::engine::tasks::{Action, Inputs};
use crate::engine::{Engine, Parameters, Timer};

/// The caller takes turns with it: `next_in_rust` runs queries until a step needs the caller's code.
pub(crate) struct Run<'a> {
    engine: &'a Engine,
    job: &'static Job,
    steps: &'static [Step],
    /// Where the stored steps go.
    folder: Path,
    parameters: BTreeMap<String, ScalarValue>,
    /// Views never wait, since they are part of their readers.
    waiting: Vec<&'static Step>,
    /// The step that the caller is running.
    handed_out: Option<&'static Step>,
    /// Steps whose table the caller gave.
    given: BTreeSet<&'static str>,
    /// Steps that are one table under two names.
    shared: BTreeSet<&'static str>,
    rows: BTreeMap<&'static str, u64>,
    progress: Progress,
}

impl<'a> Run<'a> {
    /// The engine has the job's inputs. A step whose table it has too is not run.
    pub(crate) fn start(job: &'static Job, engine: &'a Engine, folder: Path) -> Result<Self> {
        let steps = job.steps()?;
        let given: BTreeSet<&str> = steps.iter().map(Step::name).filter(|name| engine.has(name)).collect();
        let waiting: Vec<&Step> = steps.iter().filter(|step| !step.is_view() && !given.contains(step.name())).collect();
        let progress = Progress::start(job.name, "steps", Some(waiting.len() as u64));
        let (parameters, shared, rows) = Default::default();
        Ok(Self { engine, job, steps, folder, parameters, waiting, handed_out: None, given, shared, rows, progress })
    }

    pub(crate) fn engine(&self) -> &'a Engine {
        self.engine
    }

    pub(crate) fn steps(&self) -> &'static [Step] {
        self.steps
    }

    pub(crate) fn set(&mut self, parameters: Parameters<'_>) {
        self.parameters.extend(parameters.iter().map(|(name, value)| ((*name).to_owned(), value.clone())));
    }

    pub(crate) fn parameter(&self, name: &str) -> Result<&ScalarValue> {
        self.parameters.get(name).with_context(|| format!("nothing sets ${name}"))
    }

    /// How many a step gave, even if it has been freed since.
    pub(crate) fn rows(&self, step: &str) -> Result<u64> {
        let uncounted = || {
            format!(
                "the rows of `{step}` were not counted. Those of views, of inputs and of files that a @rust step stores are not"
            )
        };
        self.rows.get(step).copied().with_context(uncounted)
    }

    /// For a step that the caller has stored.
    pub(crate) fn note_rows(&mut self, step: &Step, rows: u64) {
        self.rows.insert(step.name(), rows);
    }

    pub(crate) fn folder_of(&self, step: &Step) -> Path {
        self.folder.clone().join(step.file.stored_name())
    }

    /// Runs one step and what it needs, all of which must be plain queries.
    pub(crate) async fn until(&mut self, name: &'static str) -> Result<()> {
        let mut needed = BTreeSet::from([name]);
        for step in self.steps.iter().rev().filter(|step| !self.given.contains(step.name())) {
            if needed.contains(step.name()) {
                needed.extend(prerequisites(self.steps, step).into_iter().map(Step::name));
            }
        }
        while let Some(step) = self.waiting.iter().copied().find(|step| needed.contains(step.name())) {
            if step.header.rust.is_some() {
                bail!("`{name}` needs {}, which is no plain query", step.file);
            }
            self.run(step).await?;
        }
        Ok(())
    }

    /// Runs steps up to one that has a `@rust`, whose table the caller then adds. None is the end of the job.
    pub(crate) async fn next_in_rust(&mut self) -> Result<Option<&'static Step>> {
        if let Some(step) = self.handed_out.take() {
            if !step.is_stored()
                && let Ok(rows) = self.engine.rows_in(step.name())
            {
                self.note_rows(step, rows);
            }
            self.finish(step).await?;
        }
        while let Some(&step) = self.waiting.first() {
            if step.header.rust.is_some() {
                self.progress.name(step.name());
                self.handed_out = Some(step);
                return Ok(Some(step));
            }
            self.run(step).await?;
        }
        Ok(None)
    }

    async fn run(&mut self, step: &'static Step) -> Result<()> {
        self.progress.name(step.name());
        if !self.skip(step).await? {
            self.run_query(step).await?;
        }
        self.finish(step).await
    }

    /// Runs a step's SQL, and keeps its rows as its header says.
    pub(crate) async fn run_query(&mut self, step: &'static Step) -> Result<()> {
        let (engine, query) = (self.engine_for(step), self.query(step).await?);
        let rows = if !step.header.sets.is_empty() {
            self.set_from(step, query).await?
        } else if step.is_stored() {
            engine.add_stored(step.name(), query, self.folder_of(step), step.header.access).await?
        } else {
            engine.add_temporary(step.name(), query).await?
        };
        self.note_rows(step, rows);
        Ok(())
    }

    async fn skip(&mut self, step: &'static Step) -> Result<bool> {
        let counts = step.header.skip_if_empty.iter().map(|table| self.rows(table)).collect::<Result<Vec<_>>>();
        if !counts.with_context(|| format!("in the @skip_if_empty of {}", step.file))?.contains(&0) {
            return Ok(false);
        }
        if let Some(other) = step.header.instead {
            self.engine.alias(step.name(), other).await?;
            self.shared.extend([step.name(), other]);
        }
        if let Ok(rows) = step.header.instead.map_or(Ok(0), |other| self.rows(other)) {
            self.note_rows(step, rows);
        }
        Ok(true)
    }

    async fn set_from(&mut self, step: &Step, query: DataFrame) -> Result<u64> {
        let timer = Timer::start(step.name());
        let batches = query.collect().await?;
        timer.stop_after(1);
        let row =
            batches.iter().find(|rows| rows.num_rows() > 0).with_context(|| format!("{} gave no row", step.file))?;
        for name in &step.header.sets {
            let column = row.column_by_name(name).with_context(|| format!("{} has no column `{name}`", step.file))?;
            self.set(&[(name, ScalarValue::try_from_array(column, 0)?)]);
        }
        Ok(1)
    }

    async fn finish(&mut self, done: &Step) -> Result<()> {
        self.waiting.retain(|step| step.name() != done.name());
        self.progress.advance(1);
        let read: BTreeSet<&str> = self.waiting.iter().flat_map(|step| self.reads(step, &[])).collect();
        for step in self.steps.iter().filter(|step| !step.is_output() && !self.given.contains(step.name())) {
            let name = step.name();
            let has_own_scratch = || self.engine.pieces(name).is_ok() && !self.shared.contains(name);
            match !read.contains(name) && self.engine.has(name) {
                true if !has_own_scratch() => self.engine.forget(&[name])?,
                true => self.engine.delete_steps(&[name]).await?,
                false => {}
            }
        }
        Ok(())
    }

    /// The tables and views that a step reads, itself or through views other than `opaque`.
    pub(crate) fn reads(&self, step: &'static Step, opaque: &[&str]) -> BTreeSet<&'static str> {
        let mut read: BTreeSet<&str> = step.inputs.iter().map(String::as_str).collect();
        for view in self.steps.iter().rev().filter(|view| view.is_view() && !opaque.contains(&view.name())) {
            if read.contains(view.name()) {
                read.extend(view.inputs.iter().map(String::as_str));
            }
        }
        read
    }

    /// The steps that have yet to read a table, the one that is running included.
    pub(crate) fn readers_left(&self, table: &str) -> Vec<&'static Step> {
        self.waiting.iter().copied().filter(|step| self.reads(step, &[]).contains(table)).collect()
    }

    /// The same tables, with the step's own way of planning.
    pub(crate) fn engine_for(&self, step: &Step) -> Engine {
        self.engine.tuned(step.header.plan.unwrap_or(self.job.plan))
    }

    /// Plans a step, or a view of the job, and first the views that it reads.
    pub(crate) async fn query(&mut self, step: &'static Step) -> Result<DataFrame> {
        self.add_views(step).await?;
        self.plan(step).await
    }

    /// Makes the views that a step reads tables of the engine.
    pub(crate) async fn add_views(&mut self, step: &'static Step) -> Result<()> {
        let read = self.reads(step, &[]);
        for view in self.steps.iter().filter(|view| view.is_view() && read.contains(view.name())) {
            if !self.engine.has(view.name()) && !self.skip(view).await? {
                self.engine.add(view.name(), self.plan(view).await?.into_view())?;
            }
        }
        Ok(())
    }

    async fn plan(&self, step: &Step) -> Result<DataFrame> {
        let query = self.engine_for(step).query(step.file, &self.parameters_of(step)).await;
        query.with_context(|| format!("cannot plan {}", step.file))
    }

    fn parameters_of<'s>(&self, step: &'s Step) -> Vec<(&'s str, ScalarValue)> {
        step.parameters.iter().filter_map(|name| Some((name.as_str(), self.parameters.get(name)?.clone()))).collect()
    }

    /// What a task needs to run a step over a part of its input. The task makes the views `own` in its own way.
    pub(crate) fn as_task(&self, step: &'static Step, own: &[&str]) -> Result<(Inputs, Vec<Action>)> {
        let mut tables = self.reads(step, own);
        tables.retain(|name| !own.contains(name) && !step.header.reads.contains(name));
        let views: Vec<&Step> = self.steps.iter().filter(|view| view.is_view() && tables.remove(view.name())).collect();
        let mut inputs = self.engine.inputs(&Vec::from_iter(tables))?;
        for file in views.iter().chain([&step]) {
            inputs = inputs.parameters(&self.parameters_of(file))?;
        }
        Ok((inputs, views.iter().map(|view| Action::view(view.file)).chain([Action::Send(step.file)]).collect()))
    }
}
