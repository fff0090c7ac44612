//! Each job's options, declared once as a flag and as a job-file key, and how they become settings.

use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;

use super::values::{BodySize, Span};
use super::word_lists::{Aliases, Words};
use super::*;
use crate::error::wrong_call;

#[derive(Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CrawlOptions {
    /// Where to start; a bare domain means https
    #[arg(value_name = "URL")]
    seeds: Vec<String>,
    /// A file with one seed per line
    #[arg(long = "seeds", value_name = "FILE")]
    pub(super) seeds_file: Option<PathBuf>,
    /// Serve the built-in demo site on loopback and crawl that
    #[arg(long, conflicts_with_all = ["seeds", "seeds_file"])]
    demo: bool,
    /// Stay on the seeds' hosts, stay in their registered domains, or go anywhere [default: host]
    #[arg(long)]
    scope: Option<ScopeKind>,
    /// The pause between two requests to one host; a longer Crawl-delay wins [default: 1s]
    #[arg(long, value_name = "TIME")]
    delay: Option<Span>,
    /// Stop after this many fetches in this run [default: 100000]
    #[arg(long, value_name = "N")]
    max_pages: Option<NonZeroU64>,
    /// Follow links this many steps from a seed [default: 50]
    #[arg(long, value_name = "N")]
    max_depth: Option<u32>,
    /// Keep this much of a body, after decompression [default: 10MB]
    #[arg(long, value_name = "SIZE")]
    max_body: Option<BodySize>,
    /// Give up on one request after this long [default: 30s]
    #[arg(long, value_name = "TIME")]
    timeout: Option<Span>,
    /// Stop this run after this long
    #[arg(long, value_name = "TIME")]
    max_time: Option<Span>,
    /// Requests in flight, over all hosts [default: 256]
    #[arg(long, value_name = "N")]
    concurrency: Option<NonZeroU32>,
    /// A URL or e-mail address for site owners, sent in the user agent
    #[arg(long, env = "WORDLOOM_CONTACT", hide_env_values = true)]
    contact: Option<String>,
}

impl CrawlOptions {
    pub(crate) fn over(self, job: Self) -> Result<CrawlSettings> {
        // Seeds on the command line replace the job's, however either gives them.
        let has_seeds = self.demo || !self.seeds.is_empty() || self.seeds_file.is_some();
        let (seeds, seeds_file, demo) =
            if has_seeds { (self.seeds, self.seeds_file, self.demo) } else { (job.seeds, job.seeds_file, job.demo) };
        if demo && (!seeds.is_empty() || seeds_file.is_some()) {
            return Err(wrong_call("the job file has both `demo = true` and seeds; remove one of them"));
        }
        let timeout = self.timeout.or(job.timeout).map_or(DEFAULT_TIMEOUT, |span| span.0);
        if timeout.is_zero() {
            return Err(wrong_call("a timeout of 0 would fail every request; give one like 30s"));
        }
        let contact = self.contact.or(job.contact).filter(|contact| !contact.trim().is_empty());
        if contact.as_ref().is_some_and(|contact| !contact.chars().all(|c| c == ' ' || c.is_ascii_graphic())) {
            return Err(wrong_call("the contact goes in an HTTP header; write it as one line of ASCII"));
        }
        let default_delay = if demo { DEMO_DELAY } else { DEFAULT_DELAY };
        Ok(CrawlSettings {
            seeds,
            seeds_file,
            demo,
            scope: self.scope.or(job.scope).unwrap_or_default(),
            delay: self.delay.or(job.delay).map_or(default_delay, |span| span.0),
            max_pages: self.max_pages.or(job.max_pages).map_or(DEFAULT_MAX_PAGES, NonZeroU64::get),
            max_depth: self.max_depth.or(job.max_depth).unwrap_or(DEFAULT_MAX_DEPTH),
            max_body: self.max_body.or(job.max_body).map_or(DEFAULT_MAX_BODY, |size| size.0),
            timeout,
            max_time: self.max_time.or(job.max_time).map(|span| span.0),
            concurrency: self.concurrency.or(job.concurrency).map_or(DEFAULT_CONCURRENCY, NonZeroU32::get) as usize,
            contact,
        })
    }
}

