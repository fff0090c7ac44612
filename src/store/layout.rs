//! Where everything lives in a store. `docs/stores.md` draws the same tree.

use object_store::path::Path;

pub(super) const EXTRACTS: &str = "extracts";
pub(super) const GRAPHS: &str = "graphs";
pub(super) const MANIFEST: &str = "manifest.json";

/// A name for one run of a job. Ids sort by starting time, and two machines never pick the same.
pub(crate) fn new_id() -> String {
    let random = uuid::Uuid::new_v4().simple().to_string();
    format!("{}-{}", chrono::Utc::now().format("%Y%m%dT%H%M%S%3fZ"), &random[..6])
}

pub(super) fn marker() -> Path {
    Path::from("wordloom.json")
}

pub(crate) fn pages() -> Path {
    Path::from("pages")
}

pub(crate) fn robots() -> Path {
    Path::from("robots")
}

/// One file here for each file of `pages`, under the same name.
pub(crate) fn readings(version: u32) -> Path {
    Path::from(format!("readings/v{version}"))
}

/// At least one file here for each file of readings.
pub(crate) fn candidates(version: u32, settings_digest: u64) -> Path {
    Path::from(format!("candidates/v{version}-{settings_digest:016x}"))
}

pub(crate) fn extract(id: &str) -> Path {
    Path::from_iter([EXTRACTS, id])
}

pub(crate) fn graph(id: &str) -> Path {
    Path::from_iter([GRAPHS, id])
}

pub(crate) fn part(table: &Path, number: usize) -> Path {
    table.clone().join(format!("part-{number:04}.parquet"))
}
