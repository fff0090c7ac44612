//! The sources of news, and how each has fared. Losing this file loses no item.

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::{Store, layout};
use crate::web::Validators;
use crate::web::fetch::Fetch;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SourceKind {
    Feed,
    /// It has no feed, so its page's links are fetched.
    Site,
}

/// A listing that the home page of a source without a feed links to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Section {
    pub(crate) link: String,
    /// Where that leads, which the validators are for.
    pub(crate) url: String,
    #[serde(flatten)]
    pub(crate) validators: Validators,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Source {
    /// As the user gave it.
    pub(crate) url: String,
    /// By the user's list.
    pub(crate) name: Option<String>,
    /// By its feed.
    pub(crate) title: Option<String>,
    /// Whether the last list had it.
    pub(crate) is_listed: bool,
    pub(crate) kind: Option<SourceKind>,
    pub(crate) feed: Option<String>,
    /// The URL that the validators are for.
    pub(crate) fetched_at: Option<String>,
    #[serde(flatten)]
    pub(crate) validators: Validators,
    pub(crate) sections: Vec<Section>,
    /// The feed that was read last, if that left no item for later.
    pub(crate) whole_feed: Option<String>,
    pub(crate) items: u64,
    pub(crate) last_item: Option<DateTime<Utc>>,
    pub(crate) last_poll: Option<DateTime<Utc>>,
    pub(crate) last_success: Option<DateTime<Utc>>,
    pub(crate) next_poll: Option<DateTime<Utc>>,
    pub(crate) interval_seconds: f64,
    /// In a row.
    pub(crate) failures: u64,
    pub(crate) error: Option<String>,
}

impl Source {
    /// The next request is conditional on this answer, or with none, not at all.
    pub(crate) fn remember(&mut self, row: Option<&Fetch>) {
        self.fetched_at = row.map(|row| row.url.clone());
        self.validators = row.map(|row| row.headers.validators()).unwrap_or_default();
    }

    /// Some of its links are still to be fetched, and an answer of "unchanged" would hide them.
    pub(crate) fn ask_in_full_next_time(&mut self) {
        self.remember(None);
        self.sections.iter_mut().for_each(|own| own.validators = Validators::default());
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Object { sources: Vec<Source> },
    Format1(Vec<Source>),
}

impl Store {
    pub(crate) async fn sources(&self) -> Result<Vec<Source>> {
        let stored = self.read_json(&layout::sources()).await?;
        Ok(stored.map(|(Stored::Object { sources } | Stored::Format1(sources))| sources).unwrap_or_default())
    }

    pub(crate) async fn save_sources(&self, mut sources: Vec<Source>) -> Result<()> {
        sources.sort_by(|a, b| a.url.cmp(&b.url));
        self.write_json(&layout::sources(), &Stored::Object { sources }).await
    }
}
