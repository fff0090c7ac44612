//! The crawler's options, declared once as a flag and as a job-file key, and its settings.

use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use super::network::FixedAddress;
use super::values::{BodySize, Span, Text, UrlPattern};
use super::*;
use crate::base::error::wrong_call;
use crate::base::shard::Shard;
use crate::crawler::settings::{CrawlSettings, HostHeader, ImageLimits, Rendering, ScopeKind};
use crate::web::HostPattern;

#[derive(Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CrawlOptions {
    /// Where to start: a page or a sitemap; a bare domain means https
    #[arg(value_name = "URL")]
    seeds: Vec<String>,
    /// A file with one seed per line
    #[arg(long = "seeds", value_name = "FILE")]
    pub(super) seeds_file: Option<PathBuf>,
    /// Serve the built-in demo site on loopback and crawl that
    #[arg(long, conflicts_with_all = ["seeds", "seeds_file"])]
    pub(super) demo: bool,
    /// Stay on the seeds' hosts, stay in their registered domains, or go anywhere [default: host]
    #[arg(long)]
    scope: Option<ScopeKind>,
    /// Follow only the links whose URL has a match for one of these regular expressions
    #[arg(long, value_name = "REGEX")]
    include: Vec<Text<UrlPattern>>,
    /// Follow no link whose URL has a match for one of these
    #[arg(long, value_name = "REGEX")]
    exclude: Vec<Text<UrlPattern>>,
    /// Do not read the sitemaps that robots.txt names, nor look for /sitemap.xml
    #[arg(long)]
    no_sitemaps: bool,
    /// Follow links that look like a trap
    #[arg(long)]
    follow_traps: bool,
    /// Ask for stored URLs again, with their ETag and Last-Modified
    #[arg(long)]
    refresh: bool,
    /// Refresh only the URLs whose last fetch is this old
    #[arg(long, value_name = "TIME")]
    refresh_after: Option<Span>,
    /// After the pages, fetch up to four main pictures of each, from any host, into `images`
    #[arg(long, alias = "pictures")]
    images: bool,
    /// Run a page's scripts in Chromium: only if it is empty without them, or always
    #[arg(long, value_name = "WHEN")]
    render: Option<Rendering>,
    /// The browser for --render [default: chromium or google-chrome, in PATH]
    #[arg(long, value_name = "PATH", env = "WORDLOOM_CHROMIUM", hide_env_values = true)]
    chromium: Option<PathBuf>,
    /// Take one of N shares of the registered domains, such as 1/2
    #[arg(long, value_name = "I/N")]
    shard: Option<Text<Shard>>,

    /// The pause after each request to a host or its domain; a longer Crawl-delay wins [default: 1s]
    #[arg(long, value_name = "TIME", help_heading = "Politeness")]
    pub(super) delay: Option<Span>,
    /// Hosts of one registered domain that are crawled side by side [default: 1]
    #[arg(long, value_name = "N", help_heading = "Politeness")]
    per_domain: Option<NonZeroU32>,
    /// A URL or e-mail address for site owners, sent in the user agent
    #[arg(long, env = "WORDLOOM_CONTACT", hide_env_values = true, help_heading = "Politeness")]
    pub(super) contact: Option<String>,

    /// Stop after this many fetches of pages in this run [default: 100000]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    max_pages: Option<NonZeroU64>,
    /// Leave a host after this many fetches of pages in this run
    #[arg(long, value_name = "N", help_heading = "Limits")]
    max_pages_per_host: Option<NonZeroU64>,
    /// Follow links this many steps from a seed [default: 500]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    max_depth: Option<u32>,
    /// Keep this much of a body, after decompression [default: 10MB, and 100MB of a PDF or the like]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    max_body: Option<BodySize>,
    /// Stop after this many fetches of pictures in this run [default: as --max-pages]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    max_images: Option<NonZeroU64>,
    /// Give up on a picture that is larger [default: 5MB]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    max_image_size: Option<BodySize>,
    /// Stop this run after this long
    #[arg(long, value_name = "TIME", help_heading = "Limits")]
    max_time: Option<Span>,
    /// Give up on one request after this long [default: 30s]
    #[arg(long, value_name = "TIME", help_heading = "Limits")]
    pub(super) timeout: Option<Span>,
    /// Try a failed request this many times more in this run [default: 2]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub(super) retries: Option<u8>,
    /// Wait this long for the network or an S3 store to come back [default: 6h]
    #[arg(long, value_name = "TIME", help_heading = "Limits")]
    patience: Option<Span>,
    /// Requests in flight, over all hosts [default: 256]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    concurrency: Option<NonZeroU32>,

    /// Let this host, *.domain or address range be private; the seeds' hosts may be
    #[arg(long = "allow-host", value_name = "HOST", help_heading = "Network")]
    pub(super) allow_hosts: Vec<Text<HostPattern>>,
    /// Use this address for a host or *.domain, and do not look it up
    #[arg(long, value_name = "HOST=ADDRESS", help_heading = "Network")]
    pub(super) resolve: Vec<Text<FixedAddress>>,
    /// Send one host a header whose value is in an environment variable
    #[arg(long = "header", value_name = "HOST:NAME=VARIABLE", help_heading = "Network")]
    headers: Vec<String>,
}

