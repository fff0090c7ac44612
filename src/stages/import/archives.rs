//! Imports WARC, WET, ARC and WACZ. A damaged record costs only itself, and what the store has is skipped.

use std::collections::HashSet;
use std::io::Read;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};
use zip::ZipArchive;

use super::place::{Kind, Place, kind_by_name};
use super::sources::Source;
use super::{Import, pictures};
use crate::engine::{self, Engine, sql_file};
use crate::parse::compressed::{self, Stream};
use crate::parse::warc::{self, Entry, Records};
use crate::store::layout;
use crate::web::fetch::Fetch;

/// What the store has from archives.
#[derive(Default)]
pub(super) struct Known {
    fetches: HashSet<u64>,
    images: HashSet<u64>,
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
        let (store, mut fetches, mut images) = (engine.store(), HashSet::new(), HashSet::new());
        for (folder, known) in [(layout::pages(), &mut fetches), (layout::images(), &mut images)] {
            engine.add_fetch_table("pages", &folder).await?;
            let note = |row: Stored| known.extend([identity(&row.url, row.time, row.digest.as_deref())]);
            engine::for_each_row(engine.query(sql_file!("queries/import/fetches"), &[]).await?, note).await?;
        }
        let marks = store.list(&layout::imports()).await?;
        Ok(Self {
            fetches,
            images,
            marks: marks.iter().filter_map(|file| file.location.filename().map(Into::into)).collect(),
        })
    }
}

pub(super) async fn import(import: &mut Import<'_>, source: &Source) -> Result<()> {
    let place = &source.place;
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
    let revisits = import.revisits.waiting.len();
    let is_sound = match source.kind {
        Kind::ZippedArchives => read_zipped(import, stream, place).await?,
        _ => match compressed::without_zstandard(stream) {
            Ok(stream) => read(import, stream, place).await?,
            Err(error) => unreadable(import, error.into(), place),
        },
    };
    if is_sound {
        // Its revisits are stored only at the end.
        let marks =
            if import.revisits.waiting.len() == revisits { &mut import.marks } else { &mut import.revisits.marks };
        marks.extend(mark.map(|mark| (layout::imports().join(mark), place.to_string())));
    }
    Ok(())
}

fn unreadable(import: &mut Import<'_>, error: anyhow::Error, place: &Place) -> bool {
    import.fail(&error, place);
    false
}

/// WACZ is a ZIP file with archives in its folder `archive`.
async fn read_zipped(import: &mut Import<'_>, stream: Stream, place: &Place) -> Result<bool> {
    let open = || ZipArchive::new(compressed::spooled(stream)?).context("it is no whole ZIP file");
    let mut zipped = match open() {
        Ok(zipped) => zipped,
        Err(error) => return Ok(unreadable(import, error, place)),
    };
    let (mut is_sound, mut has_any) = (true, false);
    for number in 0..zipped.len() {
        match zipped.by_index(number) {
            Ok(file) if file.enclosed_name().is_some_and(|name| kind_by_name(&name, false) == Some(Kind::Archive)) => {
                has_any = true;
                is_sound &= read(import, file, place).await?;
            }
            Ok(_) => {}
            Err(error) => is_sound = unreadable(import, error.into(), place),
        }
    }
    Ok(if has_any { is_sound } else { unreadable(import, anyhow!("there is no WARC file in it"), place) })
}

/// Returns whether all of it was read.
async fn read(import: &mut Import<'_>, stream: impl Read, place: &Place) -> Result<bool> {
    let (max_body, max_document) = (import.settings.max_body, import.settings.max_document);
    let (mut records, mut is_sound) = (Records::new(stream, max_document), true);
    for (number, record) in (1..).zip(&mut records) {
        let at = || format!("{place}, record {number}");
        match record.map(|record| warc::entry_of(record, max_body, max_document)) {
            _ if import.remote.interrupted.is_cancelled() => return Ok(false),
            Err(damage) => {
                is_sound = false;
                // Decompression runs ahead of the records, so its damage has no exact place.
                import.skipped.add(&format!("a damaged record: {damage}"), &format!("{} or later", at()));
            }
            Ok(Err(reason)) => import.skipped.add(reason, &at()),
            Ok(Ok(Entry::Other)) => {}
            Ok(Ok(Entry::Revisit(revisit))) => import.revisits.waiting.push(revisit),
            Ok(Ok(Entry::Page { row, digest })) => {
                digest.inspect(|digest| import.revisits.note_original(digest, &row));
                add(import, row).await?;
            }
        }
    }
    Ok(records.failure().map_or(is_sound, |error| unreadable(import, error.into(), place)))
}

pub(super) async fn add(import: &mut Import<'_>, row: Fetch) -> Result<()> {
    if let Some(image) = pictures::of_record(&row) {
        import.pictures.offered += u64::from(image.redirect_to.is_none());
        if import.known.images.insert(identity(&row.url, row.time, image.digest().as_deref())) {
            pictures::store(import, image).await?;
        }
    }
    import.count_offer();
    if !import.known.fetches.insert(identity(&row.url, row.time, row.digest().as_deref())) {
        return Ok(());
    } else if row.truncated {
        import.flawed.add("cut, in the archive or at --max-body", &row.url);
    }
    import.store(row).await
}
