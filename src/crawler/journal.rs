//! Puts fetches in the store every few seconds, and merges the small files that this makes.

use std::time::Duration;

use anyhow::{Context, Result};
use tokio::time::{Instant, sleep};

use crate::base::error::describe;
use crate::base::report;
use crate::store::fetches::{PageWriter, rewrite};
use crate::store::{Lease, Role, Store};
use crate::web::fetch::{Fetch, Kind};

pub(super) const UNSAVED: &str = "the last seconds of fetches are not saved, and the next run makes them again";

/// What a hard kill can lose. The first flushes come sooner, so that even a short run gets somewhere.
const FLUSH_EVERY: Duration = Duration::from_secs(15);
const FIRST_FLUSH: Duration = Duration::from_secs(1);
/// A full disk seldom mends itself.
const FOLDER_PATIENCE: Duration = Duration::from_secs(20);
const FLUSHES_PER_MERGE: usize = 32;

pub(super) struct Journal {
    store: Store,
    id: String,
    patience: Duration,
    /// In the order of `Kind::TABLES`.
    writers: [PageWriter; Kind::TABLES.len()],
    interval: Duration,
    /// When the oldest unsaved row must be saved.
    due: Option<Instant>,
    flushes: usize,
    /// Stays set if a merge is cancelled. Its file may still land, so no other may start.
    is_merging: bool,
}

impl Journal {
    pub(super) fn new(store: &Store, id: &str, patience: Duration) -> Self {
        Self {
            store: store.clone(),
            id: id.to_owned(),
            patience: if store.is_remote() { patience } else { patience.min(FOLDER_PATIENCE) },
            writers: Kind::TABLES.map(|kind| PageWriter::new(store, kind.folder(), id)),
            interval: FIRST_FLUSH,
            due: None,
            flushes: 0,
            is_merging: false,
        }
    }

    pub(super) fn add(&mut self, row: Fetch) -> Result<()> {
        tracing::debug!(target: "wordloom::fetch", status = row.status, error = row.error.as_deref(), "{}", row.url);
        self.due.get_or_insert_with(|| Instant::now() + self.interval);
        match row.kind {
            Kind::Page => self.writers[0].add(row),
            Kind::Robots => self.writers[1].add(row),
            Kind::Sitemap | Kind::SitemapIndex => self.writers[2].add(row),
            Kind::Feed => self.writers[3].add(row),
            Kind::Item => self.writers[4].add(row),
            Kind::Image => self.writers[5].add(row),
        }
    }

    pub(super) fn due(&self) -> Option<Instant> {
        self.due
    }

    pub(super) fn has_unsaved(&self) -> bool {
        self.due.is_some()
    }

    pub(super) fn is_due(&self) -> bool {
        self.due.is_some_and(|due| due <= Instant::now()) || self.writers.iter().any(PageWriter::is_full)
    }

    pub(super) fn bytes_written(&self) -> u64 {
        self.writers[0].bytes_written()
    }

    pub(super) async fn flush(&mut self) -> Result<()> {
        for writer in &mut self.writers {
            writer.flush().await?;
        }
        self.due = None;
        Ok(())
    }

    /// Nothing is fetched while this waits for the store, so an outage loses no more than a kill.
    pub(super) async fn flush_patiently(&mut self) -> Result<()> {
        let (started, mut failures) = (Instant::now(), 0);
        while let Err(error) = self.flush().await {
            if started.elapsed() >= self.patience {
                return Err(error).context(UNSAVED);
            }
            if failures == 0 {
                let patience = report::elapsed(self.patience);
                report::warn(format!("{}. The crawl waits for the store, for up to {patience}", describe(&error)));
            }
            failures += 1;
            sleep(Duration::from_secs(failures.min(5))).await;
        }
        if failures > 0 {
            report::say("The store is back, and nothing is lost.");
        }
        self.interval = FLUSH_EVERY.min(2 * self.interval);
        self.flushes += 1;
        if self.flushes.is_multiple_of(FLUSHES_PER_MERGE) {
            self.is_merging = true;
            warn_of(self.merge_own().await);
            self.is_merging = false;
        }
        Ok(())
    }

    /// At the end of a run: merges its files, and then those that earlier runs left.
    pub(super) async fn merge_small_files(&self, lease: &mut Lease) {
        let both = async {
            self.merge_own().await?;
            rewrite::compact_all(&self.store, lease).await
        };
        if !self.is_merging {
            warn_of(both.await);
        }
    }

    async fn merge_own(&self) -> Result<()> {
        let merge = async |_: &mut Lease| {
            for folder in Kind::TABLES.map(Kind::folder) {
                let mut files = self.store.fetch_files(&folder).await?;
                files.retain(|file| file.location.filename().is_some_and(|name| name.starts_with(&self.id)));
                rewrite::compact(&self.store, files, 2).await?;
            }
            Ok(())
        };
        self.store.leased_if_free(Role::Merge, merge).await.map(drop)
    }
}

fn warn_of(merged: Result<()>) {
    if let Err(error) = merged {
        report::warn(format!("small files are left for a later crawl to merge: {}", describe(&error)));
    }
}
