//! What `news poll` is told.

use std::path::PathBuf;
use std::time::Duration;

use crate::crawler::settings::CrawlSettings;

#[derive(Debug)]
pub(crate) struct PollSettings {
    pub(crate) sources: Vec<String>,
    pub(crate) sources_file: Option<PathBuf>,
    /// With `--demo`, these take the place of both. Each has a name.
    pub(crate) demo_sources: Vec<(url::Url, Option<String>)>,
    pub(crate) keeps_others: bool,
    pub(crate) watch: bool,
    pub(crate) only_due: bool,
    /// The least and the most time between two polls of a source.
    pub(crate) intervals: [Duration; 2],
    pub(crate) max_items: u64,
    pub(crate) crawl: CrawlSettings,
}
