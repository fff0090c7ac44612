//! The pages that are most like one page.

use anyhow::Result;
use datafusion::prelude::DataFrame;

use super::document;
use crate::engine::{self, Catalog, Engine, Table, Tuning, sql_file};
use crate::output::Output;
use crate::report;
use crate::store::Classification;

pub(crate) async fn run(job: &Engine, asked: &str, limit: u32, output: &Output) -> Result<()> {
    let (url, engine) = (document::find(job, asked).await?, job.fresh(Tuning::Usual));
    if output.write(query(&engine, &url, limit).await?).await? == 0 {
        report::say("No other page shares a keyword or a topic with it.");
    }
    Ok(())
}

/// Adds `documents`, `keywords` and `verdicts`, which is empty before any `classify run`.
pub(super) async fn query(engine: &Engine, url: &str, limit: u32) -> Result<DataFrame> {
    let mut catalog = Catalog::new(engine, None);
    for table in [Table::Documents, Table::Keywords] {
        catalog.add(table).await?;
    }
    match engine.store().newest_classification().await? {
        Some(run) => engine.add_files("verdicts", &[run.verdicts()]).await?,
        None => engine.add_batch("verdicts", engine::no_rows(Classification::verdict_columns()))?,
    }
    engine.query(sql_file!("ask/similar"), &[("url", url.into()), ("limit", i64::from(limit).into())]).await
}
