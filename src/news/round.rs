//! One poll of some sources: each is followed from its URL to a feed or a page, and on to its new articles.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use url::Url;

use super::history::{History, is_refusal};
use super::items;
use super::sections::{self, Leads};
use crate::crawl::{Courier, Delivery};
use crate::feed::{self, Feed};
use crate::pages::{Fetch, Kind};
use crate::report::Tally;
use crate::settings::PollSettings;
use crate::store::{Source, SourceKind};
use crate::web::{self, HostPattern, server_name, url_hash};

/// Of those that a page names.
const FEEDS_TRIED: usize = 3;
const NO_FEED: &str = "it is not RSS, Atom or a JSON feed";
const NO_LEADS: &str =
    "it is a page with no feed and no link within its site. If scripts write those, name a feed in its place";
const NEVER_FETCHED: &str = "it was not fetched: robots.txt may disallow it, or its redirects may not end";

/// What a poll learnt of one source.
#[derive(Default)]
pub(super) struct Visit {
    /// The new items or pages, or what went wrong. None while it has no answer.
    pub(super) result: Option<Result<u64, String>>,
    /// Its home page's links, in case none of its feeds is any good.
    fallback: Option<Vec<String>>,
    /// The hashes of those in its menus.
    menu: HashSet<u64>,
    untried_feeds: Vec<Url>,
    /// Those of `links` that were sections.
    new_sections: usize,
    /// Those of its pages' links that this poll asked for.
    links: Vec<String>,
    /// Whether this poll has asked for the source's own URL.
    has_been_home: bool,
}

pub(super) struct Round<'a> {
    pub(super) courier: Courier<'a>,
    history: History,
    settings: &'a PollSettings,
    pub(super) sources: Vec<Source>,
    pub(super) visits: Vec<Visit>,
    /// The sources that wait for each URL. Any other URL is an article's.
    waiting: BTreeMap<u64, (String, Vec<usize>)>,
    redirects: HashMap<u64, String>,
    /// The last passing failure of each site.
    outages: HashMap<String, String>,
    /// The URLs that sources have had in this poll, with the first source's result.
    settled: HashMap<u64, usize>,
    leads: Leads,
    pub(super) articles: u64,
    pub(super) failed: Tally,
}

impl<'a> Round<'a> {
    pub(super) fn new(
        courier: Courier<'a>,
        history: History,
        settings: &'a PollSettings,
        sources: Vec<Source>,
    ) -> Self {
        let visits = sources.iter().map(|_| Visit::default()).collect();
        let (waiting, redirects, outages, settled, leads, failed) = Default::default();
        let mut round = Self {
            courier,
            history,
            settings,
            sources,
            visits,
            waiting,
            redirects,
            outages,
            settled,
            leads,
            articles: 0,
            failed,
        };
        for number in 0..round.sources.len() {
            let Source { url, feed, fetched_at, etag, last_modified, .. } = round.sources[number].clone();
            if let Some(fetched_at) = fetched_at {
                round.courier.remember(&fetched_at, [etag, last_modified].map(|own| own.map(Box::from)));
            }
            round.visits[number].has_been_home = feed.as_ref().is_none_or(|feed| *feed == url);
            round.wait_for(feed.as_ref().unwrap_or(&url), number);
        }
        round.leads.ask_for_sections(&mut round.courier, &round.sources);
        for source in &round.sources {
            round.history.owed(&source.url).iter().for_each(|page| round.courier.ask(page, 1));
        }
        round
    }

    /// Safe to cancel.
    pub(super) async fn run(&mut self) -> Result<()> {
        loop {
            match self.courier.next().await? {
                Some(delivery) => self.deliver(delivery)?,
                None if self.waiting.is_empty() => return Ok(()),
                None => self.give_up_on_the_rest(),
            }
        }
    }

    fn deliver(&mut self, Delivery { mut row, will_retry }: Delivery) -> Result<()> {
        let hash = url_hash(&row.url);
        // After these, the site's other URLs may never be tried.
        if row.status.is_none() || will_retry || row.retry_after().is_some() {
            self.outages.insert(origin_of(&row.url), row.problem());
        }
        if self.waiting.contains_key(&hash) || self.settled.contains_key(&hash) || self.leads.is_section(&row) {
            row.kind = Kind::Feed;
        }
        if will_retry {
            // The next try will tell.
        } else if let Some((_, sources)) = self.waiting.remove(&hash) {
            sources.into_iter().try_for_each(|source| self.receive(source, &row))?;
        } else {
            if let Some(source) = self.leads.note(&row, &mut self.sources) {
                self.take_section(source, &row);
            }
            match () {
                () if row.redirect_to.is_some() || row.status == Some(304) => {}
                () if row.succeeded() && row.is_answer() => self.articles += u64::from(row.kind == Kind::Page),
                () => self.failed.add(&row.problem(), &row.url),
            }
        }
        self.history.note(&row);
        self.courier.save(row)
    }

