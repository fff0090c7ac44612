//! The options of `metasearch`, and the job file's `[metasearch]`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use super::crawl::CrawlOptions;
use super::network::FixedAddress;
use super::values::{Span, Text};
use crate::base::error::wrong_call;
use crate::base::shard::Shard;
use crate::crawler::settings::{CrawlSettings, ScopeKind};
use crate::render::output::Format;
use crate::stages::metasearch::MetasearchSettings;
use crate::web::HostPattern;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const DEFAULT_MAX_TIME: Duration = Duration::from_secs(30);
const LONGEST_TIME: Duration = Duration::from_secs(86_400);
/// Escaped, it still fits in a URL.
const LONGEST_QUERY: usize = 500;

#[derive(Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EngineOptions {
    /// Also ask this engine: a URL with {searchTerms} where the words go
    #[arg(long = "engine", value_name = "TEMPLATE")]
    engines: Vec<String>,
    /// Of the engines that were found, ask only those of this host or *.domain
    #[arg(long = "host", value_name = "HOST", value_delimiter = ',')]
    hosts: Vec<Text<HostPattern>>,
    /// Give up on one request after this long [default: 10s]
    #[arg(long, value_name = "TIME")]
    timeout: Option<Span>,
    /// Go on without the engines that have not answered after this long [default: 30s]
    #[arg(long, value_name = "TIME")]
    max_time: Option<Span>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct MetasearchOptions {
    /// The words, which each engine gets as they are
    #[arg(required = true)]
    query: Vec<String>,
    /// Pages to list
    #[arg(short = 'n', long, value_name = "N", default_value = "10")]
    limit: NonZeroUsize,
    /// Add the listed pages to `pages`
    #[arg(long)]
    fetch: bool,
    #[command(flatten)]
    engines: EngineOptions,
    /// The pause after each request to a host or its domain; a longer Crawl-delay wins [default: 1s]
    #[arg(long, value_name = "TIME")]
    delay: Option<Span>,
    /// A URL or e-mail address for site owners, sent in the user agent
    #[arg(long, env = "WORDLOOM_CONTACT", hide_env_values = true)]
    contact: Option<String>,
    /// Let this host, *.domain or address range be private; those of --engine may be
    #[arg(long = "allow-host", value_name = "HOST")]
    allow_hosts: Vec<Text<HostPattern>>,
    /// Use this address for a host or *.domain, and do not look it up
    #[arg(long, value_name = "HOST=ADDRESS")]
    resolve: Vec<Text<FixedAddress>>,
    /// Write the rows to a .csv, .json, .jsonl or .parquet file
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// How to print the result [default: table]
    #[arg(long)]
    pub(crate) format: Option<Format>,
}

impl MetasearchOptions {
    /// The job's `[crawl]` gives the manners, and not the reach.
    pub(crate) fn over(self, job: EngineOptions, manners: CrawlOptions, memory: usize) -> Result<MetasearchSettings> {
        let (query, own) = (self.query.join(" ").trim().to_owned(), self.engines);
        if !query.contains(char::is_alphanumeric) {
            return Err(wrong_call("the query has no word. Give some, as in: metasearch spring tides"));
        } else if query.len() > LONGEST_QUERY {
            return Err(wrong_call(format!("the query is over {LONGEST_QUERY} bytes, too long for a URL; shorten it")));
        }
        let max_time = own.max_time.or(job.max_time).map_or(DEFAULT_MAX_TIME, |span| span.0.min(LONGEST_TIME));
        if max_time.is_zero() {
            return Err(wrong_call("a --max-time of 0 would leave out every engine; give one like 30s"));
        }
        let templates = if own.engines.is_empty() { job.engines } else { own.engines };
        let parse = |(text, place): (&String, usize)| {
            text.parse().map_err(|problem: String| wrong_call(format!("engine {place}: {problem}")))
        };
        let mut flags = CrawlOptions::default();
        (flags.delay, flags.contact, flags.retries) = (self.delay, self.contact, Some(0));
        (flags.allow_hosts, flags.resolve) = (self.allow_hosts, self.resolve);
        flags.timeout = own.timeout.or(job.timeout).or(Some(Span(DEFAULT_TIMEOUT)));
        let crawl = CrawlSettings {
            demo: false,
            scope: ScopeKind::Web,
            include: Vec::new(),
            reads_sitemaps: false,
            // A page's scripts could post.
            rendering: None,
            shard: Shard::WHOLE,
            max_pages: u64::MAX,
            max_pages_per_host: u64::MAX,
            max_depth: 1,
            patience: Duration::ZERO,
            memory,
            ..flags.over(manners)?
        };
        Ok(MetasearchSettings {
            query,
            limit: self.limit.get(),
            engines: templates.iter().zip(1..).map(parse).collect::<Result<_>>()?,
            hosts: if own.hosts.is_empty() { job.hosts } else { own.hosts }.into_iter().map(|own| own.0).collect(),
            fetches: self.fetch,
            max_time,
            crawl,
        })
    }
}