/// A list on the command line replaces the job's.
fn either<T>(own: Vec<T>, job: Vec<T>) -> impl Iterator<Item = T> {
    if own.is_empty() { job } else { own }.into_iter()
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
        let refresh_all = (self.refresh || job.refresh).then_some(Duration::ZERO);
        let max_pages = self.max_pages.or(job.max_pages).map_or(DEFAULT_MAX_PAGES, NonZeroU64::get);
        let max_body = self.max_body.or(job.max_body).map(|size| size.0);
        let image_limits = ImageLimits {
            most: self.max_images.or(job.max_images).map_or(max_pages, NonZeroU64::get),
            bytes: self.max_image_size.or(job.max_image_size).map_or(DEFAULT_MAX_IMAGE, |size| size.0),
        };
        Ok(CrawlSettings {
            images: (self.images || job.images).then_some(image_limits),
            fetches_images: false,
            rendering: self.render.or(job.render),
            chromium: self.chromium.or(job.chromium),
            seeds,
            seeds_file,
            demo,
            scope: self.scope.or(job.scope).unwrap_or_default(),
            include: either(self.include, job.include).map(|Text(pattern)| pattern.0).collect(),
            exclude: either(self.exclude, job.exclude).map(|Text(pattern)| pattern.0).collect(),
            reads_sitemaps: !(self.no_sitemaps || job.no_sitemaps),
            cuts_traps: !(self.follow_traps || job.follow_traps),
            refresh_after: self.refresh_after.or(job.refresh_after).map(|span| span.0).or(refresh_all),
            shard: self.shard.or(job.shard).map_or(Shard::WHOLE, |shard| shard.0),
            delay: self.delay.or(job.delay).map_or(default_delay, |span| span.0),
            per_domain: self.per_domain.or(job.per_domain).map_or(DEFAULT_PER_DOMAIN, NonZeroU32::get),
            contact,
            max_pages,
            max_pages_per_host: self.max_pages_per_host.or(job.max_pages_per_host).map_or(u64::MAX, NonZeroU64::get),
            max_depth: self.max_depth.or(job.max_depth).unwrap_or(DEFAULT_MAX_DEPTH),
            max_body: max_body.unwrap_or(DEFAULT_MAX_BODY),
            max_document: max_body.unwrap_or(DEFAULT_MAX_DOCUMENT),
            max_time: self.max_time.or(job.max_time).map(|span| span.0),
            timeout,
            retries: self.retries.or(job.retries).unwrap_or(DEFAULT_RETRIES),
            patience: self.patience.or(job.patience).map_or(DEFAULT_PATIENCE, |span| span.0),
            memory: usize::MAX,
            concurrency: self.concurrency.or(job.concurrency).map_or(DEFAULT_CONCURRENCY, NonZeroU32::get) as usize,
            allowed_hosts: either(self.allow_hosts, job.allow_hosts).map(|host| host.0).collect(),
            fixed_addresses: either(self.resolve, job.resolve).map(|Text(fixed)| (fixed.0, fixed.1)).collect(),
            headers: either(self.headers, job.headers).map(|text| HostHeader::load(&text)).collect::<Result<_>>()?,
        })
    }
}
