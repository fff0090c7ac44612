//! Decides each request, and learns from each reply. It does no I/O.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use tokio::time::Instant;
use url::Url;

use super::frontier::{Frontier, SiteId, Source};
use super::health::{Failure, Health, Network, Wait, backoff};
use super::owed_pauses::{LONGEST_PAUSE, OwedPauses};
use super::politeness::Politeness;
use super::scope::Visit;
use crate::base::report::Tally;
use crate::crawler::settings::CrawlSettings;
use crate::parse::page::Shortcoming;
use crate::web::fetch::Fetch;
use crate::web::guard::PRIVATE_ADDRESS;
use crate::web::robots::Rules;
use crate::web::{PRODUCT_TOKEN, Validators, domain_of, server_name, url_hash};

/// RFC 9309's limits for robots.txt.
pub(super) const MAX_ROBOTS_REDIRECTS: u8 = 5;
const ROBOTS_LIFETIME: Duration = Duration::from_secs(24 * 3_600);
const DISALLOWED: &str = "disallowed by robots.txt";
const LONG_PAUSE: &str = "the host asked for a long pause";

pub(super) struct Request {
    site: SiteId,
    pub(super) url: Url,
    pub(super) task: Task,
    /// The headers that make it conditional.
    pub(super) validators: Validators,
}

pub(super) enum Task {
    Visit(Visit),
    /// A redirect may take this to another site than its owner.
    Robots {
        owner: SiteId,
        hops: u8,
    },
    /// Asks for robots.txt only to see whether anything answers.
    Witness,
}

pub(super) struct Reply {
    pub(super) row: Fetch,
    /// When the last byte came, which is when the host's pause starts.
    pub(super) ended: Instant,
    pub(super) shortcoming: Shortcoming,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub(super) will_retry: bool,
    /// A row for the first URL of a site that cannot be crawled, so that `pages` says why.
    pub(super) unreachable: Option<Fetch>,
}

pub(super) struct Leftovers {
    pub(super) skipped: Tally,
    pub(super) waiting: u64,
}

#[derive(Default)]
enum Access {
    #[default]
    Unknown,
    Asking,
    Open(Box<Rules>, Instant),
    /// For the rest of the run, and why.
    Closed(Box<str>),
}

#[derive(Default)]
struct Site {
    access: Access,
    /// Requests for robots.txt, which need no leave from it.
    errands: VecDeque<(Url, Task)>,
    health: Health,
    held_because: Option<Box<str>>,
}

