//! What earlier polls and crawls have stored, so that nothing is fetched twice.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use super::items;
use crate::web::fetch::{Fetch, Kind};
use crate::web::{end_of_redirects, url_hash};

/// A page that fails is asked for this often, which is three polls with their retries, and within this time.
const MOST_TRIES: u32 = 9;
const PATIENCE: Duration = Duration::from_secs(3 * 86_400);

#[derive(Default)]
pub(super) struct History {
    answered: HashSet<u64>,
    redirects: HashMap<u64, String>,
    failures: HashMap<u64, u32>,
    /// Of each item's URL, and of its source and id.
    items: HashSet<u64>,
    /// The pages of recent items, by source.
    recent: BTreeMap<String, Vec<String>>,
}

fn identity(source: &str, id: &str) -> u64 {
    xxh3_64(format!("{source}\n{id}").as_bytes())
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
                self.items.extend([hash].into_iter().chain(row.headers.get(items::ID).map(|id| identity(source, id))));
                if items::has_page(row) && row.age() < PATIENCE {
                    self.recent.entry(source.to_owned()).or_default().push(row.url.clone());
                }
            }
            _ => {}
        }
    }

    /// An item keeps its id when an edited headline moves it to a new URL.
    pub(super) fn knows_item(&self, row: &Fetch) -> bool {
        let id =
            row.headers.get(items::SOURCE).zip(row.headers.get(items::ID)).map(|(source, id)| identity(source, id));
        id.into_iter().chain([url_hash(&row.url)]).any(|hash| self.items.contains(&hash))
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
