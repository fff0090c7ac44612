//! The options of `news`, declared once as a flag and as a job-file key.

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroU64};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use super::CrawlOptions;
use super::network::FixedAddress;
use super::values::{Span, Text};
use crate::base::error::wrong_call;
use crate::base::model_name::ModelName;
use crate::base::shard::Shard;
use crate::base::time::Moment;
use crate::cli::demo;
use crate::crawler::settings::{CrawlSettings, ScopeKind};
use crate::query::search::{Filter, NewsQuery};
use crate::stages::news::settings::PollSettings;
use crate::store::manifest::StorySettings;
use crate::web::{HostPattern, typed_host};

const DEFAULT_INTERVALS: [Duration; 2] = [Duration::from_secs(5 * 60), Duration::from_secs(24 * 3_600)];
const DEFAULT_MAX_ITEMS: u64 = 200;

#[derive(Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PollOptions {
    /// Feeds, home pages, or files that list them [default: those of the last poll]
    #[arg(value_name = "SOURCE")]
    sources: Vec<String>,
    /// An OPML file, or a list with one source per line
    #[arg(long = "sources", value_name = "FILE")]
    sources_file: Option<PathBuf>,
    /// Serve five invented outlets on loopback and poll those
    #[arg(long, conflicts_with_all = ["sources", "sources_file"])]
    #[serde(skip)]
    demo: bool,
    /// Add these sources to those of the last poll, in place of replacing them
    #[arg(long, conflicts_with = "demo")]
    #[serde(skip)]
    add: bool,
    /// Keep going, and poll each source when it is due
    #[arg(long)]
    #[serde(skip)]
    watch: bool,
    /// Poll only the sources that are due, and end; for cron
    #[arg(long, conflicts_with = "watch")]
    #[serde(skip)]
    due: bool,
    /// The least time after which a source is due [default: 5m]
    #[arg(long, value_name = "TIME")]
    min_interval: Option<Span>,
    /// The most [default: 1d]
    #[arg(long, value_name = "TIME")]
    max_interval: Option<Span>,
    /// New items or links to take from one source in one poll; the rest wait for the next [default: 200]
    #[arg(long, value_name = "N")]
    max_items: Option<NonZeroU64>,
    /// These three are for `news build`.
    #[arg(skip)]
    weights: BTreeMap<String, f64>,
    #[arg(skip)]
    threshold: Option<f32>,
    #[arg(skip)]
    sentence_model: Option<Text<ModelName>>,
    #[command(flatten)]
    #[serde(skip)]
    fetching: Fetching,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Stories")]
pub(crate) struct StoryOptions {
    /// How alike a story's reports must be, from 0.1 to 2; higher gives smaller stories [default: 0.3]
    #[arg(long, value_name = "LIKENESS")]
    threshold: Option<f32>,
    /// Join reports across languages by this model: multilingual, OWNER/NAME@COMMIT on Hugging Face, or a folder
    #[arg(long, value_name = "MODEL")]
    sentence_model: Option<ModelName>,
}

