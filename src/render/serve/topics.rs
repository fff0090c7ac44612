//! The topics, the pages of each, and one page with its topics; as HTML and as JSON.

use askama::Template;
use axum::Json;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use super::frame::Content;
use super::paging::{MOST_LISTED, Pager};
use super::request::{Answer, Asked, Problem};
use crate::base::display::{direction, printable, shorten_between_words};
use crate::base::paging::Paging;
use crate::base::report::{count, number};
use crate::base::suggest::did_you_mean;
use crate::engine::{self, Engine, SqlFile, Tuning, sql_file};
use crate::query::profile::{self, Listed, Profile};
use crate::tables::topics::Size;
use crate::tables::{Catalog, Table};
use crate::web;

const PAGES_LISTED: usize = 100;
const TOPICS_LISTED: usize = 100;

/// The file reads `predictions`, and with a topic, `documents` too.
async fn rows<T: DeserializeOwned + Send + 'static>(
    asked: &Asked,
    file: SqlFile,
    topic: Option<&str>,
    limit: usize,
) -> Answer<Vec<T>> {
    if !asked.state.has_topics() {
        return Err(Problem::missing("The store has no topics yet. Run `wordloom classify run`."));
    }
    let (topic, limit) = (topic.map(str::to_owned), limit as i64);
    let query = async move |job: &Engine| {
        let engine = job.fresh(Tuning::Usual);
        engine.add_stored_step(sql_file!("topics/predictions"), &job.store().classification().await?.folder()).await?;
        if topic.is_some() {
            Catalog::new(&engine, None).add(Table::Documents).await?;
        }
        engine::rows(engine.query(file, &[("topic", topic.as_deref().into()), ("limit", limit.into())]).await?).await
    };
    Ok(asked.state.query(query).await?)
}

async fn sizes(asked: &Asked) -> Answer<Vec<Size>> {
    rows(asked, sql_file!("queries/topic_sizes"), None, 0).await
}

/// A page of them, and how many there are.
async fn members(asked: &Asked, paging: Paging) -> Answer<(Vec<Listed>, usize)> {
    let topic = asked.text("name")?;
    let total = sizes(asked).await?.iter().find(|own| own.topic == topic).map_or(0, |own| own.documents as usize);
    let places = paging.of(total);
    let best: Vec<Listed> = rows(asked, sql_file!("queries/topic_pages"), Some(topic), places.end).await?;
    Ok((best.into_iter().skip(places.start).collect(), total))
}

fn no_members(topic: &str, hint: &str) -> Problem {
    Problem::missing(format!("No page has `{topic}` as its best topic.{hint}"))
}

pub(super) fn form(asked: &Asked) -> Option<String> {
    #[derive(Template)]
    #[template(path = "explorer/page_form.html")]
    struct Form<'a> {
        asked: &'a Asked,
    }
    Some(format!("<h1>Find a page</h1>{}", Form { asked }.render().ok()?))
}

async fn profile(asked: &Asked) -> Answer<Profile> {
    let (url, limit) = (asked.text("url")?.to_owned(), asked.limit(10, 100)? as u32);
    Ok(asked.state.query(async move |job| profile::of(job, &url, limit).await).await?)
}

pub(super) async fn topics_page(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/topics.html")]
    struct Page<'a> {
        asked: &'a Asked,
        sizes: &'a [Size],
        pager: Pager,
    }
    let (all, paging) = (sizes(asked).await?, asked.paging(TOPICS_LISTED, MOST_LISTED)?);
    let (sizes, pager) = (&all[paging.of(all.len())], asked.pager(paging, all.len(), "topics"));
    Content::new("Topics", &Page { asked, sizes, pager })
}

pub(super) async fn topic_page(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/topic.html")]
    struct Page<'a> {
        asked: &'a Asked,
        topic: &'a str,
        pages: &'a [Listed],
        total: usize,
        pager: Pager,
    }
    let (topic, paging) = (asked.text("name")?, asked.paging(PAGES_LISTED, MOST_LISTED)?);
    let (pages, total) = members(asked, paging).await?;
    if total == 0 {
        // A page's second and third topics lead here too.
        let known = asked.state.query(async |job| Ok(job.store().classification().await?.topics)).await?;
        if !known.iter().any(|own| own == topic) {
            return Err(no_members(topic, &did_you_mean(topic, &known)));
        }
    }
    Content::new(topic, &Page { asked, topic, pages: &pages, total, pager: asked.pager(paging, total, "pages") })
}

pub(super) async fn page_page(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/page.html")]
    struct Page<'a> {
        asked: &'a Asked,
        page: &'a Profile,
        pages: &'a [Listed],
        link: Option<Url>,
    }
    let page = &profile(asked).await?;
    let link = web::web_link(&page.url);
    Content::new(&name(&page.title, &page.url), &Page { asked, page, pages: &page.similar, link })
}

pub(super) async fn topics_as_json(asked: Asked) -> Answer<Json<Value>> {
    Ok(Json(json!({ "topics": sizes(&asked).await? })))
}

pub(super) async fn topic_as_json(asked: Asked) -> Answer<Json<Value>> {
    match members(&asked, asked.paging(PAGES_LISTED, MOST_LISTED)?).await? {
        (_, 0) => Err(no_members(asked.text("name")?, "")),
        (pages, total) => Ok(Json(json!({ "pages": pages, "total": total }))),
    }
}

pub(super) async fn page_as_json(asked: Asked) -> Answer<Json<Value>> {
    Ok(Json(json!(profile(&asked).await?)))
}

fn name(title: &Option<String>, url: &str) -> String {
    printable(&shorten_between_words(title.as_deref().unwrap_or(url), 150))
}
