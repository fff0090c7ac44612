//! `metasearch` from start to end, and what the user is told.

use anyhow::{Result, bail};
use chrono::{TimeDelta, Utc};

use super::engines::{self, Found};
use super::fusion::{self, Hit, Merged};
use super::requests::Requests;
use super::round::{self, Inquiry};
use super::settings::MetasearchSettings;
use crate::base::error::wrong_call;
use crate::base::interrupt;
use crate::base::report::{self, Tally, count};
use crate::base::shard::Shard;
use crate::crawler::{Delivery, PoliteClient};
use crate::engine::Engine;
use crate::store::{Lease, Role};
use crate::web::fetch::Fetch;

/// The name of the store's own search among the engines.
const STORE: &str = "store";
/// What was learnt of an engine goes once it has not been asked for this long.
const MEMORY: TimeDelta = TimeDelta::days(90);
/// Of a result that is fetched. The engines' own pages have 0, and are never stored.
const RESULT_DEPTH: u32 = 1;

#[derive(Default)]
struct NoHistory;

impl Extend<Fetch> for NoHistory {
    fn extend<T: IntoIterator<Item = Fetch>>(&mut self, _: T) {}
}

/// `own` is the answer of the store's search, if it has one. The results are shown before they are fetched.
pub(crate) async fn run(
    job: &Engine,
    settings: &MetasearchSettings,
    own: Option<Vec<Hit>>,
    show: impl AsyncFnOnce(&[Merged]) -> Result<()>,
) -> Result<()> {
    let found = engines::found(job, settings).await?;
    if found.is_empty() && settings.engines.is_empty() {
        let which = if settings.hosts.is_empty() { "no engine is known" } else { "no known engine is on that host" };
        let lack = format!("{which}. Crawl a site that has a search box, or pass --engine");
        let Some(own) = own else { return Err(wrong_call(lack)) };
        report::warn(lack);
        return show(&fusion::merge(vec![(STORE.to_owned(), own)], settings.limit)).await;
    }
    let homes = engines::homes(job, settings).await?;
    let ask = async |lease: &mut Lease| {
        let (mut client, NoHistory) = PoliteClient::start(job.store(), lease, &settings.crawl, &homes).await?;
        let work = answer(job, settings, &mut client, found, own, show);
        let ended = interrupt::on_signal()?.run_until_cancelled(work).await;
        client.finish(lease).await?;
        ended.unwrap_or(Ok(()))
    };
    // As a crawl, so that no site is asked by two jobs at once.
    job.store().leased(Role::Crawl(Shard::WHOLE), ask).await
}

async fn answer(
    job: &Engine,
    settings: &MetasearchSettings,
    client: &mut PoliteClient<'_>,
    found: Vec<Found>,
    own: Option<Vec<Hit>>,
    show: impl AsyncFnOnce(&[Merged]) -> Result<()>,
) -> Result<()> {
    let inquiries = inquire(job, settings, client, found).await?;
    let (asked, mut landings) = (inquiries.len() as u64, Vec::new());
    let mut lists = Vec::from_iter(own.map(|own| (STORE.to_owned(), own)));
    let mut answered = 0;
    for Inquiry { name, outcome, note, landing, .. } in inquiries {
        note.iter().for_each(|note| report::say(format!("{name}: {note}")));
        landings.extend(landing);
        match outcome {
            Ok(hits) => {
                answered += 1;
                lists.push((name, hits));
            }
            Err(problem) => report::warn(format!("{name}: {problem}")),
        }
    }
    if answered == 0 && lists.iter().all(|(_, hits)| hits.is_empty()) {
        bail!("no engine answered. Check the warnings above, or name another with --engine");
    }
    let merged = fusion::merge(lists, settings.limit);
    show(&merged).await?;
    report::say(format!(
        "{answered} of {} answered. Listed {}.",
        count(asked, "engine"),
        count(merged.len() as u64, "page")
    ));
    if settings.fetches { fetch(client, &merged, landings).await } else { Ok(()) }
}

/// Asks the engines, and keeps what is learnt of them.
async fn inquire(
    job: &Engine,
    settings: &MetasearchSettings,
    client: &mut PoliteClient<'_>,
    mut found: Vec<Found>,
) -> Result<Vec<Inquiry>> {
    let store = job.store();
    let mut known = store.known_engines().await?;
    // Answers are not stored, so the client does not know of the last query's pause.
    let since = known.engines.iter().filter_map(|own| (Utc::now() - own.last_asked).to_std().ok()).min();
    tokio::time::sleep(since.map(|since| settings.crawl.delay.saturating_sub(since)).unwrap_or_default()).await;
    if engines::read_descriptions(client, settings, &found, &mut known).await? {
        store.save_known_engines(&known).await?;
        found = engines::found(job, settings).await?;
    }
    let named = engines::named(settings, &found).into_iter();
    let mut inquiries = Vec::from_iter(named.map(|(name, template)| Inquiry::new(name, template, &known.engines)));
    round::ask_all(Requests::new(client, settings.max_time), &mut inquiries, &settings.query).await?;
    known.engines.retain(|old| {
        Utc::now() - old.last_asked < MEMORY && inquiries.iter().all(|own| own.state.digest != old.digest)
    });
    known.engines.extend(inquiries.iter().map(|own| own.state.clone()));
    store.save_known_engines(&known).await?;
    Ok(inquiries)
}

/// Adds the results to `pages`, but for those that the store's own search gave.
async fn fetch(client: &mut PoliteClient<'_>, merged: &[Merged], mut landings: Vec<Fetch>) -> Result<()> {
    let new = merged.iter().filter(|own| own.engines.iter().all(|name| name != STORE));
    let mut waiting = Vec::from_iter(new.map(|own| own.url.clone()));
    waiting.iter().for_each(|url| client.ask(url, RESULT_DEPTH));
    // The client asks for no URL twice.
    landings.retain(|row| waiting.contains(&row.url));
    let (mut stored, mut failed) = (0, Tally::default());
    // The client may still hold the queries of engines that were given up.
    while !waiting.is_empty() {
        let row = match landings.pop() {
            Some(row) => Fetch { depth: Some(RESULT_DEPTH), ..row },
            None => match client.next().await? {
                Some(Delivery { row, .. }) if row.depth == Some(RESULT_DEPTH) => row,
                Some(_) => continue,
                None => break,
            },
        };
        waiting.retain(|url| *url != row.url);
        match &row.redirect_to {
            Some(target) => waiting.extend((!merged.iter().any(|own| own.url == *target)).then(|| target.clone())),
            None if row.succeeded() && row.error.is_none() => stored += 1,
            None => failed.add(&row.problem(), &row.url),
        }
        client.save(row)?;
    }
    for url in waiting {
        failed.add(&client.obstacle(&url).unwrap_or_else(|| "excluded, or no page".to_owned()), &url);
    }
    report::say(format!("Fetched {}. `wordloom graph` takes them in.", count(stored, "page")));
    failed.print("left out");
    Ok(())
}