impl StoryOptions {
    pub(crate) fn over(self, job: PollOptions) -> Result<StorySettings> {
        let threshold = self.threshold.or(job.threshold).unwrap_or(StorySettings::default().threshold);
        if !(0.1..=2.0).contains(&threshold) {
            return Err(wrong_call(format!("a threshold of {threshold} is not from 0.1 to 2. Try 0.25 or 0.35")));
        }
        let weights = job.weights()?;
        let model = self.sentence_model.or(job.sentence_model.map(|own| own.0));
        Ok(StorySettings { threshold, sentence_model: model.map(|own| own.relative_to("".as_ref())), weights })
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct ArticleFilter {
    /// Only articles from this day or time on, or from "7d ago"
    #[arg(long, value_name = "TIME", visible_alias = "from")]
    since: Option<Moment>,
    /// Only articles up to this day or time
    #[arg(long, value_name = "TIME", visible_alias = "to")]
    until: Option<Moment>,
    /// Only articles from these hosts
    #[arg(long = "source", value_name = "HOST,…", value_delimiter = ',')]
    sources: Vec<String>,
}

impl From<ArticleFilter> for Filter {
    fn from(ArticleFilter { since, until, sources }: ArticleFilter) -> Self {
        Self { hosts: sources, since, until, ..Self::default() }
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct NewsSearchOptions {
    /// Words, of which any may match, and phrases in double quotes, which must: 'ferry "thick fog"'
    #[arg(required = true)]
    pub(crate) query: Vec<String>,
    #[command(flatten)]
    filter: ArticleFilter,
    /// Let the graph and the first results add words, as `search` does
    #[arg(long)]
    pub(crate) expand: bool,
    /// Articles to list
    #[arg(short = 'n', long, value_name = "N", default_value = "10")]
    pub(crate) limit: NonZeroU32,
}

impl NewsSearchOptions {
    pub(crate) fn query(self) -> NewsQuery {
        let Self { query, filter, expand, limit } = self;
        NewsQuery { text: query.join(" "), filter: filter.into(), expand, limit: limit.get() as usize }
    }
}

/// The job file has these under `[crawl]`.
#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "As in crawl")]
struct Fetching {
    /// The pause after each request to a host or its domain [default: 1s]
    #[arg(long, value_name = "TIME")]
    delay: Option<Span>,
    /// A URL or e-mail address for site owners, sent in the user agent
    #[arg(long, env = "WORDLOOM_CONTACT", hide_env_values = true)]
    contact: Option<String>,
    /// Give up on one request after this long [default: 30s]
    #[arg(long, value_name = "TIME")]
    timeout: Option<Span>,
    /// Try a failed request this many times more in this poll [default: 2]
    #[arg(long, value_name = "N")]
    retries: Option<u8>,
    /// Let this host, *.domain or address range be private; the sources' hosts may be
    #[arg(long = "allow-host", value_name = "HOST")]
    allow_hosts: Vec<Text<HostPattern>>,
    /// Use this address for a host or *.domain, and do not look it up
    #[arg(long, value_name = "HOST=ADDRESS")]
    resolve: Vec<Text<FixedAddress>>,
}

impl PollOptions {
    /// By host, as `articles.source` has it.
    pub(crate) fn weights(&self) -> Result<BTreeMap<String, f64>> {
        let checked = |(host, weight): (&String, &f64)| match (0.0..=1_000.0).contains(weight) && !host.contains('/') {
            true => Ok((typed_host(host), *weight)),
            false => {
                Err(wrong_call(format!("[news] weights: `{host}` needs to be a host, with a weight from 0 to 1000")))
            }
        };
        self.weights.iter().map(checked).collect()
    }

    pub(super) fn make_relative_to(&mut self, folder: &Path) {
        self.sources_file = self.sources_file.take().map(|file| folder.join(file));
        self.sentence_model = self.sentence_model.take().map(|own| Text(own.0.relative_to(folder)));
    }

    pub(crate) fn over(self, job: Self, crawl: CrawlOptions, memory: usize) -> Result<PollSettings> {
        let has_sources = !self.sources.is_empty() || self.sources_file.is_some();
        let (sources, sources_file) =
            if has_sources { (self.sources, self.sources_file) } else { (job.sources, job.sources_file) };
        let least = self.min_interval.or(job.min_interval).map_or(DEFAULT_INTERVALS[0], |span| span.0);
        let most = self.max_interval.or(job.max_interval).map_or(DEFAULT_INTERVALS[1].max(least), |span| span.0);
        if least < Duration::from_secs(1) || most < least {
            return Err(wrong_call("--min-interval must be a second or more, and no more than --max-interval"));
        }
        let Fetching { delay, contact, timeout, retries, allow_hosts, resolve } = self.fetching;
        let crawl = {
            let mut own = CrawlOptions::default();
            (own.delay, own.contact, own.timeout, own.retries) = (delay, contact, timeout, retries);
            (own.allow_hosts, own.resolve, own.demo) = (allow_hosts, resolve, self.demo);
            own.over(crawl)?
        };
        Ok(PollSettings {
            sources,
            sources_file,
            demo_sources: if self.demo { demo::news::sources() } else { Vec::new() },
            keeps_others: self.add,
            watch: self.watch,
            only_due: self.watch || self.due,
            intervals: [least, most],
            max_items: self.max_items.or(job.max_items).map_or(DEFAULT_MAX_ITEMS, NonZeroU64::get),
            // What bounds a crawl of a site says nothing about feeds. And the next poll is a better cure for an outage than waiting.
            crawl: CrawlSettings {
                demo: self.demo,
                scope: ScopeKind::Web,
                include: Vec::new(),
                reads_sitemaps: false,
                shard: Shard::WHOLE,
                max_pages: u64::MAX,
                max_pages_per_host: u64::MAX,
                max_depth: 1,
                patience: crawl.patience.min(Duration::from_secs(30)),
                memory,
                ..crawl
            },
        })
    }
}
