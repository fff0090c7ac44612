//! The crawler. This file hands out visits and records what comes back; the others each have one role.

mod decompress;
mod fetch;
mod frontier;
mod politeness;
mod resume;
mod robots;
mod scope;
mod seeds;
mod summary;
mod visit;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::task::JoinSet;
use tokio::time::{Instant, interval_at, sleep};
use tokio_util::sync::CancellationToken;
use url::Url;

pub(crate) use robots::Rules;

use crate::pages::{Fetch, PageWriter};
use crate::report::{self, Progress};
use crate::settings::CrawlSettings;
use crate::store::{Location, Store, layout};
use crate::{demo, interrupt};
use fetch::Fetcher;
use frontier::{Frontier, Visit};
use scope::Scope;
use summary::{Ending, Summary};
use visit::{Outcome, Report, Visitor};

/// A slow crawl would take hours to fill a file, and a hard kill loses what is not in one.
const FLUSH_EVERY: Duration = Duration::from_secs(300);
/// How long requests in flight get to finish once the crawl is told to stop.
const GRACE: Duration = Duration::from_secs(2);
/// A host is left for the next run after this many requests in a row that it did not serve.
const MAX_FAILURES_IN_A_ROW: u32 = 10;

pub(crate) async fn run(location: Location, settings: &CrawlSettings) -> Result<()> {
    let seeds = if settings.demo { demo::seeds() } else { seeds::gather(settings)? };
    let interrupted = interrupt::on_signal()?;
    let store = Store::open_or_create(location).await?;
    let demo_server = if settings.demo { Some(demo::Server::start().await?) } else { None };
    let fetcher = Fetcher::new(settings, demo_server.as_ref().map(demo::Server::addresses))?;
    if settings.contact.is_none() && !settings.demo && !seeds.iter().all(seeds::is_loopback) {
        report::warn("site owners have no way to reach you. Pass --contact with a URL or an e-mail address");
    }

    let id = layout::new_id();
    let mut crawl = Crawl {
        frontier: Frontier::new(Scope::new(settings.scope, &seeds), settings.max_depth),
        visitor: Arc::new(Visitor::new(fetcher, settings)),
        pages: PageWriter::new(&store, layout::pages(), &id),
        robots: PageWriter::new(&store, layout::robots(), &id),
        summary: Summary::start(),
        visits: JoinSet::new(),
    };
    crawl.summary.had_pages = resume::restore(&store, &mut crawl.frontier, &seeds).await?;

    let ending = crawl.until_done(settings, &interrupted).await;
    // Whatever ended the crawl, what it fetched is saved first.
    let saved = crawl.flush().await;
    let ending = ending?;
    saved?;
    crawl.summary.conclude(ending, &crawl.frontier, crawl.pages.bytes_written(), &store)
}

struct Crawl {
    frontier: Frontier,
    visitor: Arc<Visitor>,
    pages: PageWriter,
    robots: PageWriter,
    summary: Summary,
    /// At most one for each host.
    visits: JoinSet<Report>,
}

impl Crawl {
    async fn until_done(&mut self, settings: &CrawlSettings, interrupted: &CancellationToken) -> Result<Ending> {
        let mut progress = Progress::start("crawl", "pages", Some(0));
        let mut flushes = interval_at(Instant::now() + FLUSH_EVERY, FLUSH_EVERY);
        let mut out_of_time = std::pin::pin!(sleep(settings.max_time.unwrap_or(Duration::MAX)));
        let ending = loop {
            while !self.visitor.has_stopped()
                && let Some(visit) = self.frontier.next()
            {
                let visitor = Arc::clone(&self.visitor);
                self.visits.spawn(async move { visitor.visit(visit).await });
            }
            tokio::select! {
                biased;
                () = interrupted.cancelled() => break Ending::Interrupted,
                () = &mut out_of_time => break Ending::TimeLimit,
                _ = flushes.tick() => self.flush().await?,
                report = self.visits.join_next() => match report {
                    Some(report) => {
                        let before = self.summary.fetches();
                        self.record(report?).await?;
                        progress.set_total(settings.max_pages.min(self.summary.fetches() + self.frontier.waiting()));
                        progress.advance(self.summary.fetches() - before);
                    }
                    None if self.frontier.waiting() > 0 => return Ok(Ending::PageLimit),
                    None => return Ok(Ending::Finished),
                },
            }
        };
        self.visitor.stop();
        let deadline = Instant::now() + GRACE;
        while let Ok(Some(report)) = tokio::time::timeout_at(deadline, self.visits.join_next()).await {
            self.record(report?).await?;
        }
        Ok(ending)
    }

    async fn record(&mut self, Report { visit, robots_fetches, outcome }: Report) -> Result<()> {
        for fetch in robots_fetches {
            self.robots.add(fetch).await?;
        }
        match outcome {
            Outcome::Stopped => self.frontier.put_back(visit),
            Outcome::Disallowed => {
                self.frontier.skipped.add("disallowed by robots.txt", visit.url.as_str());
                self.frontier.finish(&visit);
            }
            Outcome::HostRefuses { reason, row } => {
                self.summary.count(&row);
                self.pages.add(*row).await?;
                self.frontier.hold(&visit, &reason);
                self.frontier.finish(&visit);
            }
            Outcome::Fetched { row, links, failures_in_a_row, wants_long_pause } => {
                self.follow(&visit, &row, links);
                if wants_long_pause {
                    self.frontier.hold(&visit, "the host asked for a long pause");
                } else if failures_in_a_row >= MAX_FAILURES_IN_A_ROW {
                    self.frontier.hold(&visit, "the host keeps failing");
                }
                self.frontier.finish(&visit);
                self.summary.count(&row);
                self.pages.add(*row).await?;
            }
        }
        Ok(())
    }

    fn follow(&mut self, visit: &Visit, row: &Fetch, links: Vec<Url>) {
        if let Some(target) = row.redirect_to.as_deref().and_then(|target| Url::parse(target).ok()) {
            self.frontier.offer_redirect(visit, target);
        }
        for link in links {
            self.frontier.offer(link, visit.depth + 1);
        }
    }

    async fn flush(&mut self) -> Result<()> {
        self.pages.flush().await?;
        self.robots.flush().await
    }
}
