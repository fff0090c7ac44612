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

/// Each operator of each core holds a batch or two, so a batch gets this share of a core's part.
const BATCHES_IN_A_PART: usize = 16;
const BATCH_BYTES: (usize, usize) = (4 << 20, 64 << 20);
/// The columns of fetches and of parsed pages that are as large as a page.
const WIDE: [&str; 3] = ["body", "text", "blocks"];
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
        let bytes = (self.budget().part() / BATCHES_IN_A_PART).clamp(BATCH_BYTES.0, BATCH_BYTES.1);
        Ok((bytes / widths.into_iter().fold(1, u64::max) as usize).max(1))
    }
}
