//! Runs `tests/sql/`: for each file of the dataflow, given these rows, expect those.
//!
//! A test makes the tables that the file reads, and `parameters` for its placeholders. Its last
//! statement reads the file's rows from `result`, and the lines after `----` are what that gives.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use arrow::util::display::{ArrayFormatter, FormatOptions};
use datafusion::common::ScalarValue;
use datafusion::datasource::MemTable;
use datafusion::execution::SessionStateBuilder;
use datafusion::prelude::{SessionConfig, SessionContext};
use walkdir::WalkDir;

#[tokio::test]
async fn every_sql_file_gives_the_rows_that_its_test_expects() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = WalkDir::new(root.join("sql")).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let dataflow: Vec<PathBuf> =
        files.filter(|path| path.is_file() && !path.starts_with(root.join("sql/examples"))).collect();
    assert!(!dataflow.is_empty());
    let mut failures = Vec::new();
    for file in dataflow {
        let test = root.join("tests").join(file.strip_prefix(root).unwrap()).with_extension("test");
        if let Err(error) = check(&file, &test).await {
            failures.push(format!("{}: {error:#}", test.display()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

async fn check(file: &Path, test: &Path) -> Result<()> {
    let sql = std::fs::read_to_string(file)?;
    ensure!(sql.starts_with("-- One row ") || sql.starts_with("-- The one row"), "say first what one row is");
    let script = std::fs::read_to_string(test).context("every file of sql/ needs a test")?;
    let (statements, expected) = script.split_once("\n----\n").context("no `----` line")?;
    let (given, question) = statements.rsplit_once(";\n").context("no tables are given")?;

    let context = crate::engine::context_from(
        SessionStateBuilder::new().with_config(SessionConfig::new().with_target_partitions(1)),
        super::register,
    );
    for statement in given.split(";\n") {
        context.sql(statement).await?.collect().await?;
    }
    let result = context.sql(&sql).await?.with_param_values(parameters(&context).await?)?.execute_stream().await?;
    let schema = result.schema();
    let batches = futures::TryStreamExt::try_collect(result).await?;
    context.register_table("result", Arc::new(MemTable::try_new(schema, vec![batches])?))?;

    let options = FormatOptions::default().with_null("NULL");
    let mut found = Vec::new();
    for batch in context.sql(question).await?.collect().await? {
        let columns = batch.columns().iter().map(|column| ArrayFormatter::try_new(column, &options));
        let columns = columns.collect::<Result<Vec<_>, _>>()?;
        let line = |row| columns.iter().map(|column| column.value(row).to_string()).collect::<Vec<_>>().join(" | ");
        found.extend((0..batch.num_rows()).map(line));
    }
    ensure!(found == expected.lines().collect::<Vec<_>>(), "got\n{}", found.join("\n"));
    Ok(())
}

async fn parameters(context: &SessionContext) -> Result<Vec<(String, ScalarValue)>> {
    let Ok(table) = context.table("parameters").await else { return Ok(Vec::new()) };
    let row = table.collect().await?.pop().context("`parameters` has no row")?;
    let named = row.schema_ref().fields().iter().zip(row.columns());
    named.map(|(field, column)| Ok((field.name().clone(), ScalarValue::try_from_array(column, 0)?))).collect()
}
