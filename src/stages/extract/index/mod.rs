//! Keeps the index of words' places at the newest extraction and descriptions of pictures. It runs `sql/index/`.
//!
//! Only new and changed texts are read. Which forms are one word depends on the corpus, and is decided anew.

mod forms;
mod merging;
mod new_segments;

use anyhow::Result;
use arrow::datatypes::DataType::Int64;
use datafusion::prelude::lit;
use object_store::path::Path;
use serde::Serialize;

use crate::base::error::describe;
use crate::base::report;
use crate::engine::{self, Engine, SqlFile, Tuning, sql_file};
use crate::store::manifest::{Classification, Extraction, Index};
use crate::store::{Damage, Segment, Store, is_gone, layout};
use crate::tables::{Catalog, descriptions};
use crate::text::Keys;

const DOCUMENTS: SqlFile = sql_file!("index/indexed_documents");

/// The caller holds a lease, which other jobs that index may hold too.
pub(crate) async fn bring_up_to_date(job: &Engine, extraction: &Extraction) -> Result<()> {
    let last = job.store().newest_index().await?.filter(|last| last.versions == versions(extraction));
    let described = described_by(job.store()).await?;
    let sources = (&extraction.id, described.as_ref().map(|run| &run.id));
    if last.as_ref().is_some_and(|last| (&last.extraction, last.classification.as_ref()) == sources) {
        return Ok(());
    }
    let built = publish(job, extraction, described.as_ref(), last.as_ref()).await;
    let oldest_kept = match (built, last) {
        // The last one only spares work.
        (Err(error), Some(_)) if is_gone(&error) || Damage::within(&error).is_some() => {
            publish(job, extraction, described.as_ref(), None).await?
        }
        // It stays for the queries that are reading it.
        (Ok(_), Some(last)) => last.id,
        (built, _) => built?,
    };
    discard_before(job.store(), &oldest_kept).await
}

/// The newest run of `classify`, if it has descriptions. Damage to it is no reason to go without an index, which its repair needs.
async fn described_by(store: &Store) -> Result<Option<Classification>> {
    let sound = async {
        let run = store.newest_classification().await?;
        let Some(folder) = run.as_ref().and_then(descriptions::folder) else { return Ok(None) };
        for file in store.table_files(&folder).await? {
            store.verify(&file).await?;
        }
        Ok(run)
    };
    match sound.await {
        Err(error) if Damage::within(&error).is_some() => {
            report::warn(format!("a search will not find pictures by their descriptions: {}", describe(&error)));
            Ok(None)
        }
        run => run,
    }
}

fn versions(extraction: &Extraction) -> [u32; 2] {
    [extraction.version, Index::VERSION]
}

/// Returns its id.
async fn publish(
    job: &Engine,
    extraction: &Extraction,
    described: Option<&Classification>,
    last: Option<&Index>,
) -> Result<String> {
    let (store, id, languages) = (job.store(), layout::new_id(), extraction.languages.iter().rev());
    let language = languages.max_by_key(|(_, documents)| **documents).map(|(language, _)| language.clone());
    let (classification, versions, segments) = (described.map(|run| run.id.clone()), versions(extraction), Vec::new());
    let mut index = Index { id, extraction: extraction.id.clone(), classification, versions, language, segments };
    let built = async {
        build(job, extraction, described, &mut index, last).await?;
        store.publish(index.folder(), &index).await
    };
    if let Err(error) = built.await {
        let segments = store.runs(layout::SEGMENTS).await.unwrap_or_default();
        let own = segments.into_iter().filter(|own| own.filename().is_some_and(|name| name.starts_with(&index.id)));
        for folder in own.chain([index.folder()]) {
            store.discard(&folder).await;
        }
        return Err(error);
    }
    Ok(index.id)
}

/// What has no manifest may be another job's work, and is left to `prune`.
async fn discard_before(store: &Store, id: &str) -> Result<()> {
    let (old, kept): (Vec<Index>, Vec<Index>) =
        store.manifests(layout::INDEX).await?.into_iter().partition(|own: &Index| own.id.as_str() < id);
    for index in old {
        store.discard(&index.folder()).await;
        for segment in index.segments.iter().filter(|own| kept.iter().all(|index| !index.segments.contains(own))) {
            store.discard(&segment.folder()).await;
        }
    }
    Ok(())
}

