//! The graph's communities, the largest first.

use anyhow::Result;
use datafusion::prelude::DataFrame;
use serde::{Deserialize, Serialize};

use super::lookup::Lookup;
use crate::engine::{self, Engine, sql_file};
use crate::tables::{Catalog, Table};

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Community {
    pub(crate) community: u32,
    pub(crate) label: String,
    pub(crate) size: u64,
    pub(crate) central_words: Vec<String>,
}

pub(crate) async fn listing(engine: &Engine, snapshot: Option<&str>) -> Result<DataFrame> {
    Catalog::new(engine, snapshot).add(Table::Communities).await?;
    engine.query(sql_file!("queries/communities"), &[]).await
}

/// A graph of counts alone has none.
pub(crate) async fn all(lookup: &mut Lookup<'_>) -> Result<Vec<Community>> {
    if lookup.snapshot.counts_only {
        return Ok(Vec::new());
    }
    lookup.catalog.add(Table::Communities).await?;
    let mut all: Vec<Community> = engine::rows(lookup.engine.context().table(Table::Communities.name()).await?).await?;
    all.sort_by_key(|own| own.community);
    Ok(all)
}
