//! What each job may be told, and every default. Flags and job files both end up here.

mod classify;
mod cluster;
mod crawl;
mod job_file;
pub(crate) mod looking;
mod network;
mod news;
mod options;
mod resources;
mod shard;
mod time;
mod values;
mod word_lists;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use classify::{
    Balance, ClassifyOptions, ClassifyRunOptions, ClassifySettings, Method, PartKind, Reweighting, Scheme, TOPICS_KEPT,
    TopicFilter, TrainOptions, TrainSettings, Weighting,
};
pub(crate) use cluster::{Address, ExecutorOptions, SchedulerOptions};
pub(crate) use crawl::{CrawlOptions, CrawlSettings, ImageLimits};
pub(crate) use job_file::JobFile;
pub(crate) use looking::{DiffSettings, DrawOptions, ExportFormat, ExportOptions, Focus, Measure};
pub(crate) use network::HostHeader;
pub(crate) use news::{PollOptions, PollSettings, SearchSettings};
pub(crate) use options::{ExtractOptions, GraphOptions, ImportOptions, PruneOptions, RunOptions, S3Options};
pub(crate) use resources::{Budget, Memory, Resources, resident_memory};
pub(crate) use shard::Shard;
pub(crate) use time::{Moment, Period, Unit};
pub(crate) use values::{Ingredient, ScopeKind};

use crate::text::WordRules;

pub(crate) const DEFAULT_STORE: &str = "store";
const DEFAULT_DELAY: Duration = Duration::from_secs(1);
/// The demo's server is our own, so nobody needs sparing.
const DEMO_DELAY: Duration = Duration::from_millis(20);
const DEFAULT_MAX_PAGES: u64 = 100_000;
const DEFAULT_MAX_DEPTH: u32 = 500;
const DEFAULT_PER_DOMAIN: u32 = 1;
const DEFAULT_RETRIES: u8 = 2;
const DEFAULT_PATIENCE: Duration = Duration::from_secs(6 * 3_600);
const DEFAULT_RETENTION: Duration = Duration::from_secs(30 * 86_400);
const DEFAULT_MAX_BODY: usize = 10_000_000;
const DEFAULT_MAX_IMAGE: usize = 5_000_000;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const DEFAULT_CONCURRENCY: u32 = 256;
const DEFAULT_KEYWORDS: u32 = 100;
/// The neighbours that the table `related` keeps. Asking for more reads the edges.
pub(crate) const RELATED_PER_WORD: u32 = 50;

#[derive(Clone, Debug)]
pub(crate) struct ImportSettings {
    pub(crate) base_url: Option<url::Url>,
    pub(crate) shard: Shard,
    /// For archives in a bucket.
    pub(crate) s3: S3Options,
    pub(crate) max_body: usize,
}

#[derive(Debug)]
pub(crate) struct RunSettings {
    pub(crate) crawl: CrawlSettings,
    pub(crate) extract: ExtractSettings,
    pub(crate) graph: GraphSettings,
    pub(crate) cluster: Option<Address>,
    pub(crate) every: Option<Duration>,
    /// What `prune` keeps after each graph. Without it, nothing is pruned.
    pub(crate) keep: Option<Duration>,
}

/// Everything besides the pages that decides their keywords.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ExtractSettings {
    pub(crate) keywords: u32,
    pub(crate) words: WordRules,
    #[serde(default)]
    pub(crate) no_templates: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct GraphSettings {
    pub(crate) name: Option<String>,
    pub(crate) filter: Option<String>,
    pub(crate) as_of: Option<Moment>,
    pub(crate) topics: TopicFilter,
    pub(crate) per: Option<Unit>,
    /// Set for each graph that `per` builds.
    pub(crate) period: Option<Period>,
    min_pages: Option<u32>,
    min_count: Option<u32>,
    pub(crate) counts_only: bool,
    pub(crate) force: bool,
    pub(crate) without: Vec<Ingredient>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pruning {
    pub(crate) min_pages: u32,
    /// A keyword of fewer pages stays if this many passages use it. Only by default, and only in a scored graph.
    pub(crate) or_passages: Option<u32>,
    pub(crate) min_count: u32,
    /// Pairs that only links join are dropped. Only by default, and only among many documents that have prose.
    pub(crate) must_meet: bool,
}

impl GraphSettings {
    /// A handful of pages has nothing to spare; in a large corpus, what is seen once is noise.
    pub(crate) fn pruning(&self, documents: u64) -> Pruning {
        let (floor, or_passages) = match documents {
            0..20 => (1, None),
            20..1_000 => (2, Some(3)),
            _ => {
                // By the cube root, the vocabulary grows far more slowly than the corpus.
                let floor =
                    (3..).take_while(|floor: &u32| u64::from(5 * floor).pow(3) <= documents).last().unwrap_or(3);
                (floor, Some(floor * 10 / 3))
            }
        };
        Pruning {
            min_pages: self.min_pages.unwrap_or(floor),
            or_passages: or_passages.filter(|_| self.min_pages.is_none() && !self.counts_only),
            min_count: self.min_count.unwrap_or(floor),
            must_meet: documents >= 1_000 && self.min_count.is_none() && !self.counts_only,
        }
    }
}
