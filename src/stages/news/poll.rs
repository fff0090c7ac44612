//! `news poll`: which sources are asked, when they are next, and what the user is told.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use chrono::Utc;
use url::Url;

use super::list;
use super::round::Round;
use crate::base::display::shorten;
use crate::base::error::{WrongCall, describe, wrong_call};
use crate::base::interrupt;
use crate::base::report::{self, count};
use crate::base::shard::Shard;
use crate::base::time::Moment;
use crate::crawler::PoliteClient;
use crate::stages::news::settings::PollSettings;
use crate::store::{Damage, Lease, Location, Role, Source, Store};
use crate::web;

const NO_SOURCES: &str = "no source is named. Give the URLs of feeds or home pages, a list of them, or an OPML file";

pub(crate) async fn run(location: Location, settings: &PollSettings) -> Result<()> {
    let mut named = list::gather(settings)?;
    let store = match named.is_empty() {
        true => Store::open(location.impatient()).await.map_err(|error| match error.is::<Damage>() {
            true => error,
            false => wrong_call(NO_SOURCES),
        })?,
        false => Store::open_or_create(location.impatient()).await?,
    };
    if settings.crawl.contact.is_none()
        && !settings.crawl.demo
        && !named.iter().all(|(url, _)| crate::web::is_loopback(url))
    {
        report::warn("site owners have no way to reach you. Pass --contact with a URL or an e-mail address");
    }
    let interrupted = interrupt::on_signal()?;
    loop {
        let polled =
            store.leased(Role::Crawl(Shard::WHOLE), async |lease| poll(&store, lease, &named, settings).await).await;
        // The store has the list now, and `forget` may shorten it.
        if polled.is_ok() {
            named.clear();
        }
        match polled {
            Err(error) if settings.watch && !error.is::<WrongCall>() => {
                report::say(format!("error: {}", describe(&error)))
            }
            done if !settings.watch || done.is_err() => return done,
            _ => {}
        }
        let sources = store.sources().await.unwrap_or_default();
        let next = sources.iter().filter(|source| source.is_listed).filter_map(|source| source.next_poll).min();
        let rest = next.and_then(|next| (next - Utc::now()).to_std().ok()).unwrap_or(settings.intervals[0]);
        if !interrupted.is_cancelled() {
            report::say(format!("The next poll is at {}", Moment(Utc::now() + rest)));
        }
        if interrupted.run_until_cancelled(tokio::time::sleep(rest)).await.is_none() {
            return Ok(());
        }
    }
}

async fn poll(
    store: &Store,
    lease: &mut Lease,
    named: &[(Url, Option<String>)],
    settings: &PollSettings,
) -> Result<()> {
    let (started, mut all) = (Instant::now(), store.sources().await?);
    let dropped = if named.is_empty() { Vec::new() } else { enlist(&mut all, named, settings.keeps_others) };
    let homes: Vec<Url> = all.iter().filter(|own| own.is_listed).filter_map(|own| own.url.parse().ok()).collect();
    if homes.iter().all(|url| web::is_demo(url) && !settings.crawl.demo) {
        return Err(wrong_call(NO_SOURCES));
    }
    // Those that are nearly due go along, or each would wake the poller by itself.
    let soon = Utc::now() + settings.intervals[0] / 5;
    let is_due = |own: &Source| own.is_listed && (!settings.only_due || own.next_poll.is_none_or(|next| next <= soon));
    let (due, mut all): (Vec<Source>, Vec<Source>) = all.into_iter().partition(is_due);
    if due.is_empty() {
        report::say(format!("None of {} is due", count(homes.len() as u64, "source")));
        warn_of(&dropped);
        return store.save_sources(all).await;
    }

    let (client, history) = PoliteClient::start(store, lease, &settings.crawl, &homes).await?;
    let mut round = Round::new(client, history, settings, due);
    let ended = interrupt::on_signal()?.run_until_cancelled(round.run()).await;
    round.count_pages(matches!(ended, Some(Ok(()))));
    let Round { client, mut sources, visits, articles, failed, .. } = round;
    // The items go first: a source that remembered its ETag without them would never send them again.
    let skipped = client.finish(lease).await?;
    let (mut new, mut problems) = (0, Vec::new());
    for (source, visit) in sources.iter_mut().zip(visits) {
        let Some(result) = visit.result else { continue };
        new += result.as_ref().unwrap_or(&0);
        problems.extend(result.as_ref().err().map(|problem| format!("{}: {}", source.url, shorten(problem, 300))));
        record(source, result, settings.intervals);
    }
    let polled = sources.len() as u64;
    all.extend(sources);
    // One that is due alone must not fail a cron job.
    let is_hopeless = problems.len() as u64 == polled && all.iter().all(|own| !own.is_listed || own.failures > 0);
    if is_hopeless {
        // A mistyped URL must not cost the list.
        all.iter_mut().for_each(|own| own.is_listed |= dropped.contains(&own.url));
    } else {
        warn_of(&dropped);
    }
    store.save_sources(all).await?;
    ended.transpose()?;

    let (time, found) = (report::elapsed(started.elapsed()), [count(new, "new item"), count(articles, "page")]);
    report::say(format!("Polled {} in {time}: {}, {} fetched", count(polled, "source"), found[0], found[1]));
    failed.print("failed");
    skipped.print("skipped");
    problems.iter().for_each(report::warn);
    if is_hopeless {
        bail!("no source could be read. Check the addresses above; `wordloom news sources` shows each one's health");
    }
    Ok(())
}

