//! Parses each file of pages into a file of readings, so a killed run loses only the file that it was on.

use std::collections::HashSet;

use anyhow::{Context, Result};

use crate::engine::{Engine, sql_file};
use crate::read;
use crate::report::Progress;
use crate::store::{Store, layout};

/// Returns the number of pages that it read.
pub(super) async fn read_new_files(store: &Store, files: &[String]) -> Result<u64> {
    let folder = layout::readings(read::VERSION);
    let done: HashSet<String> = store.file_names(&folder).await?.into_iter().collect();
    let engine = Engine::for_pages(store)?;

    let mut queries = Vec::new();
    let mut total = 0;
    for name in files.iter().filter(|name| !done.contains(*name)) {
        engine.add_fetches("pages", &[layout::pages().join(name.as_str())]).await?;
        engine.add_view(sql_file!("extract/answers"), &[]).await?;
        total += engine.context().table("answers").await?.count().await? as u64;
        queries.push((name, engine.query(sql_file!("extract/readings"), &[("file", name.as_str().into())]).await?));
    }

    let mut progress = Progress::start("read", "pages", Some(total));
    for (name, query) in queries {
        let mut writer = engine.writer(&query, folder.clone().join(name.as_str()))?;
        let written = async {
            writer.write_all(query.execute_stream().await?, |rows| progress.advance(rows.num_rows() as u64)).await?;
            writer.close().await
        };
        let source = store.address(&layout::pages().join(name.as_str()));
        written.await.with_context(|| format!("cannot extract {source}"))?;
    }
    Ok(total)
}
