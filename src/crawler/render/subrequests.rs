//! The requests that a page's scripts make. They pass the checks that a link passes, and keep each host's pause.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;
use tokio::time::{Instant, sleep_until, timeout_at};
use url::{Position, Url};

use crate::crawler::owed_pauses::LONGEST_PAUSE;
use crate::crawler::planner::MAX_ROBOTS_REDIRECTS;
use crate::crawler::settings::CrawlSettings;
use crate::parse::page::Shortcoming;
use crate::web::fetch::{Fetch, Kind};
use crate::web::guard::PRIVATE_ADDRESS;
use crate::web::robots::Rules;
use crate::web::{self, PRODUCT_TOKEN};

/// Of the scripts that are kept for a site's other pages.
const CACHE_BYTES: usize = 200 << 20;
const PRIVATE: Shortcoming = Some("rendered without a request to a private address, which needs --allow-host");
const DISALLOWED: Shortcoming = Some("rendered without a request that robots.txt disallows");
pub(super) const FAILURE: &str = "rendered without a request that failed, or was larger than --max-body";
const FAILED: Shortcoming = Some(FAILURE);
/// After this, a robots.txt that failed is asked for again.
const RETRY_AFTER: Duration = Duration::from_secs(30);

/// The crawler's own client, with its guard and its limits.
pub(in crate::crawler) trait PageClient: Sync {
    /// Only a request to the page's own site gets the user's headers.
    fn fetch_for_page(
        &self,
        url: &Url,
        kind: Kind,
        headers: HeaderMap,
        is_own_site: bool,
    ) -> impl Future<Output = Fetch> + Send;
}

#[derive(Clone)]
pub(super) struct Answer {
    pub(super) status: u16,
    pub(super) headers: web::Headers,
    pub(super) body: Bytes,
}

impl Answer {
    /// A row's body is decoded already.
    pub(super) fn of(row: &Fetch) -> Self {
        let is_outdated = |name: &str| matches!(name, "content-encoding" | "content-length" | "transfer-encoding");
        let headers = row.headers.iter().filter(|(name, _)| !is_outdated(name)).collect();
        Self { status: row.status.unwrap_or(200), headers, body: row.body.clone().unwrap_or_default().into() }
    }
}

#[derive(Default)]
struct Site {
    /// Or why none of it may be fetched.
    rules: Option<Result<Rules, Shortcoming>>,
    /// When its next request may be sent.
    ready: Option<Instant>,
}

#[derive(Default)]
struct Scripts {
    /// By URL, and whether the user's headers were sent.
    answers: HashMap<(Url, bool), Answer>,
    bytes: usize,
}

pub(super) struct Subrequests {
    delay: Duration,
    exclude: Vec<regex::Regex>,
    /// By origin. Whoever holds one is the only one to ask it.
    sites: Mutex<HashMap<String, Arc<tokio::sync::Mutex<Site>>>>,
    scripts: Mutex<Scripts>,
}

impl Subrequests {
    pub(super) fn new(settings: &CrawlSettings) -> Self {
        let (sites, scripts) = Default::default();
        Self { delay: settings.delay, exclude: settings.exclude.clone(), sites, scripts }
    }

    fn site(&self, url: &Url) -> Option<Arc<tokio::sync::Mutex<Site>>> {
        Some(Arc::clone(self.sites.lock().ok()?.entry(url[..Position::BeforePath].to_owned()).or_default()))
    }

    /// Takes a robots.txt that the crawl has fetched anyway.
    pub(super) fn note_robots(&self, row: &Fetch) {
        let url = Url::parse(&row.url).ok().filter(|url| url.path() == "/robots.txt" && row.redirect_to.is_none());
        if let Some(site) = url.and_then(|url| self.site(&url))
            && let Ok(mut site) = site.try_lock()
        {
            site.rules = rules_of(row).ok().map(Ok);
        }
    }

