//! One HTTP request, as one row. It follows no redirect and never fails: a failure is a row too.

use std::net::SocketAddr;

use anyhow::{Context, Result};
use reqwest::header::{ACCEPT, ACCEPT_ENCODING};
use reqwest::{Client, Response, redirect};
use url::Url;

use super::decompress::{self, decompress};
use crate::pages::Fetch;
use crate::settings::CrawlSettings;
use crate::web::{self, PRODUCT_TOKEN};

const PAGES_FIRST: &str = "text/html,application/xhtml+xml,text/plain;q=0.9,*/*;q=0.1";

pub(super) struct Fetcher(Client);

impl Fetcher {
    /// With `own_hosts`, those names go to the given addresses and no proxy is used.
    pub(super) fn new(settings: &CrawlSettings, own_hosts: Option<Vec<(String, SocketAddr)>>) -> Result<Self> {
        let contact = settings.contact.as_ref().map(|contact| format!(" (+{contact})")).unwrap_or_default();
        let mut builder = Client::builder()
            .user_agent(format!("{PRODUCT_TOKEN}/{}{contact}", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .timeout(settings.timeout)
            .pool_max_idle_per_host(1)
            // Idle connections to thousands of hosts would use up the open files.
            .pool_idle_timeout(std::time::Duration::from_secs(4));
        for (host, address) in own_hosts.into_iter().flatten() {
            builder = builder.no_proxy().resolve(&host, address);
        }
        Ok(Self(
            builder.build().context("cannot set up HTTP; check the proxy variables and the system's certificates")?,
        ))
    }

    pub(super) async fn fetch(&self, url: &Url, max_body: usize) -> Fetch {
        let mut row = Fetch::begin(url.as_str());
        let request = self.0.get(url.clone()).header(ACCEPT, PAGES_FIRST).header(ACCEPT_ENCODING, decompress::ACCEPTED);
        match request.send().await {
            Ok(response) => receive(response, url, max_body, &mut row).await,
            Err(error) => row.error = Some(cause(&error)),
        }
        row
    }
}

async fn receive(mut response: Response, url: &Url, max_body: usize, row: &mut Fetch) {
    row.status = Some(response.status().as_u16());
    row.headers =
        response.headers().iter().map(|(name, value)| (name.as_str(), header_text(value.as_bytes()))).collect();
    if matches!(row.status, Some(301..=303 | 307 | 308)) {
        row.redirect_to = row.headers.get("location").and_then(|target| web::resolve(url, target)).map(String::from);
        if row.redirect_to.is_none() {
            row.error = Some("redirect with no http or https target".to_owned());
        }
    }

    let mut received = Vec::new();
    let mut cut = None;
    while received.len() <= max_body {
        match response.chunk().await {
            Ok(Some(chunk)) => received.extend_from_slice(&chunk),
            Ok(None) => break,
            Err(error) => {
                cut = Some(if error.is_timeout() { "timed out in the body" } else { "connection cut in the body" });
                break;
            }
        }
    }
    let is_capped = received.len() > max_body;
    let decoded = decompress(received, row.headers.get("content-encoding").unwrap_or(""), max_body);
    let damage = (decoded.damaged && !is_capped).then_some("compressed body is damaged");
    row.truncated = is_capped || decoded.over_cap || cut.or(damage).is_some();
    row.error = row.error.take().or(cut.or(damage).map(str::to_owned));
    row.body = Some(decoded.bytes);
}

/// Header bytes are UTF-8 in practice, or else Latin-1 by the standard.
fn header_text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect())
}

/// A short cause with no URL in it, so that equal failures count together and no proxy password is kept.
fn cause(error: &reqwest::Error) -> String {
    let chain = std::iter::successors(std::error::Error::source(error), |cause| cause.source());
    let causes: Vec<String> = chain.map(|cause| cause.to_string().to_lowercase()).collect();
    let innermost =
        causes.last().map_or("the request could not be made", |text| text.split(" (os error").next().unwrap_or(text));
    if error.is_timeout() {
        "timed out".to_owned()
    } else if causes.iter().any(|text| text.contains("dns error")) {
        "host name not found".to_owned()
    } else if innermost.contains("corrupt message") {
        "the server does not speak TLS; try http://".to_owned()
    } else {
        innermost.to_owned()
    }
}
