//! The loop of a crawl: it sends what the planner asks for, and stores what comes back.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_util::sync::CancellationToken;
use url::Url;

use super::fetcher::{Fetcher, send_requests};
use super::journal::{self, Journal};
use super::planner::{Planner, Reply, Request};
use super::resume;
use super::shards::Peers;
use super::summary::{Ending, ShowRows, Summary};
use crate::base::interrupt;
use crate::base::report::Progress;
use crate::crawler::settings::CrawlSettings;
use crate::store::{Lease, Store};

/// How long requests in flight get to finish once the crawl is told to stop, and then the store to take them.
const GRACE: Duration = Duration::from_secs(2);
const LAST_FLUSH: Duration = Duration::from_secs(60);

pub(crate) struct Crawled {
    /// The store is as it was, but not because the sites are.
    pub(crate) is_all_failures: bool,
}

pub(crate) struct Crawl<'a> {
    store: &'a Store,
    lease: &'a mut Lease,
    settings: &'a CrawlSettings,
    planner: Planner<'a>,
    fetcher: Arc<Fetcher>,
    in_flight: JoinSet<(Request, Reply)>,
    journal: Journal,
    peers: Peers,
    summary: Summary,
    interrupted: CancellationToken,
}

impl<'a> Crawl<'a> {
    pub(crate) async fn resume(
        store: &'a Store,
        lease: &'a mut Lease,
        settings: &'a CrawlSettings,
        seeds: &[Url],
        fetcher: Fetcher,
    ) -> Result<Self> {
        let mut summary = Summary::start();
        let restored = resume::restore(store, settings, seeds, lease.follows_a_kill).await?;
        summary.had_pages = restored.had_pages;
        Ok(Self {
            store,
            settings,
            planner: Planner::new(settings, restored.frontier, restored.owed),
            fetcher: Arc::new(fetcher),
            in_flight: JoinSet::new(),
            journal: Journal::new(store, lease.id(), settings.patience),
            peers: Peers::new(settings, restored.files),
            summary,
            interrupted: interrupt::on_signal()?,
            lease,
        })
    }

    pub(crate) async fn run(mut self, show: ShowRows<'_>) -> Result<Crawled> {
        let (interrupted, max_time) = (self.interrupted.clone(), self.settings.max_time.unwrap_or(Duration::MAX));
        let ending = tokio::select! {
            biased;
            () = interrupted.cancelled() => Ok(Ending::Interrupted),
            () = sleep(max_time) => Ok(Ending::TimeLimit),
            ending = self.work() => ending,
        };
        // Whatever ended the crawl, what it fetched is saved first.
        let saved = self.save_the_rest().await;
        let ending = ending.and_then(|ending| saved.map(|()| ending))?;
        if ending != Ending::Interrupted {
            interrupted.run_until_cancelled(self.journal.merge_small_files(self.lease)).await;
        }
        let leftovers = self.planner.conclude();
        self.summary.conclude(ending, &leftovers, self.journal.bytes_written(), self.store, self.settings, show)?;
        Ok(Crawled { is_all_failures: self.summary.is_all_failures() })
    }

    /// Safe to cancel at any point.
    async fn work(&mut self) -> Result<Ending> {
        let mut progress = Progress::start("crawl", "pages", Some(0));
        loop {
            let has_room = send_requests(&mut self.planner, &self.fetcher, &mut self.in_flight, self.settings);
            let is_idle = self.in_flight.is_empty() && (self.planner.is_spent() || !self.planner.has_work());
            if self.journal.is_due() || (is_idle && self.journal.has_unsaved()) {
                self.flush().await?;
            }
            if is_idle && self.planner.is_spent() && self.planner.has_work() {
                return Ok(Ending::PageLimit);
            }
            if self.peers.look(self.store, self.lease, &mut self.planner.frontier, is_idle).await? {
                return Ok(Ending::Finished);
            }
            if self.planner.frontier.has_news() && has_room {
                continue;
            }
            let turn = self.planner.next_turn().filter(|_| has_room);
            let alarm = [turn, self.journal.due(), self.peers.due(is_idle)].into_iter().flatten().min();
            tokio::select! {
                biased;
                Some(done) = self.in_flight.join_next() => {
                    let before = self.summary.fetches();
                    self.record(done?)?;
                    let fetches = self.summary.fetches();
                    progress.set_total(self.settings.max_pages.min(fetches + self.planner.frontier.waiting()));
                    progress.advance(fetches - before);
                }
                () = sleep_until(alarm.unwrap_or_else(|| Instant::now() + Duration::from_secs(60))) => {}
            }
        }
    }

    fn record(&mut self, (request, reply): (Request, Reply)) -> Result<()> {
        let outcome = self.planner.record(request, &reply);
        self.summary.count(&reply.row, reply.shortcoming, outcome.will_retry);
        if let Some(row) = &outcome.unreachable {
            self.summary.count(row, None, false);
        }
        [reply.row].into_iter().chain(outcome.unreachable).try_for_each(|row| self.journal.add(row))
    }

    async fn flush(&mut self) -> Result<()> {
        self.journal.flush_patiently().await?;
        self.peers.announce_flush(self.lease).await;
        if let Ok(Some(other)) = self.lease.successor().await {
            bail!("another {} took over while the store was out of reach, so this one stops", other.role);
        }
        Ok(())
    }

    async fn save_the_rest(&mut self) -> Result<()> {
        let deadline = Instant::now() + GRACE;
        while let Ok(Some(done)) = tokio::time::timeout_at(deadline, self.in_flight.join_next()).await {
            self.record(done?)?;
        }
        let saved = timeout(LAST_FLUSH, self.journal.flush()).await.context("the store does not answer");
        saved.and_then(|saved| saved).context(journal::UNSAVED)
    }
}
