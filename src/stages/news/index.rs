//! Indexes the articles for `news search`. They need segments of their own: a feed may know a better title or text than
//! the page, and copies and items without a page are articles too.

use anyhow::Result;
use arrow::datatypes::DataType::Int64;

use crate::engine::{self, Engine, SqlFile, Tuning, sql_file};
use crate::stages::extract::index;
use crate::store::manifest::{Index, NewsBuild};
use crate::tables::Table;

const ARTICLES: SqlFile = sql_file!("index/indexed_articles");

/// Reads `search_documents` and the build's `articles`. Only those that the `last` build lacks are cut into tokens.
pub(super) async fn write(job: &Engine, build: &mut NewsBuild, last: Option<&NewsBuild>) -> Result<()> {
    let engine = job.fork(Tuning::AsWritten, &["search_documents"]).await?;
    engine.add_files(Table::Articles.name(), &[build.table(Table::Articles.name())]).await?;
    let mut earlier = &[][..];
    // The segments of an outdated build have a forgotten site's text.
    if let Some(last) = last.filter(|last| (last.version, last.index_version) == (build.version, Index::VERSION))
        && !job.store().is_outdated(&last.folder()).await?
    {
        engine.add_files("last_documents", &[last.table(ARTICLES.name())]).await?;
        earlier = &last.segments;
    } else {
        let columns = ["digest", "segment", "start", "title_tokens", "tokens", "words"].map(|name| (name, Int64));
        engine.add_rows("last_documents", engine::no_rows(engine::fields(columns))).await?;
    }
    engine.add_temporary("current_documents", engine.query(sql_file!("index/current_articles"), &[]).await?).await?;
    let steps = [sql_file!("index/unindexed_articles"), ARTICLES];
    build.segments = index::write_into(&engine, &build.folder(), earlier, steps).await?;
    build.index_version = Index::VERSION;
    Ok(())
}