pub(super) struct Planner<'a> {
    settings: &'a CrawlSettings,
    pub(super) frontier: Frontier,
    politeness: Politeness,
    network: Network,
    owed: OwedPauses,
    sites: HashMap<SiteId, Site>,
    pages: u64,
    pages_by_host: HashMap<usize, u64>,
    /// By host, for all of its sites.
    long_pauses: HashMap<usize, Instant>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(settings: &'a CrawlSettings, frontier: Frontier, owed: OwedPauses) -> Self {
        let politeness = Politeness::new(settings.delay, settings.per_domain);
        let (network, sites, pages_by_host, long_pauses) = Default::default();
        Self { settings, frontier, politeness, network, owed, sites, pages: 0, pages_by_host, long_pauses }
    }

    /// Whether `--max-pages` is reached.
    pub(super) fn is_spent(&self) -> bool {
        self.pages >= self.settings.max_pages
    }

    pub(super) fn has_work(&self) -> bool {
        self.politeness.awaits_any() || self.frontier.has_news()
    }

    pub(super) fn next_turn(&self) -> Option<Instant> {
        self.politeness.next_turn()
    }

    pub(super) fn next(&mut self, now: Instant) -> Option<Request> {
        self.frontier.take_news().into_iter().for_each(|site| self.wake(site, now));
        loop {
            let site = self.politeness.next(now)?;
            if let Some((url, task)) = self.task_for(site, now) {
                let earlier =
                    matches!(task, Task::Visit(_)).then(|| self.frontier.earlier.get(&url_hash(url.as_str())));
                let validators = earlier.flatten().map(|earlier| earlier.validators.clone()).unwrap_or_default();
                return Some(Request { site, url, task, validators });
            }
            self.politeness.pass(site);
            self.wake(site, now);
        }
    }

    fn site(&mut self, site: SiteId) -> &mut Site {
        self.sites.entry(site).or_default()
    }

    fn wake(&mut self, site: SiteId, now: Instant) {
        for new in self.politeness.sites()..self.frontier.sites() {
            let root = self.frontier.root(new);
            let until = self.owed.until(root);
            self.politeness.add(server_name(root), domain_of(root), until);
            if until > now + self.settings.timeout + LONGEST_PAUSE.max(self.settings.delay) {
                self.hold(new, until, LONG_PAUSE);
            }
        }
        let at = match self.sites.get(&site) {
            Some(Site { errands, .. }) if !errands.is_empty() => Some(now),
            Some(Site { access: Access::Asking, .. }) => None,
            _ => self.frontier.ready_at(site, now),
        };
        at.into_iter().for_each(|at| self.politeness.wake(site, at));
    }

    fn task_for(&mut self, id: SiteId, now: Instant) -> Option<(Url, Task)> {
        if let Some(&until) = self.long_pauses.get(&self.politeness.host_of(id)).filter(|until| **until > now) {
            self.hold(id, until, LONG_PAUSE);
            return None;
        }
        let site = self.sites.entry(id).or_default();
        if let Some(errand) = site.errands.pop_front() {
            return Some(errand);
        }
        let pages = self.pages_by_host.entry(self.politeness.host_of(id)).or_default();
        let rules = match &site.access {
            Access::Asking => return None,
            Access::Closed(reason) => {
                self.frontier.abandon(id, reason);
                return None;
            }
            _ if *pages >= self.settings.max_pages_per_host => {
                self.frontier.abandon(id, "past --max-pages-per-host");
                return None;
            }
            Access::Open(rules, fetched) if now - *fetched < ROBOTS_LIFETIME => rules,
            _ => {
                self.ask_robots(id);
                return self.site(id).errands.pop_front();
            }
        };
        loop {
            let visit = self.frontier.take(id, now)?;
            if rules.allow(&visit.url) {
                *pages += u64::from(!visit.is_sitemap);
                self.pages += u64::from(!visit.is_sitemap);
                return Some((visit.url.clone(), Task::Visit(visit)));
            }
            self.frontier.skipped.add(DISALLOWED, visit.url.as_str());
        }
    }

    pub(super) fn record(&mut self, Request { site, task, .. }: Request, reply: &Reply) -> Outcome {
        let (row, ended) = (&reply.row, reply.ended);
        if Failure::of(row).is_none() {
            self.network.answered(site, ended);
        }
        let mut pause = row.retry_after().unwrap_or_default();
        let outcome = match task {
            Task::Visit(visit) => self.record_visit(site, visit, reply, &mut pause),
            Task::Robots { owner, hops } => self.record_robots(owner, hops, reply),
            Task::Witness => Outcome::default(),
        };
        if let Some(long) = row.retry_after().filter(|asked| *asked > LONGEST_PAUSE) {
            self.long_pauses.insert(self.politeness.host_of(site), ended + long);
            self.hold(site, ended + long, LONG_PAUSE);
        }
        self.politeness.finish(site, ended, pause.min(LONGEST_PAUSE));
        self.wake(site, ended);
        outcome
    }

    fn record_visit(
        &mut self,
        id: SiteId,
        mut visit: Visit,
        Reply { row, ended, .. }: &Reply,
        pause: &mut Duration,
    ) -> Outcome {
        let (settings, site) = (self.settings, self.sites.entry(id).or_default());
        let Some(failure) = Failure::of(row) else {
            match site.health.served(row.status) {
                Some(after) => self.hold(id, *ended + after, "the host forbids everything"),
                None => self.release(id),
            }
            let earlier = self.frontier.earlier.remove(&url_hash(&row.url));
            self.frontier.follow(row, Source::ThisRun, earlier.is_none_or(|earlier| !earlier.has_answer));
            return Outcome::default();
        };
        *pause = site.health.failed(failure, settings.delay).max(*pause);
        if site.health.needs_probe() {
            site.access = Access::Unknown;
        }
        let will_retry = failure != Failure::Challenge && visit.failures < settings.retries;
        if will_retry {
            visit.failures += 1;
            let after = backoff(settings.delay.max(Duration::from_secs(1)), visit.failures.into());
            self.frontier.retry(id, visit, *ended + after.min(LONGEST_PAUSE));
        } else if !visit.was_refunded {
            site.health.suspects.push(Visit { failures: 0, was_refunded: true, ..visit });
            // If the site turns out to be down, these get their tries back.
            if site.health.needs_probe() && self.frontier.ready_at(id, *ended).is_none() {
                self.ask_robots(id);
            }
        }
        if let Some(after) = self.site(id).health.hopeless_for() {
            self.hold(id, *ended + after, "the host keeps failing");
        }
        // A body that was cut may have links all the same.
        self.frontier.follow(row, Source::ThisRun, false);
        Outcome { will_retry, unreachable: None }
    }

    fn ask_robots(&mut self, id: SiteId) {
        self.site(id).access = Access::Asking;
        self.queue_robots(id, Task::Robots { owner: id, hops: 0 });
    }

    fn queue_robots(&mut self, id: SiteId, task: Task) {
        let errand = self.frontier.root(id).join("/robots.txt").map(|url| (url, task));
        self.site(id).errands.extend(errand);
    }

    fn record_robots(&mut self, owner: SiteId, hops: u8, Reply { row, ended, .. }: &Reply) -> Outcome {
        let target = row.redirect_to.as_deref().and_then(|target| Url::parse(target).ok());
        if let Some(target) = target.filter(|_| hops < MAX_ROBOTS_REDIRECTS) {
            let site = self.frontier.site_of(&target);
            self.site(site).errands.push_back((target, Task::Robots { owner, hops: hops + 1 }));
            self.wake(site, *ended);
            return Outcome::default();
        }
        let problem = match (row.status, row.error.as_deref()) {
            (_, Some(PRIVATE_ADDRESS)) => self.close(owner, PRIVATE_ADDRESS),
            (Some(status @ (429 | 500..)), _) => {
                self.go_down(owner, format!("robots.txt answered HTTP {status}"), *ended)
            }
            (None | Some(200..300), Some(error)) => {
                self.go_down(owner, format!("robots.txt could not be fetched: {error}"), *ended)
            }
            _ => self.open(owner, row, *ended),
        };
        self.wake(owner, *ended);
        let unreachable = problem.and_then(|problem| {
            let visit = self.frontier.take(owner, *ended)?;
            let row = Fetch { error: Some(problem), depth: Some(visit.depth), ..Fetch::begin(visit.url.as_str()) };
            let is_page = !visit.is_sitemap;
            self.frontier.put_back(owner, visit);
            is_page.then_some(row)
        });
        Outcome { will_retry: false, unreachable }
    }

    /// This and the next two return the problem, the first time that a site cannot be crawled.
    fn open(&mut self, id: SiteId, row: &Fetch, at: Instant) -> Option<String> {
        let body = row.body.as_deref().filter(|_| row.succeeded()).unwrap_or_default();
        let mut rules = Rules::parse(body, PRODUCT_TOKEN);
        rules.sitemaps = Vec::new();
        if rules.delay > LONGEST_PAUSE.max(self.settings.delay) {
            return self.close(id, &format!("robots.txt asks for a Crawl-delay above {} s", LONGEST_PAUSE.as_secs()));
        }
        self.politeness.slow_down(id, rules.delay);
        self.politeness.rest(id, at + rules.delay);
        self.site(id).access = Access::Open(Box::new(rules), at);
        if self.site(id).health.probe_answered() {
            self.release(id);
        }
        self.frontier.follow(row, Source::ThisRun, false);
        None
    }

    fn close(&mut self, id: SiteId, reason: &str) -> Option<String> {
        self.site(id).access = Access::Closed(reason.into());
        Some(reason.to_owned())
    }

    fn go_down(&mut self, id: SiteId, problem: String, at: Instant) -> Option<String> {
        let site = self.sites.entry(id).or_default();
        site.access = Access::Unknown;
        std::mem::take(&mut site.health.suspects).into_iter().for_each(|visit| self.frontier.put_back(id, visit));
        match self.network.probe_failed(id, &mut site.health, at, self.settings) {
            Wait::Retry { after, witness } => {
                self.politeness.rest(id, at + after);
                if let Some(witness) = witness.filter(|witness| self.site(*witness).errands.is_empty()) {
                    self.queue_robots(witness, Task::Witness);
                    self.wake(witness, at);
                }
                None
            }
            Wait::Hold { after, is_first } => {
                self.hold(id, at + after, &problem);
                is_first.then_some(problem)
            }
        }
    }

    fn hold(&mut self, id: SiteId, until: Instant, reason: &str) {
        self.politeness.rest(id, until);
        self.politeness.set_held(id, true);
        self.site(id).held_because = Some(reason.into());
    }

    fn release(&mut self, id: SiteId) {
        self.politeness.set_held(id, false);
        self.site(id).held_because = None;
    }

    /// What keeps this URL from being fetched, if its site is the cause.
    pub(super) fn obstacle(&mut self, url: &Url) -> Option<String> {
        let site = self.sites.get(&self.frontier.site_of(url))?;
        match &site.access {
            Access::Closed(reason) => Some(reason.to_string()),
            Access::Open(rules, _) if !rules.allow(url) => Some(DISALLOWED.to_owned()),
            _ => site.held_because.as_deref().map(str::to_owned),
        }
    }

    pub(super) fn conclude(mut self) -> Leftovers {
        let mut held: Vec<_> = self.sites.into_iter().filter_map(|(id, site)| Some((id, site.held_because?))).collect();
        held.sort();
        for (id, reason) in held {
            self.frontier.abandon(id, &format!("left for the next run, as {reason}"));
        }
        Leftovers { waiting: self.frontier.waiting(), skipped: self.frontier.skipped }
    }
}
