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

use super::frame::Content;
use super::paging::Pager;
use super::request::{Answer, Asked, Problem};
use crate::base::display::{printable, shorten};
use crate::base::paging::Paging;
use crate::base::report::count;
use crate::engine;
use crate::query::search::{NewsQuery, news};
use crate::query::top_stories::{self, Article, Story, Which};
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
    story_id: i64,
    url: String,
    excerpt: String,
}

impl Hit {
    fn is_invented(&self) -> bool {
        self.url.parse().is_ok_and(|url| web::is_demo(&url))
    }
}

fn require_news(asked: &Asked) -> Answer<()> {
    let problem = || Problem::missing("The store has no stories yet. Run `wordloom news build`.");
    asked.state.has_news().then_some(()).ok_or_else(problem)
}

async fn stories(asked: &Asked, which: Which) -> Answer<Vec<Story>> {
    require_news(asked)?;
    Ok(asked.state.query(async move |job| top_stories::with_articles(job, which).await).await?)
}

/// A page of them, and how many there are.
async fn top(asked: &Asked) -> Answer<(Vec<Story>, usize)> {
    require_news(asked)?;
    let total = asked.state.query(async |job| Ok(job.store().news_build().await?.stories)).await? as usize;
    Ok((stories(asked, Which::Top(paging(asked)?.of(total))).await?, total))
}

fn paging(asked: &Asked) -> Answer<Paging> {
    asked.paging(STORIES_LISTED, MOST_STORIES)
}

pub(super) fn form(asked: &Asked) -> Option<String> {
    #[derive(Template)]
    #[template(path = "explorer/article_search.html")]
    struct Form<'a> {
        query: &'a str,
    }
    Some(format!("<h1>Articles</h1>{}", Form { query: asked.given("q")? }.render().ok()?))
}

async fn one(asked: &Asked) -> Answer<Story> {
    asked.text("id")?;
    let id = asked.number("id", 0)?;
    let story = stories(asked, Which::Id(id)).await?.pop();
    story.ok_or_else(|| Problem::missing(format!("There is no story {id}. It may have gone into a larger one.")))
}

pub(super) async fn front_page(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/news.html")]
    struct Page<'a> {
        stories: &'a [Story],
        query: &'a str,
        pager: Pager,
    }
    #[derive(Template)]
    #[template(path = "explorer/hits.html")]
    struct Hits<'a> {
        hits: &'a [Hit],
        query: &'a str,
        pager: Pager,
    }
    let paging = paging(asked)?;
    let Some(query) = asked.given("q") else {
        let (stories, total) = top(asked).await?;
        return Content::new(
            "News",
            &Page { stories: &stories, query: "", pager: asked.pager(paging, total, "stories") },
        );
    };
    let found = hits(asked, paging).await?;
    let pager = asked.open_pager(paging, found.len(), "articles");
    Content::new(query, &Hits { hits: &found[paging.of(found.len())], query, pager })
}

/// Up to the end of the page, and one more.
async fn hits(asked: &Asked, paging: Paging) -> Answer<Vec<Hit>> {
    require_news(asked)?;
    let (text, filter) = (asked.query_text()?.to_owned(), asked.filter("source")?);
    let query = NewsQuery { text, filter, expand: false, limit: 1 + paging.of(u32::MAX as usize).end };
    let articles = asked.state.searchers.articles().await?;
    Ok(asked.state.query(async move |job| engine::rows_of(&news::hits(job, articles, &query).await?.0)).await?)
}

pub(super) async fn hits_as_json(asked: Asked) -> Answer<Json<Value>> {
    let (found, paging) = (hits(&asked, paging(&asked)?).await?, paging(&asked)?);
    Ok(Json(json!({ "articles": found[paging.of(found.len())] })))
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
    let copies =
        |own: &Article| story.articles.iter().filter(|copy| copy.duplicate_of.as_ref() == Some(&own.url)).collect();
    let mut reports: Vec<_> = originals(&story).into_iter().map(|own| (own, copies(own))).collect();
    reports.sort_by_key(|(own, _)| own.published);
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
        (top(&asked).await?.0, headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or("localhost"));
    let updated = stories.iter().filter_map(|story| story.last_seen).max().unwrap_or_default();
    let id = asked.state.query(async |job| Ok(job.store().news_build().await?.first_id)).await?;
    let text = Feed { host, id, stories: &stories, updated }.render().map_err(anyhow::Error::from)?;
    Ok(([(CONTENT_TYPE, "application/atom+xml; charset=utf-8")], text).into_response())
}

pub(super) async fn stories_as_json(asked: Asked) -> Answer<Json<Value>> {
    let (stories, total) = top(&asked).await?;
    Ok(Json(json!({ "stories": stories, "total": total })))
}

pub(super) async fn story_as_json(asked: Asked) -> Answer<Json<Value>> {
    Ok(Json(json!(one(&asked).await?)))
}

/// With the copies of what was forgotten since the last build.
fn originals(story: &Story) -> Vec<&Article> {
    let urls: HashSet<&String> = story.articles.iter().map(|article| &article.url).collect();
    story
        .articles
        .iter()
        .filter(|article| article.duplicate_of.as_ref().is_none_or(|url| !urls.contains(url)))
        .collect()
}

fn is_invented(story: &Story) -> bool {
    story.articles.iter().filter_map(|article| web::web_link(&article.url)).any(|url| web::is_demo(&url))
}

/// The first paragraph that does not repeat the title.
fn summary(article: &Article) -> String {
    let first = article.opening.lines().find(|line| !line.trim().is_empty() && *line != article.title);
    printable(&shorten(first.unwrap_or(""), SUMMARY_CHARS))
}

fn sizes(story: &Story) -> String {
    format!("{} from {}", count(story.articles.len() as u64, "article"), count(story.sources, "source"))
}

fn time(time: &DateTime<Utc>) -> String {
    time.format("%-d %B %Y, %H:%M UTC").to_string()
}
