//! `crawl --images`: after the pages, fetches the main pictures of all that are stored and in scope.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;
use url::Url;

use crate::base::interrupt;
use crate::base::report::{self, Progress, Tally, count};
use crate::base::shard::Shard;
use crate::crawler::settings::{CrawlSettings, ImageLimits, ScopeKind};
use crate::crawler::{Delivery, PoliteClient, Scope};
use crate::parse::page;
use crate::store::fetches::{Detail, Reader};
use crate::store::{Lease, Store, is_gone, layout};
use crate::web::fetch::{Fetch, Kind};
use crate::web::{end_of_redirects, url_hash};

/// What earlier runs found.
#[derive(Default)]
struct Stored {
    answered: HashSet<u64>,
    redirects: HashMap<u64, String>,
    failed: HashSet<u64>,
    /// The declared sizes of those that were too large.
    oversized: HashMap<u64, usize>,
}

impl Extend<Fetch> for Stored {
    fn extend<I: IntoIterator<Item = Fetch>>(&mut self, rows: I) {
        for row in rows.into_iter().filter(|row| row.kind == Kind::Image) {
            let (hash, size) = (url_hash(&row.url), row.headers.get("content-length").and_then(|own| own.parse().ok()));
            match size.filter(|_| row.truncated) {
                _ if !row.is_answer() || row.error.is_some() => self.failed.extend([hash]),
                Some(size) => self.oversized.extend([(hash, size)]),
                None => {
                    self.answered.insert(hash);
                    self.redirects.extend(row.redirect_to.map(|target| (hash, target)));
                }
            }
        }
    }
}

impl Stored {
    fn wanted<'a>(&'a self, url: &'a str) -> Option<&'a str> {
        Some(end_of_redirects(&self.redirects, url)).filter(|end| !self.answered.contains(&url_hash(end)))
    }
}

pub(super) async fn fetch(
    store: &Store,
    lease: &mut Lease,
    pages: &CrawlSettings,
    seeds: &[Url],
    limits: ImageLimits,
    time_left: Duration,
) -> Result<()> {
    // Pictures are mostly on other hosts.
    let settings = CrawlSettings {
        fetches_images: true,
        scope: ScopeKind::Web,
        include: Vec::new(),
        reads_sitemaps: false,
        max_pages: limits.most,
        max_body: limits.bytes,
        max_depth: 1,
        ..pages.clone()
    };
    let (started, (mut client, mut stored)) =
        (Instant::now(), PoliteClient::start::<Stored>(store, lease, &settings, seeds).await?);
    stored.answered.extend(stored.oversized.iter().filter(|(_, size)| **size > limits.bytes).map(|(hash, _)| *hash));
    let (scope, mut fetched, mut failed) = (Scope::new(pages, seeds), 0, Tally::default());
    let work = async {
        while let Err(error) = ask_for_all(store, &scope, &stored, &mut client).await {
            // Another shard has merged its files.
            if !is_gone(&error) {
                return Err(error);
            }
        }
        let mut progress = Progress::start("crawl", "pictures", None);
        while let Some(Delivery { mut row, will_retry }) = client.next().await? {
            match () {
                () if will_retry || row.redirect_to.is_some() => {}
                () if !row.succeeded() || row.error.is_some() => failed.add(&row.problem(), &row.url),
                () if row.truncated => failed.add("over --max-image-size", &row.url),
                () => fetched += 1,
            }
            row.kind = Kind::Image;
            progress.advance(1);
            client.save(row)?;
        }
        Ok(())
    };
    let ended = interrupt::on_signal()?.run_until_cancelled(tokio::time::timeout(time_left, work)).await;
    let (is_done, skipped) = (matches!(ended, Some(Ok(_))) && !client.has_work(), client.finish(lease).await?);
    ended.and_then(Result::ok).transpose()?;
    let (time, folder) = (report::elapsed(started.elapsed()), store.address(&layout::images()));
    report::say(format!("Fetched {} in {time}, into {folder}", count(fetched, "picture")));
    failed.print("failed");
    skipped.print("skipped");
    if !is_done {
        report::say("Some pictures are left. Run the same command to go on.");
    } else if settings.shard != Shard::WHOLE {
        report::say("A shard fetches the pictures on its own domains. If other shards store more pages, run it again.");
    }
    Ok(())
}

async fn ask_for_all(store: &Store, scope: &Scope, stored: &Stored, client: &mut PoliteClient<'_>) -> Result<()> {
    let pictures = |row: &Fetch| {
        let is_own = row.succeeded() && Url::parse(&row.url).is_ok_and(|url| scope.contains(&url));
        let body = row.body.as_deref().filter(|_| is_own);
        body.map(|body| page::read_page(&row.url, &row.headers, body).into_pictures()).unwrap_or_default()
    };
    // These go last, or they could use up --max-images in every run.
    let mut again = BTreeSet::new();
    for file in store.fetch_files(&layout::pages()).await? {
        let mut reader = Reader::open(store, &file, Detail::Whole).await?;
        while let Some(rows) = reader.next().await? {
            let urls: Vec<String> = rows.par_iter().flat_map_iter(pictures).collect();
            for url in urls.iter().filter_map(|url| stored.wanted(url)) {
                if stored.failed.contains(&url_hash(url)) { again.extend([url.to_owned()]) } else { client.ask(url, 1) }
            }
        }
    }
    again.iter().for_each(|url| client.ask(url, 1));
    Ok(())
}
