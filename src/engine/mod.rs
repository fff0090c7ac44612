//! DataFusion over a store: sessions, the SQL files, and the ways to run them here or on a cluster.

mod address;
#[cfg(feature = "cluster")]
pub(crate) mod cluster;
mod compact_sorts;
mod dataflow;
mod hints;
mod named_files;
mod pool;
mod remote;
mod resources;
mod rows;
mod shortage;
mod sink;
mod sizes;
mod small_batches;
mod source;
mod spill;
mod sql_files;
mod steps;
mod tasks;
mod trace;
mod tuning;
mod wide_rows;
mod workspace;

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use arrow::record_batch::RecordBatch;
use datafusion::catalog::{
    CatalogProvider, CatalogProviderList, MemoryCatalogProvider, MemoryCatalogProviderList, MemorySchemaProvider,
};
use datafusion::common::ScalarValue;
use datafusion::datasource::TableProvider;
use datafusion::execution::SessionStateBuilder;
use datafusion::execution::memory_pool::{MemoryConsumer, MemoryReservation};
use datafusion::prelude::{DataFrame, SessionContext, col, lit};
use object_store::path::Path;

pub(crate) use address::Address;
pub(crate) use dataflow::{Job, Run, Step};
pub(crate) use hints::explain;
pub(crate) use remote::{Executors, JobPaths};
pub(crate) use resources::{Budget, LEAST_PER_CORE, Resources};
pub(crate) use rows::{
    fields, for_each_row, from_rows, no_rows, null_as_default, one_batch, only_row, rows, rows_of, strings,
};
pub(crate) use shortage::OutOfMemory;
pub(crate) use sink::Target;
pub(crate) use small_batches::{BATCH_BYTES, Lazy};
pub(crate) use source::{Piece, Source};
pub(crate) use spill::SpillFolder;
#[cfg(test)]
pub(crate) use sql_files::expand_macros;
pub(crate) use sql_files::{Materialize, SqlFile, sql_file};
pub(crate) use tasks::{Action, Common, Inputs, Outcome, Task, Watcher};
pub(crate) use trace::Timer;
pub(crate) use tuning::Tuning;
pub(crate) use workspace::{Workspace, runtime_builder};

use crate::store::Store;

