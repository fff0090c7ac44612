//! A source that is a page: the feeds that it names, or else its links and its sections' links.

use url::Url;

use super::{Round, origin_of, sections};
use crate::parse::feed;
use crate::store::SourceKind;
use crate::web::fetch::{Fetch, Kind};
use crate::web::{self, HostPattern, server_name, url_hash};

/// Of those that a page names.
const FEEDS_TRIED: usize = 3;
const NO_LEADS: &str =
    "it is a page with no feed and no link within its site. If scripts write those, name a feed in its place";

impl Round<'_> {
    pub(super) fn take_page(&mut self, source: usize, row: &Fetch, url: &Url, body: &[u8]) {
        let mut feeds = feed::feeds_of(url, &web::decode_html(body, row.headers.get("content-type")));
        feeds.dedup();
        let mut links = own_links(row);
        links.retain(|link| feeds.iter().all(|feed| feed.as_str() != link));
        let visit = &mut self.visits[source];
        feeds.retain(|feed| visit.stale_feed.as_deref() != Some(feed.as_str()));
        visit.menu = sections::reading(row).links_in_menus().map(url_hash).collect();
        (visit.fallback, visit.untried_feeds) = (Some(links), feeds.into_iter().take(FEEDS_TRIED).rev().collect());
        // A page that names a feed is asked for in full, so that the feed gets another try.
        if visit.stale_feed.is_none() {
            self.sources[source].remember(visit.untried_feeds.is_empty().then_some(row));
        }
        self.try_further(source);
    }

    pub(super) fn take_section(&mut self, source: usize, row: &Fetch) {
        let visit = &mut self.visits[source];
        visit.new_sections += usize::from(row.kind == Kind::Page);
        let is_new = |link: &str| self.history.wanted(link).is_some() || visit.links.iter().any(|own| own == link);
        let (next, mut links) = (self.leads.next_page(row, is_new), own_links(row));
        if let Some(next) = next {
            self.client.ask(&next, 1);
            links.retain(|link| *link != next);
        }
        self.ask_for_new(source, &links);
    }

    /// The next of its page's feeds, or else the page's own links.
    pub(super) fn try_further(&mut self, number: usize) {
        let visit = &mut self.visits[number];
        if let Some(feed) = visit.untried_feeds.pop() {
            return self.wait_for(feed.as_str(), number);
        }
        if visit.stale_feed.is_some() && !visit.has_links_in_its_content() {
            return;
        } else if visit.fallback.as_ref().is_none_or(Vec::is_empty) {
            self.sources[number].remember(None);
            visit.result.get_or_insert(Err(NO_LEADS.to_owned()));
            return;
        }
        visit.result = Some(Ok(visit.items));
        let (links, source) = (visit.fallback.clone().unwrap_or_default(), &mut self.sources[number]);
        (source.kind, source.feed) = (Some(SourceKind::Site), visit.stale_feed.clone());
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
            let is_an_items = self.history.items.has(link);
            if is_a_source || is_an_items || !self.client.would_fetch(link) || asked.iter().any(|own| own == link) {
                continue;
            } else if asked.len() as u64 == self.settings.max_items {
                return self.sources[number].ask_in_full_next_time();
            }
            self.client.ask(link, 1);
            asked.push(link.to_owned());
        }
    }

    /// Counts the pages that came of each site's links. While any is owed, the site is asked for in full.
    pub(in crate::stages::news) fn count_pages(&mut self, is_complete: bool) {
        // A source whose feed answers has not failed, whatever became of its home page.
        self.visits.iter_mut().filter(|own| own.stale_feed.is_some()).for_each(|own| own.result = Some(Ok(own.items)));
        for (source, visit) in self.sources.iter_mut().zip(&mut self.visits).filter(|own| !own.1.links.is_empty()) {
            let owed: Vec<&str> = visit.links.iter().filter_map(|link| self.history.wanted(link)).collect();
            if let Some(Ok(new)) = &mut visit.result {
                *new = visit.items + (visit.links.len() - owed.len()).saturating_sub(visit.new_sections) as u64;
            }
            let may_come = |link: &&str| self.history.has_failed(link) || self.outages.contains_key(&origin_of(link));
            if owed.iter().any(|link| !is_complete || may_come(link)) {
                source.ask_in_full_next_time();
            }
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
