//! An archive stores a body once. Where a later record revisits it under another URL, that page gets a copy.

use std::collections::HashMap;

use anyhow::Result;
use object_store::path::Path;
use xxhash_rust::xxh3::xxh3_64;

use super::Import;
use crate::parse::page;
use crate::parse::warc::Revisit;
use crate::store::fetches::{Detail, Reader};
use crate::store::layout;
use crate::web::fetch::Fetch;
use crate::web::url_hash;

/// A URL's hash, and the second of its fetch.
type Capture = (u64, i64);

#[derive(Default)]
pub(super) struct Revisits {
    /// By the hash of an archive's digest of its body.
    originals: HashMap<u64, Capture>,
    pub(super) waiting: Vec<Revisit>,
    /// Of the archives that are whole once those are stored.
    pub(super) marks: Vec<(Path, String)>,
}

fn capture(url: &str, time: i64) -> Capture {
    (url_hash(url), time / 1_000_000)
}

impl Revisits {
    pub(super) fn note_original(&mut self, digest: &str, row: &Fetch) {
        self.originals.insert(xxh3_64(digest.as_bytes()), capture(&row.url, row.time));
    }

    fn original_of(&self, revisit: &Revisit) -> Option<Capture> {
        let by_digest = revisit.digest.as_ref().and_then(|digest| self.originals.get(&xxh3_64(digest.as_bytes())));
        by_digest.copied().or(revisit.original.as_ref().map(|(url, time)| capture(url, *time)))
    }
}

/// After the last archive, since an original may be in any of them, or in the store already.
pub(super) async fn resolve(import: &mut Import<'_>) -> Result<()> {
    let mut wanted = HashMap::<Capture, Vec<Fetch>>::new();
    for revisit in std::mem::take(&mut import.revisits.waiting) {
        match import.revisits.original_of(&revisit).filter(|(url, _)| *url != url_hash(&revisit.row.url)) {
            Some(original) => wanted.entry(original).or_default().push(revisit.row),
            None => import.skipped.add("a revisit, which has no body", &revisit.row.url),
        }
    }
    import.flush().await?;
    let files = if wanted.is_empty() { Vec::new() } else { import.store.fetch_files(&layout::pages()).await? };
    for file in files {
        let mut has_any = false;
        let note = |row: Fetch| has_any |= wanted.contains_key(&capture(&row.url, row.time));
        Reader::each(import.store, &file, Detail::Headers, note).await?;
        if !has_any {
            continue;
        }
        let mut reader = Reader::open(import.store, &file, Detail::Whole).await?;
        while let Some(originals) = reader.next().await?.filter(|_| !wanted.is_empty()) {
            for original in originals.into_iter().filter(|row| row.body.is_some()) {
                for mut row in wanted.remove(&capture(&original.url, original.time)).unwrap_or_default() {
                    // The body is decoded as the original's headers say.
                    (row.headers, row.body) = (original.headers.clone(), original.body.clone());
                    row.truncated = original.truncated;
                    page::add_leads(&mut row);
                    super::archives::add(import, row).await?;
                }
            }
        }
    }
    wanted.values().flatten().for_each(|row| import.skipped.add("a revisit of a page that is not imported", &row.url));
    if wanted.is_empty() {
        import.marks.append(&mut import.revisits.marks);
    }
    Ok(())
}