/// Values for a query's `$name` placeholders.
pub(crate) type Parameters<'a> = &'a [(&'a str, ScalarValue)];

/// A session: a set of tables and a tuning.
pub(crate) struct Engine {
    context: SessionContext,
    workspace: Arc<Workspace>,
    cluster: Option<Arc<dyn Executors>>,
    tuning: Tuning,
    tables: Arc<Tables>,
}

struct Tables {
    catalogs: Arc<dyn CatalogProviderList>,
    /// Of those that are no views.
    sources: Mutex<HashMap<String, Source>>,
}

impl Tables {
    fn none() -> Arc<Self> {
        let (catalogs, catalog) = (MemoryCatalogProviderList::new(), MemoryCatalogProvider::new());
        let _ = catalog.register_schema("public", Arc::new(MemorySchemaProvider::new()));
        catalogs.register_catalog("datafusion".to_owned(), Arc::new(catalog));
        Arc::new(Self { catalogs: Arc::new(catalogs), sources: Mutex::default() })
    }
}

/// Registers the functions that DataFusion lacks.
pub(crate) type Functions = fn(&SessionContext);

pub(crate) fn context_from(builder: SessionStateBuilder, functions: Functions) -> SessionContext {
    let context = SessionContext::new_with_state(builder.with_default_features().build());
    functions(&context);
    context
}

impl Engine {
    /// The first session of a job, which works within these resources, or on the cluster if there is one.
    pub(crate) async fn start(
        store: &Store,
        resources: &Resources,
        functions: Functions,
        cluster: Option<Arc<dyn Executors>>,
    ) -> Result<Self> {
        resources.budget.limit_parsing();
        let workspace = Workspace::of_driver(store, resources, functions, cluster.is_some()).await?;
        Ok(Self::session(Arc::new(workspace), cluster, Tuning::Usual, None, Tables::none()))
    }

    /// Clears up after the job, and explains its error.
    pub(crate) async fn finish<T>(self, result: Result<T>) -> Result<T> {
        self.workspace.clear(self.is_on_a_cluster()).await;
        result.map_err(|error| self.explain(error))
    }

    /// With a number of partitions, its queries run in this process.
    fn session(
        workspace: Arc<Workspace>,
        cluster: Option<Arc<dyn Executors>>,
        tuning: Tuning,
        partitions: Option<usize>,
        tables: Arc<Tables>,
    ) -> Self {
        let builder = || SessionStateBuilder::new().with_runtime_env(Arc::clone(&workspace.runtime));
        let build = |builder| context_from(builder, workspace.functions).state();
        let mut state = match (&cluster, partitions) {
            (Some(cluster), None) => build(cluster.prepare(builder(), tuning)),
            _ => {
                let local = || build(builder().with_physical_optimizer_rule(Arc::new(compact_sorts::CompactSorts)));
                let mut state = workspace.local_state.get_or_init(local).clone();
                *state.config_mut() = tuning.config(partitions.unwrap_or(workspace.budget.cores));
                state
            }
        };
        state.register_catalog_list(Arc::clone(&tables.catalogs));
        let context = SessionContext::new_with_state(state);
        if tuning != Tuning::Usual {
            // It takes nested joins apart, and may put the largest table on the side that is held.
            context.remove_optimizer_rule("eliminate_cross_join");
        }
        Self { context, workspace, cluster, tuning, tables }
    }

    /// Another session of the same job, with no tables.
    pub(crate) fn fresh(&self, tuning: Tuning) -> Self {
        Self::session(Arc::clone(&self.workspace), self.cluster.clone(), tuning, None, Tables::none())
    }

    /// The same, but with no cluster.
    pub(crate) fn in_this_process(&self) -> Self {
        Self::session(Arc::clone(&self.workspace), None, Tuning::Usual, None, Tables::none())
    }

    /// The same tables, planned in another way. What either session adds, both have.
    pub(crate) fn tuned(&self, tuning: Tuning) -> Self {
        Self::session(Arc::clone(&self.workspace), self.cluster.clone(), tuning, None, Arc::clone(&self.tables))
    }

    fn on_one_core(workspace: Arc<Workspace>, tuning: Tuning) -> Self {
        Self::session(workspace, None, tuning, Some(1), Tables::none())
    }

    /// Another session of the same job, with these tables of this one.
    pub(crate) async fn fork(&self, tuning: Tuning, tables: &[&str]) -> Result<Self> {
        let fork = self.fresh(tuning);
        fork.share(self, tables).await?;
        Ok(fork)
    }

    pub(crate) fn context(&self) -> &SessionContext {
        &self.context
    }

    pub(crate) fn store(&self) -> &Store {
        &self.workspace.store
    }

    /// Of the cores that do the work, wherever they are.
    pub(crate) fn budget(&self) -> Budget {
        self.cluster.as_ref().map_or(self.workspace.budget, |cluster| cluster.budget())
    }

    /// The same error, or its cure if it is a lack of memory or of room.
    pub(crate) fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        self.workspace.explain(error)
    }

    pub(crate) fn is_on_a_cluster(&self) -> bool {
        self.cluster.is_some()
    }

    fn job(&self) -> Result<JobPaths> {
        Ok(JobPaths::new(self.store(), &self.workspace.scratch()?.1))
    }

    /// Counts memory that the caller is about to take against the limit, until the result is dropped.
    pub(crate) fn reserve(&self, purpose: &str, bytes: usize) -> Result<MemoryReservation> {
        let reservation = MemoryConsumer::new(purpose).register(&self.workspace.runtime.memory_pool);
        reservation.try_grow(bytes)?;
        Ok(reservation)
    }

    fn sources(&self) -> MutexGuard<'_, HashMap<String, Source>> {
        self.tables.sources.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn has(&self, table: &str) -> bool {
        self.context.table_exist(table).unwrap_or(false)
    }

    pub(crate) fn source(&self, table: &str) -> Result<Source> {
        self.sources().get(table).cloned().with_context(|| format!("`{table}` is neither stored nor a step"))
    }

    pub(crate) async fn add_source(&self, name: &str, source: Source) -> Result<()> {
        self.add(name, self.provider(&source).await?)?;
        self.sources().insert(name.to_owned(), source);
        Ok(())
    }

    /// Makes Parquet files of the store a table. A folder stands for the files that its manifest lists.
    pub(crate) async fn add_files(&self, name: &str, paths: &[Path]) -> Result<()> {
        let mut files = Vec::new();
        for path in paths {
            match path.extension() {
                Some("parquet") => files.push(path.clone()),
                _ => files.extend(self.store().table_files(path).await?.into_iter().map(|file| file.location)),
            }
        }
        self.add_source(name, Source::files(&files)).await
    }

    /// Makes the rows that a step stored in a run's folder a table again.
    pub(crate) async fn add_stored_step(&self, file: SqlFile, run: &Path) -> Result<()> {
        self.add_files(file.name(), &[run.clone().join(file.stored_name())]).await
    }

    /// For a few rows, which travel with each query that reads them.
    pub(crate) fn add_batch(&self, name: &str, batch: RecordBatch) -> Result<()> {
        self.add(name, source::in_memory(vec![batch])?)
    }

    pub(crate) fn add(&self, name: &str, table: Arc<dyn TableProvider>) -> Result<()> {
        self.forget(&[name])?;
        self.context.register_table(name, table)?;
        Ok(())
    }

    /// Adds a view of a table's rows that have one of these values. As literals, they let row groups be skipped.
    pub(crate) async fn add_matching(
        &self,
        name: &str,
        table: &str,
        column: &str,
        values: impl IntoIterator<Item = &String>,
    ) -> Result<()> {
        let values = values.into_iter().collect::<BTreeSet<_>>().into_iter().map(lit).collect();
        self.add(name, self.context.table(table).await?.filter(col(column).in_list(values, false))?.into_view())
    }

    /// Makes a SQL file a view, under the file's name.
    pub(crate) async fn add_view(&self, file: SqlFile, parameters: Parameters<'_>) -> Result<()> {
        self.add(file.name(), self.query(file, parameters).await?.into_view())
    }

    pub(crate) async fn query(&self, file: SqlFile, parameters: Parameters<'_>) -> Result<DataFrame> {
        Ok(self.context.sql(&file.sql()?).await?.with_param_values(parameters.to_vec())?)
    }

    pub(crate) async fn alias(&self, name: &str, table: &str) -> Result<()> {
        self.copy_table(name, self, table).await
    }

    /// Lets this session read tables of another.
    pub(crate) async fn share(&self, other: &Self, names: &[&str]) -> Result<()> {
        for name in names {
            self.copy_table(name, other, name).await?;
        }
        Ok(())
    }

    /// The same, under another name.
    pub(crate) async fn copy_table(&self, name: &str, other: &Self, table: &str) -> Result<()> {
        let source = other.source(table).ok();
        self.add(name, other.context.table_provider(table).await?)?;
        self.sources().extend(source.map(|source| (name.to_owned(), source)));
        Ok(())
    }

    /// Frees the memory of steps that are done with.
    pub(crate) fn forget(&self, names: &[&str]) -> Result<()> {
        for name in names {
            self.context.deregister_table(*name)?;
            self.sources().remove(*name);
        }
        Ok(())
    }

    /// For a job that runs for long. No step that any of its sessions has made may be read later.
    pub(crate) async fn delete_all_steps(&self) -> Result<()> {
        let (store, folder) = self.workspace.scratch()?;
        store.delete(&store.files(folder).await?.into_iter().map(|file| file.location).collect::<Vec<_>>()).await
    }

    /// As `forget`, and deletes their scratch files. No view and no other session may read them later.
    pub(crate) async fn delete_steps(&self, names: &[&str]) -> Result<()> {
        for name in names {
            let files = self.pieces(name)?.into_iter().filter_map(|piece| Path::parse(piece.file?).ok());
            let files: Vec<Path> = files.collect();
            if !files.is_empty() {
                self.workspace.scratch()?.0.delete(&files).await?;
            }
        }
        self.forget(names)
    }
}

#[cfg(test)]
mod step_tests;
