//! `--render`: runs a page's scripts in Chromium, and stores the page that they draw.
//!
//! The browser has no network. It hands each request to us, and `subrequests` decides and fetches it.

mod chromium;
mod subrequests;

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use data_encoding::BASE64;
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout, timeout_at};
use url::Url;

use super::settings::{CrawlSettings, Rendering};
use crate::base::error::wrong_call;
use crate::parse::page::{NEEDS_SCRIPTS, Shortcoming, read_page};
use crate::web::fetch::Fetch;
use crate::web::{self, USER_AGENT};
use chromium::Chromium;
pub(super) use subrequests::PageClient;
use subrequests::{Answer, Subrequests};

const POLL: Duration = Duration::from_millis(150);
/// A page is drawn when it has neither changed nor asked for anything for this long.
const QUIET: Duration = Duration::from_millis(700);
/// While it has no text, a timer may still be running.
const QUIET_IF_EMPTY: Duration = Duration::from_secs(5);
const LITTLE_TEXT: usize = 80;
/// A clock or a ticker never stops changing.
const MOST_CHANGES: u32 = 30;
const MOST_REQUESTS: u32 = 200;
/// For one page, with the pauses between its requests.
const LONGEST: Duration = Duration::from_secs(600);
const MEASURE: &str = "document.readyState === 'complete' && location.href !== 'about:blank' ? document.body?.innerText.length ?? 0 : null";
const SERIALISE: &str = include_str!("../../../assets/rendered_page.js");
const TOO_SLOW: &str = "not rendered: its scripts took longer than --timeout";
const FAILED: &str = "not rendered: Chromium stopped, or the page grew past --max-body";

pub(super) struct Renderer {
    when: Rendering,
    program: PathBuf,
    timeout: Duration,
    max_body: usize,
    browsers: Semaphore,
    subrequests: Subrequests,
}

enum Drawn {
    /// With why one of its requests was not made, if that is so.
    Page(String, Shortcoming),
    Redirect(String),
}

