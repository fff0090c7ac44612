//! DataFusion over a store: the session, our functions, and the SQL files that call them.

mod catalog;
mod functions;
mod hints;
mod rows;
mod sql_files;

use std::sync::Arc;

use anyhow::{Context, Result};
use arrow::datatypes::SchemaRef;
use arrow::record_batch::RecordBatch;
use datafusion::common::ScalarValue;
use datafusion::datasource::file_format::parquet::ParquetFormat;
use datafusion::datasource::listing::{ListingOptions, ListingTable, ListingTableConfig, ListingTableUrl};
use datafusion::datasource::{MemTable, TableProvider};
use datafusion::execution::runtime_env::RuntimeEnvBuilder;
use datafusion::prelude::{DataFrame, SessionConfig, SessionContext};
use futures::TryStreamExt;
use object_store::path::Path;
use url::Url;

pub(crate) use catalog::{Catalog, Table};
pub(crate) use hints::explain;
pub(crate) use rows::{for_each_row, from_rows, only_row, rows, strings};
pub(crate) use sql_files::{SqlFile, sql_file};

use crate::store::{Access, Store, TableWriter, layout};

/// DataFusion does not count the batches in flight, so those of whole pages are small.
const PAGES_PER_BATCH: usize = 64;

/// Every store is mounted here, so that plans are the same for a folder and for S3.
const STORE_URL: &str = "wordloom://store";

