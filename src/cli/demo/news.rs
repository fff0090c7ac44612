//! Five invented outlets, each of which offers its news in another way.

use std::sync::LazyLock;

use chrono::{DateTime, TimeDelta, Utc};
use quick_xml::escape::escape;
use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::DOMAIN;

static NEWS: LazyLock<News> =
    LazyLock::new(|| toml::from_str(include_str!("../../../data/demo-news/outlets.toml")).expect("valid demo data"));

/// Each outlet after the first runs a copy this much later.
const DELAY_OF_A_COPY: TimeDelta = TimeDelta::minutes(25);

#[derive(Deserialize)]
struct News {
    outlets: Vec<Outlet>,
    articles: Vec<Article>,
}

#[derive(Deserialize)]
struct Outlet {
    host: String,
    name: String,
    offers: String,
}

#[derive(Deserialize)]
struct Article {
    hosts: Vec<String>,
    published: DateTime<Utc>,
    title: String,
    text: String,
}

pub(super) fn hosts() -> impl Iterator<Item = &'static str> {
    NEWS.outlets.iter().map(|outlet| outlet.host.as_str())
}

pub(crate) fn sources() -> Vec<(Url, Option<String>)> {
    let source = |outlet: &Outlet| {
        let path = if ["home", "links"].contains(&&*outlet.offers) { "" } else { "feed" };
        Some((format!("http://{}{DOMAIN}/{path}", outlet.host).parse().ok()?, Some(outlet.name.clone())))
    };
    NEWS.outlets.iter().filter_map(source).collect()
}

/// The content type and the body.
pub(super) fn page(host: &str, path: &str) -> Option<(&'static str, String)> {
    let outlet = NEWS.outlets.iter().find(|outlet| outlet.host == host)?;
    let of_outlet = |(number, article): (usize, &'static Article)| {
        let place = article.hosts.iter().position(|own| own == host)?;
        Some((format!("/news/{number}"), article.published + DELAY_OF_A_COPY * place as i32, article))
    };
    let articles = || NEWS.articles.iter().enumerate().filter_map(of_outlet);
    let each = |form: &dyn Fn(&str, DateTime<Utc>, &str) -> String| -> String {
        articles().map(|(path, time, article)| form(&path, time, &escape(&article.title))).collect()
    };
    let (name, html) = (&outlet.name, "text/html; charset=utf-8");
    let framed = |head: &str, main: &str| {
        format!(
            "<!doctype html><html lang=en>{head}<header>{name}</header><main>{main}</main><footer>All of this is invented.</footer>"
        )
    };
    Some(match (path, outlet.offers.as_str()) {
        ("/feed", "rss" | "home") => {
            let items = each(&|path, time, title| {
                format!(
                    "<item><title>{title}</title><link>{path}</link><pubDate>{}</pubDate></item>",
                    time.to_rfc2822()
                )
            });
            (
                "application/rss+xml",
                format!("<rss version=\"2.0\"><channel><title>{name}</title>{items}</channel></rss>"),
            )
        }
        ("/feed", "atom") => {
            let entries = each(&|path, time, title| {
                format!(
                    "<entry><title>{title}</title><link href=\"{path}\"/><updated>{}</updated></entry>",
                    time.to_rfc3339()
                )
            });
            (
                "application/atom+xml",
                format!("<feed xmlns=\"http://www.w3.org/2005/Atom\"><title>{name}</title>{entries}</feed>"),
            )
        }
        ("/feed", "json") => {
            let items = articles()
                .map(|(path, time, own)| json!({"id": path, "url": path, "title": own.title, "date_published": time}));
            let feed = json!({"version": "https://jsonfeed.org/version/1.1", "title": name, "items": items.collect::<Vec<_>>()});
            ("application/feed+json", feed.to_string())
        }
        ("/", offers) => {
            let feed = if offers == "links" { "" } else { "<link rel=alternate type=application/rss+xml href=/feed>" };
            (html, framed(feed, &each(&|path, _, title| format!("<h2><a href={path}>{title}</a></h2>"))))
        }
        _ => {
            let (_, time, article) = articles().find(|(own, ..)| own == path)?;
            let (title, text) = (escape(&article.title), crate::parse::page::markdown_to_html(&article.text));
            let head =
                format!("<title>{title}</title><meta property=article:published_time content={}>", time.to_rfc3339());
            (html, framed(&head, &format!("<h1>{title}</h1>{text}")))
        }
    })
}
