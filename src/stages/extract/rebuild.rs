//! Makes an extraction's files again, from the fetches and the settings that its manifest names.

use anyhow::{Result, ensure};
use object_store::path::Path;

use super::parsed_pages::{self, NewPages};
use super::run_steps;
use crate::base::error::CannotRebuild;
use crate::engine::{Action, Common, Engine, Inputs, Source, Target, Task, Tuning, sql_file};
use crate::parse::page;
use crate::store::manifest::Extraction;
use crate::store::{Access, layout};

const OF_FORMAT_1: &str = "an older wordloom read these pages, and this one reads them otherwise";

/// Puts back the parsed pages that it lacks. Returns how many of its URLs have none even so. The caller holds the lease.
pub(crate) async fn parse_again(job: &Engine, extraction: &Extraction) -> Result<u64> {
    ensure!(extraction.version == page::VERSION, CannotRebuild(OF_FORMAT_1.to_owned()));
    let store = job.store();
    let present = store.reading_names().await?;
    parsed_pages::read_new_files(job, &present, None).await?;
    let (mut held, mut lost) = (Vec::new(), Vec::new());
    for path in extraction.parsed_pages() {
        if store.has(&path).await? { held.push(path) } else { lost.push(path) }
    }
    // Their files of fetches have since been merged or pruned, so the fetches are looked for in today's.
    let today: Vec<Path> = present.iter().map(|name| layout::readings(page::VERSION).join(name.as_str())).collect();
    let engine = job.fresh(Tuning::Pages);
    // If this table is lost too, it is made again from the parsed pages that there are.
    match engine.add_stored_step(sql_file!("1_extract/page_status"), &extraction.folder()).await {
        Err(_) if lost.is_empty() => return Ok(0),
        added => added?,
    }
    if !lost.is_empty() {
        ensure!(!today.is_empty(), CannotRebuild("the store has no fetches to read again".to_owned()));
        engine.add_files("todays_pages", &today).await?;
    }
    for path in lost {
        let parameters =
            [("file", path.filename().unwrap_or_default().into()), ("holds_any", (!held.is_empty()).into())];
        let inputs = engine.inputs(&["page_status", "todays_pages"])?.parameters(&parameters)?;
        let task = Task {
            inputs: Inputs::default()
                .table("parsed_pages", Source::files(if held.is_empty() { &today } else { &held })),
            actions: vec![Action::Send(sql_file!("1_extract/incremental/recovered_pages"))],
            target: Target::File(path.to_string(), Access::Scan),
            failure: None,
        };
        engine.run_tasks("recovered_pages", Common { tuning: Tuning::Pages, inputs }, vec![task], None).await?;
        held.push(path);
    }
    engine.add_files("parsed_pages", &held).await?;
    engine.add_step(sql_file!("1_extract/incremental/unrecovered_pages"), &[]).await
}

/// Settles its parsed pages again, and gives it the new tables. Returns its new manifest. The caller holds the lease.
pub(crate) async fn settle_again(job: &Engine, extraction: &Extraction) -> Result<Extraction> {
    ensure!(extraction.version == page::VERSION, CannotRebuild(OF_FORMAT_1.to_owned()));
    let store = job.store();
    for dictionary in extraction.settings.dictionaries.values() {
        let is_there = store.dictionary_text(dictionary).await?.is_ok();
        ensure!(is_there, CannotRebuild(format!("the store's copy of {} is lost", dictionary.name)));
    }
    let mut draft = Extraction { id: layout::new_id(), ..extraction.clone() };
    // Its files of items may have been rewritten since. Their readings keep their names.
    let today = store.fetch_file_names(&layout::items()).await?;
    let items = if extraction.items.iter().all(|name| today.contains(name)) { &extraction.items } else { &today };
    let settle = async {
        run_steps(job, &mut draft, items, &NewPages::default()).await?;
        let again = Extraction { id: extraction.id.clone(), ..draft.clone() };
        store.supplant(&again.folder(), &draft.folder(), &again).await.map(|()| again)
    };
    let again = settle.await;
    store.discard(&draft.folder()).await;
    again
}