async fn build(
    job: &Engine,
    extraction: &Extraction,
    described: Option<&Classification>,
    index: &mut Index,
    last: Option<&Index>,
) -> Result<()> {
    let engine = job.fresh(Tuning::AsWritten);
    Catalog::of_extraction(&engine, extraction).add_parsed_pages().await?;
    engine.add_view(sql_file!("1_extract/documents"), &[]).await?;
    engine.add_view(sql_file!("1_extract/document_variants"), &[]).await?;
    if described.is_some() {
        descriptions::add(&engine, described).await?;
        store_step(&engine, descriptions::INDEXED, &index.folder()).await?;
    }
    descriptions::add_indexed(&engine, index).await?;
    add_last_documents(&engine, last).await?;
    engine.add_step(sql_file!("index/current_documents"), &[]).await?;

    let earlier = last.map_or(&[][..], |last| &last.segments);
    let blank = |number| Segment::blank(number, format!("{}-{number:04}", index.id), None);
    index.segments = update(&engine, earlier, sql_file!("index/unindexed_texts"), blank).await?;

    let folder = index.folder();
    store_documents(&engine, DOCUMENTS, &index.segments, &folder).await?;
    engine.add_stored_step(sql_file!("1_extract/word_forms"), &extraction.folder()).await?;
    let with_folding = extraction.settings.words.keys == Keys::Folded;
    engine.add_step(sql_file!("index/form_families"), &[("with_folding", with_folding.into())]).await?;
    engine.forget(&["segment_forms"])?;
    store_step(&engine, sql_file!("index/index_forms"), &folder).await?;
    store_step(&engine, sql_file!("index/index_spellings"), &folder).await
}

async fn add_last_documents(engine: &Engine, last: Option<&Index>) -> Result<()> {
    const NAME: &str = "last_documents";
    let Some(last) = last else {
        let columns =
            ["fetch_id", "variant", "segment", "start", "description_tokens", "title_tokens", "tokens", "words"];
        return engine.add_rows(NAME, engine::no_rows(engine::fields(columns.map(|name| (name, Int64))))).await;
    };
    engine.add_files(NAME, &[last.folder().join(DOCUMENTS.name())]).await?;
    // The index of an earlier release lacks the column.
    if last.classification.is_none() {
        let whole = engine.context().table(NAME).await?.with_column("description_tokens", lit(0_i64))?;
        engine.add(NAME, whole.into_view())?;
    }
    Ok(())
}

/// Indexes another job's `current_documents` for a search, in the folder of its result. That gets copies of the `earlier`
/// segments that stay. `texts` reads `unindexed_documents`, and `documents` reads `new_documents`.
pub(crate) async fn write_into(
    engine: &Engine,
    folder: &Path,
    earlier: &[Segment],
    [texts, documents]: [SqlFile; 2],
) -> Result<Vec<Segment>> {
    let blank = |number| Segment::blank(number, format!("{number:04}"), Some(folder));
    let mut segments = update(engine, earlier, texts, blank).await?;
    for kept in segments.iter_mut().filter(|own| earlier.contains(own)) {
        let originals = kept.files();
        kept.owner = Some(folder.to_string());
        for (original, copy) in originals.iter().zip(kept.files()) {
            engine.store().copy(original, &copy).await?;
        }
    }
    store_documents(engine, documents, &segments, folder).await.map(|()| segments)
}

/// Reads `current_documents`, and adds `new_documents`. Returns the earlier segments that stay, and then the new ones.
async fn update(
    engine: &Engine,
    earlier: &[Segment],
    texts: SqlFile,
    blank: impl Fn(i64) -> Segment,
) -> Result<Vec<Segment>> {
    let sizes = engine::rows(engine.query(sql_file!("index/segment_sizes"), &[]).await?).await?;
    let kept = merging::kept(earlier, &sizes, new_segments::room(engine));
    add_kept(engine, &kept).await?;
    let total = engine.add_step(sql_file!("index/unindexed_documents"), &[]).await?;
    let blanks = (earlier.last().map_or(0, |own| own.number + 1)..).map(blank);
    Ok([kept, new_segments::write(engine, texts, total, blanks).await?].concat())
}

/// Stores them and their terms, and adds `segment_forms`.
async fn store_documents(engine: &Engine, documents: SqlFile, segments: &[Segment], folder: &Path) -> Result<()> {
    store_step(engine, documents, folder).await?;
    engine.forget(&["current_documents", "new_documents"])?;
    forms::add(engine, documents.name(), segments).await?;
    store_step(engine, sql_file!("index/index_terms"), folder).await
}

async fn add_kept(engine: &Engine, segments: &[Segment]) -> Result<()> {
    #[derive(Serialize)]
    struct Row {
        number: i64,
    }
    let rows = Vec::from_iter(segments.iter().map(|own| Row { number: own.number }));
    engine.add_rows("kept_segments", engine::from_rows(engine::fields([("number", Int64)]), &rows)?).await
}

async fn store_step(engine: &Engine, file: SqlFile, result: &Path) -> Result<()> {
    let (query, folder) = (engine.query(file, &[]).await?, result.clone().join(file.name()));
    engine.add_stored(file.name(), query, folder, file.header()?.access).await.map(drop)
}
