//! Lets a sort count its rows truly.
//!
//! After a join or an aggregate, a batch of views points into all the strings of the input, many times over.
//! A sort would reserve all that for each batch, and fail long before memory is short.

use std::sync::Arc;

use arrow::datatypes::DataType;
use datafusion::common::Result;
use datafusion::common::tree_node::{Transformed, TransformedResult, TreeNode};
use datafusion::config::ConfigOptions;
use datafusion::logical_expr::{ColumnarValue, Volatility, create_udf};
use datafusion::physical_expr::expressions::Column;
use datafusion::physical_expr::{PhysicalExpr, ScalarFunctionExpr};
use datafusion::physical_optimizer::PhysicalOptimizerRule;
use datafusion::physical_plan::projection::ProjectionExec;
use datafusion::physical_plan::sorts::sort::SortExec;
use datafusion::physical_plan::{ExecutionPlan, replace_children_if_necessary};

use super::sizes::compacted_column;

#[derive(Debug)]
pub(super) struct CompactSorts;

impl PhysicalOptimizerRule for CompactSorts {
    fn optimize(&self, plan: Arc<dyn ExecutionPlan>, options: &ConfigOptions) -> Result<Arc<dyn ExecutionPlan>> {
        let rewrite = |node: Arc<dyn ExecutionPlan>| {
            let has_views = node.schema().fields().iter().any(|field| is_view(field.data_type()));
            // One with a limit keeps few rows, and compacts them itself.
            let Some(sort) = node.downcast_ref::<SortExec>().filter(|sort| has_views && sort.fetch().is_none()) else {
                return Ok(Transformed::no(node));
            };
            let input = compacting(Arc::clone(sort.input()), options)?;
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

fn is_view(kind: &DataType) -> bool {
    matches!(kind, DataType::Utf8View | DataType::BinaryView)
}

fn compacting(input: Arc<dyn ExecutionPlan>, options: &ConfigOptions) -> Result<Arc<dyn ExecutionPlan>> {
    let compact = |arguments: &[ColumnarValue]| {
        Ok(ColumnarValue::Array(compacted_column(&ColumnarValue::values_to_arrays(arguments)?[0])))
    };
    let (schema, options) = (input.schema(), Arc::new(options.clone()));
    let columns = schema.fields().iter().enumerate().map(|(place, field)| {
        let (kind, mut column) =
            (field.data_type(), Arc::new(Column::new(field.name(), place)) as Arc<dyn PhysicalExpr>);
        if is_view(kind) {
            let function =
                create_udf("compact", vec![kind.clone()], kind.clone(), Volatility::Immutable, Arc::new(compact));
            column = Arc::new(ScalarFunctionExpr::new(
                "compact",
                function.into(),
                vec![column],
                field.clone(),
                options.clone(),
            ));
        }
        (column, field.name().clone())
    });
    Ok(Arc::new(ProjectionExec::try_new(columns, input)?))
}
