//! The documents that `--where` and `--topic` let through.

use std::sync::Arc;

use anyhow::Result;
use arrow::datatypes::DataType;
use chrono::{DateTime, Utc};
use datafusion::common::tree_node::{TreeNode, TreeNodeRecursion};
use datafusion::common::{DFSchema, DataFusionError, JoinType, SchemaError, plan_err};
use datafusion::logical_expr::{Expr, ExprSchemable};
use datafusion::optimizer::simplify_expressions::{ExprSimplifier, SimplifyContext};
use datafusion::prelude::{DataFrame, ident};
use datafusion::sql::parser::{DFParser, DFParserBuilder};
use datafusion::sql::resolve::resolve_table_references;

use super::topics::TOPIC_FILTER;
use super::{Catalog, Table, fields};
use crate::base::error::{describe, wrong_call};
use crate::base::time::Unit;
use crate::engine::{self, Engine, Tuning};
use crate::store::manifest::{Extraction, Snapshot};

/// A user's condition on `documents`.
#[derive(Clone, Copy)]
pub(crate) struct Condition<'a> {
    /// What errors call it.
    pub(crate) flag: &'static str,
    pub(crate) sql: &'a str,
}

impl<'a> Condition<'a> {
    pub(crate) fn of_where(sql: &'a str) -> Self {
        Self { flag: "--where", sql }
    }

    /// Those of its subqueries.
    fn tables(self) -> Vec<String> {
        let is_one = DFParserBuilder::new(self.sql).build().and_then(|mut parser| parser.parse_into_expr()).is_ok();
        let statement = DFParser::parse_sql(&format!("SELECT ({}\n)", self.sql)).ok().filter(|_| is_one);
        let named = statement.and_then(|own| resolve_table_references(own.front()?, true).ok());
        named.into_iter().flat_map(|(tables, _)| tables).map(|table| table.table().to_owned()).collect()
    }

    /// Other tables change, so a snapshot then keeps the URLs that passed.
    pub(crate) fn names_tables(self) -> bool {
        !self.tables().is_empty()
    }

    /// In it `now()` is this time, so that it selects the same documents whenever a snapshot is read.
    fn apply(self, documents: DataFrame, now: DateTime<Utc>) -> Result<DataFrame, DataFusionError> {
        let schema = Arc::new(documents.schema().clone());
        let context = SimplifyContext::builder().with_schema(Arc::clone(&schema));
        let simplifier = ExprSimplifier::new(context.with_query_execution_start_time(Some(now)).build());
        let condition = documents.parse_sql_expr(self.sql)?;
        if condition.is_volatile() {
            return plan_err!("it must select the same documents every time. For a sample, write hash_of(url) & 1 = 0");
        }
        let has_bare_date = compares_time_with_number(&condition, &schema);
        let simple = simplifier.coerce(condition, &schema).and_then(|own| simplifier.simplify(own));
        match simple.and_then(|own| documents.filter(own)) {
            Err(_) if has_bare_date => plan_err!("put a date in quotes, as in published >= '2026-02-01'"),
            Err(error) if error.to_string().contains("parsing timestamp") => {
                plan_err!("write a whole date, as in published >= '2026-02-01', or a period, as in month = '2026-02'")
            }
            filtered => filtered,
        }
    }

    /// Gives `plan` the engine's `documents`, with a column for each field or period that the condition names by itself.
    async fn with_fields(
        self,
        engine: &Engine,
        plan: impl AsyncFn(DataFrame) -> Result<DataFrame, DataFusionError>,
    ) -> Result<DataFrame> {
        let (mut documents, mut names) = (engine.context().table(Table::Documents.name()).await?, None);
        loop {
            let error = match plan(documents.clone()).await {
                Ok(planned) => return Ok(planned),
                Err(error) => error,
            };
            let (mut hint, mut is_added) = (String::new(), false);
            if let Some(typed) = missing_column(&error) {
                let names = match &names {
                    Some(names) => names,
                    None => &*names.insert(fields::names(engine).await?),
                };
                let is_new = !documents.schema().has_column_with_unqualified_name(typed);
                let unit = Unit::ALL.into_iter().find(|unit| unit.name() == typed);
                let period = unit.map(|own| format!("to_char(CAST(published AS DATE), '{}')", own.label_format()));
                if let Some(value) =
                    fields::find(names, typed).map(|name| fields::value(&name)).or(period).filter(|_| is_new)
                {
                    let value = documents.parse_sql_expr(&value)?;
                    (documents, is_added) = (documents.with_column(typed, value)?, true);
                } else if typed == "topic" {
                    hint = " For a topic, write url IN (SELECT url FROM topics WHERE rank = 1 AND topic = '…')".into();
                } else if !names.is_empty() {
                    hint = format!(" The fields are: {}.", names.join(", "));
                }
            }
            if !is_added {
                return Err(wrong_call(format!("{}: {}{hint}", self.flag, describe(&engine::explain(error)))));
            }
        }
    }
}

