//! One HTTP request, as one row. It follows no redirect and never fails: a failure is a row too.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use reqwest::header::{ACCEPT, ACCEPT_ENCODING, HeaderMap, HeaderValue};
use reqwest::{Client, ClientBuilder, Response, redirect};
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::task::JoinSet;
use tokio::time::Instant;
use url::Url;

use super::planner::{Planner, Reply, Request, Task};
use super::render::{PageClient, Renderer};
use super::secrets::Secrets;
use crate::base::error::wrong_call;
use crate::crawler::settings::CrawlSettings;
use crate::parse::office;
use crate::parse::page::{self, NEEDS_SCRIPTS, Shortcoming};
use crate::web::client::{self, Proxies, Route, SOCKS_PROXY};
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
    proxied: Option<Client>,
    proxies: Proxies,
    renderer: Option<Renderer>,
    secrets: Secrets,
    timeout: Duration,
    max_body: usize,
    max_document: usize,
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
        let proxies = if settings.demo { Proxies::default() } else { Proxies::from_environment() };
        if seeds.iter().any(|seed| proxies.route(seed) == Route::Socks) {
            return Err(wrong_call(SOCKS_PROXY));
        }
        let all_room = (settings.memory / 4 / LARGE_BYTES).min(u32::MAX as usize);
        Ok(Self {
            room: Semaphore::new(all_room),
            all_room,
            direct: build(client::builder().no_proxy().dns_resolver(Arc::new(guard.clone())))?,
            guard,
            proxied: (!proxies.is_empty()).then(|| build(client::builder())).transpose()?,
            proxies,
            renderer: Renderer::new(settings)?,
            secrets: Secrets::new(&settings.headers, seeds),
            timeout: settings.timeout,
            max_body: settings.max_body,
            max_document: settings.max_document,
            usual_kind: if settings.fetches_images { Kind::Image } else { Kind::Page },
            cores: Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from)),
        })
    }

    pub(super) async fn fetch(self: Arc<Self>, request: &Request) -> Reply {
        let Reply { mut row, ended, shortcoming } = Arc::clone(&self).fetch_as_sent(request).await;
        let Some(renderer) = &self.renderer else { return Reply { row, ended, shortcoming } };
        if row.kind == Kind::Robots {
            renderer.note_robots(&row);
        }
        if row.kind != Kind::Page || !renderer.wants(&row, shortcoming) {
            return Reply { row, ended, shortcoming };
        }
        // Boxed, since every request would otherwise have room for it.
        let shortcoming = match Box::pin(renderer.render(&*self, &request.url, &mut row)).await {
            Err(reason) => Some(reason),
            Ok(refusal) => {
                self.secrets.scrub(&request.url, &mut row);
                let target = row.redirect_to.clone();
                let is_empty = add_leads(&request.url, &mut row) == Some(NEEDS_SCRIPTS) && target.is_none();
                if target.is_some() {
                    (row.redirect_to, row.error) = (target, None);
                    page::mark_sign_in_redirect(&mut row);
                }
                refusal.or(is_empty.then_some("rendered, and still next to empty"))
            }
        };
        Reply { row, ended: Instant::now(), shortcoming }
    }

    async fn fetch_as_sent(self: Arc<Self>, request: &Request) -> Reply {
        let (kind, depth) = match &request.task {
            Task::Visit(visit) => (if visit.is_sitemap { Kind::Sitemap } else { self.usual_kind }, Some(visit.depth)),
            _ => (Kind::Robots, None),
        };
        let mut row = Fetch { kind, depth, ..Fetch::begin(request.url.as_str()) };
        // A shell stays the same while what it shows changes.
        let conditions = request.validators.conditions().filter(|_| self.renderer.is_none());
        let conditions =
            conditions.filter_map(|(name, value)| Some((name, HeaderValue::from_bytes(value.as_bytes()).ok()?)));
        let mut headers = HeaderMap::from_iter(conditions);
        headers.extend(self.secrets.headers_for(&request.url));
        let sent = match self.send(&request.url, kind, headers).await {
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

    async fn send(&self, url: &Url, kind: Kind, headers: HeaderMap) -> Result<Response, String> {
        let (host, route) = (host_name(url), self.proxies.route(url));
        let proxied = self.proxied.as_ref().filter(|_| route == Route::Proxy);
        // Every site is asked for robots.txt first, so behind a proxy its name is judged then.
        let is_refused = self.guard.refuses_outright(url)
            || (proxied.is_some()
                && kind == Kind::Robots
                && url.domain().is_some()
                && tokio::time::timeout(self.timeout, self.guard.refuses_by_name(host)).await.unwrap_or(false));
        if is_refused {
            return Err(PRIVATE_ADDRESS.to_owned());
        } else if route == Route::Socks {
            return Err(SOCKS_PROXY.to_owned());
        }
        let (client, accepted) =
            (proxied.unwrap_or(&self.direct), if kind == Kind::Image { READABLE_IMAGES } else { PAGES_FIRST });
        let request = client.get(url.clone()).header(ACCEPT, accepted).header(ACCEPT_ENCODING, decompress::ACCEPTED);
        request.headers(headers).send().await.map_err(|error| web::cause_of(&error))
    }

    /// The body as it was sent, the most that is to be kept of it, and its room if it is large.
    async fn receive(&self, mut response: Response, row: &mut Fetch) -> (Vec<u8>, usize, Option<SemaphorePermit<'_>>) {
        row.set_head(response.status().as_u16(), web::Headers::of_response(response.headers()));
        let media_type = row.headers.media_type().unwrap_or_default();
        let is_media =
            ["image/", "audio/", "video/", "font/", "application/zip"].iter().any(|kind| media_type.starts_with(kind));
        let mut limit = match row.kind {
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
        let mut is_looked_at = row.kind != Kind::Page;
        loop {
            // A sitemap or a document has a limit of its own, and only its start tells that it is one.
            if !is_looked_at && sent.len() > limit.min(MAX_MEDIA_BYTES) {
                (limit, is_looked_at) = (self.own_limit(row, &sent).unwrap_or(limit), true);
            }
            if sent.len() > limit {
                break;
            }
            if sent.len() > LARGE_BYTES && room.is_none() {
                let most = response.content_length().map_or(limit, |rest| limit.min(sent.len() + rest as usize));
                room = self.room.acquire_many(most.div_ceil(LARGE_BYTES).min(self.all_room) as u32).await.ok();
            }
            match response.chunk().await {
                Ok(Some(chunk)) => sent.extend_from_slice(&chunk),
                Ok(None) => break,
                Err(error) if client::is_normal_end(&response, &error) => break,
                Err(error) => {
                    row.truncated = true;
                    row.error
                        .get_or_insert_with(|| if error.is_timeout() { SLOW_BODY } else { CUT_CONNECTION }.to_owned());
                    break;
                }
            }
        }
        if !is_looked_at && row.headers.get("content-encoding").is_some() {
            limit = self.own_limit(row, &sent).unwrap_or(limit);
        }
        (sent, limit, room)
    }

    fn own_limit(&self, row: &Fetch, sent: &[u8]) -> Option<usize> {
        let (start, encoding) = (&sent[..sent.len().min(MAX_MEDIA_BYTES)], row.headers.get("content-encoding"));
        let start = decompress::decompress(start.to_vec(), encoding.unwrap_or(""), 4_096).bytes;
        let is_sitemap = row.depth == Some(0) && sitemap::is_one(&start);
        let of_document = office::is_one(row.headers.media_type().as_deref(), &start).then_some(self.max_document);
        of_document.or(is_sitemap.then_some(sitemap::MAX_BYTES))
    }
}

impl PageClient for Fetcher {
    async fn fetch_for_page(&self, url: &Url, kind: Kind, mut headers: HeaderMap, is_own_site: bool) -> Fetch {
        let mut row = Fetch { kind, ..Fetch::begin(url.as_str()) };
        if is_own_site {
            headers.extend(self.secrets.headers_for(url));
        }
        match self.send(url, kind, headers).await {
            Ok(response) => {
                let (sent, limit, _room) = self.receive(response, &mut row).await;
                row.set_body(sent, limit.min(self.max_body));
                // A script could send an echoed secret anywhere.
                self.secrets.scrub(url, &mut row);
            }
            Err(cause) => row.error = Some(cause),
        }
        row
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