    /// The courier is done, so these URLs are on a site that is down, or may not be fetched.
    fn give_up_on_the_rest(&mut self) {
        for (url, sources) in std::mem::take(&mut self.waiting).into_values() {
            for source in sources {
                match self.outages.get(&origin_of(&url)) {
                    Some(problem) => self.visits[source].result = Some(Err(problem.clone())),
                    None => self.look_elsewhere(source, NEVER_FETCHED.to_owned()),
                }
            }
        }
    }

    fn wait_for(&mut self, url: &str, source: usize) {
        let known = std::iter::successors(Some(url.to_owned()), |url| self.redirects.get(&url_hash(url)).cloned());
        let url = &known.take(self.redirects.len() + 1).last().unwrap_or_default();
        match self.settled.get(&url_hash(url)) {
            // Two sources lead to one feed, which is fetched once.
            Some(&first) if first != source => {
                (self.sources[source].kind, self.sources[source].feed) =
                    (self.sources[first].kind, self.sources[first].feed.clone());
                self.visits[source].result = Some(self.visits[first].result.clone().unwrap_or(Ok(0)).map(|_| 0));
            }
            _ => {
                self.waiting.entry(url_hash(url)).or_insert_with(|| (url.clone(), Vec::new())).1.push(source);
                self.courier.ask(url, 0);
            }
        }
    }

    fn receive(&mut self, source: usize, row: &Fetch) -> Result<()> {
        // A feed that is gone may redirect to the home page.
        self.visits[source].has_been_home |= url_hash(&row.url) == url_hash(&self.sources[source].url);
        if let Some(target) = &row.redirect_to {
            if url_hash(target) != url_hash(&row.url) {
                self.redirects.insert(url_hash(&row.url), target.clone());
            }
            self.wait_for(target, source);
            return Ok(());
        }
        self.settled.entry(url_hash(&row.url)).or_insert(source);
        let (url, body) = (Url::parse(&row.url)?, row.body.as_deref().unwrap_or_default());
        if row.status == Some(304) {
            self.visits[source].result = Some(Ok(0));
        } else if is_refusal(row) {
            self.look_elsewhere(source, row.problem());
        } else if !row.succeeded() || !row.is_answer() {
            self.visits[source].result = Some(Err(row.problem()));
        } else if let Some(feed) = feed::parse(&url, row.headers.get("content-type"), body) {
            self.take_feed(source, row, &url, &feed)?;
        } else if row.fingerprint.is_some() && self.may_be_at_a_home_page(source) {
            self.take_page(source, row, &url, body);
        } else {
            self.look_elsewhere(source, NO_FEED.to_owned());
        }
        Ok(())
    }

    /// A page where a feed used to be is an error page, or an advertisement for the domain.
    fn may_be_at_a_home_page(&self, number: usize) -> bool {
        let (source, visit) = (&self.sources[number], &self.visits[number]);
        visit.has_been_home && visit.fallback.is_none() && source.feed.as_ref() != Some(&source.url)
    }

    fn take_feed(&mut self, number: usize, row: &Fetch, url: &Url, feed: &Feed) -> Result<()> {
        let (source, mut new, mut is_whole) = (&mut self.sources[number], 0, !feed.is_damaged && !row.truncated);
        for item in items::rows(&source.url, url, feed) {
            if self.history.knows_item(&item) {
                continue;
            } else if new == self.settings.max_items {
                is_whole = false;
                break;
            }
            new += 1;
            self.history.note(&item);
            if let Some(page) = self.history.wanted(&item.url).filter(|_| items::has_page(&item)) {
                self.courier.ask(page, 1);
            }
            self.courier.save(item)?;
        }
        // A redirect may be for a day, so a feed that the user named is asked for where they named it.
        let is_named = self.visits[number].has_been_home && self.visits[number].fallback.is_none();
        (source.kind, source.feed) =
            (Some(SourceKind::Feed), Some(if is_named { source.url.clone() } else { url.to_string() }));
        (source.title, source.sections) = (feed.title.clone(), Vec::new());
        source.remember(is_whole.then_some(row));
        if feed.is_damaged {
            self.failed.add("a feed that ends early; its whole items are kept", &row.url);
        }
        self.visits[number].result = Some(Ok(new));
        Ok(())
    }

