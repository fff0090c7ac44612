//! Runs `tests/sql/`: for each file of the dataflow, given these rows, expect those.
//!
//! A test makes the tables that the file reads, and `parameters` for its placeholders. Its last
//! statement reads the file's rows from `result`, and the lines after `----` are what that gives.
//! A macro's test calls the macro instead.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use arrow::util::display::{ArrayFormatter, FormatOptions};
use datafusion::common::ScalarValue;
use datafusion::datasource::MemTable;
use datafusion::execution::SessionStateBuilder;
use datafusion::prelude::{SessionConfig, SessionContext};
use walkdir::WalkDir;

use crate::engine::{SqlFile, expand_macros};

#[tokio::test]
async fn every_sql_file_gives_the_rows_that_its_test_expects() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (mut failures, mut checked) = (Vec::new(), 0);
    for entry in WalkDir::new(root.join("sql")).sort_by_file_name() {
        let path = entry.unwrap().path().strip_prefix(root.join("sql")).unwrap().to_string_lossy().into_owned();
        let Some(name) = path.strip_suffix(".sql").filter(|name| !name.starts_with("examples/")) else { continue };
        if let Err(error) = check(root, name).await {
            failures.push(format!("tests/sql/{name}.test: {error:#}"));
        }
        checked += 1;
    }
    assert!(checked > 0 && failures.is_empty(), "{}", failures.join("\n\n"));
}

async fn check(root: &Path, name: &str) -> Result<()> {
    let file = SqlFile::find(name)?;
    let (header, sql, is_macro) = (file.header()?, file.sql()?, name.starts_with("macros/"));
    let says_its_row = ["One row ", "The one row"].iter().any(|opening| header.summary.starts_with(opening));
    ensure!(says_its_row || is_macro, "{file} should open with `-- One row is …`");
    ensure!(header.rust.is_none_or(|source| root.join(source).is_file()), "the @rust of {file} is no file");
    if sql.is_empty() {
        return Ok(());
    }
    let script = std::fs::read_to_string(root.join(format!("tests/sql/{name}.test")));
    let script = script.context("every file of sql/ needs a test")?;
    let (statements, expected) = script.split_once("\n----\n").context("no `----` line")?;
    let (given, question) = statements.rsplit_once(";\n").context("no tables are given")?;

    let context = crate::engine::context_from(
        SessionStateBuilder::new().with_config(SessionConfig::new().with_target_partitions(1)),
        super::register,
    );
    for statement in given.split(";\n") {
        context.sql(statement).await?.collect().await?;
    }
    if !is_macro {
        let result = context.sql(&sql).await?.with_param_values(parameters(&context).await?)?.execute_stream().await?;
        let schema = result.schema();
        let batches = futures::TryStreamExt::try_collect(result).await?;
        context.register_table("result", Arc::new(MemTable::try_new(schema, vec![batches])?))?;
    }

    let options = FormatOptions::default().with_null("NULL");
    let mut found = Vec::new();
    for batch in context.sql(&expand_macros(question)?).await?.collect().await? {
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
