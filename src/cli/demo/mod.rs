//! Serves the site in `data/demo` on loopback, with a host for each topic, and the invented news.

pub(crate) mod news;

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, Result};
use axum::http::header::{CONTENT_TYPE, HOST};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use include_dir::{Dir, include_dir};
use tokio::task::JoinHandle;

use crate::crawler::settings::CrawlSettings;
use crate::web::{DEMO_DOMAIN as DOMAIN, HostPattern};

static SITE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data/demo");

fn topics() -> impl Iterator<Item = &'static str> {
    SITE.dirs().filter_map(|folder| folder.path().to_str())
}

/// If the settings ask for the demo, starts its server and points them at it.
pub(crate) async fn serve(settings: &mut CrawlSettings) -> Result<Option<Server>> {
    if !settings.demo {
        return Ok(None);
    }
    let server = Server::start().await?;
    settings.seeds = topics().map(|topic| format!("http://{topic}{DOMAIN}/")).collect();
    settings.fixed_addresses = server.addresses();
    Ok(Some(server))
}

/// Serves until it is dropped.
pub(crate) struct Server {
    address: SocketAddr,
    task: JoinHandle<std::io::Result<()>>,
}

impl Server {
    async fn start() -> Result<Self> {
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await;
        let listener = listener.context("cannot serve the demo on 127.0.0.1; check that loopback is up")?;
        let address = listener.local_addr()?;
        Ok(Self {
            address,
            task: tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future()),
        })
    }

    /// The port changes from run to run, and the URLs do not, so a second crawl finds its pages stored.
    fn addresses(&self) -> Vec<(HostPattern, SocketAddr)> {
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
    let content = crate::parse::page::markdown_to_html(markdown);
    let menu: Vec<String> = topics().map(|topic| format!("<a href=\"http://{topic}{DOMAIN}/\">{topic}</a>")).collect();
    let title = markdown.lines().next()?.trim_start_matches("# ");
    Some(
        file("layout.html")?
            .replace("{title}", title)
            .replace("{menu}", &menu.join(" "))
            .replace("{content}", &content),
    )
}
