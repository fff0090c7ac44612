//! Imports WARC, WET and ARC. A damaged record costs only itself, and what the store has is skipped.

use std::collections::HashSet;

use anyhow::Result;
use serde::Deserialize;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::Import;
use super::place::Place;
use crate::engine::{self, Engine, sql_file};
use crate::parse::warc::{self, Records};
use crate::store::layout;

/// What the store has from archives.
#[derive(Default)]
pub(super) struct Known {
    fetches: HashSet<u64>,
    /// The names of the marks of whole archives.
    marks: HashSet<String>,
}

fn identity(url: &str, time: i64, digest: Option<&str>) -> u64 {
    xxh3_64(format!("{time} {url} {digest:?}").as_bytes())
}

impl Known {
    pub(super) async fn load(engine: &Engine) -> Result<Self> {
        #[derive(Deserialize)]
        struct Stored {
            url: String,
            time: i64,
            digest: Option<String>,
        }
        let (store, mut fetches) = (engine.store(), HashSet::new());
        engine.add_fetch_table("pages", &layout::pages()).await?;
        let note = |row: Stored| fetches.extend([identity(&row.url, row.time, row.digest.as_deref())]);
        engine::for_each_row(engine.query(sql_file!("queries/import/fetches"), &[]).await?, note).await?;
        let marks = store.list(&layout::imports()).await?;
        Ok(Self { fetches, marks: marks.iter().filter_map(|file| file.location.filename().map(Into::into)).collect() })
    }
}

pub(super) async fn import(import: &mut Import<'_>, place: &Place) -> Result<()> {
    let (stream, version) = match place.open_raw(&mut import.remote).await {
        Ok(opened) => opened,
        Err(error) => {
            import.fail(&error, place);
            return Ok(());
        }
    };
    let max_body = import.settings.max_body;
    let mark =
        version.map(|version| format!("{:032x}.txt", xxh3_128(format!("{place} {version} {max_body}").as_bytes())));
    if mark.as_ref().is_some_and(|mark| import.known.marks.contains(mark)) {
        import.whole_archives += 1;
        return Ok(());
    }
    let (mut records, mut is_sound) = (Records::new(stream, max_body), true);
    for (number, record) in (1..).zip(&mut records) {
        let at = || format!("{place}, record {number}");
        match record.map(|record| warc::row_of(record, max_body)) {
            _ if import.remote.interrupted.is_cancelled() => return Ok(()),
            Err(damage) => {
                is_sound = false;
                // Decompression runs ahead of the records, so its damage has no exact place.
                import.skipped.add(&format!("a damaged record: {damage}"), &format!("{} or later", at()));
            }
            Ok(Err(reason)) => import.skipped.add(reason, &at()),
            Ok(Ok(None)) => {}
            Ok(Ok(Some(row))) => {
                import.count_offer();
                if import.known.fetches.insert(identity(&row.url, row.time, row.digest().as_deref())) {
                    if row.truncated {
                        import.flawed.add("cut, in the archive or at --max-body", &row.url);
                    }
                    import.store(row).await?;
                }
            }
        }
    }
    match records.failure() {
        Some(error) => import.fail(&error.into(), place),
        None if is_sound => import.marks.extend(mark.map(|mark| (layout::imports().join(mark), place.to_string()))),
        None => {}
    }
    Ok(())
}
