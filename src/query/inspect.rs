//! What happened to one page and why, as rows of section, name and value.

use std::collections::HashSet;

use anyhow::{Result, anyhow};
use arrow::record_batch::RecordBatch;
use serde::Deserialize;
use url::Url;

use super::keyphrases;
use crate::base::suggest::did_you_mean;
use crate::engine::{self, Engine, SqlFile, null_as_default, sql_file, strings};
use crate::tables::{Catalog, Table};
use crate::web::robots::Rules;
use crate::web::{PRODUCT_TOKEN, url_key};

#[derive(Deserialize)]
struct Fetched {
    fetch_time: String,
    status: Option<i32>,
    error: Option<String>,
    content_type: Option<String>,
    redirect_to: Option<String>,
    truncated: bool,
    depth: Option<i32>,
}

#[derive(Deserialize)]
struct Read {
    url: String,
    problem: Option<String>,
    duplicate_of: Option<String>,
    title: Option<String>,
    language: Option<String>,
    published: Option<String>,
    genre: Option<String>,
    #[serde(deserialize_with = "null_as_default")]
    blocks: Vec<Block>,
    #[serde(deserialize_with = "null_as_default")]
    kept_blocks: Vec<Block>,
    #[serde(deserialize_with = "null_as_default")]
    links: Vec<Link>,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
struct Block {
    kind: String,
    text: String,
}

#[derive(Deserialize)]
struct Keyword {
    keyword: String,
    rank: u32,
}

#[derive(Deserialize)]
struct Link {
    url: String,
    in_content: bool,
}

#[derive(Deserialize)]
struct Stored {
    url: String,
}

type Facts = Vec<(&'static str, String, String)>;

pub(crate) async fn facts(engine: &Engine, snapshot: Option<&str>, asked: &str) -> Result<RecordBatch> {
    let mut catalog = Catalog::new(engine, snapshot);
    catalog.add(Table::Pages).await?;
    let Some((key, fetches)) = find(engine, asked).await? else {
        catalog.add(Table::Robots).await?;
        return Err(anyhow!("{asked} was never fetched. {}", why_unfetched(engine, asked).await?));
    };

    let mut facts: Facts = fetches.iter().map(|fetch| ("fetch", fetch.fetch_time.clone(), outcome(fetch))).collect();
    let mut readings: Vec<Read> = Vec::new();
    if snapshot.is_some() || engine.store().newest_extraction().await?.is_some() {
        catalog.add_parsed_pages().await?;
        readings = by_key(engine, sql_file!("queries/parsed_page"), &key).await?;
    }
    let is_answer =
        |fetch: &&Fetched| matches!(fetch.status, Some(200..300 | 404 | 410)) || fetch.redirect_to.is_some();
    let is_answered =
        fetches.iter().filter(is_answer).any(|fetch| fetch.error.as_deref() != Some(crate::web::fetch::CHALLENGE));
    match readings.pop() {
        Some(reading) => {
            catalog.add(Table::Keywords).await?;
            let keywords =
                engine.query(sql_file!("queries/page_keywords"), &[("url", reading.url.as_str().into())]).await?;
            let keyphrases = keyphrases::of(engine, &mut catalog, &reading.url).await?;
            add_reading(&mut facts, reading, keyphrases, engine::rows(keywords).await?);
        }
        None if is_answered => {
            facts.push(("document", "none".into(), "not extracted yet; run `wordloom extract`".into()))
        }
        None => {
            facts.push(("document", "none".into(), "no fetch got a final answer; the next crawl tries again".into()))
        }
    }
    Ok(RecordBatch::try_from_iter([
        ("section", strings(facts.iter().map(|fact| fact.0))),
        ("name", strings(facts.iter().map(|fact| &fact.1))),
        ("value", strings(facts.iter().map(|fact| &fact.2))),
    ])?)
}

async fn by_key<T: serde::de::DeserializeOwned>(engine: &Engine, file: SqlFile, key: &str) -> Result<Vec<T>> {
    engine::rows(engine.query(file, &[("key", key.into())]).await?).await
}

/// The URL's key and fetches. A URL typed without its scheme is found too.
async fn find(engine: &Engine, asked: &str) -> Result<Option<(String, Vec<Fetched>)>> {
    let schemes: &[&str] = if asked.contains("://") { &[""] } else { &["", "https://", "http://"] };
    for key in schemes.iter().map(|scheme| url_key(&format!("{scheme}{asked}"))) {
        let fetches = by_key(engine, sql_file!("queries/fetches"), &key).await?;
        if !fetches.is_empty() {
            return Ok(Some((key, fetches)));
        }
    }
    Ok(None)
}

fn outcome(fetch: &Fetched) -> String {
    let parts = [
        fetch.status.map(|status| format!("HTTP {status}")),
        fetch.error.clone(),
        fetch.redirect_to.as_ref().map(|target| format!("redirects to {target}")),
        fetch.content_type.clone(),
        fetch.truncated.then(|| "truncated".to_owned()),
        Some(fetch.depth.map_or_else(|| "imported".to_owned(), |depth| format!("depth {depth}"))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn add_reading(facts: &mut Facts, reading: Read, keyphrases: Vec<String>, keywords: Vec<Keyword>) {
    let properties = [
        ("url", Some(reading.url)),
        ("none", reading.problem),
        ("duplicate_of", reading.duplicate_of),
        ("title", reading.title),
        ("language", reading.language),
        ("published", reading.published),
        ("genre", reading.genre),
    ];
    facts.extend(properties.into_iter().filter_map(|(name, value)| Some(("document", name.to_owned(), value?))));
    let kept: HashSet<&Block> = reading.kept_blocks.iter().collect();
    let left_out = reading.blocks.iter().filter(|block| !kept.contains(block)).map(|block| ("repeated block", block));
    let blocks = reading.kept_blocks.iter().map(|block| ("block", block)).chain(left_out);
    facts.extend(blocks.map(|(section, block)| (section, block.kind.clone(), block.text.clone())));
    facts.extend((1..).zip(keyphrases).map(|(rank, phrase): (u32, _)| ("keyphrase", rank.to_string(), phrase)));
    facts.extend(keywords.into_iter().map(|keyword| ("keyword", keyword.rank.to_string(), keyword.keyword)));
    let place = |link: &Link| if link.in_content { "in content" } else { "elsewhere" }.to_owned();
    facts.extend(reading.links.into_iter().map(|link| ("link", place(&link), link.url)));
}

async fn why_unfetched(engine: &Engine, asked: &str) -> Result<String> {
    #[derive(Deserialize)]
    struct RobotsFile {
        body: String,
    }
    if let Some((url, robots_url)) =
        Url::parse(asked).ok().and_then(|url| Some((url.clone(), url.join("/robots.txt").ok()?)))
    {
        let query = engine.query(sql_file!("queries/robots_file"), &[("url", robots_url.as_str().into())]).await?;
        let file = engine::rows::<RobotsFile>(query).await?.pop();
        if file
            .and_then(|file| Some(Rules::parse(&hex::decode(file.body).ok()?, PRODUCT_TOKEN)))
            .is_some_and(|rules| !rules.allow(&url))
        {
            return Ok(format!("{robots_url} disallows it."));
        }
    }
    if let Some(referrer) = by_key::<Stored>(engine, sql_file!("queries/referrers"), &url_key(asked)).await?.first() {
        return Ok(format!(
            "{} points to it, so it was out of scope, past a limit, in a trap or not a page. Crawl it as a seed to fetch it.",
            referrer.url
        ));
    }
    let stored: Vec<Stored> = engine::rows(engine.query(sql_file!("queries/urls"), &[]).await?).await?;
    Ok(format!(
        "No stored page has a link to it that may be followed.{}",
        did_you_mean(asked, stored.iter().map(|row| &row.url))
    ))
}
