//! Tells which pages of an import the store lacks, so that importing again adds only what changed.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use object_store::path::Path;
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::engine::{self, Engine, sql_file};
use crate::web;
use crate::web::fetch::Fetch;

/// URLs and bodies are kept as hashes.
#[derive(Default)]
pub(super) struct Changes {
    newest: HashMap<u64, u64>,
    older: HashSet<(u64, u64)>,
    offered: HashSet<u64>,
    /// Older bodies that came again. A file that repeats a URL brings the newest one later.
    held: BTreeMap<u64, Fetch>,
}

impl Changes {
    /// `folder` is a table of fetches.
    pub(super) async fn against(engine: &Engine, folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Stored {
            key: String,
            digest: String,
            is_newest: bool,
        }
        engine.add_fetch_table("pages", folder).await?;
        engine.add_view(sql_file!("1_extract/responses"), &[]).await?;
        let mut changes = Self::default();
        let note = |row: Stored| {
            let (key, body) = (xxh3_64(row.key.as_bytes()), xxh3_64(row.digest.as_bytes()));
            if row.is_newest {
                changes.newest.insert(key, body);
            } else {
                changes.older.insert((key, body));
            }
        };
        engine::for_each_row(engine.query(sql_file!("queries/import/stored"), &[]).await?, note).await?;
        Ok(changes)
    }

    pub(super) fn was_offered(&self, url: &str) -> bool {
        self.offered.contains(&web::url_hash(url))
    }

    pub(super) fn would_replace(&self, row: &Fetch) -> bool {
        let stored = self.newest.get(&web::url_hash(&row.url));
        stored.is_some_and(|body| *body != xxh3_64(row.digest().unwrap_or_default().as_bytes()))
    }

    /// Gives the row back if it is to be stored now.
    pub(super) fn offer(&mut self, row: Fetch) -> Option<Fetch> {
        let (key, body) = (web::url_hash(&row.url), xxh3_64(row.digest().unwrap_or_default().as_bytes()));
        self.offered.insert(key);
        self.held.remove(&key);
        if self.newest.get(&key) == Some(&body) {
            None
        } else if self.older.contains(&(key, body)) {
            self.held.insert(key, row);
            None
        } else {
            self.newest.insert(key, body);
            Some(row)
        }
    }

    /// The pages that went back to an older body.
    pub(super) fn take_held(&mut self) -> impl Iterator<Item = Fetch> + use<> {
        std::mem::take(&mut self.held).into_values()
    }
}
