//! Indexes the articles for `news search`. They need segments of their own: a feed may know a better title or text than
//! the page, and copies and items without a page are articles too.

use anyhow::Result;

use crate::engine::{Engine, Tuning, sql_file};
use crate::stages::extract::index;
use crate::store::manifest::NewsBuild;
use crate::tables::Table;

/// Reads `search_documents` and the build's `articles`.
pub(super) async fn write(job: &Engine, build: &mut NewsBuild) -> Result<()> {
    let engine = job.fork(Tuning::AsWritten, &["search_documents"]).await?;
    engine.add_files(Table::Articles.name(), &[build.table(Table::Articles.name())]).await?;
    let (texts, documents) = (sql_file!("index/unindexed_articles"), sql_file!("index/indexed_articles"));
    build.segments = Some(index::write_into(&engine, &build.folder(), texts, build.articles, documents).await?);
    Ok(())
}
