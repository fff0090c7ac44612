//! Where everything lives in a store. `docs/stores.md` draws the same tree.

use object_store::path::Path;

use crate::web::fetch::Kind;

pub(crate) const READINGS: &str = "readings";
pub(crate) const CANDIDATES: &str = "candidates";
pub(crate) const DICTIONARIES: &str = "dictionaries";
pub(crate) const EXTRACTS: &str = "extracts";
pub(crate) const INDEX: &str = "index";
pub(crate) const SEGMENTS: &str = "segments";
pub(crate) const GRAPHS: &str = "graphs";
pub(crate) const NEWS: &str = "news";
pub(crate) const MODELS: &str = "models";
pub(crate) const TOPICS: &str = "topics";
pub(crate) const PENDING: &str = "pending";
pub(crate) const EMBEDDINGS: &str = "embeddings";
pub(crate) const SCRATCH: &str = "scratch";
pub(crate) const QUARANTINE: &str = "quarantine";
pub(crate) const RECEIPTS: &str = "receipts";
pub(crate) const MANIFEST: &str = "manifest.json";
/// The folders that hold a folder for each run of a job.
pub(crate) const RESULTS: [&str; 6] = [EXTRACTS, INDEX, GRAPHS, NEWS, MODELS, TOPICS];
const ID_TIME: &str = "%Y%m%dT%H%M%S%3fZ";

/// A name for one run of a job. Ids sort by starting time, and two machines never pick the same.
pub(crate) fn new_id() -> String {
    let random = uuid::Uuid::new_v4().simple().to_string();
    format!("{}-{}", chrono::Utc::now().format(ID_TIME), &random[..6])
}

/// When the job began whose id a name starts with.
pub(crate) fn time_of(name: &str) -> Option<chrono::DateTime<chrono::Utc>> {
    Some(chrono::NaiveDateTime::parse_and_remainder(name, ID_TIME).ok()?.0.and_utc())
}

pub(super) fn starts_with_id(name: &str) -> bool {
    time_of(name).is_some()
}

pub(crate) fn marker() -> Path {
    Path::from("wordloom.json")
}

pub(crate) fn pruned() -> Path {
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

pub(crate) fn engines() -> Path {
    Path::from("engines.json")
}

pub(crate) fn sources() -> Path {
    Path::from("sources.json")
}

/// A name for the file that replaces this one. It sorts in the same place, and starts with the same job's id.
pub(crate) fn successor(file: &Path) -> Path {
    let stem = file.as_ref().trim_end_matches(".parquet");
    let random = uuid::Uuid::new_v4().simple().to_string();
    let first = stem.rsplit_once('_').filter(|(_, last)| !last.contains('/')).map_or(stem, |(first, _)| first);
    Path::parse(format!("{first}_{}.parquet", &random[..8])).unwrap_or_default()
}

/// Those for the files of a table of fetches.
pub(super) fn receipts(folder: &Path) -> Path {
    Path::from(RECEIPTS).join(folder.as_ref())
}

pub(crate) fn receipt(file: &Path) -> Path {
    Path::parse(format!("{RECEIPTS}/{file}.json")).unwrap_or_default()
}

pub(crate) fn file_of_receipt(receipt: &Path) -> Option<Path> {
    let file = receipt.as_ref().strip_prefix(RECEIPTS)?.strip_suffix(".json")?;
    Path::parse(file).ok().filter(|file| file.extension() == Some("parquet"))
}

/// The copy of a JSON file. It is far from the file, so that the loss of a whole folder is noticed too.
pub(crate) fn spare(file: &Path) -> Path {
    Path::from(RECEIPTS).parts().chain(file.parts()).collect()
}

pub(crate) fn file_of_spare(spare: &Path) -> Option<Path> {
    Some(spare.prefix_match(&RECEIPTS.into())?.collect()).filter(|_| file_of_receipt(spare).is_none())
}

/// The hosts of a `forget` that has not ended.
pub(crate) fn forgetting() -> Path {
    Path::from("forgetting.json")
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

/// Before the name of a file of `items`, wherever it stands among files of `pages`. `sql/` knows it too.
const OF_ITEMS: &str = "items-";

/// The names of the readings of these files.
pub(crate) fn reading_names(pages: &[String], items: &[String]) -> Vec<String> {
    pages.iter().cloned().chain(items.iter().map(|name| format!("{OF_ITEMS}{name}"))).collect()
}

/// The file of fetches whose reading has this name.
pub(crate) fn read_file(name: &str) -> Path {
    name.strip_prefix(OF_ITEMS).map_or_else(|| pages().join(name), |name| items().join(name))
}

/// One file here for each file of `pages` and of `items`.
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

/// The documents, as this version of the code reads them, by the sentence model with this digest.
pub(crate) fn embeddings(version: u32, model: u64) -> Path {
    Path::from(format!("{EMBEDDINGS}/v{version}-{model:016x}"))
}

pub(crate) fn embeds(file: &Path, version: u32) -> bool {
    file.as_ref().starts_with(&format!("{EMBEDDINGS}/v{version}-"))
}

/// What the executors of one job hand each other.
pub(crate) fn scratch(id: &str) -> Path {
    Path::from_iter([SCRATCH, id])
}

pub(crate) fn part(table: &Path, number: usize) -> Path {
    table.clone().join(format!("part-{number:04}.parquet"))
}

pub(super) fn is_part(file: &Path) -> bool {
    let number = file.filename().and_then(|name| name.strip_prefix("part-")?.strip_suffix(".parquet"));
    number.is_some_and(|number| number.parse::<u32>().is_ok())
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
