//! What earlier polls and crawls have stored, so that nothing is fetched twice.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use chrono::Utc;

use super::identity::KnownItems;
use super::items;
use crate::web::fetch::{Fetch, Kind};
use crate::web::{end_of_redirects, url_hash};

/// A page that fails is asked for this often, which is three polls with their retries, and within this time.
const MOST_TRIES: u32 = 9;
const PATIENCE: Duration = Duration::from_secs(3 * 86_400);
const STALE_AFTER: Duration = Duration::from_secs(3 * 86_400);

#[derive(Default)]
pub(super) struct History {
    answered: HashSet<u64>,
    redirects: HashMap<u64, String>,
    failures: HashMap<u64, u32>,
    pub(super) items: KnownItems,
    /// The time of each source's and each feed's newest item, in microseconds.
    newest: HashMap<String, i64>,
    /// The pages of recent items, by source.
    recent: BTreeMap<String, Vec<String>>,
}

/// Whether asking again would be of no use, as behind a paywall.
pub(super) fn is_refusal(row: &Fetch) -> bool {
    matches!(row.status, Some(400..=407 | 409..=428 | 430..500))
}

impl Extend<Fetch> for History {
    fn extend<I: IntoIterator<Item = Fetch>>(&mut self, rows: I) {
        rows.into_iter().for_each(|row| self.note(&row));
    }
}

impl History {
    pub(super) fn note(&mut self, row: &Fetch) {
        let hash = url_hash(&row.url);
        match row.kind {
            // A feed or a home page often has the link before the server has the page.
            Kind::Page if row.status == Some(404) && row.age() < PATIENCE => {
                *self.failures.entry(hash).or_default() += 1
            }
            Kind::Page if row.is_answer() => {
                self.answered.insert(hash);
                // If that redirect's target failed, it is the one to try again.
                if let Some(target) = row.redirect_to.clone().filter(|_| row.age() < PATIENCE) {
                    self.redirects.insert(hash, target);
                }
            }
            Kind::Page if is_refusal(row) => self.answered.extend([hash]),
            Kind::Page => *self.failures.entry(hash).or_default() += 1,
            Kind::Item => {
                let source = row.headers.get(items::SOURCE).unwrap_or("");
                self.items.add(row);
                // A source may move to another feed, and two sources may share one.
                for name in row.headers.get(items::FEED).into_iter().chain([source]) {
                    let newest = self.newest.entry(name.to_owned()).or_insert(i64::MIN);
                    *newest = items::last_time(row).max(*newest);
                }
                if items::has_page(row) && row.age() < PATIENCE {
                    self.recent.entry(source.to_owned()).or_default().push(row.url.clone());
                }
            }
            _ => {}
        }
    }

    /// Whether its feed has had no news for so long that it may have been abandoned.
    pub(super) fn is_stale(&self, source: &str, feed: &str) -> bool {
        self.newest
            .get(source)
            .max(self.newest.get(feed))
            .is_none_or(|newest| *newest < (Utc::now() - STALE_AFTER).timestamp_micros())
    }

    /// The URL to fetch for this page, unless it has its answer or has had its tries.
    pub(super) fn wanted<'a>(&'a self, url: &'a str) -> Option<&'a str> {
        let end = end_of_redirects(&self.redirects, url);
        let hash = url_hash(end);
        (!self.answered.contains(&hash) && self.failures.get(&hash).is_none_or(|tries| *tries < MOST_TRIES))
            .then_some(end)
    }

    pub(super) fn has_failed(&self, url: &str) -> bool {
        self.failures.contains_key(&url_hash(url))
    }

    /// The pages that a source's recent items still lack.
    pub(super) fn owed(&self, source: &str) -> Vec<String> {
        self.recent.get(source).into_iter().flatten().filter_map(|url| self.wanted(url)).map(str::to_owned).collect()
    }
}
