//! One poll of some sources: each is followed from its URL to a feed or a page, and on to its new articles.

mod sections;
mod site;

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use url::Url;

use super::history::{History, is_refusal};
use super::identity::Novelty;
use super::items;
use crate::base::report::Tally;
use crate::crawler::{Delivery, PoliteClient};
use crate::parse::feed::{self, Feed};
use crate::stages::news::settings::PollSettings;
use crate::store::{Source, SourceKind};
use crate::web::fetch::{Fetch, Kind};
use crate::web::url_hash;
use sections::Leads;

const NO_FEED: &str = "it is not RSS, Atom or a JSON feed";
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
    /// The new items of its feeds.
    items: u64,
    /// One that it has read, and that has had no news for long. Its home page is then read as well.
    stale_feed: Option<String>,
    /// Whether this poll has asked for the source's own URL.
    has_been_home: bool,
}

impl Visit {
    fn has_links_in_its_content(&self) -> bool {
        self.fallback.iter().flatten().any(|link| !self.menu.contains(&url_hash(link)))
    }
}

pub(super) struct Round<'a> {
    pub(super) client: PoliteClient<'a>,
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
        client: PoliteClient<'a>,
        history: History,
        settings: &'a PollSettings,
        sources: Vec<Source>,
    ) -> Self {
        let visits = sources.iter().map(|_| Visit::default()).collect();
        let (waiting, redirects, outages, settled, leads, failed) = Default::default();
        let mut round = Self {
            client,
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
            let Source { url, feed, fetched_at, validators, .. } = round.sources[number].clone();
            if let Some(fetched_at) = fetched_at {
                round.client.remember(&fetched_at, validators);
            }
            round.visits[number].has_been_home = feed.as_ref().is_none_or(|feed| *feed == url);
            round.wait_for(feed.as_ref().unwrap_or(&url), number);
        }
        round.leads.ask_for_sections(&mut round.client, &round.sources);
        for source in &round.sources {
            round.history.owed(&source.url).iter().for_each(|page| round.client.ask(page, 1));
        }
        round
    }

    /// Safe to cancel.
    pub(super) async fn run(&mut self) -> Result<()> {
        loop {
            match self.client.next().await? {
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
        self.client.save(row)
    }

    /// The client is done, so these URLs are on a site that is down, or may not be fetched.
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
                self.client.ask(url, 0);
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
            self.look_past_a_stale_feed(source);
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
        for item in items::rows(&source.url, url, feed, source.whole_feed.as_deref() == Some(url.as_str())) {
            let item = match self.history.items.novelty(&item) {
                Novelty::Known => None,
                Novelty::New => Some(item),
                Novelty::NewAtAnOldUrl => items::without_page(item),
            };
            let Some(item) = item else { continue };
            if new == self.settings.max_items {
                is_whole = false;
                break;
            }
            new += 1;
            self.history.note(&item);
            if let Some(page) = self.history.wanted(&item.url).filter(|_| items::has_page(&item)) {
                self.client.ask(page, 1);
            }
            self.client.save(item)?;
        }
        (source.title, source.whole_feed) = (feed.title.clone(), is_whole.then(|| url.to_string()));
        if feed.is_damaged {
            self.failed.add("a feed that ends early; its whole items are kept", &row.url);
        }
        let visit = &mut self.visits[number];
        // A redirect may be for a day, so a feed that the user named is asked for where they named it.
        let is_named = visit.has_been_home && visit.fallback.is_none();
        (source.kind, source.feed) =
            (Some(SourceKind::Feed), Some(if is_named { source.url.clone() } else { url.to_string() }));
        source.remember(is_whole.then_some(row));
        visit.items += new;
        visit.result = Some(Ok(visit.items));
        self.look_past_a_stale_feed(number);
        Ok(())
    }

    /// The home page that named it may have the news that it lacks.
    fn look_past_a_stale_feed(&mut self, number: usize) {
        let (source, visit) = (&mut self.sources[number], &mut self.visits[number]);
        let Some(feed) = &source.feed else { return };
        visit.stale_feed = (*feed != source.url && self.history.is_stale(&source.url, feed)).then(|| feed.clone());
        if visit.stale_feed.is_none() {
            source.kind = Some(SourceKind::Feed);
            source.sections.clear();
        } else if visit.fallback.is_some() {
            self.try_further(number);
        } else if !std::mem::replace(&mut visit.has_been_home, true) {
            self.wait_for(&self.sources[number].url.clone(), number);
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

fn origin_of(url: &str) -> String {
    Url::parse(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default()
}
