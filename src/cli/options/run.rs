//! The options of `run`, which has those of `crawl` and `graph` too.

use std::time::Duration;

use anyhow::Result;

use super::crawl::CrawlOptions;
use super::job_file::JobFile;
use super::values::Span;
use super::{ExtractOptions, GraphOptions};
use crate::base::error::wrong_call;
use crate::crawler::settings::CrawlSettings;
use crate::engine::{Address, Resources};
use crate::stages::extract::settings::ExtractRequest;
use crate::stages::graph::settings::GraphSettings;

#[derive(Debug)]
pub(crate) struct RunSettings {
    pub(crate) crawl: CrawlSettings,
    pub(crate) extract: ExtractRequest,
    pub(crate) graph: GraphSettings,
    pub(crate) cluster: Option<Address>,
    pub(crate) every: Option<Duration>,
    /// What `prune` keeps after each graph. Without it, nothing is pruned.
    pub(crate) keep: Option<Duration>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct RunOptions {
    /// Start again at this interval, until stopped
    #[arg(long, value_name = "TIME")]
    every: Option<Span>,
    /// After each graph, remove the fetches and snapshots that are older than this, as `prune` does
    #[arg(long, value_name = "TIME")]
    prune: Option<Span>,
    #[command(flatten)]
    graph: GraphOptions,
    #[command(flatten)]
    extract: ExtractOptions,
    #[command(flatten)]
    crawl: CrawlOptions,
}

impl RunOptions {
    pub(crate) fn over(self, job: JobFile, cluster: Option<Address>, resources: &Resources) -> Result<RunSettings> {
        if self.every.is_some_and(|every| every.0 < Duration::from_secs(1)) {
            return Err(wrong_call("--every is less than a second; give an interval like 6h"));
        }
        let (crawl, graph) = (self.crawl.over(job.crawl)?, self.graph.over(job.graph)?);
        if graph.as_of.is_some() {
            return Err(wrong_call("`run` builds the graph of the present. For --as-of, use `wordloom graph`"));
        }
        let refresh_after = crawl.refresh_after.or(Some(Duration::ZERO));
        Ok(RunSettings {
            crawl: CrawlSettings { memory: resources.budget.memory, refresh_after, ..crawl },
            extract: self.extract.over(job.extract)?,
            graph,
            cluster,
            every: self.every.map(|span| span.0),
            keep: self.prune.map(|span| span.0),
        })
    }
}
