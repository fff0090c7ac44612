//! What `metasearch` is told.

use std::time::Duration;

use crate::crawler::settings::CrawlSettings;
use crate::parse::engines::Template;
use crate::web::HostPattern;

pub(crate) struct MetasearchSettings {
    pub(crate) query: String,
    pub(crate) limit: usize,
    /// Those that the user named.
    pub(crate) engines: Vec<Template>,
    /// Unless it is empty, only the found engines of these hosts are asked.
    pub(crate) hosts: Vec<HostPattern>,
    pub(crate) fetches: bool,
    /// For all the answers.
    pub(crate) max_time: Duration,
    pub(crate) crawl: CrawlSettings,
}
