//! The documents that `--where` and `--topic` let through.

use std::sync::Arc;

use anyhow::Result;
use arrow::datatypes::DataType;
use chrono::{DateTime, Utc};
use datafusion::common::tree_node::{TreeNode, TreeNodeRecursion};
use datafusion::common::{DFSchema, JoinType, plan_err};
use datafusion::logical_expr::{Expr, ExprSchemable};
use datafusion::optimizer::simplify_expressions::{ExprSimplifier, SimplifyContext};

use super::Table;
use super::topics::TOPIC_FILTER;
use crate::base::error::{describe, wrong_call};
use crate::engine::{self, Engine};
use crate::store::manifest::Snapshot;

impl Engine {
    /// Adds `selected`: the documents that a snapshot counted.
    pub(crate) async fn add_selected_of(&self, snapshot: &Snapshot) -> Result<()> {
        if !snapshot.topics.is_empty() {
            self.add_stored_step(TOPIC_FILTER, &snapshot.folder()).await?;
        }
        self.add_selected(snapshot.filter.as_deref(), snapshot.created).await
    }

    /// Adds `selected`: the documents for which a `--where` holds, and that are in `topic_filter` if there is such a table.
    /// In it `now()` is this time, so that it selects the same documents whenever the snapshot is read.
    pub(crate) async fn add_selected(&self, filter: Option<&str>, now: DateTime<Utc>) -> Result<()> {
        let mut selected = self.context().table(Table::Documents.name()).await?;
        if let Some(filter) = filter {
            let schema = Arc::new(selected.schema().clone());
            let context = SimplifyContext::builder().with_schema(Arc::clone(&schema));
            let simplifier = ExprSimplifier::new(context.with_query_execution_start_time(Some(now)).build());
            let condition = selected.parse_sql_expr(filter);
            let has_bare_date = condition.as_ref().is_ok_and(|condition| compares_time_with_number(condition, &schema));
            let filtered = condition.and_then(|condition| {
                if condition.is_volatile() {
                    return plan_err!(
                        "it must select the same documents every time. For a sample, write hash_of(url) & 1 = 0"
                    );
                }
                selected.filter(simplifier.simplify(simplifier.coerce(condition, &schema)?)?)
            });
            selected = filtered.map_err(|error| match has_bare_date {
                true => wrong_call("--where: put a date in quotes, as in published >= '2026-02-01'"),
                false => wrong_call(format!("--where: {}", describe(&engine::explain(error)))),
            })?;
        }
        if self.has(TOPIC_FILTER.name()) {
            let topical = self.context().table(TOPIC_FILTER.name()).await?.with_column_renamed("url", "topical_url")?;
            selected = topical.join(selected, JoinType::RightSemi, &["topical_url"], &["url"], None)?;
        }
        self.add("selected", selected.into_view())
    }
}

/// To SQL, 2026-02-01 is a subtraction.
fn compares_time_with_number(condition: &Expr, schema: &DFSchema) -> bool {
    let is_mixed = |part: &Expr| {
        let mut kinds = Vec::new();
        if matches!(part, Expr::BinaryExpr(_) | Expr::Between(_) | Expr::InList(_)) {
            part.apply_children(|child| {
                kinds.extend(child.get_type(schema));
                Ok(TreeNodeRecursion::Continue)
            })?;
        }
        Ok(kinds.iter().any(|kind| matches!(kind, DataType::Timestamp(..))) && kinds.iter().any(DataType::is_integer))
    };
    condition.exists(is_mixed).unwrap_or(false)
}
