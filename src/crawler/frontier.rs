//! What is left to fetch: queues for each site, and the hashes of every URL seen.
//!
//! A *site* is a scheme, host and port, which is what a robots.txt speaks for.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use tokio::time::Instant;
use url::{Position, Url};
use xxhash_rust::xxh3::xxh3_64;

use super::queue::Queue;
use super::scope::{Scope, Verdict, Visit};
use super::traps::Traps;
use crate::base::report::Tally;
use crate::web::fetch::{Fetch, Kind};
use crate::web::{MAX_REDIRECTS, Validators, sitemap, url_hash};

/// The protocol allows no index of indexes, and sites have them all the same.
const MAX_SITEMAP_NESTING: u32 = 4;
const RECENT_LINKS: usize = 1 << 18;
const NO_ROOM: &str = "sightings of links that the frontier had no room for; run again, or raise --memory";

pub(super) type SiteId = usize;

/// Where a stored row comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    ThisRun,
    EarlierRun,
    OtherShard,
}

/// A URL that an earlier run fetched, and that this one is to fetch again.
#[derive(Default)]
pub(super) struct Earlier {
    pub(super) last_time: i64,
    pub(super) validators: Validators,
    pub(super) has_answer: bool,
}

struct Site {
    root: Url,
    /// Redirects, and visits that were taken and not made.
    first: VecDeque<Visit>,
    fresh: Queue,
    /// Sitemaps, and what was fetched before. They come last, or they would use up every run.
    last: Queue,
    retries: BTreeMap<(Instant, u64), Visit>,
}

pub(super) struct Frontier {
    pub(super) scope: Scope,
    /// Redirects are followed either way.
    pub(super) follows_links: bool,
    traps: Traps,
    seen: HashSet<u64>,
    /// Kept apart from `seen`, since a shorter or a sounder way to such a URL may still turn up.
    put_off: HashSet<u64>,
    /// Links as they were written. Most of a page's were on the last one too, and need no parsing.
    recent: Vec<u64>,
    /// The redirects that led to a URL.
    hops: HashMap<u64, u8>,
    pub(super) earlier: HashMap<u64, Earlier>,
    /// Visits to URLs of `earlier`, until `queue_earlier` sorts them.
    unsorted: Vec<(i64, SiteId, Box<str>, u64)>,
    sites: Vec<Site>,
    ids: HashMap<Box<str>, SiteId>,
    news: Vec<SiteId>,
    waiting: u64,
    memory: usize,
    pub(super) skipped: Tally,
}

impl Frontier {
    pub(super) fn new(scope: Scope, cuts_traps: bool, memory: usize) -> Self {
        Self {
            memory,
            scope,
            follows_links: true,
            traps: Traps::new(cuts_traps),
            seen: HashSet::new(),
            put_off: HashSet::new(),
            recent: vec![0; RECENT_LINKS],
            hops: HashMap::new(),
            earlier: HashMap::new(),
            unsorted: Vec::new(),
            sites: Vec::new(),
            ids: HashMap::new(),
            news: Vec::new(),
            waiting: 0,
            skipped: Tally::default(),
        }
    }

    pub(super) fn mark_done(&mut self, hash: u64) {
        self.seen.insert(hash);
    }

