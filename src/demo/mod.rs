//! Serves the site in `data/demo` on loopback, with a host for each topic, and the invented news.

pub(crate) mod news;

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, Result};
use axum::http::header::{CONTENT_TYPE, HOST};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use include_dir::{Dir, include_dir};
use tokio::task::JoinHandle;
use url::Url;

use crate::web::HostPattern;

static SITE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data/demo");
/// `.test` is reserved, so these names are nobody's.
const DOMAIN: &str = ".demo.test";

pub(crate) const NEWS_NOTICE: &str = "The demo's news is invented: its outlets, people and events do not exist.";

fn topics() -> impl Iterator<Item = &'static str> {
    SITE.dirs().filter_map(|folder| folder.path().to_str())
}

pub(crate) fn seeds() -> Vec<Url> {
    topics().filter_map(|topic| format!("http://{topic}{DOMAIN}/").parse().ok()).collect()
}

pub(crate) fn serves(url: &Url) -> bool {
    url.host_str().is_some_and(|host| host.ends_with(DOMAIN))
}

/// Serves until it is dropped.
pub(crate) struct Server {
    address: SocketAddr,
    task: JoinHandle<std::io::Result<()>>,
}

impl Server {
    pub(crate) async fn start() -> Result<Self> {
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await;
        let listener = listener.context("cannot serve the demo on 127.0.0.1; check that loopback is up")?;
        let address = listener.local_addr()?;
        Ok(Self {
            address,
            task: tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future()),
        })
    }

    /// The port changes from run to run, and the URLs do not, so a second crawl finds its pages stored.
    pub(crate) fn addresses(&self) -> Vec<(HostPattern, SocketAddr)> {
        topics()
            .chain(news::hosts())
            .map(|topic| (HostPattern::Name(format!("{topic}{DOMAIN}")), self.address))
            .collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn answer(headers: HeaderMap, uri: Uri) -> Response {
    let topic = headers.get(HOST).and_then(|host| host.to_str().ok()?.strip_suffix(DOMAIN));
    if let Some((kind, body)) = topic.and_then(|host| news::page(host, uri.path())) {
        return ([(CONTENT_TYPE, kind)], body).into_response();
    }
    let response = match uri.path() {
        "/robots.txt" => file("robots.txt").map(IntoResponse::into_response),
        path => topic.and_then(|topic| page(topic, path)).map(|page| Html(page).into_response()),
    };
    response.unwrap_or_else(|| StatusCode::NOT_FOUND.into_response())
}

fn file(path: &str) -> Option<&'static str> {
    SITE.get_file(path)?.contents_utf8()
}

fn page(topic: &str, path: &str) -> Option<String> {
    let name = if path == "/" { "index" } else { path.strip_prefix('/')?.strip_suffix(".html")? };
    let markdown = file(&format!("{topic}/{name}.md"))?;
    let content = crate::read::markdown_to_html(markdown);
    let menu: Vec<String> = topics().map(|topic| format!("<a href=\"http://{topic}{DOMAIN}/\">{topic}</a>")).collect();
    let title = markdown.lines().next()?.trim_start_matches("# ");
    Some(
        file("layout.html")?
            .replace("{title}", title)
            .replace("{menu}", &menu.join(" "))
            .replace("{content}", &content),
    )
}