    fn take_page(&mut self, source: usize, row: &Fetch, url: &Url, body: &[u8]) {
        let mut feeds = feed::feeds_of(url, &web::decode(body, row.headers.get("content-type")));
        feeds.dedup();
        let mut links = own_links(row);
        links.retain(|link| feeds.iter().all(|feed| feed.as_str() != link));
        let visit = &mut self.visits[source];
        visit.menu = sections::reading(row).links_in_menus().map(url_hash).collect();
        (visit.fallback, visit.untried_feeds) = (Some(links), feeds.into_iter().take(FEEDS_TRIED).rev().collect());
        // A page that names a feed is asked for in full, so that the feed gets another try.
        self.sources[source].remember(visit.untried_feeds.is_empty().then_some(row));
        self.try_further(source);
    }

    fn take_section(&mut self, source: usize, row: &Fetch) {
        let visit = &mut self.visits[source];
        visit.new_sections += usize::from(row.kind == Kind::Page);
        let is_new = |link: &str| self.history.wanted(link).is_some() || visit.links.iter().any(|own| own == link);
        let (next, mut links) = (self.leads.next_page(row, is_new), own_links(row));
        if let Some(next) = next {
            self.courier.ask(&next, 1);
            links.retain(|link| *link != next);
        }
        self.ask_for_new(source, &links);
    }

    /// The next of its page's feeds, or else the page's own links.
    fn try_further(&mut self, number: usize) {
        let visit = &mut self.visits[number];
        if let Some(feed) = visit.untried_feeds.pop() {
            return self.wait_for(feed.as_str(), number);
        }
        if visit.fallback.as_ref().is_none_or(Vec::is_empty) {
            self.sources[number].remember(None);
            visit.result.get_or_insert(Err(NO_LEADS.to_owned()));
            return;
        }
        visit.result = Some(Ok(0));
        let (links, source) = (visit.fallback.clone().unwrap_or_default(), &mut self.sources[number]);
        (source.kind, source.feed) = (Some(SourceKind::Site), None);
        source.sections.retain(|section| links.contains(&section.link));
        for (link, url) in links.iter().filter_map(|link| Some((link, self.history.wanted(link)?))) {
            self.leads.add(number, link, url, visit.menu.contains(&url_hash(link)));
        }
        self.ask_for_new(number, &links);
    }

    fn ask_for_new(&mut self, number: usize, links: &[String]) {
        let asked = &mut self.visits[number].links;
        for link in links.iter().filter_map(|link| self.history.wanted(link)) {
            let is_a_source = self.waiting.contains_key(&url_hash(link)) || self.settled.contains_key(&url_hash(link));
            if is_a_source || !self.courier.would_fetch(link) || asked.iter().any(|own| own == link) {
                continue;
            } else if asked.len() as u64 == self.settings.max_items {
                return self.sources[number].ask_in_full_next_time();
            }
            self.courier.ask(link, 1);
            asked.push(link.to_owned());
        }
    }

    /// Counts the pages that came of each site's links. While any is owed, the site is asked for in full.
    pub(super) fn count_pages(&mut self, is_complete: bool) {
        for (source, visit) in self.sources.iter_mut().zip(&mut self.visits).filter(|own| !own.1.links.is_empty()) {
            let owed: Vec<&str> = visit.links.iter().filter_map(|link| self.history.wanted(link)).collect();
            if let Some(Ok(new)) = &mut visit.result {
                *new = (visit.links.len() - owed.len()).saturating_sub(visit.new_sections) as u64;
            }
            let may_come = |link: &&str| self.history.has_failed(link) || self.outages.contains_key(&origin_of(link));
            if owed.iter().any(|link| !is_complete || may_come(link)) {
                source.ask_in_full_next_time();
            }
        }
    }

    /// For a lasting problem. After a passing one, the same feed is asked in the next poll.
    fn look_elsewhere(&mut self, source: usize, problem: String) {
        let visit = &mut self.visits[source];
        visit.result = Some(Err(problem));
        if visit.fallback.is_some() {
            self.try_further(source);
        } else if !std::mem::replace(&mut visit.has_been_home, true) {
            // The feed that its page once named may have moved.
            self.wait_for(&self.sources[source].url.clone(), source);
        }
    }
}

/// Those to other pages of its host, or of hosts below that.
fn own_links(row: &Fetch) -> Vec<String> {
    let Ok(url) = Url::parse(&row.url) else { return Vec::new() };
    let site = HostPattern::Below(server_name(&url).to_owned());
    let is_own = |link: &Url| site.matches(server_name(link)) && link.path() != "/";
    let links = row.outlinks.iter().filter(|link| Url::parse(link).is_ok_and(|link| is_own(&link)));
    links.filter(|link| url_hash(link) != url_hash(&row.url)).cloned().collect()
}

fn origin_of(url: &str) -> String {
    Url::parse(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default()
}