    /// Queues what a fetch points to. Stored rows go through here as live ones do, so a run resumes where one ended.
    pub(super) fn follow(&mut self, row: &Fetch, source: Source, is_first_answer: bool) {
        let Ok(url) = Url::parse(&row.url) else { return };
        if row.kind == Kind::Robots && self.scope.reads_sitemaps_of(&url) {
            row.outlinks.iter().for_each(|sitemap| self.offer(sitemap, 0, true));
        }
        // Imported pages have no depth, and their links are not followed.
        let Some(depth) = row.depth else { return };
        if let Some(target) = &row.redirect_to {
            return self.offer_redirect(row, target, depth, source);
        }
        if row.is_answer() && !self.hops.is_empty() {
            self.hops.remove(&url_hash(&row.url));
        }
        if !self.follows_links {
            return;
        }
        let suspicion = self.traps.observe(&url, row, is_first_answer && source != Source::OtherShard);
        for link in &row.outlinks {
            match (row.kind, suspicion.cuts(&url, link)) {
                (Kind::SitemapIndex, _) if depth >= MAX_SITEMAP_NESTING => {
                    self.put_off(link, "sitemaps nested too deeply")
                }
                (Kind::SitemapIndex, _) => self.offer(link, depth + 1, true),
                (Kind::Sitemap, _) => self.offer(link, 1, false),
                (Kind::Page, _)
                    if depth == 0 && link.ends_with(sitemap::USUAL_PATH) && self.scope.reads_sitemaps_of(&url) =>
                {
                    self.offer(link, sitemap::GUESSED_DEPTH, true)
                }
                (Kind::Page, _) if depth == 0 && link.ends_with(sitemap::USUAL_PATH) => {}
                (_, Some(trap)) => self.put_off(link, trap),
                (_, None) => self.offer(link, depth.saturating_add(1), false),
            }
        }
    }

    pub(super) fn offer(&mut self, link: &str, depth: u32, is_sitemap: bool) {
        let written = xxh3_64(link.as_bytes());
        let slot = written as usize % RECENT_LINKS;
        if self.recent[slot] == written {
            return;
        }
        if depth > self.scope.max_depth && !is_sitemap {
            return self.put_off(link, "beyond --max-depth");
        }
        if depth > 0 && self.bytes() > self.memory {
            // The link stays in its page's `outlinks`, where the next run finds it.
            return if is_sitemap || self.is_news(link) {
                self.skipped.add(NO_ROOM, link)
            };
        }
        self.recent[slot] = written;
        let Some(url) = Url::parse(link).ok().filter(|url| self.scope.is_own(url)) else { return };
        let hash = url_hash(link);
        if self.seen.insert(hash) {
            self.admit(Visit { url, depth, is_sitemap, failures: 0, was_refunded: false }, hash, false);
        }
    }

    /// About what the frontier takes, and what the crawl keeps for each of its sites.
    fn bytes(&self) -> usize {
        20 * (self.seen.len() + self.put_off.len()) + 70 * self.waiting as usize + 1_000 * self.sites.len()
    }

    fn is_news(&self, link: &str) -> bool {
        let is_wanted = |url: Url| self.scope.is_own(&url) && self.scope.contains(&url);
        !self.seen.contains(&url_hash(link)) && Url::parse(link).is_ok_and(is_wanted)
    }

    fn put_off(&mut self, link: &str, reason: &str) {
        if self.is_news(link) && (self.bytes() > self.memory || self.put_off.insert(url_hash(link))) {
            self.skipped.add(reason, link);
        }
    }

    fn offer_redirect(&mut self, from: &Fetch, target: &str, depth: u32, source: Source) {
        let (from_hash, hash) = (url_hash(&from.url), url_hash(target));
        // Another spelling of the same page counts as seen, and is still the only way to get it.
        let is_respelt = hash == from_hash && source == Source::ThisRun && target != from.url;
        if (hash == from_hash || self.seen.contains(&hash)) && !is_respelt {
            return;
        }
        let hops = self.hops.remove(&from_hash).unwrap_or(0).saturating_add(1);
        self.hops.insert(hash, hops);
        let Some(url) = Url::parse(target).ok().filter(|url| self.scope.is_own(url)) else { return };
        self.seen.insert(hash);
        if hops > MAX_REDIRECTS {
            self.skipped.add("too many redirects", target);
        } else if from.kind == Kind::Page && !self.scope.contains(&url) {
            self.skipped.add("redirects out of scope", target);
        } else {
            self.admit(
                Visit {
                    url,
                    depth,
                    is_sitemap: !matches!(from.kind, Kind::Page | Kind::Image),
                    failures: 0,
                    was_refunded: false,
                },
                hash,
                source == Source::ThisRun,
            );
        }
    }

