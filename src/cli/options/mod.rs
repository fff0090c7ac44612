//! Each option, declared once as a flag and as a job-file key, with its default. They become the jobs' settings.

mod choices;
mod classify;
mod cluster;
mod corpus;
mod crawl;
mod extract;
mod job_file;
mod metasearch;
mod network;
mod news;
mod queries;
mod run;
mod search;
mod stages;
mod values;
mod word_lists;

use std::time::Duration;

pub(crate) use classify::{ClassifyRunOptions, TrainOptions};
pub(crate) use cluster::{ExecutorOptions, SchedulerOptions};
pub(crate) use corpus::{CollocateOptions, ConcordanceOptions, FrequencyOptions, KeynessOptions, ListingOptions};
pub(crate) use crawl::CrawlOptions;
pub(crate) use extract::ExtractOptions;
pub(crate) use job_file::JobFile;
pub(crate) use metasearch::MetasearchOptions;
pub(crate) use news::{ArticleFilter, NewsSearchOptions, PollOptions, StoryOptions};
pub(crate) use queries::{DiffOptions, DrawOptions, EXPLORER_PORT, ExportOptions, PASSAGES_FOR_A_DRAWN_EDGE};
pub(crate) use run::{RunOptions, RunSettings};
pub(crate) use search::{SearchCommand, SearchOptions, SharedSearchOptions};
pub(crate) use stages::{GraphOptions, ImportOptions, PruneOptions};
pub(crate) use values::Memory;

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
const DEFAULT_MAX_DOCUMENT: usize = 100_000_000;
const DEFAULT_MAX_IMAGE: usize = 5_000_000;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const DEFAULT_CONCURRENCY: u32 = 256;
