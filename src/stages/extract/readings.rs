//! Parses each file of pages into a file of readings, so a killed run loses only the files that it was on.
//!
//! A file that replaces others, by compaction or pruning, takes over their readings.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use arrow::record_batch::RecordBatch;
use object_store::path::Path;
use serde::Deserialize;

use crate::engine::{self, Action, Common, Engine, Inputs, Source, Target, Task, Tuning, sql_file};
use crate::parse::page;
use crate::store::manifest::Extraction;
use crate::store::{Access, layout};

#[derive(Default)]
pub(super) struct NewReadings {
    pub(super) pages: u64,
    /// For a new file, the replaced ones that had some of its fetches.
    pub(super) replaced_files: HashMap<String, Vec<String>>,
}

fn readings_of(name: impl AsRef<str>) -> Path {
    layout::readings(page::VERSION).join(name.as_ref())
}

fn pages_of(name: &str) -> Path {
    layout::pages().join(name)
}

/// `pages` is one file, and `$file` its name.
fn inputs_for(name: &str) -> Result<Inputs> {
    Inputs::default().table("pages", Source::fetches(&[pages_of(name)])).parameters(&[("file", name.into())])
}

pub(super) async fn read_new_files(job: &Engine, files: &[String], last: Option<&Extraction>) -> Result<NewReadings> {
    let (store, engine) = (job.store(), job.fresh(Tuning::Usual));
    let done: HashSet<String> = store.file_names(&layout::readings(page::VERSION)).await?.into_iter().collect();
    let unread: Vec<&str> = files.iter().filter(|name| !done.contains(*name)).map(String::as_str).collect();
    let replaced = last.iter().flat_map(|last| &last.files).filter(|name| files.binary_search(name).is_err());
    let replaced: Vec<Path> = replaced.filter(|name| done.contains(*name)).map(readings_of).collect();
    let new = survey(&engine, &unread, &replaced).await?;

    let task = |name: &&str| {
        let (answers, readings) =
            (Action::view(sql_file!("extract/answers")), Action::Send(sql_file!("extract/readings")));
        let (mut inputs, mut actions) = (inputs_for(name)?, vec![answers.clone(), readings.clone()]);
        if let Some(replaced_files) = new.replaced_files.get(*name) {
            inputs =
                inputs.table("earlier", Source::files(&replaced_files.iter().map(readings_of).collect::<Vec<_>>()));
            let unread = Action::View("answers".to_owned(), sql_file!("extract/unread"));
            actions = vec![answers.clone(), unread, readings, answers, Action::Send(sql_file!("extract/inherited"))];
        }
        let failure = Some(format!("cannot extract {}", store.address(&pages_of(name))));
        Ok(Task { inputs, actions, target: Target::File(readings_of(name).into(), Access::Scan), failure })
    };
    let (common, tasks) = (Common { tuning: Tuning::Pages, inputs: Inputs::default() }, unread.iter().map(task));
    let watcher = super::watch_pages("read", new.pages, RecordBatch::num_rows);
    engine.run_tasks("readings", common, tasks.collect::<Result<_>>()?, Some(watcher)).await?;
    Ok(new)
}

/// Finds which of the unread files' pages are new, and where the others were.
async fn survey(engine: &Engine, unread: &[&str], replaced: &[Path]) -> Result<NewReadings> {
    #[derive(Deserialize)]
    struct Share {
        file: String,
        forebear: Option<String>,
        pages: u64,
    }
    let (mut new, answers) = (NewReadings::default(), sql_file!("extract/answers"));
    if unread.is_empty() {
        return Ok(new);
    }
    if replaced.is_empty() {
        engine.add_fetches("pages", &unread.iter().map(|name| pages_of(name)).collect::<Vec<_>>()).await?;
        return Ok(NewReadings { pages: engine.query(answers, &[]).await?.count().await? as u64, ..new });
    }
    let task = |name: &&str| {
        let actions = vec![Action::view(answers), Action::Send(sql_file!("extract/forebears"))];
        Ok(Task { inputs: inputs_for(name)?, actions, target: engine.step_target(), failure: None })
    };
    let common =
        Common { tuning: Tuning::Streaming, inputs: Inputs::default().table("earlier", Source::files(replaced)) };
    let shares = engine.run_tasks("forebears", common, unread.iter().map(task).collect::<Result<_>>()?, None).await?;
    engine.add_pieces("forebears", shares.pieces).await?;
    let note = |Share { file, forebear, pages }| match forebear {
        Some(forebear) => new.replaced_files.entry(file).or_default().push(forebear),
        None => new.pages += pages,
    };
    engine::for_each_row(engine.context().table("forebears").await?, note).await?;
    Ok(new)
}