#[derive(Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ImportOptions {
    /// The URL of the imported folder, and the base of relative URLs in JSON Lines
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// Keep this much of a file, and skip longer JSON lines [default: 10MB]
    #[arg(long, value_name = "SIZE")]
    max_body: Option<BodySize>,
}

impl ImportOptions {
    pub(crate) fn over(self, job: Self) -> Result<ImportSettings> {
        let base_url = self.base_url.or(job.base_url).map(|text| {
            // Without the slash, joining would drop the last segment.
            url::Url::parse(&format!("{}/", text.trim_end_matches('/')))
                .ok()
                .filter(|url| !url.cannot_be_a_base())
                .ok_or_else(|| {
                    wrong_call(format!("`{text}` is not a base URL; write one like https://example.org/docs/"))
                })
        });
        Ok(ImportSettings {
            base_url: base_url.transpose()?,
            max_body: self.max_body.or(job.max_body).map_or(DEFAULT_MAX_BODY, |size| size.0),
        })
    }
}

#[derive(Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ExtractOptions {
    /// Keywords to keep for each document [default: 100]
    #[arg(long, value_name = "N")]
    keywords: Option<NonZeroU32>,
    /// Words and phrases to leave out, one per line
    #[arg(long, value_name = "FILE")]
    pub(super) stop_words: Option<Words>,
    /// Words and phrases to keep as they are written, one per line
    #[arg(long, value_name = "FILE")]
    pub(super) keep_words: Option<Words>,
    /// Lines of `alias,word`: the alias counts as the word
    #[arg(long, value_name = "FILE")]
    pub(super) aliases: Option<Aliases>,
}

impl ExtractOptions {
    pub(crate) fn over(self, job: Self) -> Result<ExtractSettings> {
        let words = WordRules {
            stop: self.stop_words.or(job.stop_words).map(Words::load).transpose()?.unwrap_or_default(),
            keep: self.keep_words.or(job.keep_words).map(Words::load).transpose()?.unwrap_or_default(),
            aliases: self.aliases.or(job.aliases).map(Aliases::load).transpose()?.unwrap_or_default(),
        };
        let keywords = self.keywords.or(job.keywords).map_or(DEFAULT_KEYWORDS, NonZeroU32::get);
        Ok(ExtractSettings { keywords, words })
    }
}

#[derive(Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GraphOptions {
    /// Write a named snapshot, to be read with --snapshot
    #[arg(long)]
    name: Option<String>,
    /// Count only the documents for which this condition holds; needs --name
    #[arg(long = "where", value_name = "SQL")]
    #[serde(rename = "where")]
    filter: Option<String>,
    /// Drop words that are keywords of fewer pages [default: 1 to 3, by corpus size]
    #[arg(long, value_name = "N")]
    min_pages: Option<NonZeroU32>,
    /// Drop pairs whose weight + passage_count is less [default: 1 to 3, by corpus size]
    #[arg(long, value_name = "N")]
    min_count: Option<NonZeroU32>,
    /// Stop after page_count, link_count and weight, and rank by weight
    #[arg(long)]
    counts_only: bool,
    /// Leave these ingredients out of the score
    #[arg(long, value_name = "PART", value_delimiter = ',', conflicts_with = "counts_only")]
    without: Vec<Ingredient>,
}

impl GraphOptions {
    pub(crate) fn over(self, job: Self) -> Result<GraphSettings> {
        let (name, filter) = (self.name.or(job.name), self.filter.or(job.filter));
        if filter.is_some() && name.is_none() {
            return Err(wrong_call(
                "--where needs --name, so that a graph of part of the store does not replace the main one",
            ));
        }
        if name.as_ref().is_some_and(|name| name.trim().is_empty()) {
            return Err(wrong_call("the snapshot's name is empty; give one, or leave --name out"));
        }
        Ok(GraphSettings {
            name,
            filter,
            min_pages: self.min_pages.or(job.min_pages).map(NonZeroU32::get),
            min_count: self.min_count.or(job.min_count).map(NonZeroU32::get),
            counts_only: self.counts_only || job.counts_only,
            without: if self.without.is_empty() { job.without } else { self.without },
        })
    }
}

/// The `[s3]` section. Keys have no place in it, since job files get shared.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct S3Options {
    pub(crate) endpoint: Option<String>,
    pub(crate) region: Option<String>,
    pub(crate) profile: Option<String>,
    pub(crate) role: bool,
}