fn warn_of(dropped: &[String]) {
    if let Some(first) = dropped.first() {
        report::warn(format!(
            "this list replaces the last, so {} will not be polled any more, such as {first}. \
             They are `unlisted` in the table `sources`; to keep them, name them again with --add",
            count(dropped.len() as u64, "source"),
        ));
    }
}

/// Returns the URLs of those that are listed no longer.
fn enlist(all: &mut Vec<Source>, named: &[(Url, Option<String>)], keeps_others: bool) -> Vec<String> {
    let is_named = |source: &Source| named.iter().any(|(url, _)| source.url == url.as_str());
    let mut dropped = Vec::new();
    for source in all.iter_mut().filter(|own| own.is_listed && !keeps_others && !is_named(own)) {
        source.is_listed = false;
        dropped.push(source.url.clone());
    }
    for (url, name) in named {
        let place = all.iter().position(|source| source.url == url.as_str()).unwrap_or_else(|| {
            all.push(Source { url: url.to_string(), ..Source::default() });
            all.len() - 1
        });
        (all[place].is_listed, all[place].name) = (true, name.clone());
    }
    dropped
}

/// A source is asked twice as often after news, half as often after a failure, and somewhat less after silence.
fn record(source: &mut Source, result: Result<u64, String>, [least, most]: [Duration; 2]) {
    let (now, last) = (Utc::now(), Duration::from_secs_f64(source.interval_seconds));
    let interval = match &result {
        _ if source.last_poll.is_none() => 3 * least,
        Ok(0) => last.mul_f64(1.5),
        Ok(_) => last / 2,
        Err(_) => 2 * last,
    };
    let interval = interval.clamp(least, most);
    (source.last_poll, source.next_poll, source.interval_seconds) =
        (Some(now), Some(now + interval), interval.as_secs_f64());
    match result {
        Ok(new) => {
            (source.last_success, source.failures, source.error) = (Some(now), 0, None);
            (source.items, source.last_item) = (source.items + new, if new > 0 { Some(now) } else { source.last_item });
        }
        Err(problem) => (source.failures, source.error) = (source.failures + 1, Some(problem)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_follows_the_news_within_its_bounds() {
        let mut source = Source::default();
        let results = [Ok(5), Ok(0), Err("down"), Err("down"), Ok(1), Ok(1), Ok(1), Ok(1)];
        let intervals = results.map(|result| {
            record(&mut source, result.map_err(str::to_owned), [100, 1_000].map(Duration::from_secs));
            source.interval_seconds
        });
        assert_eq!(intervals, [300.0, 450.0, 900.0, 1_000.0, 500.0, 250.0, 125.0, 100.0]);
        assert_eq!((source.items, source.failures), (9, 0));
    }
}