/// Values for a query's `$name` placeholders.
pub(crate) type Parameters<'a> = &'a [(&'a str, ScalarValue)];

pub(crate) struct Engine {
    context: SessionContext,
    store: Store,
}

fn session(config: SessionConfig) -> Result<SessionContext> {
    // By default a folder's listing is cached for ever, and other jobs add files.
    let runtime = RuntimeEnvBuilder::new().with_object_list_cache_limit(0).build_arc()?;
    let context = SessionContext::new_with_config_rt(config.with_information_schema(true), runtime);
    functions::register(&context);
    Ok(context)
}

impl Engine {
    pub(crate) fn new(store: &Store) -> Result<Self> {
        Self::with_config(store, SessionConfig::new())
    }

    /// For queries that parse every page.
    pub(crate) fn for_pages(store: &Store) -> Result<Self> {
        Self::with_config(store, Self::page_config())
    }

    pub(crate) fn page_config() -> SessionConfig {
        let mut config = SessionConfig::new().with_batch_size(PAGES_PER_BATCH);
        let optimizer = &mut config.options_mut().optimizer;
        // The pages stream past the small side of each join, which is written first.
        (optimizer.join_reordering, optimizer.enable_leaf_expression_pushdown) = (false, false);
        config
    }

    /// A session with other settings, and the tables that this one has now.
    pub(crate) async fn fork(&self, config: SessionConfig) -> Result<Self> {
        let tables = self.context.catalog("datafusion").and_then(|catalog| catalog.schema("public"));
        let names = tables.map(|tables| tables.table_names()).unwrap_or_default();
        let fork = Self::with_config(&self.store, config)?;
        fork.share(self, &names.iter().map(String::as_str).collect::<Vec<_>>()).await?;
        Ok(fork)
    }

    fn with_config(store: &Store, config: SessionConfig) -> Result<Self> {
        let context = session(config)?;
        context.register_object_store(&STORE_URL.parse()?, store.volume());
        Ok(Self { context, store: store.clone() })
    }

    pub(crate) fn context(&self) -> &SessionContext {
        &self.context
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    /// Makes Parquet files, or folders of them, a table. With a schema there may be none.
    pub(crate) async fn add_files(&self, name: &str, paths: &[Path], schema: Option<SchemaRef>) -> Result<()> {
        if let (Some(schema), []) = (&schema, paths) {
            return self.add_batch(name, RecordBatch::new_empty(Arc::clone(schema)));
        }
        let urls = paths.iter().map(|path| self.url_of(path)).collect::<Result<_>>()?;
        let config = ListingTableConfig::new_with_multi_paths(urls)
            .with_listing_options(ListingOptions::new(Arc::new(ParquetFormat::new())).with_file_extension(".parquet"));
        let config = match schema {
            Some(schema) => config.with_schema(schema),
            None => config.infer_schema(&self.context.state()).await.with_context(|| {
                let place = paths.first().map(|path| self.store.address(path)).unwrap_or_default();
                format!("cannot read {place} (delete the store's `readings` and `extracts`, then run `wordloom graph`)")
            })?,
        };
        self.add(name, Arc::new(ListingTable::try_new(config)?))
    }

    fn url_of(&self, path: &Path) -> Result<ListingTableUrl> {
        let mut url = Url::parse(STORE_URL)?;
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.extend(self.store.location().prefix().parts().chain(path.parts()));
            if path.extension() != Some("parquet") {
                segments.push("");
            }
        }
        Ok(ListingTableUrl::try_new(url, None)?)
    }

    pub(crate) fn add_batch(&self, name: &str, batch: RecordBatch) -> Result<()> {
        self.add(name, Arc::new(MemTable::try_new(batch.schema(), vec![vec![batch]])?))
    }

    pub(crate) fn add(&self, name: &str, table: Arc<dyn TableProvider>) -> Result<()> {
        self.context.deregister_table(name)?;
        self.context.register_table(name, table)?;
        Ok(())
    }

    /// Makes a SQL file a view, under the file's name.
    pub(crate) async fn add_view(&self, file: SqlFile, parameters: Parameters<'_>) -> Result<()> {
        self.add(file.name(), self.query(file, parameters).await?.into_view())
    }

    /// Runs a SQL file and keeps its rows in memory, in order, under the file's name. Returns how many.
    pub(crate) async fn add_step(&self, file: SqlFile, parameters: Parameters<'_>) -> Result<u64> {
        let stream = self.query(file, parameters).await?.execute_stream().await?;
        let schema = stream.schema();
        let batches: Vec<RecordBatch> = stream.try_collect().await?;
        let rows = batches.iter().map(|batch| batch.num_rows() as u64).sum();
        self.add(file.name(), Arc::new(MemTable::try_new(schema, vec![batches])?))?;
        Ok(rows)
    }

    pub(crate) async fn query(&self, file: SqlFile, parameters: Parameters<'_>) -> Result<DataFrame> {
        Ok(self.context.sql(file.text()).await?.with_param_values(parameters.to_vec())?)
    }

    /// Runs a SQL file into a folder of the store, which is then a table under the file's name. Returns its rows.
    pub(crate) async fn add_stored(&self, file: SqlFile, parameters: Parameters<'_>, folder: Path) -> Result<u64> {
        let rows = self.write(self.query(file, parameters).await?, layout::part(&folder, 0), Access::Scan).await?;
        self.add_files(file.name(), &[folder], None).await?;
        Ok(rows)
    }

    pub(crate) async fn alias(&self, name: &str, table: &str) -> Result<()> {
        self.add(name, self.context.table_provider(table).await?)
    }

    /// Frees the memory of steps that are done with.
    pub(crate) fn forget(&self, names: &[&str]) -> Result<()> {
        names.iter().try_for_each(|name| Ok(self.context.deregister_table(*name).map(drop)?))
    }

    /// Lets this session read tables of another.
    pub(crate) async fn share(&self, other: &Self, names: &[&str]) -> Result<()> {
        for name in names {
            self.add(name, other.context.table_provider(*name).await?)?;
        }
        Ok(())
    }

    /// Writes a query's rows to one file of the store. Returns how many.
    pub(crate) async fn write(&self, query: DataFrame, path: Path, access: Access) -> Result<u64> {
        let mut writer = TableWriter::create(&self.store, path, query.schema().as_arrow(), access)?;
        writer.write_all(query.execute_stream().await?, |_| {}).await?;
        writer.close().await
    }

    /// A file for this query's rows.
    pub(crate) fn writer(&self, query: &DataFrame, path: Path) -> Result<TableWriter> {
        TableWriter::create(&self.store, path, query.schema().as_arrow(), Access::Scan)
    }
}

#[cfg(test)]
mod sql_tests;
