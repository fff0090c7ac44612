//! What failures mean: a bad URL, a site that is down, or no network at all.
//!
//! robots.txt is the probe. After a few failures in a row a site is asked for it again, and while that fails
//! none of its URLs is spent. If a site that worked goes down, one that answered lately shows whether the network is up.

use std::time::Duration;

use tokio::time::Instant;

use super::frontier::SiteId;
use super::scope::Visit;
use crate::base::report;
use crate::crawler::settings::CrawlSettings;
use crate::web::fetch::{CHALLENGE, CUT_CONNECTION, Fetch};

const PROBE_AFTER: u32 = 3;
const PROBE_EVERY: u32 = 10;
const HOLD_AFTER: u32 = 30;
/// Fewer may be a site's part for members.
const HOLD_AFTER_FORBIDDEN: u32 = 100;
const FIRST_HOLD: Duration = Duration::from_secs(30);
const LONGEST_HOLD: Duration = Duration::from_secs(6 * 3_600);
const LONGEST_WAIT_IN_OUTAGE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Failure {
    /// The site wants to be left alone for a while.
    Busy,
    Error,
    /// Asking again would get the same.
    Challenge,
}

impl Failure {
    pub(super) fn of(row: &Fetch) -> Option<Self> {
        match (row.status, row.error.as_deref()) {
            (_, Some(CHALLENGE)) => Some(Self::Challenge),
            (None | Some(429 | 502..=504), _) => Some(Self::Busy),
            (Some(408 | 500..), _) | (Some(200..300), Some(CUT_CONNECTION)) => Some(Self::Error),
            _ => None,
        }
    }
}

/// `base`, then twice as long each time.
pub(super) fn backoff(base: Duration, times: u32) -> Duration {
    base.saturating_mul(1 << times.saturating_sub(1).min(16))
}

#[derive(Default)]
pub(super) struct Health {
    has_worked: bool,
    failures_in_a_row: u32,
    forbidden_in_a_row: u32,
    failed_probes: u32,
    last_failed_probe: Option<Instant>,
    holds: u32,
    /// The visits that ran out of retries since the site last showed that it is up.
    pub(super) suspects: Vec<Visit>,
}

impl Health {
    /// Returns how long to hold a site that has shut us out.
    pub(super) fn served(&mut self, status: Option<u16>) -> Option<Duration> {
        let (forbidden_in_a_row, holds) =
            if status == Some(403) { (self.forbidden_in_a_row + 1, self.holds) } else { (0, 0) };
        *self = Self { has_worked: true, forbidden_in_a_row, holds, ..Self::default() };
        (forbidden_in_a_row >= HOLD_AFTER_FORBIDDEN).then(|| self.next_hold())
    }

    /// Returns the pause that the site gets.
    pub(super) fn failed(&mut self, failure: Failure, delay: Duration) -> Duration {
        self.failures_in_a_row += 1;
        match failure {
            Failure::Error => Duration::ZERO,
            _ => backoff(delay.max(Duration::from_millis(250)), self.failures_in_a_row.min(5)),
        }
    }

    pub(super) fn needs_probe(&self) -> bool {
        self.failures_in_a_row % PROBE_EVERY == PROBE_AFTER
    }

    /// How long to hold a site that is up and serves nothing.
    pub(super) fn hopeless_for(&mut self) -> Option<Duration> {
        (self.failures_in_a_row >= HOLD_AFTER).then(|| self.next_hold())
    }

    /// Returns whether the site was down.
    pub(super) fn probe_answered(&mut self) -> bool {
        let was_down = self.failed_probes > 0;
        if was_down {
            *self = Self { has_worked: self.has_worked, ..Self::default() };
        }
        self.suspects.clear();
        was_down
    }

    fn next_hold(&mut self) -> Duration {
        self.holds += 1;
        backoff(FIRST_HOLD, self.holds).min(LONGEST_HOLD)
    }
}

pub(super) enum Wait {
    /// Ask again after this long. Meanwhile ask the witness, if there is one.
    Retry {
        after: Duration,
        witness: Option<SiteId>,
    },
    Hold {
        after: Duration,
        is_first: bool,
    },
}

#[derive(Default)]
pub(super) struct Network {
    last_answer: Option<Instant>,
    /// The last two sites that answered.
    witnesses: [Option<SiteId>; 2],
    down_since: Option<Instant>,
    has_warned: bool,
}

impl Network {
    pub(super) fn answered(&mut self, site: SiteId, at: Instant) {
        if self.witnesses[0] != Some(site) {
            self.witnesses = [Some(site), self.witnesses[0]];
        }
        (self.last_answer, self.down_since) = (Some(at), None);
        if std::mem::take(&mut self.has_warned) {
            report::say("Hosts answer again.");
        }
    }

    pub(super) fn probe_failed(
        &mut self,
        site: SiteId,
        health: &mut Health,
        at: Instant,
        settings: &CrawlSettings,
    ) -> Wait {
        health.failed_probes += 1;
        let others_answer = health.last_failed_probe.replace(at).is_some_and(|before| self.last_answer > Some(before));
        let is_outage = !others_answer && (health.has_worked || self.down_since.is_some());
        let after = backoff(Duration::from_secs(1), health.failed_probes).min(LONGEST_WAIT_IN_OUTAGE);
        let has_retries = health.failed_probes <= u32::from(settings.retries);
        if is_outage && at - *self.down_since.get_or_insert(at) < settings.patience {
            if health.failed_probes >= PROBE_AFTER && !std::mem::replace(&mut self.has_warned, true) {
                let patience = report::elapsed(settings.patience);
                report::warn(format!("no host answers. The crawl keeps its URLs, and waits for up to {patience}"));
            }
            Wait::Retry { after, witness: self.witnesses.into_iter().flatten().find(|other| *other != site) }
        } else if has_retries {
            Wait::Retry { after, witness: None }
        } else {
            Wait::Hold { after: health.next_hold(), is_first: health.holds == 1 }
        }
    }
}
