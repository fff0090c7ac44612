//! Work that needs no shuffle: one file of pages, one range of words. A task takes one core, here or on the cluster.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, bail};
use datafusion::common::ScalarValue;
use datafusion::physical_plan::execute_stream;
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use futures::{StreamExt, TryStreamExt};
use object_store::path::Path;
use serde::{Deserialize, Serialize};
use tokio::task::JoinSet;

use super::sink::Target;
use super::source::{Piece, Source};
use super::trace::{Timer, note_spills};
use super::tuning::PAGES_PER_BATCH;
use super::workspace::Workspace;
use super::{Engine, Parameters, SqlFile, Tuning};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Action {
    /// The file becomes a view under this name.
    View(String, SqlFile),
    /// The same, with its rows in small batches and their `pairs` added up. See `Engine::add_paced`.
    Paced(String, SqlFile),
    /// The file's rows go to the task's target, after those that were sent before.
    Send(SqlFile),
}

impl Action {
    pub(crate) fn view(file: SqlFile) -> Self {
        Self::View(file.name().to_owned(), file)
    }
}

/// The tables and the parameters that SQL files get.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Inputs {
    tables: BTreeMap<String, Source>,
    parameters: BTreeMap<String, Parameter>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Parameter {
    Switch(Option<bool>),
    Number(Option<i64>),
    Text(Option<String>),
}

impl Inputs {
    pub(crate) fn table(mut self, name: &str, source: Source) -> Self {
        self.tables.insert(name.to_owned(), source);
        self
    }

