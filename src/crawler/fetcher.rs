//! One HTTP request, as one row. It follows no redirect and never fails: a failure is a row too.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use hyper_util::client::proxy::matcher::Matcher;
use reqwest::header::{ACCEPT, ACCEPT_ENCODING};
use reqwest::{Client, ClientBuilder, Response, redirect};
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::task::JoinSet;
use tokio::time::Instant;
use url::Url;

use super::planner::{Planner, Reply, Request, Task};
use super::secrets::Secrets;
use crate::base::error::wrong_call;
use crate::crawler::settings::CrawlSettings;
use crate::parse::page::{self, Shortcoming};
use crate::web::fetch::{CUT_CONNECTION, Fetch, Kind, SLOW_BODY};
use crate::web::guard::{Guard, PRIVATE_ADDRESS};
use crate::web::robots::{self, Rules};
use crate::web::{self, HostPattern, PRODUCT_TOKEN, USER_AGENT, decompress, host_name, sitemap};

const PAGES_FIRST: &str = "text/html,application/xhtml+xml,text/plain;q=0.9,*/*;q=0.1";
const READABLE_IMAGES: &str = "image/webp,image/jpeg,image/png,image/gif;q=0.9,*/*;q=0.1";
/// What is kept of a picture that comes in place of a page, of a film or the like: enough to tell what it is.
const MAX_MEDIA_BYTES: usize = 64 << 10;
/// A larger body is read on another thread, so that it holds up no other request.
const LARGE_BYTES: usize = 256 << 10;
/// Idle connections stay open for a few seconds each, and a wide crawl has thousands.
const WANTED_OPEN_FILES: u64 = 65_536;

pub(crate) struct Fetcher {
    guard: Guard,
    direct: Client,
    /// The proxy's own address may be private, so this client has no guard.
    proxied: Option<(Matcher, Client)>,
    secrets: Secrets,
    timeout: Duration,
    max_body: usize,
    /// Of a visit that is no sitemap's.
    usual_kind: Kind,
    /// Large bodies swell when they are decompressed and parsed, so only a few are at once.
    cores: Semaphore,
    /// A large body takes one of these for each `LARGE_BYTES` that it may grow to, before it is read on.
    room: Semaphore,
    all_room: usize,
}

