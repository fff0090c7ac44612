//! What a crawl says when it ends.

use std::time::Instant;

use anyhow::{Result, bail};
use arrow::array::RecordBatch;

use super::planner::Leftovers;
use crate::base::report::{self, Tally, count};
use crate::base::shard::Shard;
use crate::crawler::settings::CrawlSettings;
use crate::parse::page::{NEEDS_SCRIPTS, Shortcoming};
use crate::store::{Store, layout};
use crate::web::fetch::{Fetch, Kind};
use crate::web::sitemap;

/// Is given the summary as rows, even if the crawl then fails.
pub(crate) type ShowRows<'a> = &'a dyn Fn(&RecordBatch) -> Result<()>;

const PAGE: &str = "page";
const REDIRECT: &str = "redirect";
const UNCHANGED: &str = "unchanged";
const SITEMAP: &str = "sitemap";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Finished,
    PageLimit,
    TimeLimit,
    Interrupted,
}

pub(super) struct Summary {
    started: Instant,
    fetches: u64,
    fetched: Tally,
    /// Pages that are stored, and will give less than a whole document.
    flawed: Tally,
    retried: Tally,
    failed: Tally,
    /// Whether the store had a page from these seeds before this run.
    pub(super) had_pages: bool,
}

impl Summary {
    pub(super) fn start() -> Self {
        let (fetched, flawed, retried, failed) = Default::default();
        Self { started: Instant::now(), fetches: 0, fetched, flawed, retried, failed, had_pages: false }
    }

    pub(super) fn count(&mut self, row: &Fetch, shortcoming: Shortcoming, will_retry: bool) {
        self.fetches += u64::from(row.kind == Kind::Page);
        match row.kind {
            Kind::Robots => {}
            Kind::Sitemap
                if row.outlinks.is_empty()
                    && row.depth == Some(sitemap::GUESSED_DEPTH)
                    && row.url.ends_with(sitemap::USUAL_PATH) => {}
            _ if will_retry => self.retried.add(&row.problem(), &row.url),
            _ if row.redirect_to.is_some() => self.fetched.add(REDIRECT, &row.url),
            _ if row.status == Some(304) => self.fetched.add(UNCHANGED, &row.url),
            _ if !row.succeeded() || !row.is_answer() => self.failed.add(&row.problem(), &row.url),
            Kind::Page => {
                self.fetched.add(PAGE, &row.url);
                let cut = row.truncated.then(|| row.error.as_deref().unwrap_or("cut at --max-body"));
                shortcoming.or(cut).inspect(|reason| self.flawed.add(reason, &row.url));
            }
            _ if row.outlinks.is_empty() => self.failed.add("a sitemap that lists nothing", &row.url),
            _ => {
                self.fetched.add(SITEMAP, &row.url);
                if row.truncated {
                    self.flawed.add(row.error.as_deref().unwrap_or("a sitemap cut at the protocol's 50 MB"), &row.url);
                }
            }
        }
    }

    /// Whether requests failed, and no page was fetched or found unchanged.
    pub(super) fn is_all_failures(&self) -> bool {
        self.failed.total() > 0 && self.fetched.of(PAGE) + self.fetched.of(UNCHANGED) == 0
    }

    pub(super) fn fetches(&self) -> u64 {
        self.fetches
    }

    pub(super) fn conclude(
        &self,
        ending: Ending,
        Leftovers { skipped, waiting }: &Leftovers,
        bytes: u64,
        store: &Store,
        settings: &CrawlSettings,
        show: ShowRows<'_>,
    ) -> Result<()> {
        let pages = self.fetched.of(PAGE);
        if self.fetches == 0 && self.had_pages && ending == Ending::Finished {
            report::say(format!("Nothing new to fetch for {}. --refresh asks for its pages again.", store.location()));
        } else {
            let mut others = vec![count(self.fetched.of(REDIRECT), REDIRECT), count(self.failed.total(), "failure")];
            others.extend(
                settings.refresh_after.map(|_| format!("{} {UNCHANGED}", report::number(self.fetched.of(UNCHANGED)))),
            );
            others.extend(Some(self.fetched.of(SITEMAP)).filter(|read| *read > 0).map(|read| count(read, SITEMAP)));
            report::say(format!(
                "Crawled {} in {} ({}): {} in {}",
                count(pages, PAGE),
                report::elapsed(self.started.elapsed()),
                others.join(", "),
                report::size(bytes),
                store.address(&layout::pages()),
            ));
        }
        let details =
            [("flawed", &self.flawed), ("retried", &self.retried), ("failed", &self.failed), ("skipped", skipped)];
        details.iter().for_each(|(outcome, tally)| tally.print(outcome));
        if skipped.reasons().iter().any(|(reason, ..)| reason.starts_with("a trap")) {
            report::say("  If those URLs are real pages, run again with --follow-traps.");
        }
        if self.flawed.of(NEEDS_SCRIPTS) > 0 {
            report::say("  To run their scripts in Chromium, crawl again with --render auto --refresh.");
        }
        let mut left = Tally::default();
        let limit = match ending {
            Ending::Finished => None,
            Ending::PageLimit => Some("Reached --max-pages"),
            Ending::TimeLimit => Some("Reached --max-time"),
            Ending::Interrupted => Some("Stopped"),
        };
        if let Some(limit) = limit {
            report::say(format!("{limit} with {} waiting. Run the same command to go on.", count(*waiting, "URL")));
            left.add_many(&limit.to_lowercase(), "", *waiting);
        }
        show(&Tally::rows([&[("fetched", &self.fetched)], &details[..], &[("waiting", &left)]].concat())?)?;
        // A shard may rightly have no share of the pages.
        let has_no_share = settings.shard != Shard::WHOLE && self.fetches == 0;
        match ending {
            _ if pages > 0 || self.had_pages || has_no_share => Ok(()),
            Ending::Interrupted => Ok(()),
            Ending::Finished => bail!("the crawl stored no page: {}", self.diagnose(skipped)),
            _ => bail!("the crawl stored no page before its limit. Raise the limit, or see the failures above"),
        }
    }

    fn diagnose(&self, skipped: &Tally) -> String {
        match (self.failed.reasons().first(), skipped.reasons().first()) {
            (Some((reason, _, url)), _) => format!("{url} failed ({reason}). Check the address and that the site is up, then run again"),
            (None, Some((reason, _, url))) if reason.starts_with("left") => format!("{url} is {reason}. Run again later"),
            (None, Some((reason, _, url))) if reason.contains("robots") => {
                format!("{url} is {reason}. Choose other seeds, or ask the site's owner to allow `wordloom`")
            }
            (None, Some((reason, _, url))) => {
                format!("the seeds lead only to {url} ({reason}). Use that as a seed, or widen --scope or the patterns")
            }
            (None, None) => "the seeds redirect in a loop or were not found. `wordloom inspect URL` shows their fetches; choose other seeds".to_owned(),
        }
    }
}
