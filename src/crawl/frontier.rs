//! What is left to fetch: a queue for each host, and the hashes of every URL seen.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use url::Url;

use super::scope::Scope;
use crate::report::Tally;
use crate::web;

/// `sql/extract/targets.sql` resolves as many.
const MAX_REDIRECTS: u8 = 8;
const MAX_URL_BYTES: usize = 2_048;

#[rustfmt::skip]
const NEVER_PAGES: &[&str] = &[
    "7z", "apk", "avi", "avif", "bmp", "bz2", "css", "deb", "dmg", "docx", "epub", "exe", "flac", "gif", "gz", "ico",
    "iso", "jar", "jpeg", "jpg", "mkv", "mov", "mp3", "mp4", "msi", "ogg", "pdf", "png", "pptx", "rar", "rpm", "svg",
    "tar", "tgz", "tiff", "ttf", "wav", "webm", "webp", "whl", "woff", "woff2", "xlsx", "xz", "zip",
];

#[derive(Debug)]
pub(super) struct Visit {
    pub(super) url: Url,
    pub(super) depth: u32,
    redirects: u8,
}

impl Visit {
    pub(super) fn host(&self) -> &str {
        self.url.host_str().unwrap_or("")
    }
}

#[derive(Default)]
struct HostQueue {
    visits: VecDeque<Visit>,
    /// By the time of their last failure. They come last, or failing URLs would use up every run.
    retries: BTreeMap<(i64, u64), Visit>,
    /// In `ready`, or handed out.
    is_active: bool,
}

pub(super) struct Frontier {
    scope: Scope,
    max_depth: u32,
    seen: HashSet<u64>,
    /// Kept apart from `seen`, since a shorter way to such a URL may still turn up.
    too_deep: HashSet<u64>,
    /// When each URL that has no final answer was last tried.
    failed: HashMap<u64, i64>,
    queues: HashMap<String, HostQueue>,
    ready: VecDeque<String>,
    /// Origins left for the next run, and why.
    held: HashMap<url::Origin, String>,
    waiting: u64,
    pub(super) skipped: Tally,
}

fn hash(key: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(key.as_bytes())
}

fn hash_of(url: &Url) -> u64 {
    hash(&web::url_key(url.as_str()))
}

impl Frontier {
    pub(super) fn new(scope: Scope, max_depth: u32) -> Self {
        Self {
            scope,
            max_depth,
            seen: HashSet::new(),
            too_deep: HashSet::new(),
            failed: HashMap::new(),
            queues: HashMap::new(),
            ready: VecDeque::new(),
            held: HashMap::new(),
            waiting: 0,
            skipped: Tally::default(),
        }
    }

    pub(super) fn mark_answered(&mut self, key: &str) {
        self.seen.insert(hash(key));
    }

    /// Call this after `mark_answered`.
    pub(super) fn mark_tried(&mut self, key: &str, time: i64) {
        if !self.seen.contains(&hash(key)) {
            self.failed.insert(hash(key), time);
        }
    }

    pub(super) fn covers(&self, url: &Url) -> bool {
        self.scope.contains(url)
    }

    pub(super) fn is_seen(&self, url: &Url) -> bool {
        self.seen.contains(&hash_of(url))
    }

    pub(super) fn offer(&mut self, url: Url, depth: u32) {
        let hash = hash_of(&url);
        if depth > self.max_depth && self.scope.contains(&url) {
            if !self.seen.contains(&hash) && self.too_deep.insert(hash) {
                self.skipped.add("beyond --max-depth", url.as_str());
            }
        } else if self.seen.insert(hash) {
            self.admit(Visit { url, depth, redirects: 0 });
        }
    }

    pub(super) fn offer_redirect(&mut self, from: &Visit, url: Url) {
        let hash = hash_of(&url);
        // Another spelling of the same page counts as seen, and is still the only way to get it.
        if !self.seen.insert(hash) && hash != hash_of(&from.url) {
            return;
        }
        if from.redirects >= MAX_REDIRECTS {
            self.skipped.add("too many redirects", url.as_str());
        } else if !self.scope.contains(&url) {
            self.skipped.add("redirects out of scope", url.as_str());
        } else {
            self.admit(Visit { url, depth: from.depth, redirects: from.redirects + 1 });
        }
    }

    fn admit(&mut self, visit: Visit) {
        let url = &visit.url;
        let name = url.path().rsplit('/').next().unwrap_or("");
        // A wiki's `File:Map.png` is a page about a picture.
        let extension = name.rsplit_once('.').filter(|_| !name.contains(':')).map(|(_, end)| end.to_ascii_lowercase());
        let refusal = if !self.scope.contains(url) {
            Some("out of scope")
        } else if url.as_str().len() > MAX_URL_BYTES {
            Some("URL too long")
        } else if visit.depth > 0 && extension.is_some_and(|end| NEVER_PAGES.contains(&end.as_str())) {
            Some("not a page, by its extension")
        } else {
            self.held.get(&url.origin()).map(String::as_str)
        };
        match refusal {
            Some(reason) => self.skipped.add(reason, url.as_str()),
            None => self.enqueue(visit),
        }
    }

