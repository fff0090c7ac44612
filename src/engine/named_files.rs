//! A table of named files, of which none may be missing. DataFusion by itself reads a missing one as empty.

use std::sync::Arc;

use arrow::datatypes::SchemaRef;
use async_trait::async_trait;
use datafusion::catalog::{Session, TableProvider};
use datafusion::common::Result;
use datafusion::datasource::listing::ListingTable;
use datafusion::logical_expr::{Expr, TableProviderFilterPushDown, TableType};
use datafusion::physical_plan::ExecutionPlan;
use futures::{StreamExt, TryStreamExt, stream};
use object_store::ObjectStoreExt;

const CHECKS_AT_ONCE: usize = 16;

#[derive(Debug)]
pub(super) struct NamedFiles(pub(super) ListingTable);

#[async_trait]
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

    async fn scan(
        &self,
        session: &dyn Session,
        projection: Option<&Vec<usize>>,
        filters: &[Expr],
        limit: Option<usize>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let plan = self.0.scan(session, projection, filters, limit).await?;
        // A file that is there now was there for the plan. One that goes later fails the read.
        let mut checks = Vec::new();
        for file in self.0.table_paths().iter().filter(|path| !path.is_collection()) {
            let (store, path) = (session.runtime_env().object_store(file)?, file.prefix().clone());
            checks.push(async move { store.head(&path).await.map(drop) });
        }
        stream::iter(checks).buffer_unordered(CHECKS_AT_ONCE).try_collect::<()>().await?;
        Ok(plan)
    }
}
