//! The pages that are most like one page.

use anyhow::Result;
use datafusion::prelude::DataFrame;

use crate::engine::{self, Engine, Tuning, sql_file};
use crate::tables::{Catalog, Table, document};

pub(crate) async fn pages(job: &Engine, asked: &str, limit: u32) -> Result<DataFrame> {
    query(&job.fresh(Tuning::Usual), &document::find(job, asked).await?, limit).await
}

/// Adds `documents`, `keywords` and `predictions`, which is empty before any `classify run`.
pub(super) async fn query(engine: &Engine, url: &str, limit: u32) -> Result<DataFrame> {
    let mut catalog = Catalog::new(engine, None);
    for table in [Table::Documents, Table::Keywords] {
        catalog.add(table).await?;
    }
    match engine.store().newest_classification().await? {
        Some(run) => engine.add_stored_step(sql_file!("topics/predictions"), &run.folder()).await?,
        None => engine.add_batch("predictions", engine::no_rows(crate::tables::topics::prediction_columns()))?,
    }
    engine.query(sql_file!("queries/similar"), &[("url", url.into()), ("limit", i64::from(limit).into())]).await
}
