//! DataFusion sizes a batch by its rows, and counts none that is on its way. Where rows are whole pages, a batch gets fewer.

use anyhow::Result;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::datasource::source_as_provider;
use datafusion::logical_expr::LogicalPlan;
use datafusion::prelude::DataFrame;
use futures::{StreamExt, TryStreamExt, stream};
use object_store::path::Path;

use super::Engine;
use super::named_files::NamedFiles;

/// Each operator of each core holds a batch or two.
const BATCH_BYTES: u64 = 4 << 20;
/// The columns of fetches and of parsed pages that may be as large as a page.
const WIDE: [&str; 7] = ["body", "outlinks", "text", "blocks", "links", "records", "layout"];
const FOOTERS_AT_ONCE: usize = 16;

impl Engine {
    /// The same query, with batches that suit the widest rows that it reads.
    pub(crate) async fn sized_by_rows(&self, query: DataFrame) -> Result<DataFrame> {
        let ((mut state, plan), mut files) = (query.into_parts(), Vec::<Path>::new());
        // Running the query says what is wrong with it.
        let Ok(optimised) = state.optimize(&plan) else { return Ok(DataFrame::new(state, plan)) };
        optimised.apply_with_subqueries(|node| {
            if let LogicalPlan::TableScan(scan) = node
                && scan.projected_schema.fields().iter().any(|field| WIDE.contains(&field.name().as_str()))
                && let Some(table) = source_as_provider(&scan.source)?.downcast_ref::<NamedFiles>()
            {
                files.extend(table.files_in(self.store()));
            }
            Ok(TreeNodeRecursion::Continue)
        })?;
        let rows = self.rows_per_batch(files).await?.min(state.config().batch_size());
        *state.config_mut() = state.config().clone().with_batch_size(rows);
        Ok(DataFrame::new(state, plan))
    }

    pub(super) async fn rows_per_batch(&self, files: Vec<Path>) -> Result<usize> {
        let width = |path: Path| async move {
            anyhow::Ok(self.store().footer(&self.store().meta(&path).await?).await?.row_bytes)
        };
        let widths: Vec<u64> = stream::iter(files).map(width).buffer_unordered(FOOTERS_AT_ONCE).try_collect().await?;
        Ok((BATCH_BYTES / widths.into_iter().fold(1, u64::max)).max(1) as usize)
    }
}
