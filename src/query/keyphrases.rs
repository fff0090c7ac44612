//! What one document is about.

use anyhow::Result;
use serde::Deserialize;

use crate::engine::{self, Engine, sql_file};
use crate::tables::{Catalog, Table};

/// The best first. An extraction of format 1 has none.
pub(super) async fn of(engine: &Engine, catalog: &mut Catalog<'_>, url: &str) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Row {
        phrase: String,
    }
    if catalog.extraction().await?.is_of_format_1() {
        return Ok(Vec::new());
    }
    catalog.add(Table::Keyphrases).await?;
    let rows = engine::rows(engine.query(sql_file!("queries/page_keyphrases"), &[("url", url.into())]).await?).await?;
    Ok(rows.into_iter().map(|Row { phrase }| phrase).collect())
}
