//! Which engines are asked, and which hosts may be private.

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Deserialize;
use url::Url;

use super::requests::{Requests, content};
use super::settings::MetasearchSettings;
use crate::base::report;
use crate::crawler::PoliteClient;
use crate::engine::{self, Engine, sql_file};
use crate::parse::engines::Template;
use crate::parse::feed::opensearch;
use crate::store::{EngineDescription, KnownEngines};
use crate::tables::{Catalog, Table};
use crate::web;

/// No engine is asked before the descriptions are read, so they get only this part of the time.
const DESCRIPTIONS_PART: u32 = 6;

/// A row of `engines`.
#[derive(Deserialize)]
pub(super) struct Found {
    host: String,
    template: Option<String>,
    description: Option<String>,
    charset: String,
    last_seen: DateTime<Utc>,
}

pub(super) async fn found(job: &Engine, settings: &MetasearchSettings) -> Result<Vec<Found>> {
    if job.store().newest_extraction().await?.is_none_or(|own| !own.has_engines()) {
        return Ok(Vec::new());
    }
    Catalog::new(job, None).add(Table::Engines).await?;
    let mut found: Vec<Found> = engine::rows(job.context().table(Table::Engines.name()).await?).await?;
    found.retain(|own| settings.hosts.is_empty() || settings.hosts.iter().any(|host| host.matches(&own.host)));
    found.sort_by(|a, b| (&a.template, &a.description).cmp(&(&b.template, &b.description)));
    Ok(found)
}

/// The user's engines, and the seeds that are addresses. A name that was public when it was crawled may not be now.
pub(super) async fn homes(job: &Engine, settings: &MetasearchSettings) -> Result<Vec<Url>> {
    #[derive(Deserialize)]
    struct Seed {
        url: String,
    }
    Catalog::new(job, None).add(Table::Pages).await?;
    let seeds: Vec<Seed> = engine::rows(job.query(sql_file!("queries/answered_seeds"), &[]).await?).await?;
    let seeds = seeds.iter().filter_map(|seed| web::web_link(&seed.url));
    let addresses = seeds.filter(|url| url.domain().is_none_or(|name| name == "localhost"));
    Ok(addresses.chain(settings.engines.iter().map(|own| own.url().clone())).collect())
}

/// Reads those that are new, or that a crawl has seen since. Returns whether any was read.
pub(super) async fn read_descriptions(
    client: &mut PoliteClient<'_>,
    settings: &MetasearchSettings,
    found: &[Found],
    known: &mut KnownEngines,
) -> Result<bool> {
    let is_read = |url: &str, seen| known.descriptions.iter().any(|own| own.url == url && own.read_at >= seen);
    let due = found.iter().filter_map(|own| own.description.as_ref().filter(|url| !is_read(url, own.last_seen)));
    let (due, mut requests) = (Vec::from_iter(due), Requests::new(client, settings.max_time / DESCRIPTIONS_PART));
    due.iter().enumerate().for_each(|(place, url)| requests.ask(place, (*url).clone()));
    let mut has_read = false;
    while let Some((place, reply)) = requests.next().await? {
        let (url, unusable) = (due[place].clone(), "it is no description of a search of its own site by GET");
        let template = reply.and_then(|row| {
            // Judged by the address that the page named, wherever that redirects.
            let (own, body) = content(&row)?;
            let template = opensearch::template(&url.parse().unwrap_or(own), row.headers.get("content-type"), body);
            template.ok_or_else(|| unusable.to_owned())
        });
        match template {
            Ok(own) => {
                let (template, charset) = (own.text(), own.charset().to_owned());
                known.descriptions.retain(|own| own.url != url);
                known.descriptions.push(EngineDescription { url, template, charset, read_at: Utc::now() });
                has_read = true;
            }
            Err(problem) => report::warn(format!("{url}: {problem}")),
        }
    }
    Ok(has_read)
}

/// Each with a name of its own. The user's come first, and take the place of found ones at the same path.
pub(super) fn named(settings: &MetasearchSettings, found: &[Found]) -> Vec<(String, Template)> {
    let found = found
        .iter()
        .filter_map(|own| Some(own.template.as_ref()?.parse::<Template>().ok()?.in_charset(Some(&own.charset))));
    let found = found.filter(|own| settings.engines.iter().all(|given| given.name(true) != own.name(true)));
    let mut seen = std::collections::HashSet::new();
    let all = Vec::from_iter(settings.engines.iter().cloned().chain(found).filter(|own| seen.insert(own.text())));
    let names = [false, true].map(|has_path| Vec::from_iter(all.iter().map(|own| own.name(has_path))));
    let name = |place: usize| {
        let unique = names.iter().find(|names| names.iter().filter(|own| **own == names[place]).count() == 1);
        unique.map_or_else(|| format!("{} ({})", names[1][place], place + 1), |names| names[place].clone())
    };
    all.iter().enumerate().map(|(place, template)| (name(place), template.clone())).collect()
}
