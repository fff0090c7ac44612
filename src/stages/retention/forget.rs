//! Removes a site: its fetches, and its rows in all that was extracted from them. What counted it is marked to be rebuilt.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail};

use super::{Remover, extracted};
use crate::base::report;
use crate::base::suggest::did_you_mean;
use crate::store::fetches::{Detail, Reader};
use crate::store::{Lease, Role, Store, layout};
use crate::web::decompress::decompress;
use crate::web::fetch::{Fetch, Kind, SOURCE_HEADER};
use crate::web::{self, HostPattern, host_of, sitemap};

/// It also finishes one that was cut short.
pub(crate) async fn run(store: &Store, asked: &[HostPattern], is_dry: bool) -> Result<()> {
    let unfinished = store.hosts_being_forgotten().await?;
    let hosts = &[asked, &unfinished].concat();
    let mut remover = Remover::new(store, is_dry);
    let is_theirs = |url: &str| host_of(url).is_some_and(|host| hosts.iter().any(|pattern| pattern.matches(&host)));
    let (mut marked, mut is_known) = (0, false);
    let job = async |lease: &mut Lease| {
        lease.sweep(is_dry).await?;
        // Damage stops it here, before anything is changed.
        for kind in Kind::TABLES {
            remover.remove_surplus(kind).await?;
        }
        let surplus = remover.removed.total();
        // Fetches go last, so that a run which is killed finds the site again.
        if !is_dry {
            store.begin_forgetting(hosts).await?;
            let listed = listed_by(store, &is_theirs).await?;
            marked = extracted::remove(store, &is_theirs, &listed).await?;
        }
        let (theirs, others): (Vec<_>, Vec<_>) =
            store.sources().await?.into_iter().partition(|source| is_theirs(&source.url));
        // A site's feed may be on another host, and another site's feed may carry its articles.
        let goes = |row: &Fetch| {
            is_theirs(&row.url)
                || (row.kind == Kind::Item && row.headers.get(SOURCE_HEADER).is_some_and(is_theirs))
                || (row.kind == Kind::Feed && theirs.iter().any(|source| source.feed.as_ref() == Some(&row.url)))
                || (matches!(row.kind, Kind::Feed | Kind::Sitemap | Kind::SitemapIndex) && lists_any(row, &is_theirs))
        };
        for kind in Kind::TABLES {
            let detail = if matches!(kind, Kind::Feed | Kind::Sitemap) { Detail::Whole } else { Detail::Headers };
            for file in store.fetch_files(&kind.folder()).await? {
                remover.remove_fetches(&file, detail, &format!("fetches in `{}`", kind.folder()), &goes).await?;
            }
        }
        theirs.iter().for_each(|source| remover.removed.add("sources of news", &source.url));
        let mut engines = store.known_engines().await?;
        let their_engines = engines.remove(is_theirs);
        their_engines.iter().for_each(|url| remover.removed.add("notes on search engines", url));
        is_known = remover.removed.total() + marked > surplus || asked.is_empty() || !unfinished.is_empty();
        if is_dry {
            return Ok(());
        } else if !is_known {
            return store.end_forgetting().await;
        }
        if !theirs.is_empty() {
            store.save_sources(others).await?;
        }
        if !their_engines.is_empty() {
            store.save_known_engines(&engines).await?;
        }
        // The marks would keep its archives from being imported again, and nobody can tell what the other files hold.
        for folder in [layout::imports(), layout::SCRATCH.into(), layout::QUARANTINE.into()] {
            store.delete_below(&folder).await?;
        }
        // With no page left, no later graph could take the place of these.
        if store.reading_names().await?.is_empty() {
            for snapshot in store.snapshots().await? {
                remover.removed.add("snapshots, since no page is left", snapshot.label());
            }
            for folder in [layout::GRAPHS, layout::EXTRACTS, layout::CANDIDATES, layout::READINGS] {
                store.delete_below(&folder.into()).await?;
            }
        }
        store.end_forgetting().await
    };
    store.leased(Role::Forget, job).await?;
    if !is_known {
        bail!("the store has no fetch from that host.{}", suggestion(store, hosts).await?);
    }
    report::say(format!("{} {}", if is_dry { "A dry run on" } else { "Forgot the site in" }, store.location()));
    remover.print();
    if !is_dry {
        report::say("To keep a crawl from fetching it again, use --exclude.");
    }
    Ok(())
}

/// The URLs on other hosts that the site's feeds gave a text.
async fn listed_by(store: &Store, is_theirs: &(dyn Fn(&str) -> bool + Sync)) -> Result<HashSet<String>> {
    let mut urls = HashSet::new();
    for file in store.fetch_files(&layout::items()).await? {
        let note = |row: Fetch| {
            if row.headers.get(SOURCE_HEADER).is_some_and(is_theirs) && !is_theirs(&row.url) {
                urls.insert(row.url);
            }
        };
        Reader::each(store, &file, Detail::Headers, note).await?;
    }
    Ok(urls)
}

/// Whether a feed or a sitemap names one of the site's URLs, in whatever element.
fn lists_any(row: &Fetch, is_theirs: &dyn Fn(&str) -> bool) -> bool {
    let body = decompress(row.body.clone().unwrap_or_default(), "gzip, gzip", sitemap::MAX_BYTES).bytes;
    let text = web::decode_file(&body).replace("\\/", "/");
    let host_after =
        |(place, _)| text[place + 2..].split(|c: char| !c.is_alphanumeric() && !"-._:[]".contains(c)).next();
    text.match_indices("//").filter_map(host_after).any(|host| is_theirs(&format!("http://{host}/")))
}

async fn suggestion(store: &Store, hosts: &[HostPattern]) -> Result<String> {
    let mut known = BTreeSet::new();
    for file in store.fetch_files(&layout::pages()).await? {
        Reader::each(store, &file, Detail::Headers, |row: Fetch| known.extend(host_of(&row.url))).await?;
    }
    let hint = match hosts.first() {
        Some(HostPattern::Name(name) | HostPattern::Below(name)) => did_you_mean(name, known),
        _ => String::new(),
    };
    Ok(if hint.is_empty() { " `SELECT DISTINCT host FROM pages` lists the hosts.".to_owned() } else { hint })
}