    /// Whether a link's URL alone would let it be fetched.
    pub(super) fn would_admit(&self, url: Url) -> bool {
        self.traps.in_url(&url).is_none()
            && matches!(
                self.scope.judge(&Visit { url, depth: 1, is_sitemap: false, failures: 0, was_refunded: false }),
                Verdict::Fetch
            )
    }

    fn admit(&mut self, visit: Visit, hash: u64, is_urgent: bool) {
        let verdict = self.scope.judge(&visit);
        match (verdict, self.traps.in_url(&visit.url).filter(|_| visit.depth > 0)) {
            (Verdict::Ignore, _) => return,
            (Verdict::Skip(reason), _) | (_, Some(reason)) => return self.skipped.add(reason, visit.url.as_str()),
            (Verdict::Fetch, None) => {}
        }
        let site = self.site_of(&visit.url);
        let (path, label) =
            (&visit.url[Position::BeforePath..], u64::from(visit.depth) << 1 | u64::from(visit.is_sitemap));
        match self.earlier.get(&hash) {
            _ if is_urgent => self.sites[site].first.push_back(visit),
            Some(earlier) => self.unsorted.push((earlier.last_time, site, path.into(), label)),
            None if visit.is_sitemap => self.sites[site].last.push(path, label),
            None => self.sites[site].fresh.push(path, label),
        }
        self.note_added(site);
    }

    fn note_added(&mut self, site: SiteId) {
        self.waiting += 1;
        if self.news.last() != Some(&site) {
            self.news.push(site);
        }
        // While a store is read, nobody takes the news.
        if self.news.len() > 2 * self.sites.len() + 1_000 {
            self.news.sort_unstable();
            self.news.dedup();
        }
    }

    /// The longest unchecked first, so that runs which are cut short take turns.
    fn queue_earlier(&mut self) {
        self.unsorted.sort_unstable();
        for (_, site, path, label) in std::mem::take(&mut self.unsorted) {
            self.sites[site].last.push(&path, label);
        }
    }

    pub(super) fn site_of(&mut self, url: &Url) -> SiteId {
        let origin = &url[..Position::BeforePath];
        if let Some(site) = self.ids.get(origin) {
            return *site;
        }
        let root = url.join("/").unwrap_or_else(|_| url.clone());
        let (first, fresh, last, retries) = Default::default();
        self.sites.push(Site { root, first, fresh, last, retries });
        self.ids.insert(origin.into(), self.sites.len() - 1);
        self.sites.len() - 1
    }

    pub(super) fn sites(&self) -> usize {
        self.sites.len()
    }

    pub(super) fn root(&self, site: SiteId) -> &Url {
        &self.sites[site].root
    }

    pub(super) fn has_news(&self) -> bool {
        !self.news.is_empty()
    }

    /// The sites that got URLs since this was last called.
    pub(super) fn take_news(&mut self) -> Vec<SiteId> {
        self.queue_earlier();
        std::mem::take(&mut self.news)
    }

    /// When the site next has something to fetch.
    pub(super) fn ready_at(&self, site: SiteId, now: Instant) -> Option<Instant> {
        let retries = &self.sites[site].retries;
        if self.waiting_at(site) > retries.len() as u64 { Some(now) } else { retries.keys().next().map(|key| key.0) }
    }

    pub(super) fn take(&mut self, id: SiteId, now: Instant) -> Option<Visit> {
        loop {
            let site = &mut self.sites[id];
            let retry = || site.retries.first_entry().filter(|retry| retry.key().0 <= now).map(|retry| retry.remove());
            let visit = site.first.pop_front().or_else(retry).or_else(|| {
                let (path, label) = site.fresh.pop().or_else(|| site.last.pop())?;
                let url = Url::parse(&format!("{}{path}", &site.root[..Position::BeforePath])).ok()?;
                Some(Visit {
                    url,
                    depth: (label >> 1) as u32,
                    is_sitemap: label & 1 == 1,
                    failures: 0,
                    was_refunded: false,
                })
            })?;
            self.waiting -= 1;
            match self.traps.in_sessions(&visit.url).filter(|_| visit.depth > 0) {
                Some(trap) => self.skipped.add(trap, visit.url.as_str()),
                None => return Some(visit),
            }
        }
    }

