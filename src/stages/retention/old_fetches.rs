//! Removes the fetches that are older than a cutoff, but for each URL's current one.

use std::collections::HashMap;

use anyhow::Result;
use chrono::{DateTime, Utc};

use super::Remover;
use crate::base::report;
use crate::store::fetches::{Detail, Reader};
use crate::store::{CannotWrite, Lease, again_if_gone, layout};
use crate::web::fetch::{Fetch, Kind};
use crate::web::url_hash;

pub(super) async fn remove(
    remover: &mut Remover<'_>,
    kind: Kind,
    cutoff: DateTime<Utc>,
    lease: &mut Lease,
) -> Result<()> {
    let store = remover.store;
    remover.remove_surplus(kind).await?;
    let read = async || {
        let files = store.fetch_files(&kind.folder()).await?;
        let settled = lease.of_no_running_job(files.clone()).await?;
        // A URL's newest answer and its newest whole one, which are all that `documents` may need.
        let mut current = HashMap::<u64, [i64; 2]>::new();
        let mut note = |row: Fetch| {
            if row.is_answer() {
                let times = current.entry(url_hash(&row.url)).or_insert([i64::MIN; 2]);
                *times = [times[0].max(row.time), if row.error.is_none() { times[1].max(row.time) } else { times[1] }];
            }
        };
        for file in &files {
            Reader::each(store, file, Detail::Headers, &mut note).await?;
        }
        Ok((settled, current))
    };
    let (mut files, current) = again_if_gone(read).await?;
    let goes = |row: &Fetch| {
        let is_current =
            row.is_answer() && current.get(&url_hash(&row.url)).is_none_or(|times| times.contains(&row.time));
        row.time < cutoff.timestamp_micros() && !is_current
    };
    // A file is written anew before the old one goes. On a full disk, those that fit make room for the others.
    let (what, before) = (format!("old fetches in `{}`", kind.folder()), remover.removed.total());
    let mut is_marked = kind != Kind::Page || remover.is_dry;
    while !files.is_empty() {
        let (tried, mut failure) = (files.len(), None);
        for file in std::mem::take(&mut files) {
            match remover.remove_fetches(&file, Detail::Headers, &what, &goes).await {
                Err(error) if CannotWrite::is_for_room(&error) => {
                    failure = Some(error);
                    files.push(file);
                }
                done => done?,
            }
            if !is_marked && remover.removed.total() > before {
                is_marked = store.mark_pruned_before(cutoff).await.is_ok();
            }
        }
        if let Some(error) = failure.filter(|_| files.len() == tried) {
            if store.files(&layout::CANDIDATES.into()).await?.is_empty() {
                return Err(error.context("the disk is too full to write a file of fetches again without its old ones"));
            }
            report::warn(
                "the disk is full, so the keyword candidates go to make room. The next `extract` finds them again",
            );
            store.drop_candidates().await?;
        }
    }
    if !is_marked && remover.removed.total() > before {
        store.mark_pruned_before(cutoff).await?;
    }
    Ok(())
}
