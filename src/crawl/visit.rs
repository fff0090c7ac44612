//! One visit: ask robots.txt, wait for the host's turn, fetch, and find the links.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;
use url::{Origin, Url};

use super::fetch::Fetcher;
use super::frontier::Visit;
use super::politeness::{Politeness, Turn};
use super::robots::{self, Rules};
use crate::pages::Fetch;
use crate::read;
use crate::settings::CrawlSettings;

/// RFC 9309's limits for robots.txt.
const MAX_ROBOTS_REDIRECTS: usize = 5;
const ROBOTS_LIFETIME: Duration = Duration::from_secs(24 * 3_600);
/// A host that asks for a longer wait than this is left alone.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

pub(super) struct Report {
    pub(super) visit: Visit,
    pub(super) robots_fetches: Vec<Fetch>,
    pub(super) outcome: Outcome,
}

pub(super) enum Outcome {
    Fetched {
        row: Box<Fetch>,
        links: Vec<Url>,
        failures_in_a_row: u32,
        wants_long_pause: bool,
    },
    Disallowed,
    /// Nothing at this origin can be fetched for now. The row records that for this URL.
    HostRefuses {
        reason: String,
        row: Box<Fetch>,
    },
    /// The crawl ended before this visit's turn.
    Stopped,
}

type RulesByOrigin = HashMap<Origin, (Arc<Rules>, Instant)>;

pub(super) struct Visitor {
    fetcher: Fetcher,
    politeness: Politeness,
    rules: Mutex<RulesByOrigin>,
    delay: Duration,
    max_body: usize,
    pages_left: AtomicU64,
    stop: CancellationToken,
}

impl Visitor {
    pub(super) fn new(fetcher: Fetcher, settings: &CrawlSettings) -> Self {
        Self {
            fetcher,
            politeness: Politeness::new(settings.concurrency),
            rules: Mutex::default(),
            delay: settings.delay,
            max_body: settings.max_body,
            pages_left: AtomicU64::new(settings.max_pages),
            stop: CancellationToken::new(),
        }
    }

    /// No new request starts after this.
    pub(super) fn stop(&self) {
        self.stop.cancel();
    }

    pub(super) fn has_stopped(&self) -> bool {
        self.stop.is_cancelled()
    }

    pub(super) async fn visit(&self, visit: Visit) -> Report {
        let mut robots_fetches = Vec::new();
        let outcome = self.attempt(&visit, &mut robots_fetches).await.unwrap_or(Outcome::Stopped);
        Report { visit, robots_fetches, outcome }
    }

    /// `None` once the crawl has stopped.
    async fn attempt(&self, visit: &Visit, robots_fetches: &mut Vec<Fetch>) -> Option<Outcome> {
        let rules = match self.rules_for(&visit.url, robots_fetches).await? {
            Ok(rules) => rules,
            Err(reason) => {
                self.spend_a_page()?;
                let row =
                    Fetch { error: Some(reason.clone()), depth: Some(visit.depth), ..Fetch::begin(visit.url.as_str()) };
                return Some(Outcome::HostRefuses { reason, row: Box::new(row) });
            }
        };
        if !rules.allow(&visit.url) {
            return Some(Outcome::Disallowed);
        }

        let mut turn = self.turn(&visit.url, self.delay.max(rules.delay())).await?;
        self.spend_a_page()?;
        let mut row = self.fetcher.fetch(&visit.url, self.max_body).await;
        row.depth = Some(visit.depth);
        let is_busy = matches!(row.status, Some(429 | 503));
        let failures_in_a_row = turn.note(row.status.is_some() && !is_busy);
        let pause = if is_busy {
            retry_after(&row).unwrap_or(self.delay * (1 << failures_in_a_row.min(5)))
        } else {
            Duration::ZERO
        };
        turn.pause_for(pause.min(LONGEST_PAUSE));
        drop(turn);

        let url = visit.url.clone();
        let (row, links) = tokio::task::spawn_blocking(move || with_links(row, &url)).await.ok()?;
        Some(Outcome::Fetched { row: Box::new(row), links, failures_in_a_row, wants_long_pause: pause > LONGEST_PAUSE })
    }

    async fn turn(&self, url: &Url, delay: Duration) -> Option<Turn<'_>> {
        let turn = self.stop.run_until_cancelled(self.politeness.turn(url.host_str().unwrap_or(""), delay)).await;
        turn.filter(|_| !self.has_stopped())
    }

    /// Pages are claimed just before their request, so the limit is exact and no resting host holds one.
    fn spend_a_page(&self) -> Option<()> {
        let before = self.pages_left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1));
        if !matches!(before, Ok(2..)) {
            self.stop();
        }
        before.ok().map(drop)
    }

    fn known_rules(&self) -> MutexGuard<'_, RulesByOrigin> {
        self.rules.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The origin's rules, or why it must not be crawled now. `None` once the crawl has stopped.
    async fn rules_for(&self, url: &Url, fetches: &mut Vec<Fetch>) -> Option<Result<Arc<Rules>, String>> {
        let known = self.known_rules().get(&url.origin()).cloned();
        if let Some((rules, _)) = known.filter(|(_, fetched)| fetched.elapsed() < ROBOTS_LIFETIME) {
            return Some(Ok(rules));
        }
        let mut next = url.join("/robots.txt").ok();
        while let Some(address) = next.filter(|_| fetches.len() <= MAX_ROBOTS_REDIRECTS) {
            let _turn = self.turn(&address, self.delay).await?;
            let fetch = self.fetcher.fetch(&address, robots::MAX_BYTES).await;
            next = fetch.redirect_to.as_deref().and_then(|target| Url::parse(target).ok());
            fetches.push(fetch);
        }
        let rules = rules_from(fetches.last()?, self.delay).map(Arc::new);
        Some(rules.inspect(|rules| drop(self.known_rules().insert(url.origin(), (Arc::clone(rules), Instant::now())))))
    }
}

fn rules_from(fetch: &Fetch, own_delay: Duration) -> Result<Rules, String> {
    let rules = match (fetch.status, &fetch.error) {
        (Some(status @ (429 | 500..)), _) => return Err(format!("robots.txt answered HTTP {status}")),
        (None | Some(200..300), Some(error)) => return Err(format!("robots.txt could not be fetched: {error}")),
        (Some(200..300), None) => {
            Rules::parse(fetch.body.as_deref().unwrap_or_default()).ok_or("robots.txt could not be parsed")?
        }
        _ => Rules::default(),
    };
    if rules.delay() > LONGEST_PAUSE.max(own_delay) {
        return Err(format!("robots.txt asks for a Crawl-delay above {} s", LONGEST_PAUSE.as_secs()));
    }
    Ok(rules)
}

fn retry_after(row: &Fetch) -> Option<Duration> {
    let value = row.headers.get("retry-after")?.trim();
    let until_date = || (chrono::DateTime::parse_from_rfc2822(value).ok()?.to_utc() - chrono::Utc::now()).to_std().ok();
    value.parse().ok().map(Duration::from_secs).or_else(until_date)
}

fn with_links(mut row: Fetch, url: &Url) -> (Fetch, Vec<Url>) {
    let Some(body) = row.body.as_deref().filter(|_| row.succeeded()) else { return (row, Vec::new()) };
    let leads = read::leads(url, &row.headers, body);
    row.redirect_to = leads.refresh.map(String::from);
    row.outlinks = leads.links.iter().map(Url::to_string).collect();
    (row, leads.links)
}