    /// The error says why there is none, if the user may care. Time spent waiting for a turn is added to the deadline.
    pub(super) async fn answer(
        &self,
        fetcher: &impl PageClient,
        page: &Url,
        url: &Url,
        event: &Value,
        deadline: &mut Instant,
    ) -> Result<Answer, Shortcoming> {
        let (kind, request) = (event["resourceType"].as_str().unwrap_or(""), &event["request"]);
        match kind {
            // A loader may wait for its style sheet, whose rules change no text.
            "Stylesheet" => {
                let headers =
                    [("content-type", "text/css"), ("access-control-allow-origin", "*")].into_iter().collect();
                return Ok(Answer { status: 200, headers, body: Bytes::new() });
            }
            "Script" | "XHR" | "Fetch" | "Other" if web::is_http(url) && url.path() != "/favicon.ico" => {}
            _ => return Err(None),
        }
        let key = (url.clone(), url.origin() == page.origin());
        // Any other may change something on the server.
        if !matches!(request["method"].as_str(), Some("GET" | "OPTIONS")) {
            return Err(Some("rendered without a request other than GET"));
        } else if request["method"] == "OPTIONS" {
            let allowed = ["origin", "headers", "methods"].map(|what| (format!("access-control-allow-{what}"), "*"));
            return Ok(Answer { status: 204, headers: allowed.into_iter().collect(), body: Bytes::new() });
        } else if self.exclude.iter().any(|pattern| pattern.is_match(url.as_str())) {
            return Err(None);
        } else if let Some(known) = self.scripts.lock().ok().and_then(|scripts| scripts.answers.get(&key).cloned()) {
            return Ok(known);
        }

        let (site, asked) = (self.site(url).ok_or(None)?, Instant::now());
        let mut site = site.lock().await;
        *deadline += asked.elapsed();
        if site.rules.is_none() || (matches!(site.rules, Some(Err(FAILED))) && site.ready < Some(asked)) {
            site.rules = Some(timeout_at(*deadline, robots_of(fetcher, url)).await.map_err(|_| FAILED)?);
            site.ready = matches!(site.rules, Some(Err(_))).then(|| Instant::now() + RETRY_AFTER).or(site.ready);
        }
        let rules = site.rules.as_ref().ok_or(None)?.as_ref().map_err(|reason| *reason)?;
        let pause = self.delay.max(rules.delay);
        if !rules.allow(url) || rules.delay > LONGEST_PAUSE.max(self.delay) {
            return Err(DISALLOWED);
        }
        let (ready, now) = (site.ready.unwrap_or(asked).max(asked + pause), Instant::now());
        if ready > now + pause + LONGEST_PAUSE {
            return Err(FAILED);
        }
        sleep_until(ready).await;
        *deadline += now.elapsed();
        let asking = fetcher.fetch_for_page(url, Kind::Page, headers_of(request), key.1);
        let row = timeout_at(*deadline, asking).await.map_err(|_| FAILED)?;
        site.ready = Some(Instant::now() + pause.max(row.retry_after().unwrap_or_default()));
        if matches!(row.status, None | Some(429 | 500..)) || row.truncated {
            return Err(if row.error.as_deref() == Some(PRIVATE_ADDRESS) { PRIVATE } else { FAILED });
        }
        let answer = Answer::of(&row);
        if let Some(mut scripts) = self.scripts.lock().ok().filter(|_| kind == "Script" && row.succeeded()) {
            if scripts.bytes > CACHE_BYTES {
                *scripts = Default::default();
            }
            scripts.bytes += answer.body.len();
            scripts.answers.insert(key, answer.clone());
        }
        Ok(answer)
    }
}

/// Those that the page has set, such as the key of its API. The user agent stays ours.
fn headers_of(request: &Value) -> HeaderMap {
    let given = request["headers"].as_object().into_iter().flatten();
    let parsed = given.filter_map(|(name, value)| {
        Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value.as_str()?).ok()?))
    });
    let is_ours = |name: &str| matches!(name, "user-agent" | "host" | "accept-encoding") || name.starts_with("sec-");
    parsed.filter(|(name, _)| !is_ours(name.as_str())).collect()
}

async fn robots_of(fetcher: &impl PageClient, site: &Url) -> Result<Rules, Shortcoming> {
    let mut url = site.join("/robots.txt").map_err(|_| None)?;
    for _ in 0..=MAX_ROBOTS_REDIRECTS {
        let row = fetcher.fetch_for_page(&url, Kind::Robots, HeaderMap::new(), false).await;
        match row.redirect_to.as_deref().and_then(|target| Url::parse(target).ok()) {
            Some(target) => url = target,
            None => return rules_of(&row),
        }
    }
    Ok(Rules::default())
}

/// As for the crawl, a site whose robots.txt fails is not asked.
fn rules_of(row: &Fetch) -> Result<Rules, Shortcoming> {
    match (row.status, row.error.as_deref()) {
        (_, Some(PRIVATE_ADDRESS)) => Err(PRIVATE),
        (Some(429 | 500..), _) | (None | Some(200..300), Some(_)) => Err(FAILED),
        _ => Ok(Rules::parse(row.body.as_deref().filter(|_| row.succeeded()).unwrap_or_default(), PRODUCT_TOKEN)),
    }
}
