//! Where everything lives in a store. `docs/stores.md` draws the same tree.

use object_store::path::Path;

use crate::web::fetch::Kind;

pub(crate) const READINGS: &str = "readings";
pub(crate) const CANDIDATES: &str = "candidates";
pub(crate) const DICTIONARIES: &str = "dictionaries";
pub(crate) const EXTRACTS: &str = "extracts";
pub(crate) const GRAPHS: &str = "graphs";
pub(crate) const NEWS: &str = "news";
pub(crate) const MODELS: &str = "models";
pub(crate) const TOPICS: &str = "topics";
pub(crate) const PENDING: &str = "pending";
pub(crate) const SCRATCH: &str = "scratch";
pub(super) const MANIFEST: &str = "manifest.json";

/// A name for one run of a job. Ids sort by starting time, and two machines never pick the same.
pub(crate) fn new_id() -> String {
    let random = uuid::Uuid::new_v4().simple().to_string();
    format!("{}-{}", chrono::Utc::now().format("%Y%m%dT%H%M%S%3fZ"), &random[..6])
}

pub(super) fn marker() -> Path {
    Path::from("wordloom.json")
}

pub(super) fn pruned() -> Path {
    Path::from("pruned.json")
}

pub(crate) fn corrections() -> Path {
    Path::from("corrections.json")
}

pub(crate) fn pages() -> Path {
    Path::from("pages")
}

pub(crate) fn robots() -> Path {
    Path::from("robots")
}

pub(crate) fn sitemaps() -> Path {
    Path::from("sitemaps")
}

pub(crate) fn feeds() -> Path {
    Path::from("feeds")
}

pub(crate) fn items() -> Path {
    Path::from("items")
}

pub(crate) fn images() -> Path {
    Path::from("images")
}

pub(super) fn sources() -> Path {
    Path::from("sources.json")
}

/// A name for the file that replaces this one. It sorts in the same place, and starts with the same job's id.
pub(crate) fn successor(file: &Path) -> Path {
    let stem = file.as_ref().trim_end_matches(".parquet");
    let random = uuid::Uuid::new_v4().simple().to_string();
    let first = stem.rsplit_once('_').map_or(stem, |(first, _)| first);
    Path::parse(format!("{first}_{}.parquet", &random[..8])).unwrap_or_default()
}

pub(super) fn leases() -> Path {
    Path::from("leases")
}

pub(super) fn lease(id: &str) -> Path {
    leases().join(format!("{id}.json"))
}

/// One file here for each archive that is wholly imported.
pub(crate) fn imports() -> Path {
    Path::from("imports")
}

/// One file here for each file of `pages`, under the same name.
pub(crate) fn readings(version: u32) -> Path {
    Path::from(format!("{READINGS}/v{version}"))
}

/// At least one file here for each file of readings.
pub(crate) fn candidates(version: u32, settings_digest: u64) -> Path {
    Path::from(format!("{CANDIDATES}/v{version}-{settings_digest:016x}"))
}

pub(crate) fn extract(id: &str) -> Path {
    Path::from_iter([EXTRACTS, id])
}

pub(crate) fn graph(id: &str) -> Path {
    Path::from_iter([GRAPHS, id])
}

pub(crate) fn news_build(id: &str) -> Path {
    Path::from_iter([NEWS, id])
}

pub(crate) fn model(id: &str) -> Path {
    Path::from_iter([MODELS, id])
}

pub(crate) fn classification(id: &str) -> Path {
    Path::from_iter([TOPICS, id])
}

/// What an unfinished `classify run` has worked out.
pub(crate) fn pending(table: &str, basis: u64) -> Path {
    Path::from(format!("{PENDING}/{table}-{basis:016x}"))
}

/// What the executors of one job hand each other.
pub(crate) fn scratch(id: &str) -> Path {
    Path::from_iter([SCRATCH, id])
}

pub(crate) fn part(table: &Path, number: usize) -> Path {
    table.clone().join(format!("part-{number:04}.parquet"))
}

impl Kind {
    pub(crate) fn folder(self) -> Path {
        match self {
            Self::Page => pages(),
            Self::Robots => robots(),
            Self::Sitemap | Self::SitemapIndex => sitemaps(),
            Self::Feed => feeds(),
            Self::Item => items(),
            Self::Image => images(),
        }
    }
}
