//! The graph's communities, the largest first.

use anyhow::Result;

use crate::engine::{Catalog, Engine, Table, sql_file};
use crate::output::Output;

pub(crate) async fn run(engine: &Engine, snapshot: Option<&str>, output: &Output) -> Result<()> {
    Catalog::new(engine, snapshot).add(Table::Communities).await?;
    output.write(engine.query(sql_file!("ask/communities"), &[]).await?).await.map(drop)
}
