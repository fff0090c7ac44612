//! Lets a sort count its rows truly.
//!
//! After a join or an aggregate, a batch of views points into all the strings of the input, many times over. After a
//! window, one batch has all rows, and each sorted part of it counts all their strings. Either way, a sort would
//! reserve far more than it takes, and fail long before memory is short.

use std::sync::Arc;

use arrow::datatypes::DataType;
use arrow::record_batch::RecordBatch;
use datafusion::common::tree_node::{Transformed, TransformedResult, TreeNode, TreeNodeRecursion};
use datafusion::common::{Result, exec_datafusion_err};
use datafusion::config::ConfigOptions;
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_expr::PhysicalExpr;
use datafusion::physical_optimizer::PhysicalOptimizerRule;
use datafusion::physical_plan::sorts::sort::SortExec;
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::{
    DisplayAs, DisplayFormatType, ExecutionPlan, PlanProperties, replace_children_if_necessary,
};
use futures::{TryStreamExt, stream};

use super::sizes::compacted;

#[derive(Debug)]
pub(super) struct CompactSorts;

impl PhysicalOptimizerRule for CompactSorts {
    fn optimize(&self, plan: Arc<dyn ExecutionPlan>, _: &ConfigOptions) -> Result<Arc<dyn ExecutionPlan>> {
        let rewrite = |node: Arc<dyn ExecutionPlan>| {
            let is_view = |kind: &DataType| matches!(kind, DataType::Utf8View | DataType::BinaryView);
            let has_views = node.schema().fields().iter().any(|field| is_view(field.data_type()));
            // One with a limit keeps few rows, and compacts them itself.
            let Some(sort) = node.downcast_ref::<SortExec>().filter(|sort| has_views && sort.fetch().is_none()) else {
                return Ok(Transformed::no(node));
            };
            let input = Arc::new(CompactExec(Arc::clone(sort.input())));
            replace_children_if_necessary(node, vec![input]).map(Transformed::yes)
        };
        plan.transform_up(rewrite).data()
    }

    fn name(&self) -> &str {
        "compact_sorts"
    }

    fn schema_check(&self) -> bool {
        true
    }
}

/// The same rows, in batches of the usual size that hold only their own strings.
#[derive(Debug)]
struct CompactExec(Arc<dyn ExecutionPlan>);

impl DisplayAs for CompactExec {
    fn fmt_as(&self, _: DisplayFormatType, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

impl ExecutionPlan for CompactExec {
    fn name(&self) -> &str {
        "CompactExec"
    }

    fn properties(&self) -> &Arc<PlanProperties> {
        self.0.properties()
    }

    fn children(&self) -> Vec<&Arc<dyn ExecutionPlan>> {
        vec![&self.0]
    }

    fn apply_expressions(
        &self,
        _: &mut dyn FnMut(&Arc<dyn PhysicalExpr>) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        Ok(TreeNodeRecursion::Continue)
    }

    fn with_new_children(self: Arc<Self>, mut children: Vec<Arc<dyn ExecutionPlan>>) -> Result<Arc<dyn ExecutionPlan>> {
        Ok(Arc::new(Self(children.pop().ok_or_else(|| exec_datafusion_err!("CompactExec has one input"))?)))
    }

    fn execute(&self, partition: usize, context: Arc<TaskContext>) -> Result<SendableRecordBatchStream> {
        let most = context.session_config().batch_size();
        let parts = move |whole: RecordBatch| {
            let starts = (0..whole.num_rows()).step_by(most);
            stream::iter(
                starts.map(move |start| Ok(compacted(whole.slice(start, most.min(whole.num_rows() - start)))?)),
            )
        };
        let rows = self.0.execute(partition, context)?.map_ok(parts).try_flatten();
        Ok(Box::pin(RecordBatchStreamAdapter::new(self.schema(), rows)))
    }
}
