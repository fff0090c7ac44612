//! The user's own SQL, which may only read.

use std::sync::Arc;

use anyhow::Result;
use datafusion::execution::context::SQLOptions;
use datafusion::logical_expr::{DdlStatement, LogicalPlan};
use datafusion::prelude::DataFrame;
use datafusion::sql::parser::{DFParser, Statement};
use datafusion::sql::sqlparser::ast::Statement as Standard;

use super::corpus::Kind;
use super::table_functions::TableFunctions;
use crate::base::error::wrong_call;
use crate::base::report;
use crate::engine::{self, Engine};
use crate::tables::{Catalog, Table};

pub(crate) struct Session<'a> {
    engine: &'a Engine,
    catalog: Catalog<'a>,
    functions: Arc<TableFunctions>,
}

pub(crate) fn statements(script: &str) -> Result<Vec<Statement>> {
    let statements = DFParser::parse_sql(script).map_err(engine::explain)?;
    if statements.is_empty() {
        return Err(wrong_call("there is no SQL to run. Try: wordloom sql 'SELECT * FROM edges LIMIT 10'"));
    }
    Ok(statements.into())
}

impl<'a> Session<'a> {
    pub(crate) async fn open(engine: &'a Engine, snapshot: Option<&'a str>) -> Result<Self> {
        let mut catalog = Catalog::new(engine, snapshot);
        if snapshot.is_some() {
            catalog.snapshot().await?;
        }
        let functions = Arc::new(TableFunctions::default());
        engine.context().register_relation_planner(functions.clone())?;
        Ok(Self { engine, catalog, functions })
    }

    /// None for a statement that gives no table, such as `SET`.
    pub(crate) async fn run(&mut self, statement: Statement) -> Result<Option<DataFrame>> {
        let was_mixed = self.catalog.mixes_states().is_some();
        self.add_tables(&statement).await?;
        if let Some(id) = self.catalog.mixes_states().filter(|_| !was_mixed) {
            report::warn(format!(
                "the documents are newer than the graph, so a join of the two may miss words. \
                 Run `wordloom graph`, or pass --snapshot {id}"
            ));
        }
        let context = self.engine.context();
        let plan = self.functions.plan(self.engine, statement).await?;
        let drops_ours = matches!(&plan, LogicalPlan::Ddl(DdlStatement::DropTable(drop))
            if Table::named(drop.name.table()).is_some());
        if drops_ours || SQLOptions::new().with_allow_dml(false).verify_plan(&plan).is_err() {
            return Err(wrong_call(
                "`sql` only reads, since a store's files never change. To save a result, pass -o FILE",
            ));
        }
        let result = context.execute_logical_plan(plan).await.map_err(engine::explain)?;
        match result.schema().fields().is_empty() {
            true => Ok(None),
            false => Ok(Some(self.engine.sized_by_rows(result).await?)),
        }
    }

    /// Opens only the tables that a statement names, so that `pages` can be asked before there is a graph.
    async fn add_tables(&mut self, statement: &Statement) -> Result<()> {
        let context = self.engine.context();
        let references = context.state().resolve_table_references(statement).map_err(engine::explain)?;
        let is_query = match statement {
            Statement::Statement(inner) => matches!(**inner, Standard::Query(_) | Standard::ExplainTable { .. }),
            _ => false,
        };
        for reference in references {
            let name = reference.table();
            if reference.schema() == Some("information_schema") {
                for &table in Table::all() {
                    // A table that is not built yet is simply not listed.
                    let _ = self.catalog.add(table).await;
                }
            } else if let Some(table) = Table::named(name) {
                self.catalog.add(table).await?;
            } else if is_query
                && !context.table_exist(reference.clone()).unwrap_or(false)
                && context.table_function(name).is_err()
                && Kind::named(name).is_none()
            {
                return Err(wrong_call(Table::complaint(name)));
            }
        }
        Ok(())
    }
}