    pub(super) fn put_back(&mut self, site: SiteId, visit: Visit) {
        self.sites[site].first.push_front(visit);
        self.waiting += 1;
    }

    pub(super) fn retry(&mut self, site: SiteId, visit: Visit, at: Instant) {
        self.sites[site].retries.insert((at, url_hash(visit.url.as_str())), visit);
        self.note_added(site);
    }

    /// Counts what the site has left as skipped.
    pub(super) fn abandon(&mut self, id: SiteId, reason: &str) {
        let (amount, site) = (self.waiting_at(id), &mut self.sites[id]);
        if amount > 0 {
            let example = site.first.front().map_or(&site.root, |visit| &visit.url);
            self.skipped.add_many(reason, example.as_str(), amount);
            (site.first, site.fresh, site.last, site.retries) = Default::default();
            self.waiting -= amount;
        }
    }

    fn waiting_at(&self, site: SiteId) -> u64 {
        let Site { first, fresh, last, retries, .. } = &self.sites[site];
        fresh.len() + last.len() + (first.len() + retries.len()) as u64
    }

    pub(super) fn waiting(&self) -> u64 {
        self.waiting
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frontier() -> Frontier {
        let mut settings = crate::crawler::settings::CrawlSettings::for_tests();
        settings.max_depth = 2;
        Frontier::new(Scope::new(&settings, &["http://a/".parse().unwrap()]), true, 100_000)
    }

    #[test]
    fn a_full_frontier_leaves_links_for_later_and_takes_them_when_it_has_room() {
        let mut frontier = frontier();
        (0..2_000).for_each(|number| frontier.offer(&format!("http://a/{number}"), 1, false));
        let taken = frontier.waiting();
        assert!(taken > 500 && taken < 1_500 && frontier.skipped.total() == 2_000 - taken, "{taken}");
        drain(&mut frontier);
        frontier.offer("http://a/1999", 1, false);
        assert_eq!(drain(&mut frontier), ["http://a/1999"]);
    }

    fn drain(frontier: &mut Frontier) -> Vec<String> {
        std::iter::from_fn(|| frontier.take(0, Instant::now())).map(|visit| visit.url.into()).collect()
    }

    #[test]
    fn a_page_is_visited_once_and_as_first_written() {
        let mut frontier = frontier();
        for link in ["http://a//p?utm_source=x", "http://A:80//p", "http://a/map.PNG"] {
            frontier.offer(link, 1, false);
        }
        assert_eq!(drain(&mut frontier), ["http://a//p?utm_source=x"]);
        assert_eq!((frontier.waiting(), frontier.skipped.total()), (0, 1));
    }

    #[test]
    fn a_url_that_was_too_deep_can_come_by_a_shorter_way() {
        let mut frontier = frontier();
        frontier.offer("http://a/x", 3, false);
        assert_eq!(frontier.waiting(), 0);
        frontier.offer("http://a/x", 2, false);
        assert_eq!(drain(&mut frontier), ["http://a/x"]);
    }

    #[test]
    fn redirects_to_ever_new_spellings_or_pages_end() {
        for query in ["sessionid", "page"] {
            let (mut frontier, mut visits) = (frontier(), 0);
            frontier.offer(&format!("http://a/?{query}=0"), 1, false);
            while let Some(visit) = frontier.take(0, Instant::now()) {
                visits += 1;
                let redirect_to = Some(format!("http://a/?{query}={visits}"));
                frontier.follow(
                    &Fetch { redirect_to, depth: Some(1), ..Fetch::begin(visit.url) },
                    Source::ThisRun,
                    true,
                );
            }
            assert_eq!(visits, 1 + MAX_REDIRECTS);
        }
    }
}
