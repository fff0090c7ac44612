//! The graph's communities, the largest first.

use anyhow::Result;

use crate::engine::{Catalog, Engine, Table, sql_file};
use crate::output::Output;
use crate::store::Store;

pub(crate) async fn run(store: &Store, snapshot: Option<&str>, output: &Output) -> Result<()> {
    let engine = Engine::new(store)?;
    Catalog::new(&engine, snapshot).add(Table::Communities).await?;
    output.write(engine.query(sql_file!("ask/communities"), &[]).await?).await.map(drop)
}