impl Renderer {
    pub(super) fn new(settings: &CrawlSettings) -> Result<Option<Self>> {
        let Some(when) = settings.rendering.filter(|_| !settings.fetches_images) else { return Ok(None) };
        let program = chromium::find(settings.chromium.as_deref()).ok_or_else(|| {
            wrong_call(
                "--render needs Chromium or Chrome, and finds none. Install one, or name it with --chromium PATH",
            )
        })?;
        Ok(Some(Self {
            when,
            program,
            timeout: settings.timeout,
            max_body: settings.max_body,
            browsers: Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from)),
            subrequests: Subrequests::new(settings),
        }))
    }

    /// A row has a fingerprint if it is HTML.
    pub(super) fn wants(&self, row: &Fetch, shortcoming: Shortcoming) -> bool {
        let is_page = row.fingerprint.is_some() && row.redirect_to.is_none() && !row.truncated;
        is_page && (self.when == Rendering::Always || shortcoming == Some(NEEDS_SCRIPTS))
    }

    pub(super) fn note_robots(&self, row: &Fetch) {
        self.subrequests.note_robots(row);
    }

    /// Puts the drawn page into the row. On an error, the row stays as it came.
    pub(super) async fn render(
        &self,
        fetcher: &impl PageClient,
        url: &Url,
        row: &mut Fetch,
    ) -> Result<Shortcoming, &'static str> {
        let _browser = self.browsers.acquire().await;
        // JSON may take six bytes for one.
        let mut browser = Chromium::start(&self.program, 6 * self.max_body as u64 + (1 << 20)).map_err(|_| FAILED)?;
        let drawn = self.draw(&mut browser, fetcher, url, row).await;
        browser.close().await;
        match drawn.map_err(|error| if error.kind() == io::ErrorKind::TimedOut { TOO_SLOW } else { FAILED })? {
            Drawn::Redirect(target) => row.redirect_to = Some(target),
            Drawn::Page(html, refusal) => {
                let is_outdated = |name: &str| name.starts_with("content-") || matches!(name, "etag" | "last-modified");
                let kept = row.headers.iter().filter(|(name, _)| *name == "content-language" || !is_outdated(name));
                let own = [("content-type", "text/html; charset=utf-8"), ("x-wordloom-rendered", "true")];
                let headers = kept.chain(own).collect();
                let text = |headers, body| read_page(&row.url, headers, body).text_bytes();
                // A script that fails may put an error in the place of what the server drew.
                if 2 * text(&headers, html.as_bytes()) + LITTLE_TEXT
                    < text(&row.headers, row.body.as_deref().unwrap_or_default())
                {
                    return Err("not rendered: its scripts took most of its text away");
                }
                // With an error, it does not replace an earlier fetch that was whole.
                (row.headers, row.error) =
                    (headers, refusal.filter(|own| *own == subrequests::FAILURE).map(Into::into));
                row.set_body(html.into(), self.max_body);
                return Ok(refusal);
            }
        }
        Ok(None)
    }

    async fn open_tab(browser: &mut Chromium) -> io::Result<(String, String)> {
        // For the whole browser, so that the requests of frames, workers and new windows come here too.
        browser.call(None, "Fetch.enable", json!({})).await?;
        browser.call(None, "Browser.setDownloadBehavior", json!({"behavior": "deny"})).await?;
        let tab = browser.call(None, "Target.createTarget", json!({"url": "about:blank"})).await?;
        let attached =
            browser.call(None, "Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true})).await?;
        let [tab, session] = [&tab["targetId"], &attached["sessionId"]].map(|id| id.as_str().unwrap_or("").to_owned());
        browser.call(Some(&session), "Emulation.setUserAgentOverride", json!({"userAgent": USER_AGENT})).await?;
        browser.call(Some(&session), "Page.enable", json!({})).await?;
        Ok((tab, session))
    }

    async fn draw(
        &self,
        browser: &mut Chromium,
        fetcher: &impl PageClient,
        url: &Url,
        row: &Fetch,
    ) -> io::Result<Drawn> {
        let (tab, session) = timeout(self.timeout.max(Duration::from_secs(30)), Self::open_tab(browser)).await??;
        let session = Some(session.as_str());
        browser.send(session, "Page.navigate", json!({"url": url.as_str()})).await?;
        let evaluate = |code: &str| json!({"expression": code, "returnByValue": true});
        let (mut watch, mut refusal, started) = (Watch::new(self.timeout), None, Instant::now());
        // The ids of the questions that wait for their answers.
        let (mut measuring, mut serialising) = (None, None);
        while Instant::now() < watch.deadline
            || serialising.is_some() && Instant::now() < watch.deadline + QUIET_IF_EMPTY
        {
            if measuring.is_none() && serialising.is_none() && Instant::now() >= watch.next_poll {
                measuring = Some(browser.send(session, "Runtime.evaluate", evaluate(MEASURE)).await?);
            }
            let Ok(message) = timeout_at(Instant::now() + POLL, browser.next()).await else { continue };
            let message = message?;
            let id = message["id"].as_u64();
            let (event, value) = (&message["params"], &message["result"]["result"]["value"]);
            match message["method"].as_str() {
                Some("Fetch.requestPaused") => {
                    let is_the_page = event["resourceType"] == "Document" && event["frameId"] == tab;
                    let target = event["request"]["url"].as_str().and_then(|own| web::resolve(url, own));
                    let answer = match target {
                        Some(target) if is_the_page && target != *url => return Ok(Drawn::Redirect(target.into())),
                        Some(_) if is_the_page => Ok(Answer::of(row)),
                        _ if watch.requests >= MOST_REQUESTS || started.elapsed() > LONGEST => {
                            Err(Some("rendered without its requests past 200, or past ten minutes"))
                        }
                        Some(target) => {
                            self.subrequests.answer(fetcher, url, &target, event, &mut watch.deadline).await
                        }
                        None => Err(None),
                    };
                    (watch.requests, watch.changed) = (watch.requests + 1, Instant::now());
                    refusal = refusal.or(answer.as_ref().err().copied().flatten());
                    reply(browser, &event["requestId"], answer.ok()).await?;
                }
                Some("Page.javascriptDialogOpening") => {
                    browser.send(session, "Page.handleJavaScriptDialog", json!({"accept": false})).await?;
                }
                None if id.is_some() && id == serialising => {
                    return Ok(Drawn::Page(value.as_str().ok_or(io::ErrorKind::InvalidData)?.to_owned(), refusal));
                }
                None if id.is_some() && id == measuring => {
                    measuring = None;
                    if watch.is_drawn(value.as_u64()) {
                        serialising = Some(browser.send(session, "Runtime.evaluate", evaluate(SERIALISE)).await?);
                    }
                }
                _ => {}
            }
        }
        Err(io::ErrorKind::TimedOut.into())
    }
}

async fn reply(browser: &mut Chromium, request: &Value, answer: Option<Answer>) -> io::Result<u64> {
    let Some(Answer { status, headers, body }) = answer else {
        return browser
            .send(None, "Fetch.failRequest", json!({"requestId": request, "errorReason": "BlockedByClient"}))
            .await;
    };
    let headers = Vec::from_iter(headers.iter().map(|(name, value)| json!({"name": name, "value": value})));
    let whole = json!({
        "requestId": request, "responseCode": status, "responsePhrase": "OK", "responseHeaders": headers,
        "body": BASE64.encode(&body),
    });
    browser.send(None, "Fetch.fulfillRequest", whole).await
}

/// Tells when a page is drawn, from the length of its text.
struct Watch {
    deadline: Instant,
    next_poll: Instant,
    changed: Instant,
    length: Option<u64>,
    changes: u32,
    requests: u32,
}

impl Watch {
    fn new(timeout: Duration) -> Self {
        let now = Instant::now();
        let deadline = now + timeout.min(Duration::from_secs(86_400));
        Self { deadline, next_poll: now + POLL, changed: now, length: None, changes: 0, requests: 0 }
    }

    /// There is no length while it loads.
    fn is_drawn(&mut self, length: Option<u64>) -> bool {
        let now = Instant::now();
        self.next_poll = now + POLL;
        if std::mem::replace(&mut self.length, length) != length {
            (self.changed, self.changes) = (now, self.changes + 1);
        }
        let quiet = if length < Some(LITTLE_TEXT as u64) { QUIET_IF_EMPTY } else { QUIET };
        length.is_some() && (now - self.changed >= quiet || self.changes > MOST_CHANGES || now + QUIET > self.deadline)
    }
}
