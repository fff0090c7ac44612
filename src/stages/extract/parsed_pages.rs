//! Parses each file of pages or of items into a file of parsed pages, so a killed run loses only the files that it was on.
//!
//! A file that replaces others, by compaction or pruning, takes over their parsed pages.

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
pub(super) struct NewPages {
    pub(super) pages: u64,
    /// For a new file, the replaced ones that had some of its fetches.
    pub(super) replaced_files: HashMap<String, Vec<String>>,
}

fn parsed_file(name: impl AsRef<str>) -> Path {
    layout::readings(page::VERSION).join(name.as_ref())
}

/// `pages` is one file, and `$file` its name.
fn inputs_for(name: &str) -> Result<Inputs> {
    Inputs::default().table("pages", Source::fetches(&[layout::read_file(name)])).parameters(&[("file", name.into())])
}

pub(super) async fn read_new_files(job: &Engine, files: &[String], last: Option<&Extraction>) -> Result<NewPages> {
    let (store, engine) = (job.store(), job.fresh(Tuning::Usual));
    let done: HashSet<String> = store.file_names(&layout::readings(page::VERSION)).await?.into_iter().collect();
    let unread: Vec<&str> = files.iter().filter(|name| !done.contains(*name)).map(String::as_str).collect();
    let present: HashSet<&String> = files.iter().collect();
    let replaced = last.into_iter().flat_map(Extraction::reading_names).filter(|name| !present.contains(name));
    let replaced: Vec<Path> = replaced.filter(|name| done.contains(name)).map(parsed_file).collect();
    let new = survey(&engine, &unread, &replaced).await?;

    let task = |name: &&str| {
        let (responses, parsed) =
            (Action::view(sql_file!("1_extract/responses")), Action::Send(sql_file!("1_extract/parsed_pages")));
        let (mut inputs, mut actions) = (inputs_for(name)?, vec![responses.clone(), parsed.clone()]);
        if let Some(replaced_files) = new.replaced_files.get(*name) {
            inputs =
                inputs.table("earlier", Source::files(&replaced_files.iter().map(parsed_file).collect::<Vec<_>>()));
            let unread = Action::View("responses".to_owned(), sql_file!("1_extract/incremental/unparsed_responses"));
            actions = vec![
                responses.clone(),
                unread,
                parsed,
                responses,
                Action::Send(sql_file!("1_extract/incremental/inherited_pages")),
            ];
        }
        let failure = Some(format!("cannot extract {}", store.address(&layout::read_file(name))));
        Ok(Task { inputs, actions, target: Target::File(parsed_file(name).into(), Access::Scan), failure })
    };
    let (common, tasks) = (Common { tuning: Tuning::Pages, inputs: Inputs::default() }, unread.iter().map(task));
    let watcher = super::progress::watch_pages("read", new.pages, RecordBatch::num_rows);
    engine.run_tasks("parsed_pages", common, tasks.collect::<Result<_>>()?, Some(watcher)).await?;
    Ok(new)
}

/// Finds which of the unread files' pages are new, and where the others were.
async fn survey(engine: &Engine, unread: &[&str], replaced: &[Path]) -> Result<NewPages> {
    #[derive(Deserialize)]
    struct Share {
        file: String,
        replaced_file: Option<String>,
        pages: u64,
    }
    let (mut new, responses) = (NewPages::default(), sql_file!("1_extract/responses"));
    if unread.is_empty() {
        return Ok(new);
    }
    if replaced.is_empty() {
        engine.add_fetches("pages", &unread.iter().map(|name| layout::read_file(name)).collect::<Vec<_>>()).await?;
        return Ok(NewPages { pages: engine.query(responses, &[]).await?.count().await? as u64, ..new });
    }
    let task = |name: &&str| {
        let actions = vec![Action::view(responses), Action::Send(sql_file!("1_extract/incremental/replaced_files"))];
        Ok(Task { inputs: inputs_for(name)?, actions, target: engine.step_target(), failure: None })
    };
    let common =
        Common { tuning: Tuning::Streaming, inputs: Inputs::default().table("earlier", Source::files(replaced)) };
    let shares =
        engine.run_tasks("replaced_files", common, unread.iter().map(task).collect::<Result<_>>()?, None).await?;
    engine.add_pieces("replaced_files", shares.pieces).await?;
    let note = |Share { file, replaced_file, pages }| match replaced_file {
        Some(replaced_file) => new.replaced_files.entry(file).or_default().push(replaced_file),
        None => new.pages += pages,
    };
    engine::for_each_row(engine.context().table("replaced_files").await?, note).await?;
    Ok(new)
}
