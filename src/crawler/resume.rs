//! Rebuilds a crawl's state from the stored fetches, a batch at a time.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use object_store::ObjectMeta;
use object_store::path::Path;
use url::Url;

use super::frontier::{Earlier, Frontier, Source};
use super::owed_pauses::OwedPauses;
use super::scope::Scope;
use crate::base::report;
use crate::crawler::settings::CrawlSettings;
use crate::store::fetches::{Detail, Reader};
use crate::store::{Store, is_gone};
use crate::web::fetch::{Fetch, Kind};
use crate::web::{self, url_hash};

pub(super) struct Restored {
    pub(super) frontier: Frontier,
    pub(super) owed: OwedPauses,
    /// Whether earlier runs stored a page within the scope.
    pub(super) had_pages: bool,
    /// Those that were read.
    pub(super) files: HashSet<Path>,
}

pub(super) async fn restore(
    store: &Store,
    settings: &CrawlSettings,
    seeds: &[Url],
    was_killed: bool,
) -> Result<Restored> {
    loop {
        match read_all(store, settings, seeds, was_killed).await {
            // Another shard merged its files meanwhile.
            Err(error) if is_gone(&error) => {}
            result => return result.with_context(|| format!("cannot resume from {}", store.location())),
        }
    }
}

async fn read_all(store: &Store, settings: &CrawlSettings, seeds: &[Url], was_killed: bool) -> Result<Restored> {
    let mut files: Vec<(Kind, ObjectMeta)> = Vec::new();
    for kind in Kind::CRAWLED {
        store.finish_replacing(&kind.folder()).await?;
        files.extend(store.fetch_files(&kind.folder()).await?.into_iter().map(|file| (kind, file)));
    }
    let scope = Scope::new(settings, seeds);
    let (mut owed, mut past) = (OwedPauses::new(settings, was_killed), Past::default());
    for (kind, file) in &files {
        let detail = if *kind == Kind::Robots { Detail::Whole } else { Detail::Headers };
        let note = |row: Fetch| {
            if let Some(url) = Url::parse(&row.url).ok().filter(|url| scope.is_own(url)) {
                owed.note(&url, &row);
                past.note(&url, &row, &scope, settings);
            }
        };
        Reader::each(store, file, detail, note).await?;
    }
    if past.has_demo && !settings.demo {
        report::warn(
            "this store holds the demo's pages, which will be in the graph too. For a store of its own, pass --store (STORE= with make)",
        );
    }

    let mut frontier = Frontier::new(scope, settings.cuts_traps, settings.memory / 2);
    let mut uncounted = past.settle(&mut frontier, settings);
    seeds.iter().for_each(|seed| frontier.offer(seed.as_str(), 0, false));
    for (_, file) in &files {
        let follow = |row: Fetch| {
            let is_first_answer = row.is_answer() && uncounted.remove(&url_hash(&row.url));
            if let Some(depth) = row.depth.filter(|_| settings.refresh_after.is_some()) {
                frontier.offer(&row.url, depth, row.kind != Kind::Page);
            }
            frontier.follow(&row, Source::EarlierRun, is_first_answer);
        };
        Reader::each(store, file, Detail::Links, follow).await?;
    }
    let files = files.into_iter().map(|(_, file)| file.location).collect();
    Ok(Restored { frontier, owed, had_pages: past.had_pages, files })
}

/// What earlier runs found at each URL.
#[derive(Default)]
struct Past {
    answered: HashSet<u64>,
    /// The URLs that may be fetched again, with the time of their newest answer.
    earlier: HashMap<u64, (Earlier, i64)>,
    had_pages: bool,
    has_demo: bool,
}

impl Past {
    fn note(&mut self, url: &Url, row: &Fetch, scope: &Scope, settings: &CrawlSettings) {
        // An imported page's links are not followed, so it is fetched like any other.
        if row.depth.is_none() {
            return;
        }
        let (hash, is_answer) = (url_hash(&row.url), row.is_answer() && row.error.is_none());
        let is_page = row.kind == Kind::Page && row.succeeded() && row.redirect_to.is_none();
        self.had_pages = self.had_pages || (is_answer && is_page && scope.contains(url));
        self.has_demo |= web::is_demo(url);
        if is_answer {
            self.answered.insert(hash);
        }
        if !is_answer || settings.refresh_after.is_some() {
            let (earlier, answered_at) = self.earlier.entry(hash).or_default();
            earlier.last_time = earlier.last_time.max(row.time);
            if is_answer && row.time >= *answered_at {
                earlier.validators = if row.succeeded() { row.headers.validators() } else { Default::default() };
                earlier.has_answer = true;
                *answered_at = row.time;
            }
        }
    }

    /// Tells the frontier what is done and what is to be fetched again. Returns the URLs that have an answer.
    fn settle(&mut self, frontier: &mut Frontier, settings: &CrawlSettings) -> HashSet<u64> {
        let stale_until =
            settings.refresh_after.map(|age| chrono::Utc::now().timestamp_micros() - age.as_micros() as i64);
        let is_due = |hash: &u64, earlier: &Earlier| {
            !self.answered.contains(hash) || stale_until.is_some_and(|time| earlier.last_time <= time)
        };
        let earlier = std::mem::take(&mut self.earlier).into_iter().map(|(hash, (earlier, _))| (hash, earlier));
        frontier.earlier = earlier.filter(|(hash, earlier)| is_due(hash, earlier)).collect();
        for hash in &self.answered {
            if !frontier.earlier.contains_key(hash) {
                frontier.mark_done(*hash);
            }
        }
        std::mem::take(&mut self.answered)
    }
}
