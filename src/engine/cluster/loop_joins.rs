//! Keeps a join without an equality right on a cluster.
//!
//! Its partitions note in shared memory which left rows have met a partner. In separate tasks, each would
//! report the left rows by its own notes alone.

use std::sync::Arc;

use datafusion::common::tree_node::{Transformed, TransformedResult, TreeNode};
use datafusion::common::{JoinType, Result};
use datafusion::config::ConfigOptions;
use datafusion::physical_optimizer::PhysicalOptimizerRule;
use datafusion::physical_plan::coalesce_partitions::CoalescePartitionsExec;
use datafusion::physical_plan::joins::NestedLoopJoinExec;
use datafusion::physical_plan::limit::GlobalLimitExec;
use datafusion::physical_plan::{ExecutionPlan, replace_children_if_necessary};

#[derive(Debug)]
pub(super) struct LoopJoinsInOneTask;

impl PhysicalOptimizerRule for LoopJoinsInOneTask {
    fn optimize(&self, plan: Arc<dyn ExecutionPlan>, _: &ConfigOptions) -> Result<Arc<dyn ExecutionPlan>> {
        use JoinType::*;
        let rewrite = |node: Arc<dyn ExecutionPlan>| match node.downcast_ref::<NestedLoopJoinExec>() {
            Some(join) if matches!(join.join_type(), Left | Full | LeftSemi | LeftAnti | LeftMark) => {
                // The scheduler drops a merge that nothing requires. A limit of all rows requires it.
                let right =
                    GlobalLimitExec::new(Arc::new(CoalescePartitionsExec::new(Arc::clone(join.right()))), 0, None);
                let sides = vec![Arc::clone(join.left()), Arc::new(right)];
                replace_children_if_necessary(node, sides).map(Transformed::yes)
            }
            _ => Ok(Transformed::no(node)),
        };
        plan.transform_up(rewrite).data()
    }

    fn name(&self) -> &str {
        "loop_joins_in_one_task"
    }

    fn schema_check(&self) -> bool {
        true
    }
}
