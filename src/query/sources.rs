//! The health of each source of news.

use anyhow::Result;
use datafusion::prelude::DataFrame;

use crate::engine::{Engine, sql_file};
use crate::tables::{Catalog, Table};

pub(crate) async fn health(engine: &Engine) -> Result<DataFrame> {
    Catalog::new(engine, None).add(Table::Sources).await?;
    engine.query(sql_file!("queries/source_health"), &[]).await
}
