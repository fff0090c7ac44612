//! The health of each source of news.

use anyhow::Result;

use crate::engine::{Catalog, Engine, Table, sql_file};
use crate::output::Output;
use crate::report;

pub(crate) async fn run(engine: &Engine, output: &Output) -> Result<()> {
    Catalog::new(engine, None).add(Table::Sources).await?;
    if output.write(engine.query(sql_file!("ask/health"), &[]).await?).await? == 0 {
        report::say("The store has no sources. Name some with `wordloom news poll URL`.");
    }
    Ok(())
}