fn missing_column(error: &DataFusionError) -> Option<&str> {
    let DataFusionError::SchemaError(problem, _) = error.find_root() else { return None };
    if let SchemaError::FieldNotFound { field, .. } = problem.as_ref() { Some(field.name()) } else { None }
}

impl Snapshot {
    /// Its `--where`, unless its stored URLs stand for that.
    fn plain_condition(&self) -> Option<Condition<'_>> {
        self.filter.as_deref().map(Condition::of_where).filter(|own| !own.names_tables())
    }

    /// Whether it keeps the URLs that passed its filters, in `topic_filter`.
    pub(crate) fn lists_documents(&self) -> bool {
        !self.topics.is_empty() || (self.filter.is_some() && self.plain_condition().is_none())
    }
}

impl Engine {
    /// Adds `selected`: the documents that a snapshot counted.
    pub(crate) async fn add_selected_of(&self, snapshot: &Snapshot) -> Result<()> {
        if snapshot.lists_documents() {
            self.add_stored_step(TOPIC_FILTER, &snapshot.folder()).await?;
        }
        self.add_passing(snapshot.plain_condition(), snapshot.created).await
    }

    /// Adds `selected`: the documents for which the condition holds, and that are in `topic_filter` if there is such a table.
    /// A condition that names other tables narrows that one, or makes it.
    pub(crate) async fn add_selected(
        &self,
        extraction: &Extraction,
        condition: Option<Condition<'_>>,
        now: DateTime<Utc>,
    ) -> Result<()> {
        let Some(condition) = condition.filter(|own| own.names_tables()) else {
            return self.add_passing(condition, now).await;
        };
        // A job's own steps may have the names of those tables.
        let engine = self.fresh(Tuning::Usual);
        let mut catalog = Catalog::of_extraction(&engine, extraction);
        catalog.add(Table::Documents).await?;
        for name in condition.tables().iter().filter(|name| engine.context().table_function(name).is_err()) {
            let unknown = || match name.as_str() {
                "frequency" | "concordance" | "collocates" | "keyness" => wrong_call(format!(
                    "{}: a condition reads tables, and cannot call `{name}`. For the documents that have a word, \
                     write text ILIKE '%word%'",
                    condition.flag
                )),
                _ => wrong_call(format!("{}: {}", condition.flag, Table::complaint(name))),
            };
            catalog.add(Table::named(name).ok_or_else(unknown)?).await?;
        }
        let plan = async |documents: DataFrame| {
            engine.context().deregister_table(Table::Documents.name())?;
            engine.context().register_table(Table::Documents.name(), documents.into_view())?;
            engine.context().sql(&format!("SELECT url FROM documents WHERE ({}\n)", condition.sql)).await
        };
        let passing = self.narrowed(condition.with_fields(&engine, plan).await?).await?;
        self.add_temporary(TOPIC_FILTER.name(), passing).await?;
        self.add_passing(None, now).await
    }

    async fn add_passing(&self, condition: Option<Condition<'_>>, now: DateTime<Utc>) -> Result<()> {
        let mut selected = self.context().table(Table::Documents.name()).await?;
        if let Some(condition) = condition {
            let columns = Vec::from_iter(selected.schema().fields().iter().map(|own| ident(own.name())));
            selected = condition.with_fields(self, async |all| condition.apply(all, now)).await?.select(columns)?;
        }
        self.add("selected", self.narrowed(selected).await?.into_view())
    }

    async fn narrowed(&self, documents: DataFrame) -> Result<DataFrame> {
        if !self.has(TOPIC_FILTER.name()) {
            return Ok(documents);
        }
        let topical = self.context().table(TOPIC_FILTER.name()).await?.with_column_renamed("url", "topical_url")?;
        Ok(topical.join(documents, JoinType::RightSemi, &["topical_url"], &["url"], None)?)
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
