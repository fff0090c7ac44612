//! The front page, a page for each story, and the same as Atom and JSON.

use std::collections::HashSet;

use askama::Template;
use axum::Json;
use axum::http::HeaderMap;
use axum::http::header::{CONTENT_TYPE, HOST};
use axum::response::{IntoResponse, Response};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use super::chronology;
use super::frame::Content;
use super::paging::Pager;
use super::request::{Answer, Asked, Problem};
use crate::base::display::{capitalised, direction, printable, shorten_between_words};
use crate::base::paging::Paging;
use crate::base::report::count;
use crate::engine;
use crate::parse::dates::Precision;
use crate::query::search::{NewsQuery, news};
use crate::query::top_stories::{self, Article, Story, Top};
use crate::stages::news::is_made_up;
use crate::web;

const STORIES_LISTED: usize = 30;
const MOST_STORIES: usize = 500;
const SUMMARY_CHARS: usize = 300;

#[derive(Deserialize, Serialize)]
struct Hit {
    score: f64,
    title: String,
    source: String,
    published: Option<DateTime<Utc>>,
    #[serde(default)]
    precision: Option<Precision>,
    story_id: i64,
    url: String,
    excerpt: String,
}

impl Hit {
    fn when(&self) -> Option<String> {
        self.published.map(|time| chronology::date(time, self.precision))
    }

    fn is_invented(&self) -> bool {
        self.url.parse().is_ok_and(|url| web::is_demo(&url))
    }
}

fn require_news(asked: &Asked) -> Answer<()> {
    let problem = || Problem::missing("The store has no stories yet. Run `wordloom news build`.");
    asked.state.has_news().then_some(()).ok_or_else(problem)
}

async fn top(asked: &Asked) -> Answer<Top> {
    require_news(asked)?;
    let (filter, paging) = (asked.filter("source")?, paging(asked)?);
    Ok(asked.state.query(async move |job| top_stories::page(job, &filter, paging).await).await?)
}

fn paging(asked: &Asked) -> Answer<Paging> {
    asked.paging(STORIES_LISTED, MOST_STORIES)
}

#[derive(Template)]
#[template(path = "explorer/article_search.html")]
struct Form<'a> {
    asked: &'a Asked,
}

impl Form<'_> {
    fn has_filter(&self) -> bool {
        ["source", "since", "until"].iter().any(|name| self.asked.given(name).is_some())
    }
}

pub(super) fn form(asked: &Asked) -> Option<String> {
    Some(format!("<h1>News</h1>{}", Form { asked }.render().ok().filter(|_| asked.state.has_news())?))
}

async fn one(asked: &Asked) -> Answer<Story> {
    asked.text("id")?;
    let id = asked.number("id", 0)?;
    require_news(asked)?;
    let story = asked.state.query(async move |job| top_stories::one(job, id).await).await?;
    story.ok_or_else(|| Problem::missing(format!("There is no story {id}. It may have gone into a larger one.")))
}

pub(super) async fn front_page(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/news.html")]
    struct Page<'a> {
        form: Form<'a>,
        stories: &'a [Story],
        note: Option<String>,
        feed: String,
        pager: Pager,
    }
    #[derive(Template)]
    #[template(path = "explorer/hits.html")]
    struct Hits<'a> {
        form: Form<'a>,
        hits: &'a [Hit],
        notes: Vec<String>,
        pager: Pager,
    }
    let (paging, form) = (paging(asked)?, Form { asked });
    let Some(query) = asked.given("q") else {
        let Top { stories, total, note } = top(asked).await?;
        let (feed, pager) = (asked.changed("/news.atom", &[("page", "")]), asked.pager(paging, total, "stories"));
        return Content::new("News", &Page { form, stories: &stories, note, feed, pager });
    };
    let (found, total, notes) = hits(asked, paging).await?;
    let pager = match total {
        Some(total) => asked.pager(paging, total, "articles"),
        None => asked.open_pager(paging, found.len(), "articles"),
    };
    Content::new(query, &Hits { form, hits: &found[paging.of(found.len())], notes, pager })
}