    pub(crate) fn parameters(mut self, parameters: Parameters<'_>) -> Result<Self> {
        for (name, value) in parameters {
            let value = match value.clone() {
                ScalarValue::Boolean(switch) => Parameter::Switch(switch),
                ScalarValue::Int64(number) => Parameter::Number(number),
                ScalarValue::Utf8(text) => Parameter::Text(text),
                other => bail!("a task cannot take {other:?} for ${name}"),
            };
            self.parameters.insert((*name).to_owned(), value);
        }
        Ok(self)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Task {
    pub(crate) inputs: Inputs,
    pub(crate) actions: Vec<Action>,
    pub(crate) target: Target,
    /// What an error says first, if its cause may be one file.
    pub(crate) failure: Option<String>,
}

/// What the tasks of one step have in common.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Common {
    pub(crate) tuning: Tuning,
    pub(crate) inputs: Inputs,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outcome {
    /// In the order of the tasks.
    pub(crate) pieces: Vec<Piece>,
    /// The total of the paced views.
    pub(crate) pairs: u64,
}

/// Is shown the rows that tasks send in this process.
pub(crate) type Watcher = Arc<dyn Fn(&arrow::record_batch::RecordBatch) + Send + Sync>;

impl Engine {
    /// These tables of this session, for tasks.
    pub(crate) fn inputs(&self, tables: &[&str]) -> Result<Inputs> {
        tables.iter().try_fold(Inputs::default(), |inputs, name| Ok(inputs.table(name, self.source(name)?)))
    }

    pub(crate) async fn run_tasks(
        &self,
        step: &str,
        common: Common,
        tasks: Vec<Task>,
        watcher: Option<Watcher>,
    ) -> Result<Outcome> {
        let timer = Timer::start(step);
        let outcomes = match &self.cluster {
            _ if tasks.is_empty() => Vec::new(),
            Some(cluster) => cluster.run_tasks(self.job()?, common, tasks).await?,
            None => self.run_tasks_here(Arc::new(common), tasks, watcher).await?,
        };
        let pairs = outcomes.iter().map(|outcome| outcome.pairs).sum();
        Ok(Outcome { pieces: timer.stop(outcomes.into_iter().flat_map(|outcome| outcome.pieces).collect()), pairs })
    }

    async fn run_tasks_here(
        &self,
        common: Arc<Common>,
        tasks: Vec<Task>,
        watcher: Option<Watcher>,
    ) -> Result<Vec<Outcome>> {
        let (mut waiting, mut running, mut done) = (tasks.into_iter().enumerate(), JoinSet::new(), BTreeMap::new());
        loop {
            for (number, task) in waiting.by_ref().take(self.budget().cores - running.len()) {
                let (workspace, common, watcher) = (Arc::clone(&self.workspace), Arc::clone(&common), watcher.clone());
                running.spawn(async move { (number, task.run(workspace, &common, watcher).await) });
            }
            match running.join_next().await.transpose()? {
                None => return Ok(done.into_values().collect()),
                Some((number, Ok(outcome))) => drop(done.insert(number, outcome)),
                Some((_, Err(error))) => {
                    running.shutdown().await;
                    return Err(error);
                }
            }
        }
    }
}

impl Task {
    pub(crate) async fn run(
        self,
        workspace: Arc<Workspace>,
        common: &Common,
        watcher: Option<Watcher>,
    ) -> Result<Outcome> {
        let outcome = self.perform(Engine::on_one_core(workspace, common.tuning), common, watcher).await;
        match self.failure {
            Some(failure) => outcome.context(failure),
            None => outcome,
        }
    }

    async fn perform(&self, engine: Engine, common: &Common, watcher: Option<Watcher>) -> Result<Outcome> {
        if let (Tuning::Pages, Some(Source::Fetches(files))) = (common.tuning, self.inputs.tables.get("pages")) {
            let rows = engine.rows_per_batch(files.iter().map(Path::parse).collect::<Result<_, _>>()?).await?;
            let state = engine.context.state_ref();
            let config = state.read().config().clone();
            // Each core of the machine may parse a page of the batch.
            *state.write().config_mut() = config.with_batch_size(rows.clamp(1, PAGES_PER_BATCH));
        }
        let mut parameters = Vec::new();
        for inputs in [&common.inputs, &self.inputs] {
            for (name, source) in &inputs.tables {
                engine.add_source(name, source.clone()).await?;
            }
            parameters.extend(inputs.parameters.iter().map(|(name, value)| match value.clone() {
                Parameter::Switch(switch) => (name.as_str(), ScalarValue::Boolean(switch)),
                Parameter::Number(number) => (name.as_str(), ScalarValue::Int64(number)),
                Parameter::Text(text) => (name.as_str(), ScalarValue::Utf8(text)),
            }));
        }
        let (pairs, mut plans) = (Arc::new(AtomicU64::new(0)), Vec::new());
        for action in &self.actions {
            match action {
                Action::View(name, file) => engine.add(name, engine.query(*file, &parameters).await?.into_view())?,
                Action::Paced(name, file) => {
                    let pairs = Arc::clone(&pairs);
                    let count = move |_, more| {
                        pairs.fetch_add(more, Ordering::Relaxed);
                    };
                    engine.add_paced(name, engine.query(*file, &parameters).await?, count).await?;
                }
                Action::Send(file) => plans.push(engine.query(*file, &parameters).await?.create_physical_plan().await?),
            }
        }
        let streams = plans.iter().map(|plan| execute_stream(Arc::clone(plan), engine.context.task_ctx()));
        let mut sent = streams.collect::<Result<Vec<_>, _>>()?;
        let schema = sent.first().context("a task sends nothing")?.schema();
        // Only the first rows are new work. Those that follow are taken over from an earlier run.
        let watched = sent.remove(0).inspect_ok(move |rows| watcher.iter().for_each(|watch| watch(rows)));
        let rows = RecordBatchStreamAdapter::new(schema, watched.chain(futures::stream::iter(sent).flatten()));
        let mut pieces = engine.workspace.drain(Box::pin(rows), &self.target).await?;
        plans.iter().for_each(|plan| note_spills(plan, &mut pieces));
        Ok(Outcome { pieces, pairs: pairs.load(Ordering::Relaxed) })
    }
}