impl Fetcher {
    pub(crate) fn new(settings: &CrawlSettings, seeds: &[Url]) -> Result<Self> {
        let allowed = seeds.iter().filter_map(HostPattern::of).chain(settings.allowed_hosts.iter().cloned());
        let guard = Guard::new(allowed.collect(), settings.fixed_addresses.clone());
        let open_files = rlimit::increase_nofile_limit(WANTED_OPEN_FILES).unwrap_or(0);
        let contact = settings.contact.as_ref().map(|contact| format!(" (+{contact})")).unwrap_or_default();
        let build = |builder: ClientBuilder| {
            let builder = builder.user_agent(format!("{USER_AGENT}{contact}")).redirect(redirect::Policy::none());
            let keeps_connections = open_files >= 16 * settings.concurrency as u64;
            let builder =
                builder.pool_max_idle_per_host(keeps_connections.into()).pool_idle_timeout(Duration::from_secs(4));
            let client = builder.timeout(settings.timeout).build();
            client.context("cannot set up HTTP; check the proxy variables and the system's certificates")
        };
        let proxied = match proxies()?.filter(|_| !settings.demo) {
            Some(matcher) => Some((matcher, build(Client::builder())?)),
            None => None,
        };
        let all_room = (settings.memory / 4 / LARGE_BYTES).min(u32::MAX as usize);
        Ok(Self {
            room: Semaphore::new(all_room),
            all_room,
            direct: build(Client::builder().no_proxy().dns_resolver(Arc::new(guard.clone())))?,
            guard,
            proxied,
            secrets: Secrets::new(&settings.headers, seeds),
            timeout: settings.timeout,
            max_body: settings.max_body,
            usual_kind: if settings.fetches_images { Kind::Image } else { Kind::Page },
            cores: Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from)),
        })
    }

    pub(super) async fn fetch(self: Arc<Self>, request: &Request) -> Reply {
        let (kind, depth) = match &request.task {
            Task::Visit(visit) => (if visit.is_sitemap { Kind::Sitemap } else { self.usual_kind }, Some(visit.depth)),
            _ => (Kind::Robots, None),
        };
        let mut row = Fetch { kind, depth, ..Fetch::begin(request.url.as_str()) };
        let sent = match self.send(request, kind).await {
            Ok(response) => Some(self.receive(response, &mut row).await),
            Err(cause) => {
                row.error = Some(cause);
                None
            }
        };
        let ended = Instant::now();
        let Some((sent, limit, _room)) = sent else { return Reply { row, ended, shortcoming: None } };
        let is_large = sent.len() > LARGE_BYTES || kind == Kind::Sitemap;
        let (own, url) = (Arc::clone(&self), request.url.clone());
        let digest = move || {
            row.set_body(sent, limit);
            own.secrets.scrub(&url, &mut row);
            Reply { shortcoming: add_leads(&url, &mut row), row, ended }
        };
        if !is_large {
            return digest();
        }
        let _core = self.cores.acquire().await;
        tokio::task::spawn_blocking(digest).await.unwrap_or_else(|_| {
            let error = Some("the body could not be read".to_owned());
            Reply { row: Fetch { kind, depth, error, ..Fetch::begin(request.url.as_str()) }, ended, shortcoming: None }
        })
    }

    async fn send(&self, request: &Request, kind: Kind) -> Result<Response, String> {
        let (url, host) = (&request.url, host_name(&request.url));
        let is_intercepted =
            |matcher: &Matcher| url.as_str().parse().is_ok_and(|uri| matcher.intercept(&uri).is_some());
        let proxied = self.proxied.as_ref().filter(|(matcher, _)| is_intercepted(matcher));
        // Every site is asked for robots.txt first, so behind a proxy its name is judged then.
        let is_refused = self.guard.refuses_outright(url)
            || (proxied.is_some()
                && kind == Kind::Robots
                && url.domain().is_some()
                && tokio::time::timeout(self.timeout, self.guard.refuses_by_name(host)).await.unwrap_or(false));
        if is_refused {
            return Err(PRIVATE_ADDRESS.to_owned());
        }
        let client = proxied.map_or(&self.direct, |(_, client)| client);
        let accepted = if kind == Kind::Image { READABLE_IMAGES } else { PAGES_FIRST };
        let mut builder =
            client.get(url.clone()).header(ACCEPT, accepted).header(ACCEPT_ENCODING, decompress::ACCEPTED);
        for (name, value) in request.validators.conditions() {
            builder = builder.header(name, value.as_bytes());
        }
        builder.headers(self.secrets.headers_for(url)).send().await.map_err(|error| web::cause_of(&error))
    }

    /// The body as it was sent, the most that is to be kept of it, and its room if it is large.
    async fn receive(&self, mut response: Response, row: &mut Fetch) -> (Vec<u8>, usize, Option<SemaphorePermit<'_>>) {
        let headers =
            response.headers().iter().map(|(name, value)| (name.as_str(), web::header_text(value.as_bytes())));
        row.set_head(response.status().as_u16(), headers.collect());
        let media_type = row.headers.media_type().unwrap_or_default();
        let is_media = ["image/", "audio/", "video/", "font/", "application/pdf", "application/zip"]
            .iter()
            .any(|kind| media_type.starts_with(kind));
        let limit = match row.kind {
            Kind::Robots => robots::MAX_BYTES,
            Kind::Page if is_media => MAX_MEDIA_BYTES.min(self.max_body),
            // No part of a picture that is too large is of any use.
            Kind::Image if response.content_length().is_some_and(|length| length > self.max_body as u64) => {
                MAX_MEDIA_BYTES.min(self.max_body)
            }
            Kind::Page | Kind::Image => self.max_body,
            _ => sitemap::MAX_BYTES,
        };
        let mut sent =
            Vec::with_capacity(response.content_length().map_or(0, |length| length.min(LARGE_BYTES as u64) as usize));
        let mut room = None;
        while sent.len() <= limit {
            if sent.len() > LARGE_BYTES && room.is_none() {
                let most = response.content_length().map_or(limit, |rest| limit.min(sent.len() + rest as usize));
                room = self.room.acquire_many(most.div_ceil(LARGE_BYTES).min(self.all_room) as u32).await.ok();
            }
            match response.chunk().await {
                Ok(Some(chunk)) => sent.extend_from_slice(&chunk),
                Ok(None) => break,
                Err(error) => {
                    row.truncated = true;
                    row.error
                        .get_or_insert_with(|| if error.is_timeout() { SLOW_BODY } else { CUT_CONNECTION }.to_owned());
                    break;
                }
            }
        }
        (sent, limit, room)
    }
}

fn add_leads(url: &Url, row: &mut Fetch) -> Shortcoming {
    let body = row.body.as_deref().filter(|_| row.succeeded()).unwrap_or_default();
    let entries = match row.kind {
        Kind::Robots => Rules::parse(body, PRODUCT_TOKEN).sitemaps,
        Kind::Image => return None,
        Kind::Page if row.depth != Some(0) || !sitemap::is_one(body) => return page::add_leads(row),
        _ => {
            let found = sitemap::parse(body);
            row.kind = if found.is_index { Kind::SitemapIndex } else { Kind::Sitemap };
            found.entries
        }
    };
    row.outlinks = entries.iter().filter_map(|entry| web::resolve(url, entry)).map(String::from).collect();
    None
}

/// `None` if the environment names no proxy.
fn proxies() -> Result<Option<Matcher>> {
    let set = web::guard::proxy_variables();
    if let Some((_, name)) = set.iter().find(|(value, _)| value.starts_with("socks")) {
        return Err(wrong_call(format!(
            "{name} names a SOCKS proxy, and the crawler needs an HTTP one; change or unset it"
        )));
    }
    Ok((!set.is_empty()).then(Matcher::from_env))
}

/// Returns whether more could be sent if more were due.
pub(super) fn send_requests(
    planner: &mut Planner,
    fetcher: &Arc<Fetcher>,
    in_flight: &mut JoinSet<(Request, Reply)>,
    settings: &CrawlSettings,
) -> bool {
    while in_flight.len() < settings.concurrency && !planner.is_spent() {
        let Some(request) = planner.next(Instant::now()) else { return true };
        let fetcher = Arc::clone(fetcher);
        in_flight.spawn(async move {
            let reply = fetcher.fetch(&request).await;
            (request, reply)
        });
    }
    false
}
