//! The TOML job file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::values::Text;
use super::{CrawlOptions, ExtractOptions, GraphOptions, ImportOptions, Memory, PruneOptions};
use crate::base::error::wrong_call;
use crate::engine::Address;
use crate::parse::user_file;
use crate::store::S3Options;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct JobFile {
    pub(crate) store: Option<String>,
    pub(crate) memory: Option<Text<Memory>>,
    pub(crate) spill: Option<PathBuf>,
    pub(crate) cluster: Option<Text<Address>>,
    pub(crate) crawl: CrawlOptions,
    pub(crate) import: ImportOptions,
    pub(crate) extract: ExtractOptions,
    pub(crate) graph: GraphOptions,
    pub(crate) news: super::PollOptions,
    pub(crate) metasearch: super::metasearch::EngineOptions,
    pub(crate) classify: super::classify::ClassifyOptions,
    pub(crate) prune: PruneOptions,
    pub(crate) s3: S3Options,
}

impl JobFile {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let text = user_file::read(path, "job file")?;
        let mut job: Self = toml::from_str(&text).map_err(|error| {
            // The line itself is not quoted: it may hold a key that was put there by mistake.
            let line = error.span().map_or(1, |span| 1 + text.bytes().take(span.start).filter(|&b| b == b'\n').count());
            let problem = error.message().trim().replace("unknown field", "unknown key");
            wrong_call(format!("{}, line {line}: {problem}", path.display()))
        })?;
        let folder = path.parent().unwrap_or(Path::new(""));
        job.crawl.seeds_file = job.crawl.seeds_file.map(|file| folder.join(file));
        job.extract.make_relative_to(folder);
        job.news.make_relative_to(folder);
        job.classify.make_relative_to(folder);
        job.spill = job.spill.map(|spill| folder.join(spill));
        job.store = job
            .store
            .map(|store| if store.contains("://") { store } else { folder.join(store).to_string_lossy().into_owned() });
        Ok(job)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::crawler::settings::ScopeKind;
    use crate::store::manifest::Pruning;

    fn jobs_folder() -> std::path::PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("jobs")
    }

    #[test]
    fn every_shipped_job_is_valid() {
        for entry in std::fs::read_dir(jobs_folder()).unwrap() {
            let job = JobFile::load(&entry.unwrap().path()).unwrap();
            let crawl = CrawlOptions::default().over(job.crawl).unwrap();
            assert!(crawl.seeds_file.is_none_or(|file| file.is_file()));
            GraphOptions::default().over(job.graph).unwrap();
        }
    }

    #[test]
    fn default_pruning_grows_with_the_corpus() {
        let graph = GraphOptions::default().over(GraphOptions::default()).unwrap();
        let floors = [10, 100, 5_000, 50_000, 1_000_000, 100_000_000].map(|size| graph.pruning(size).min_pages);
        assert_eq!(floors, [1, 2, 3, 7, 20, 92]);
    }

    #[test]
    fn the_classic_job_is_the_original_experiment() {
        let job = JobFile::load(&jobs_folder().join("classic.toml")).unwrap();
        let crawl = CrawlOptions::default().over(job.crawl).unwrap();
        assert_eq!((crawl.scope, crawl.delay, crawl.max_pages), (ScopeKind::Web, Duration::from_secs(60), 10_000));
        assert_eq!(crawl.seeds.len(), 27);
        assert_eq!(ExtractOptions::default().over(job.extract).unwrap().keywords, 100);
        let graph = GraphOptions::default().over(job.graph).unwrap();
        assert_eq!(graph.pruning(10_000), Pruning { min_pages: 1, or_passages: None, min_count: 1, must_meet: false });
    }
}
