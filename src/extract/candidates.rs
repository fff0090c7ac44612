//! Keeps a file of keyword candidates for each file of readings.
//!
//! A page's candidates depend on the settings and on which of its blocks the site repeats. The folder is
//! named after the first and the file after the second, and a new file takes over the rows that still hold.

use std::collections::HashMap;

use anyhow::Result;
use arrow::array::{AsArray, RecordBatch};
use arrow::datatypes::Int64Type;
use object_store::path::Path;
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::readings::NewReadings;
use crate::engine::{self, Engine, sql_file};
use crate::report::Progress;
use crate::store::{Extraction, layout};

pub(super) struct CandidateFiles {
    pub(super) files: Vec<Path>,
    /// The pages that had candidates, and needed others.
    pub(super) again: u64,
}

/// Needs `repeats` in the engine.
pub(super) async fn bring_up_to_date(
    settled: &Engine,
    extraction: &Extraction,
    new: &NewReadings,
) -> Result<CandidateFiles> {
    let store = settled.store();
    let folder = layout::candidates(extraction.version, xxh3_64(&serde_json::to_vec(&extraction.settings)?));
    let stored = store.file_names(&folder).await?;
    let variants = variants(settled).await?;
    let engine = Engine::for_pages(store)?;
    engine.share(settled, &["repeats"]).await?;
    let settings = [
        ("keywords", i64::from(extraction.settings.keywords).into()),
        ("rules", serde_json::to_string(&extraction.settings.words)?.into()),
    ];

    let (mut found, mut queries, mut total) = (CandidateFiles { files: Vec::new(), again: 0 }, Vec::new(), 0);
    for (file, readings) in extraction.files.iter().zip(extraction.readings()) {
        let stem = |file: &str| format!("{}.", file.trim_end_matches(".parquet"));
        let name = format!("{}{:016x}.parquet", stem(file), variants.get(file).unwrap_or(&0));
        let path = folder.clone().join(name.as_str());
        found.files.push(path.clone());
        if stored.binary_search(&name).is_ok() {
            continue;
        }
        engine.add_files("readings", &[readings], None).await?;
        engine.add_view(sql_file!("extract/wanted"), &[]).await?;
        let stored_for = |file: &String| {
            Some(folder.clone().join(stored.iter().rfind(|name| name.starts_with(&stem(file)))?.as_str()))
        };
        let own = stored_for(file);
        let inherited = || new.forebears.get(file).into_iter().flatten().filter_map(stored_for).collect();
        let earlier: Vec<Path> = own.clone().map_or_else(inherited, |own| vec![own]);
        let mut unchanged = None;
        if !earlier.is_empty() {
            engine.add_files("earlier", &earlier, None).await?;
            unchanged = Some(engine.query(sql_file!("extract/unchanged"), &[]).await?);
            engine.add("wanted", engine.query(sql_file!("extract/changed"), &[]).await?.into_view())?;
        }
        let pages = engine.context().table("wanted").await?.count().await? as u64;
        total += pages;
        found.again += if own.is_some() { pages } else { 0 };
        queries.push((engine.query(sql_file!("extract/candidates"), &settings).await?, unchanged, path));
    }

    let mut progress = Progress::start("keywords", "pages", Some(total));
    for (fresh, unchanged, path) in queries {
        let mut writer = engine.writer(&fresh, path)?;
        writer.write_all(fresh.execute_stream().await?, |rows| progress.advance(pages_in(rows))).await?;
        if let Some(unchanged) = unchanged {
            writer.write_all(unchanged.execute_stream().await?, |_| {}).await?;
        }
        writer.close().await?;
    }
    Ok(found)
}

/// For each file, a digest of its pages' repeated blocks.
async fn variants(engine: &Engine) -> Result<HashMap<String, u64>> {
    #[derive(Deserialize)]
    struct Repeats {
        file: String,
        fetch_id: i64,
        blocks: Vec<i64>,
    }
    let mut digests = HashMap::new();
    let add = |Repeats { file, fetch_id, blocks }| {
        *digests.entry(file).or_default() ^= xxh3_64(format!("{fetch_id}{blocks:?}").as_bytes());
    };
    engine::for_each_row(engine.context().table("repeats").await?, add).await?;
    Ok(digests)
}

/// Each page has one candidate in the first place.
fn pages_in(candidates: &RecordBatch) -> u64 {
    let places = candidates.column_by_name("place").and_then(|places| places.as_primitive_opt::<Int64Type>());
    places.map_or(0, |places| places.iter().filter(|place| *place == Some(0)).count() as u64)
}
