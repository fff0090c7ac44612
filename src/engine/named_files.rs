//! A table of named files, of which none may be missing. DataFusion by itself reads a missing one as empty.

use std::sync::Arc;

use arrow::datatypes::SchemaRef;
use datafusion::catalog::{Session, TableProvider};
use datafusion::common::Result;
use datafusion::datasource::listing::ListingTable;
use datafusion::logical_expr::{Expr, TableProviderFilterPushDown, TableType};
use datafusion::physical_plan::ExecutionPlan;
use futures::future::BoxFuture;
use futures::{StreamExt, TryStreamExt, stream};
use object_store::ObjectStoreExt;
use object_store::path::Path;

use crate::store::Store;

const CHECKS_AT_ONCE: usize = 16;

#[derive(Debug)]
pub(super) struct NamedFiles(pub(super) ListingTable);

impl NamedFiles {
    /// None if they are elsewhere, as a step's are.
    pub(super) fn files_in(&self, store: &Store) -> Vec<Path> {
        let (mount, prefix) = (store.mount().ok(), store.location().prefix());
        let own = self
            .0
            .table_paths()
            .iter()
            .filter(|url| mount.as_ref().is_some_and(|own| own.host() == url.get_url().host()));
        own.filter_map(|url| Some(url.prefix().prefix_match(&prefix)?.collect())).collect()
    }
}

impl TableProvider for NamedFiles {
    fn schema(&self) -> SchemaRef {
        self.0.schema()
    }

    fn table_type(&self) -> TableType {
        self.0.table_type()
    }

    fn supports_filters_pushdown(&self, filters: &[&Expr]) -> Result<Vec<TableProviderFilterPushDown>> {
        self.0.supports_filters_pushdown(filters)
    }

    // With `#[async_trait]`, rustc spends seconds on proving anew that every kind of `Expr` is `Send`.
    fn scan<'a: 'f, 'b: 'f, 'c: 'f, 'd: 'f, 'f>(
        &'a self,
        session: &'b dyn Session,
        projection: Option<&'c Vec<usize>>,
        filters: &'d [Expr],
        limit: Option<usize>,
    ) -> BoxFuture<'f, Result<Arc<dyn ExecutionPlan>>> {
        let plan = self.0.scan(session, projection, filters, limit);
        let (runtime, paths) = (session.runtime_env(), self.0.table_paths());
        Box::pin(async move {
            let plan = plan.await?;
            // A file that is there now was there for the plan. One that goes later fails the read.
            let mut checks = Vec::new();
            for file in paths {
                let (store, path) = (runtime.object_store(file)?, file.prefix().clone());
                checks.push(async move { store.head(&path).await.map(drop) });
            }
            stream::iter(checks).buffer_unordered(CHECKS_AT_ONCE).try_collect::<()>().await?;
            Ok(plan)
        })
    }
}
