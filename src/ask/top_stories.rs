//! The most important stories.

use anyhow::Result;

use crate::engine::{Catalog, Engine, Table, sql_file};
use crate::output::Output;

pub(crate) async fn run(engine: &Engine, limit: u32, output: &Output) -> Result<()> {
    Catalog::new(engine, None).add(Table::Stories).await?;
    output
        .write(engine.query(sql_file!("ask/top_stories"), &[("limit", i64::from(limit).into())]).await?)
        .await
        .map(drop)
}
