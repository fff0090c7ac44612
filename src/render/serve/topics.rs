//! The topics, the pages of each, and one page with its topics; as HTML and as JSON.

use askama::Template;
use axum::Json;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use super::frame::Content;
use super::request::{Answer, Asked, Problem};
use crate::base::display::{printable, shorten};
use crate::base::report::{count, number};
use crate::engine::{self, Engine, SqlFile, Tuning, sql_file};
use crate::query::profile::{self, Listed, Profile};
use crate::tables::topics::Size;
use crate::tables::{Catalog, Table};
use crate::web;

const PAGES_LISTED: usize = 100;
const MOST_PAGES: usize = 10_000;

/// The file reads `predictions`, and with a topic, `documents` too.
async fn rows<T: DeserializeOwned + Send + 'static>(
    asked: &Asked,
    file: SqlFile,
    topic: Option<&str>,
) -> Answer<Vec<T>> {
    if !asked.state.has_topics() {
        return Err(Problem::missing("The store has no topics yet. Run `wordloom classify run`."));
    }
    let (topic, limit) = (topic.map(str::to_owned), asked.limit(PAGES_LISTED, MOST_PAGES)? as i64);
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

async fn members(asked: &Asked) -> Answer<Vec<Listed>> {
    let topic = asked.text("name")?;
    let pages = rows(asked, sql_file!("queries/topic_pages"), Some(topic)).await?;
    Some(pages)
        .filter(|own| !own.is_empty())
        .ok_or_else(|| Problem::missing(format!("No page has `{topic}` as its best topic.")))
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
        sizes: Vec<Size>,
    }
    Content::new("Topics", &Page { asked, sizes: rows(asked, sql_file!("queries/topic_sizes"), None).await? })
}

pub(super) async fn topic_page(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/topic.html")]
    struct Page<'a> {
        asked: &'a Asked,
        topic: &'a str,
        pages: &'a [Listed],
    }
    let topic = asked.text("name")?;
    Content::new(topic, &Page { asked, topic, pages: &members(asked).await? })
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
    Ok(Json(json!({ "topics": rows::<Size>(&asked, sql_file!("queries/topic_sizes"), None).await? })))
}

pub(super) async fn topic_as_json(asked: Asked) -> Answer<Json<Value>> {
    Ok(Json(json!({ "pages": members(&asked).await? })))
}

pub(super) async fn page_as_json(asked: Asked) -> Answer<Json<Value>> {
    Ok(Json(json!(profile(&asked).await?)))
}

fn name(title: &Option<String>, url: &str) -> String {
    printable(&shorten(title.as_deref().unwrap_or(url), 150))
}

impl Asked {
    fn topic_link(&self, topic: &str) -> String {
        self.link("/topic", &[("name", topic)])
    }

    fn document_link(&self, url: &str) -> String {
        self.link("/page", &[("url", url)])
    }
}
