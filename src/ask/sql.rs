//! The user's own SQL: a script, or a prompt.

use anyhow::Result;
use datafusion::execution::context::SQLOptions;
use datafusion::logical_expr::{DdlStatement, LogicalPlan};
use datafusion::sql::parser::{DFParser, Statement};
use datafusion::sql::sqlparser::ast::Statement as Standard;
use rustyline::error::ReadlineError;

use crate::engine::{self, Catalog, Engine, Table};
use crate::error::{describe, wrong_call};
use crate::output::Output;
use crate::report;
use crate::text::did_you_mean;

/// Runs a script's statements in order, or starts a prompt if there is none.
pub(crate) async fn run(engine: &Engine, snapshot: Option<&str>, script: Option<&str>, output: &Output) -> Result<()> {
    let mut session = Session { engine, catalog: Catalog::new(engine, snapshot), output };
    if snapshot.is_some() {
        session.catalog.snapshot().await?;
    }
    match script {
        Some(script) => session.run(script).await,
        None => session.prompt().await,
    }
}

struct Session<'a> {
    engine: &'a Engine,
    catalog: Catalog<'a>,
    output: &'a Output,
}

impl Session<'_> {
    async fn run(&mut self, script: &str) -> Result<()> {
        let statements = DFParser::parse_sql(script).map_err(engine::explain)?;
        if statements.is_empty() {
            return Err(wrong_call("there is no SQL to run. Try: wordloom sql 'SELECT * FROM edges LIMIT 10'"));
        }
        let mut has_written = false;
        for statement in statements {
            let was_mixed = self.catalog.mixes_states().is_some();
            self.add_tables(&statement).await?;
            if let Some(id) = self.catalog.mixes_states().filter(|_| !was_mixed) {
                report::warn(format!(
                    "the documents are newer than the graph, so a join of the two may miss words. \
                     Run `wordloom graph`, or pass --snapshot {id}"
                ));
            }
            let context = self.engine.context();
            let plan = context.state().statement_to_plan(statement).await.map_err(engine::explain)?;
            let drops_ours = matches!(&plan, LogicalPlan::Ddl(DdlStatement::DropTable(drop))
                if Table::ALL.map(Table::name).contains(&drop.name.table()));
            if drops_ours || SQLOptions::new().with_allow_dml(false).verify_plan(&plan).is_err() {
                return Err(wrong_call(
                    "`sql` only reads, since a store's files never change. To save a result, pass -o FILE",
                ));
            }
            let result = context.execute_logical_plan(plan).await.map_err(engine::explain)?;
            if !result.schema().fields().is_empty() {
                if has_written && self.output.is_file() {
                    return Err(wrong_call(
                        "-o holds one result, and it got the first. Run the other queries by themselves",
                    ));
                }
                self.output.write(result).await?;
                has_written = true;
            }
        }
        Ok(())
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
                for table in Table::ALL {
                    // A table that is not built yet is simply not listed.
                    let _ = self.catalog.add(table).await;
                }
            } else if let Some(table) = Table::ALL.into_iter().find(|table| table.name() == name) {
                self.catalog.add(table).await?;
            } else if is_query
                && !context.table_exist(reference.clone()).unwrap_or(false)
                && context.table_function(name).is_err()
            {
                let names = Table::ALL.map(Table::name);
                return Err(wrong_call(format!(
                    "there is no table `{name}`.{} The tables are: {}.",
                    did_you_mean(name, names),
                    names.join(", ")
                )));
            }
        }
        Ok(())
    }

    async fn prompt(&mut self) -> Result<()> {
        report::say(format!(
            "Tables: {}. End a statement with `;`. Ctrl-D leaves.",
            Table::ALL.map(Table::name).join(", ")
        ));
        let mut editor = rustyline::DefaultEditor::new()?;
        let mut script = String::new();
        loop {
            match editor.readline(if script.is_empty() { "wordloom> " } else { "       -> " }) {
                Ok(line)
                    if script.is_empty() && matches!(line.trim().trim_end_matches(';'), "exit" | "quit" | "\\q") =>
                {
                    return Ok(());
                }
                Ok(line) if script.is_empty() && line.trim().is_empty() => {}
                Ok(line) => script.extend([line.as_str(), "\n"]),
                Err(ReadlineError::Interrupted) => script.clear(),
                Err(ReadlineError::Eof) => return Ok(()),
                Err(error) => return Err(error.into()),
            }
            if script.trim_end().ends_with(';') {
                let script = std::mem::take(&mut script);
                editor.add_history_entry(script.trim())?;
                tokio::select! {
                    result = self.run(&script) => if let Err(error) = result {
                        report::say(format!("error: {}", describe(&error)));
                    },
                    _ = tokio::signal::ctrl_c() => report::say("Cancelled."),
                }
            }
        }
    }
}
