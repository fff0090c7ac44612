//! The documents that `--where` and `--topic` let through.

use std::sync::Arc;

use anyhow::Result;
use chrono::{DateTime, Utc};
use datafusion::common::{JoinType, plan_err};
use datafusion::optimizer::simplify_expressions::{ExprSimplifier, SimplifyContext};

use super::Table;
use crate::base::error::wrong_call;
use crate::engine::{self, Engine};
use crate::store::manifest::Snapshot;

impl Engine {
    /// Adds `selected`: the documents that a snapshot counted.
    pub(crate) async fn add_selected_of(&self, snapshot: &Snapshot) -> Result<()> {
        if !snapshot.topics.is_empty() {
            self.add_files("topical", &[snapshot.table("topical")]).await?;
        }
        self.add_selected(snapshot.filter.as_deref(), snapshot.created).await
    }

    /// Adds `selected`: the documents for which a `--where` holds, and that are in `topical` if there is such a table.
    /// In it `now()` is this time, so that it selects the same documents whenever the snapshot is read.
    pub(crate) async fn add_selected(&self, filter: Option<&str>, now: DateTime<Utc>) -> Result<()> {
        let mut selected = self.context().table(Table::Documents.name()).await?;
        if let Some(filter) = filter {
            let schema = Arc::new(selected.schema().clone());
            let context = SimplifyContext::builder().with_schema(Arc::clone(&schema));
            let simplifier = ExprSimplifier::new(context.with_query_execution_start_time(Some(now)).build());
            let filtered = selected.parse_sql_expr(filter).and_then(|condition| {
                if condition.is_volatile() {
                    return plan_err!(
                        "it must select the same documents every time. For a sample, write hash_of(url) & 1 = 0"
                    );
                }
                selected.filter(simplifier.simplify(simplifier.coerce(condition, &schema)?)?)
            });
            selected = filtered.map_err(|error| {
                let problem = engine::explain(error).to_string();
                let is_bare_date = problem.contains("Timestamp") && problem.contains("Int64");
                wrong_call(format!(
                    "--where: {}",
                    if is_bare_date { "put a date in quotes, as in published >= '2026-02-01'" } else { &problem }
                ))
            })?;
        }
        if self.context().table_exist("topical")? {
            let topical = self.context().table("topical").await?.with_column_renamed("url", "topical_url")?;
            selected = topical.join(selected, JoinType::RightSemi, &["topical_url"], &["url"], None)?;
        }
        self.add("selected", selected.into_view())
    }
}
