//! What a crawl is told.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use regex::Regex;
use reqwest::header::{HeaderName, HeaderValue};
use serde::Deserialize;

use crate::base::shard::Shard;
use crate::web::HostPattern;

#[derive(Clone, Debug)]
pub(crate) struct CrawlSettings {
    pub(crate) seeds: Vec<String>,
    pub(crate) seeds_file: Option<PathBuf>,
    pub(crate) demo: bool,
    pub(crate) scope: ScopeKind,
    pub(crate) include: Vec<Regex>,
    pub(crate) exclude: Vec<Regex>,
    pub(crate) reads_sitemaps: bool,
    pub(crate) cuts_traps: bool,
    /// Stored URLs are asked for again if their last fetch is this old.
    pub(crate) refresh_after: Option<Duration>,
    /// With these, the pages' pictures are fetched after them.
    pub(crate) images: Option<ImageLimits>,
    /// Set for that second part.
    pub(crate) fetches_images: bool,
    pub(crate) rendering: Option<Rendering>,
    pub(crate) chromium: Option<PathBuf>,
    pub(crate) shard: Shard,
    pub(crate) delay: Duration,
    pub(crate) per_domain: u32,
    pub(crate) contact: Option<String>,
    pub(crate) max_pages: u64,
    pub(crate) max_pages_per_host: u64,
    pub(crate) max_depth: u32,
    pub(crate) max_body: usize,
    /// The same for a PDF or the like, of which a part is of no use.
    pub(crate) max_document: usize,
    pub(crate) max_time: Option<Duration>,
    pub(crate) timeout: Duration,
    pub(crate) retries: u8,
    pub(crate) patience: Duration,
    pub(crate) concurrency: usize,
    pub(crate) memory: usize,
    pub(crate) allowed_hosts: Vec<HostPattern>,
    pub(crate) fixed_addresses: Vec<(HostPattern, SocketAddr)>,
    pub(crate) headers: Vec<HostHeader>,
}

/// For one run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ImageLimits {
    pub(crate) most: u64,
    /// Of each.
    pub(crate) bytes: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ScopeKind {
    #[default]
    Host,
    Domain,
    Web,
}

/// Which pages get their scripts run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Rendering {
    /// Those that are empty without them.
    Auto,
    Always,
}

#[derive(Clone, Debug)]
pub(crate) struct HostHeader {
    pub(crate) host: String,
    pub(crate) port: Option<u16>,
    pub(crate) name: HeaderName,
    /// Marked sensitive, so `Debug` does not show it.
    pub(crate) value: HeaderValue,
}

#[cfg(test)]
impl CrawlSettings {
    /// One host, with no limit that a test would meet.
    pub(super) fn for_tests() -> Self {
        Self {
            seeds: Vec::new(),
            seeds_file: None,
            demo: false,
            scope: ScopeKind::Host,
            include: Vec::new(),
            exclude: Vec::new(),
            reads_sitemaps: true,
            cuts_traps: true,
            refresh_after: None,
            images: None,
            fetches_images: false,
            rendering: None,
            chromium: None,
            shard: Shard::WHOLE,
            delay: Duration::ZERO,
            per_domain: 1,
            contact: None,
            max_pages: u64::MAX,
            max_pages_per_host: u64::MAX,
            max_depth: 100,
            max_body: 1 << 20,
            max_document: 1 << 20,
            max_time: None,
            timeout: Duration::MAX,
            retries: 0,
            patience: Duration::MAX,
            concurrency: 1,
            memory: 1 << 30,
            allowed_hosts: Vec::new(),
            fixed_addresses: Vec::new(),
            headers: Vec::new(),
        }
    }
}
