//! Runs YAKE for the parsed pages that have no candidates for their present blocks.

use std::collections::HashMap;

use anyhow::Result;
use arrow::array::{AsArray, RecordBatch};
use arrow::datatypes::Int64Type;
use object_store::path::Path;
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::candidate_files::{Plan, Stored};
use super::parsed_pages::NewPages;
use crate::engine::{self, Action, Common, Engine, Inputs, Source, Target, Task, Tuning, sql_file};
use crate::store::manifest::Extraction;
use crate::store::{Access, layout};

#[derive(Default)]
pub(super) struct CandidateFiles {
    pub(super) files: Vec<Path>,
    /// The pages that had candidates, and needed others.
    pub(super) again: u64,
}

#[derive(Deserialize)]
struct Workload {
    pages: u64,
    had_some: bool,
}

/// Needs `wanted_pages` in the engine.
pub(super) async fn bring_up_to_date(
    engine: &Engine,
    extraction: &Extraction,
    new: &NewPages,
) -> Result<CandidateFiles> {
    // Dictionaries and bans change no page's candidates.
    let basis = serde_json::to_vec(&(extraction.settings.keywords, &extraction.settings.words))?;
    let folder = layout::candidates(extraction.version, xxh3_64(&basis));
    let (stored, variants) =
        (Stored::new(folder.clone(), engine.store().files(&folder).await?), variants(engine).await?);

    let (mut files, mut counting, mut choosing) = (Vec::new(), Vec::new(), Vec::new());
    for (file, parsed) in extraction.reading_names().iter().zip(extraction.parsed_pages()) {
        let (digest, replaced_files) =
            (*variants.get(file).unwrap_or(&0), new.replaced_files.get(file).map_or(&[][..], Vec::as_slice));
        let Plan { kept, new, replaced } = stored.plan(file, digest, replaced_files);
        files.extend(kept.iter().chain(&new).cloned());
        let Some(path) = new else { continue };
        let parameters = [("file", file.as_str().into()), ("had_some", stored.has_any(file).into())];
        let mut inputs = Inputs::default().table("parsed_pages", Source::files(&[parsed])).parameters(&parameters)?;
        let (mut first, mut then) = (vec![Action::view(sql_file!("1_extract/pages_to_score"))], Vec::new());
        if !replaced.is_empty() {
            inputs = inputs.table("replaced", Source::files(&replaced));
            then = vec![first[0].clone(), Action::Send(sql_file!("1_extract/incremental/unchanged_candidates"))];
        }
        let earlier = [kept, replaced].concat();
        if !earlier.is_empty() {
            inputs = inputs.table("earlier", Source::files(&earlier));
            first.push(Action::View("pages_to_score".to_owned(), sql_file!("1_extract/incremental/changed_pages")));
        }
        let task = |actions, target| Task { inputs: inputs.clone(), actions, target, failure: None };
        counting.push(task(
            [&first[..], &[Action::Send(sql_file!("1_extract/incremental/workload"))]].concat(),
            engine.step_target(),
        ));
        let actions = [first, vec![Action::Send(sql_file!("1_extract/keyword_candidates"))], then].concat();
        choosing.push(task(actions, Target::File(path.into(), Access::Scan)));
    }
    if choosing.is_empty() {
        return Ok(CandidateFiles { files, again: 0 });
    }

    let inputs = engine.inputs(&["wanted_pages"])?.parameters(&[
        ("keywords", i64::from(extraction.settings.keywords).into()),
        ("rules", serde_json::to_string(&extraction.settings.words)?.into()),
    ])?;
    let counted =
        engine.run_tasks("workload", Common { tuning: Tuning::Streaming, inputs: inputs.clone() }, counting, None);
    engine.add_pieces("workload", counted.await?.pieces).await?;
    let loads: Vec<Workload> = engine::rows(engine.context().table("workload").await?).await?;
    let watcher = super::progress::watch_pages("keywords", loads.iter().map(|load| load.pages).sum(), pages_in);
    engine.run_tasks("keyword_candidates", Common { tuning: Tuning::Pages, inputs }, choosing, Some(watcher)).await?;
    Ok(CandidateFiles { files, again: loads.iter().filter(|load| load.had_some).map(|load| load.pages).sum() })
}

/// For each file, a digest of its `wanted_pages`.
async fn variants(engine: &Engine) -> Result<HashMap<String, i64>> {
    #[derive(Deserialize)]
    struct Variant {
        file: String,
        digest: i64,
    }
    let variants: Vec<Variant> =
        engine::rows(engine.query(sql_file!("1_extract/incremental/edit_digests"), &[]).await?).await?;
    Ok(variants.into_iter().map(|Variant { file, digest }| (file, digest)).collect())
}

/// A page's candidates begin with the forms of its best word.
fn pages_in(candidates: &RecordBatch) -> usize {
    let places = candidates.column_by_name("place").and_then(|places| places.as_primitive_opt::<Int64Type>());
    let places = places.map(Vec::from_iter).unwrap_or_default();
    places.chunk_by(|one, next| one == next).filter(|forms| forms[0] == Some(0)).count()
}