/// Up to the end of the page, and one more. With their number in all, and notes for the user.
async fn hits(asked: &Asked, paging: Paging) -> Answer<(Vec<Hit>, Option<usize>, Vec<String>)> {
    require_news(asked)?;
    let (text, filter) = (asked.query_text()?.to_owned(), asked.filter("source")?);
    let query = NewsQuery { text, filter, expand: false, limit: 1 + paging.of(u32::MAX as usize).end };
    let articles = asked.state.searchers.articles().await?;
    let news::Hits { rows, total, notes } =
        asked.state.query(async move |job| news::hits(job, articles, &query).await).await?;
    Ok((engine::rows_of(&rows)?, total, notes.iter().map(|note| capitalised(note)).collect()))
}

pub(super) async fn hits_as_json(asked: Asked) -> Answer<Json<Value>> {
    let paging = paging(&asked)?;
    let (found, total, _) = hits(&asked, paging).await?;
    Ok(Json(json!({ "articles": found[paging.of(found.len())], "total": total })))
}

pub(super) async fn story_page(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/story.html")]
    struct Page<'a> {
        story: &'a Story,
        /// By time, each with its copies.
        reports: Vec<(&'a Article, Vec<&'a Article>)>,
    }
    let story = one(asked).await?;
    let all = story.in_order();
    let copies =
        |own: &Article| all.iter().copied().filter(|copy| copy.duplicate_of.as_ref() == Some(&own.url)).collect();
    let reports = story.originals(all.clone()).into_iter().map(|own| (own, copies(own))).collect();
    Content::new(&story.title, &Page { story: &story, reports })
}

pub(super) async fn feed(asked: Asked, headers: HeaderMap) -> Answer<Response> {
    #[derive(Template)]
    #[template(path = "explorer/news.xml")]
    struct Feed<'a> {
        host: &'a str,
        id: String,
        stories: &'a [Story],
        updated: DateTime<Utc>,
    }
    let (stories, host) =
        (top(&asked).await?.stories, headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or("localhost"));
    let updated = stories.iter().filter_map(|story| story.last_seen).max().unwrap_or_default();
    let id = asked.state.query(async |job| Ok(job.store().news_build().await?.first_id)).await?;
    let text = Feed { host, id, stories: &stories, updated }.render().map_err(anyhow::Error::from)?;
    Ok(([(CONTENT_TYPE, "application/atom+xml; charset=utf-8")], text).into_response())
}

pub(super) async fn stories_as_json(asked: Asked) -> Answer<Json<Value>> {
    let Top { stories, total, .. } = top(&asked).await?;
    Ok(Json(json!({ "stories": stories, "total": total })))
}

pub(super) async fn story_as_json(asked: Asked) -> Answer<Json<Value>> {
    Ok(Json(json!(one(&asked).await?)))
}

fn link_to(url: &str) -> Option<Url> {
    web::web_link(url).filter(|url| !is_made_up(url))
}

/// Of an article on its story's page.
fn anchor(url: &str) -> String {
    format!("article-{:x}", xxh3_64(url.as_bytes()))
}

fn is_invented(story: &Story) -> bool {
    story.articles.iter().filter_map(|article| web::web_link(&article.url)).any(|url| web::is_demo(&url))
}

/// The first paragraph that does not repeat the title.
fn summary(article: &Article) -> String {
    let first = article.opening.lines().find(|line| !line.trim().is_empty() && *line != article.title);
    printable(&shorten_between_words(first.unwrap_or(""), SUMMARY_CHARS))
}

fn sizes(story: &Story) -> String {
    let sources = HashSet::<&String>::from_iter(story.articles.iter().map(|own| &own.source));
    format!("{} from {}", count(story.articles.len() as u64, "article"), count(sources.len() as u64, "source"))
}
