//! The pauses that hosts are still owed from the last run.

use std::collections::HashMap;
use std::time::Duration;

use tokio::time::Instant;
use url::Url;

use super::settings::CrawlSettings;
use crate::web::fetch::{Fetch, Kind};
use crate::web::robots::Rules;
use crate::web::{PRODUCT_TOKEN, domain_of, server_name};

/// The crawl does not stay for a host that asks for a longer pause than this.
pub(super) const LONGEST_PAUSE: Duration = Duration::from_secs(300);

pub(super) struct OwedPauses {
    started: Instant,
    delay: Duration,
    timeout: Duration,
    /// The last run may have made requests that it never recorded.
    was_killed: bool,
    /// For hosts and domains that were asked lately: how long ago the last request may have ended.
    idle_for: HashMap<Box<str>, Duration>,
    crawl_delays: HashMap<Box<str>, Duration>,
    /// What is left of a `Retry-After`.
    asked: HashMap<Box<str>, Duration>,
}

impl OwedPauses {
    pub(super) fn new(settings: &CrawlSettings, was_killed: bool) -> Self {
        let (idle_for, crawl_delays, asked) = Default::default();
        let CrawlSettings { delay, timeout, .. } = *settings;
        Self { started: Instant::now(), delay, timeout, was_killed, idle_for, crawl_delays, asked }
    }

    pub(super) fn note(&mut self, url: &Url, row: &Fetch) {
        if row.depth.is_none() && row.kind == Kind::Page {
            return;
        }
        // A row tells when its request began.
        let idle_for = row.age().saturating_sub(self.timeout);
        if idle_for < LONGEST_PAUSE.max(self.delay) {
            for name in [server_name(url), domain_of(url)] {
                let shortest = self.idle_for.entry(name.into()).or_insert(idle_for);
                *shortest = idle_for.min(*shortest);
            }
        }
        let keep_longest = |pauses: &mut HashMap<Box<str>, Duration>, pause: Duration| {
            if pause > self.delay {
                let longest = pauses.entry(server_name(url).into()).or_default();
                *longest = pause.max(*longest);
            }
        };
        keep_longest(&mut self.asked, row.retry_after().unwrap_or_default().saturating_sub(idle_for));
        if let Some(body) = row.body.as_deref().filter(|_| row.succeeded()) {
            let delay = Some(Rules::parse(body, PRODUCT_TOKEN).delay).filter(|delay| *delay <= LONGEST_PAUSE);
            keep_longest(&mut self.crawl_delays, delay.unwrap_or_default());
        }
    }

    pub(super) fn until(&self, site: &Url) -> Instant {
        let left = |name: &str, pause: Duration| match self.idle_for.get(name) {
            _ if self.was_killed => pause,
            Some(idle_for) => pause.saturating_sub(*idle_for),
            None => Duration::ZERO,
        };
        let of_host = |pauses: &HashMap<Box<str>, Duration>| pauses.get(server_name(site)).copied().unwrap_or_default();
        let own = left(server_name(site), of_host(&self.crawl_delays)).max(of_host(&self.asked));
        self.started + own.max(left(domain_of(site), self.delay))
    }
}