    fn enqueue(&mut self, visit: Visit) {
        let queue = self.queues.entry(visit.host().to_owned()).or_default();
        if !queue.is_active {
            queue.is_active = true;
            self.ready.push_back(visit.host().to_owned());
        }
        self.waiting += 1;
        let hash = hash_of(&visit.url);
        match self.failed.remove(&hash) {
            Some(time) => drop(queue.retries.insert((time, hash), visit)),
            None if visit.redirects > 0 => queue.visits.push_front(visit),
            None => queue.visits.push_back(visit),
        }
    }

    /// A visit to a host that has none under way. The host gets no other until `finish` or `put_back`.
    pub(super) fn next(&mut self) -> Option<Visit> {
        let host = self.ready.pop_front()?;
        let queue = self.queues.get_mut(&host)?;
        queue.visits.pop_front().or_else(|| Some(queue.retries.pop_first()?.1))
    }

    pub(super) fn finish(&mut self, visit: &Visit) {
        self.waiting -= 1;
        if self.queues.get(visit.host()).is_some_and(|queue| !queue.visits.is_empty() || !queue.retries.is_empty()) {
            self.ready.push_back(visit.host().to_owned());
        } else {
            self.queues.remove(visit.host());
        }
    }

    pub(super) fn put_back(&mut self, visit: Visit) {
        self.ready.push_back(visit.host().to_owned());
        self.queues.entry(visit.host().to_owned()).or_default().visits.push_front(visit);
    }

    /// Leaves the rest of this visit's origin for the next run.
    pub(super) fn hold(&mut self, visit: &Visit, reason: &str) {
        let (origin, reason) = (visit.url.origin(), format!("left for the next run, as {reason}"));
        if let Some(queue) = self.queues.get_mut(visit.host()) {
            let mut stays = |other: &Visit| {
                let is_held = other.url.origin() == origin;
                if is_held {
                    self.waiting -= 1;
                    self.skipped.add(&reason, other.url.as_str());
                }
                !is_held
            };
            queue.visits.retain(&mut stays);
            queue.retries.retain(|_, other| stays(other));
        }
        self.held.insert(origin, reason);
    }

    /// Visits that are queued or under way.
    pub(super) fn waiting(&self) -> u64 {
        self.waiting
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::ScopeKind;

    fn frontier(urls: &[&str]) -> Frontier {
        let mut frontier = Frontier::new(Scope::new(ScopeKind::Web, &["http://a/".parse().unwrap()]), 2);
        urls.iter().for_each(|url| frontier.offer(url.parse().unwrap(), 1));
        frontier
    }

    fn drain(frontier: &mut Frontier) -> Vec<String> {
        std::iter::from_fn(|| frontier.next().inspect(|visit| frontier.finish(visit)))
            .map(|visit| visit.url.into())
            .collect()
    }

    #[test]
    fn a_host_has_one_visit_under_way_at_most() {
        let mut frontier = frontier(&["http://a/1", "http://a:81/2", "http://b/1"]);
        let (first, second) = (frontier.next().unwrap(), frontier.next().unwrap());
        assert_eq!((first.host(), second.host()), ("a", "b"));
        assert!(frontier.next().is_none());
        frontier.finish(&first);
        assert_eq!(frontier.next().unwrap().url.path(), "/2");
    }

    #[test]
    fn a_page_is_visited_once_and_as_first_written() {
        let mut frontier = frontier(&["http://a/p?utm_source=x", "http://A:80/p", "http://a/map.PNG"]);
        assert_eq!(drain(&mut frontier), ["http://a/p?utm_source=x"]);
        assert_eq!((frontier.waiting(), frontier.skipped.total()), (0, 1));
    }

    #[test]
    fn a_url_that_was_too_deep_can_come_by_a_shorter_way() {
        let mut frontier = frontier(&[]);
        frontier.offer("http://a/x".parse().unwrap(), 3);
        assert_eq!(frontier.waiting(), 0);
        frontier.offer("http://a/x".parse().unwrap(), 2);
        assert_eq!(drain(&mut frontier), ["http://a/x"]);
    }

    #[test]
    fn redirects_to_ever_new_spellings_end() {
        let mut frontier = frontier(&["http://a/?sessionid=0"]);
        let mut visits = 0;
        while let Some(visit) = frontier.next() {
            visits += 1;
            frontier.offer_redirect(&visit, format!("http://a/?sessionid={visits}").parse().unwrap());
            frontier.finish(&visit);
        }
        assert_eq!(visits, 1 + MAX_REDIRECTS);
    }

    #[test]
    fn holding_an_origin_spares_the_hosts_other_ports() {
        let mut frontier = frontier(&["http://a/1", "http://a/2", "http://a:81/3"]);
        let visit = frontier.next().unwrap();
        frontier.hold(&visit, "it is down");
        frontier.finish(&visit);
        frontier.offer("http://a/4".parse().unwrap(), 1);
        assert_eq!(drain(&mut frontier), ["http://a:81/3"]);
        assert_eq!(frontier.skipped.total(), 2);
    }
}
