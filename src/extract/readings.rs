//! Parses each file of pages into a file of readings, so a killed run loses only the file that it was on.
//!
//! A file that replaces others, by compaction or pruning, takes over their readings.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::engine::{self, Engine, sql_file};
use crate::read;
use crate::report::Progress;
use crate::store::{Extraction, Store, layout};

#[derive(Default)]
pub(super) struct NewReadings {
    pub(super) pages: u64,
    /// For a new file, the replaced ones that had some of its fetches.
    pub(super) forebears: HashMap<String, BTreeSet<String>>,
}

#[derive(Deserialize)]
struct Row {
    fetch_id: i64,
}

pub(super) async fn read_new_files(store: &Store, files: &[String], last: Option<&Extraction>) -> Result<NewReadings> {
    let folder = layout::readings(read::VERSION);
    let done: HashSet<String> = store.file_names(&folder).await?.into_iter().collect();
    let engine = Engine::for_pages(store)?;
    let fetch_ids = async |table: &str| {
        engine::rows::<Row>(engine.context().table(table).await?.select_columns(&["fetch_id"])?).await
    };
    let mut homes = HashMap::new();
    let replaced = last.iter().flat_map(|last| &last.files).filter(|name| files.binary_search(name).is_err());
    for name in replaced.filter(|name| done.contains(*name)) {
        engine.add_files("earlier", &[folder.clone().join(name.as_str())], None).await?;
        homes.extend(fetch_ids("earlier").await?.into_iter().map(|row| (row.fetch_id, name)));
    }

    let (mut new, mut queries) = (NewReadings::default(), Vec::new());
    for name in files.iter().filter(|name| !done.contains(*name)) {
        engine.add_fetches("pages", &[layout::pages().join(name.as_str())]).await?;
        engine.add_view(sql_file!("extract/answers"), &[]).await?;
        let (answers, file) = (fetch_ids("answers").await?, [("file", name.as_str().into())]);
        let known: Vec<&String> = answers.iter().filter_map(|row| homes.get(&row.fetch_id).copied()).collect();
        new.pages += (answers.len() - known.len()) as u64;
        let forebears: BTreeSet<String> = known.into_iter().cloned().collect();
        let mut inherited = None;
        if !forebears.is_empty() {
            let paths: Vec<_> = forebears.iter().map(|name| folder.clone().join(name.as_str())).collect();
            engine.add_files("earlier", &paths, None).await?;
            inherited = Some(engine.query(sql_file!("extract/inherited"), &file).await?);
            engine.add("answers", engine.query(sql_file!("extract/unread"), &[]).await?.into_view())?;
            new.forebears.insert(name.clone(), forebears);
        }
        queries.push((name, engine.query(sql_file!("extract/readings"), &file).await?, inherited));
    }

    let mut progress = Progress::start("read", "pages", Some(new.pages));
    for (name, query, inherited) in queries {
        let mut writer = engine.writer(&query, folder.clone().join(name.as_str()))?;
        let written = async {
            writer.write_all(query.execute_stream().await?, |rows| progress.advance(rows.num_rows() as u64)).await?;
            if let Some(inherited) = inherited {
                writer.write_all(inherited.execute_stream().await?, |_| {}).await?;
            }
            writer.close().await
        };
        let source = store.address(&layout::pages().join(name.as_str()));
        written.await.with_context(|| format!("cannot extract {source}"))?;
    }
    Ok(new)
}
