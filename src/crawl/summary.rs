//! What a crawl says when it ends.

use std::time::Instant;

use anyhow::{Result, bail};

use super::frontier::Frontier;
use crate::pages::Fetch;
use crate::report::{self, Tally, count};
use crate::store::{Store, layout};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Finished,
    PageLimit,
    TimeLimit,
    Interrupted,
}

pub(super) struct Summary {
    started: Instant,
    pages: u64,
    redirects: u64,
    truncated: u64,
    failed: Tally,
    /// Whether the store had a page from these seeds before this run.
    pub(super) had_pages: bool,
}

impl Summary {
    pub(super) fn start() -> Self {
        Self {
            started: Instant::now(),
            pages: 0,
            redirects: 0,
            truncated: 0,
            failed: Tally::default(),
            had_pages: false,
        }
    }

    pub(super) fn count(&mut self, row: &Fetch) {
        match (row.status, &row.error) {
            _ if row.redirect_to.is_some() => self.redirects += 1,
            _ if row.succeeded() => {
                self.pages += 1;
                self.truncated += u64::from(row.truncated);
            }
            (_, Some(error)) => self.failed.add(error, &row.url),
            (status, None) => self.failed.add(&format!("HTTP {}", status.unwrap_or_default()), &row.url),
        }
    }

    pub(super) fn fetches(&self) -> u64 {
        self.pages + self.redirects + self.failed.total()
    }

    pub(super) fn conclude(&self, ending: Ending, frontier: &Frontier, bytes: u64, store: &Store) -> Result<()> {
        if self.fetches() == 0 && self.had_pages && ending == Ending::Finished {
            report::say(format!("Nothing new to fetch: {} has every page in reach of these seeds", store.location()));
        } else {
            report::say(format!(
                "Crawled {} in {} ({}, {}): {} in {}",
                count(self.pages, "page"),
                report::elapsed(self.started.elapsed()),
                count(self.redirects, "redirect"),
                count(self.failed.total(), "failure"),
                report::size(bytes),
                store.address(&layout::pages()),
            ));
        }
        if self.truncated > 0 {
            report::say(format!("  truncated {}: cut off, or over --max-body", report::number(self.truncated)));
        }
        self.failed.print("failed");
        frontier.skipped.print("skipped");
        let cause = match ending {
            Ending::Finished if self.pages == 0 && !self.had_pages => {
                bail!("the crawl stored no page: {}", self.diagnose(frontier))
            }
            Ending::Finished => return Ok(()),
            Ending::PageLimit => "Reached --max-pages",
            Ending::TimeLimit => "Reached --max-time",
            Ending::Interrupted => "Stopped",
        };
        report::say(format!(
            "{cause} with {} waiting. Run the same command to go on.",
            count(frontier.waiting(), "URL")
        ));
        if self.pages == 0 && !self.had_pages && ending != Ending::Interrupted {
            bail!("the crawl stored no page before its limit. Raise the limit, or see the failures above");
        }
        Ok(())
    }

    fn diagnose(&self, frontier: &Frontier) -> String {
        let (failures, skips) = (self.failed.reasons(), frontier.skipped.reasons());
        match (failures.first(), skips.first()) {
            (Some((reason, _, url)), _) => format!("{url} failed ({reason}). Check the address and that the site is up, then run again"),
            (None, Some((reason, _, url))) if reason.contains("robots") => {
                format!("{url} is {reason}. Choose other seeds, or ask the site's owner to allow `wordloom`")
            }
            (None, Some((reason, _, url))) => format!("the seeds lead only to {url} ({reason}). Use that as a seed, or widen --scope"),
            (None, None) => "the seeds redirect in a loop or were not found. `wordloom inspect URL` shows their fetches; choose other seeds".to_owned(),
        }
    }
}
