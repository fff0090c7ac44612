//! Fetches the URLs that a caller names, with the crawl's manners, and follows redirects but no links.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};
use url::Url;

use super::fetcher::{Fetcher, send_requests};
use super::frontier::{Earlier, Frontier};
use super::journal::{self, Journal};
use super::owed_pauses::OwedPauses;
use super::planner::{Planner, Reply, Request};
use super::scope::Scope;
use crate::base::report::Tally;
use crate::crawler::settings::CrawlSettings;
use crate::store::fetches::{Detail, Reader};
use crate::store::{Lease, Store, is_gone};
use crate::web::fetch::{Fetch, Kind};
use crate::web::{Validators, url_hash};

pub(crate) struct PoliteClient<'a> {
    settings: &'a CrawlSettings,
    planner: Planner<'a>,
    fetcher: Arc<Fetcher>,
    in_flight: JoinSet<(Request, Reply)>,
    journal: Journal,
    /// One reply may give two rows.
    undelivered: Vec<Delivery>,
}

pub(crate) struct Delivery {
    pub(crate) row: Fetch,
    /// It failed, and may be tried again before the end.
    pub(crate) will_retry: bool,
}

impl<'a> PoliteClient<'a> {
    /// The hosts of `homes` may be private. Each stored row, without its body, is added to the `H` that comes back.
    pub(crate) async fn start<H: Default + Extend<Fetch>>(
        store: &Store,
        lease: &Lease,
        settings: &'a CrawlSettings,
        homes: &[Url],
    ) -> Result<(Self, H)> {
        let read = async || {
            let (mut owed, mut history) = (OwedPauses::new(settings, lease.follows_a_kill), H::default());
            for kind in Kind::TABLES {
                store.finish_replacing(&kind.folder()).await?;
                for file in store.fetch_files(&kind.folder()).await? {
                    let note = |row: Fetch| {
                        if let Some(url) = Url::parse(&row.url).ok().filter(|_| kind != Kind::Item) {
                            owed.note(&url, &row);
                        }
                        history.extend([row]);
                    };
                    Reader::each(
                        store,
                        &file,
                        if kind == Kind::Robots { Detail::Whole } else { Detail::Headers },
                        note,
                    )
                    .await?;
                }
            }
            anyhow::Ok((owed, history))
        };
        let (owed, history) = loop {
            match read().await {
                Err(error) if is_gone(&error) => {}
                result => break result?,
            }
        };
        let mut frontier = Frontier::new(Scope::new(settings, homes), false, usize::MAX);
        frontier.follows_links = false;
        let client = Self {
            settings,
            planner: Planner::new(settings, frontier, owed),
            fetcher: Arc::new(Fetcher::new(settings, homes)?),
            in_flight: JoinSet::new(),
            journal: Journal::new(store, lease.id(), settings.patience),
            undelivered: Vec::new(),
        };
        Ok((client, history))
    }

    /// Makes any request for this URL conditional.
    pub(crate) fn remember(&mut self, url: &str, validators: Validators) {
        self.planner.frontier.earlier.insert(url_hash(url), Earlier { validators, ..Earlier::default() });
    }

    /// Only the first call for a URL counts. Past depth 0, `--exclude` and the like apply, and films are not fetched.
    pub(crate) fn ask(&mut self, url: &str, depth: u32) {
        self.planner.frontier.offer(url, depth, false);
    }

    /// Whether a link is neither excluded nor a trap nor a film. Robots.txt may still forbid it.
    pub(crate) fn would_fetch(&self, link: &str) -> bool {
        Url::parse(link).is_ok_and(|url| self.planner.frontier.would_admit(url))
    }

    /// The next fetch, for the caller to save; none when all is done. Safe to cancel.
    pub(crate) async fn next(&mut self) -> Result<Option<Delivery>> {
        while self.undelivered.is_empty() {
            if self.journal.is_due() {
                self.journal.flush_patiently().await?;
            }
            let has_room = send_requests(&mut self.planner, &self.fetcher, &mut self.in_flight, self.settings);
            if self.in_flight.is_empty() && (self.planner.is_spent() || !self.planner.has_work()) {
                break;
            }
            if self.planner.frontier.has_news() && has_room {
                continue;
            }
            let alarm = self.planner.next_turn().filter(|_| has_room).into_iter().chain(self.journal.due()).min();
            tokio::select! {
                biased;
                Some(done) = self.in_flight.join_next() => {
                    let (request, reply) = done?;
                    let outcome = self.planner.record(request, &reply);
                    match reply.row.kind {
                        Kind::Robots => self.journal.add(reply.row)?,
                        _ => self.undelivered.push(Delivery { row: reply.row, will_retry: outcome.will_retry }),
                    }
                    self.undelivered.extend(outcome.unreachable.map(|row| Delivery { row, will_retry: false }));
                }
                () = sleep_until(alarm.unwrap_or_else(|| Instant::now() + Duration::from_secs(60))) => {}
            }
        }
        Ok(self.undelivered.pop())
    }

    /// Whether anything that was asked for is still waiting, as after a limit.
    pub(crate) fn has_work(&self) -> bool {
        self.planner.has_work()
    }

    /// Why a URL that was asked for has not come, if its site is the cause.
    pub(crate) fn obstacle(&mut self, url: &str) -> Option<String> {
        self.planner.obstacle(&url.parse().ok()?)
    }

    /// In the table of its kind.
    pub(crate) fn save(&mut self, row: Fetch) -> Result<()> {
        self.journal.add(row)
    }

    /// Saves the rest, and returns what was asked for and not fetched.
    pub(crate) async fn finish(mut self, lease: &mut Lease) -> Result<Tally> {
        self.journal.flush().await.context(journal::UNSAVED)?;
        self.journal.merge_small_files(lease).await;
        Ok(self.planner.conclude().skipped)
    }
}
