//! The manifest of `graph`, and how a user's word chooses one.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail};
use chrono::{DateTime, NaiveTime, Utc};
use object_store::path::Path;
use serde::{Deserialize, Serialize};

use crate::base::display::shorten;
use crate::base::error::wrong_call;
use crate::base::suggest::did_you_mean;
use crate::base::time::{Moment, Period};
use crate::store::{Store, layout};

/// One state of `words`, `edges` and the tables that are made from them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub(crate) id: String,
    pub(crate) name: Option<String>,
    pub(crate) created: DateTime<Utc>,
    /// The id of the extraction that it counts.
    pub(crate) extraction: String,
    #[serde(rename = "where")]
    pub(crate) filter: Option<String>,
    pub(crate) as_of: Option<Moment>,
    /// With any, its table `topical` has the documents that passed.
    #[serde(default, skip_serializing_if = "TopicFilter::is_empty")]
    pub(crate) topics: TopicFilter,
    pub(crate) period: Option<Period>,
    #[serde(flatten)]
    pub(crate) pruning: Pruning,
    pub(crate) counts_only: bool,
    /// Whether it has `word_index` and `page_index`.
    #[serde(default)]
    pub(crate) has_index: bool,
    /// Whether it has `non_neighbours`.
    #[serde(default)]
    pub(crate) has_non_neighbours: bool,
    /// The ingredients that its score leaves out.
    pub(crate) without: Vec<Ingredient>,
    /// The commonest among its documents.
    pub(crate) language: Option<String>,
    pub(crate) documents: u64,
    /// For a period, a digest of all that it was built from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) basis: Option<String>,
    /// The size of each table that it has.
    pub(crate) rows: BTreeMap<String, u64>,
    #[serde(default)]
    pub(crate) dropped: Dropped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pruning {
    pub(crate) min_pages: u32,
    /// A keyword of fewer pages stays if this many passages use it. Only by default, and only in a scored graph.
    pub(crate) or_passages: Option<u32>,
    pub(crate) min_count: u32,
    /// Pairs that only links join are dropped. Only by default, and only among many documents that have prose.
    pub(crate) must_meet: bool,
}

/// By pruning.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Dropped {
    pub(crate) words: u64,
    /// Of the words that stay.
    pub(crate) pairs: u64,
}

/// A part of the score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Ingredient {
    Passages,
    Pages,
    Links,
    Similarity,
    Headings,
    HubDamping,
    HostDamping,
    RepeatDamping,
}

impl Ingredient {
    pub(crate) const ALL: [Self; 8] = {
        use Ingredient::*;
        [Passages, Pages, Links, Similarity, Headings, HubDamping, HostDamping, RepeatDamping]
    };

    /// As `--without` takes it.
    pub(crate) fn name(self) -> &'static str {
        ["passages", "pages", "links", "similarity", "headings", "hub-damping", "host-damping", "repeat-damping"]
            [self as usize]
    }
}

/// Which documents a graph counts, by their best topic.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TopicFilter {
    pub(crate) only: Vec<String>,
    pub(crate) except: Vec<String>,
}

impl TopicFilter {
    pub(crate) fn is_empty(&self) -> bool {
        self.only.is_empty() && self.except.is_empty()
    }

    /// As in `sport-music` or `not-sport`.
    pub(crate) fn name(&self) -> String {
        self.only
            .iter()
            .cloned()
            .chain(self.except.iter().map(|own| format!("not-{own}")))
            .collect::<Vec<_>>()
            .join("-")
            .to_lowercase()
    }
}

impl Snapshot {
    /// What `--snapshot` takes for it.
    pub(crate) fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }

    /// What people call it.
    pub(crate) fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.created.format("%F %R").to_string())
    }

    /// The time that it shows.
    pub(crate) fn time(&self) -> DateTime<Utc> {
        let start = self.period.as_ref().map(|period| period.start.and_time(NaiveTime::MIN).and_utc());
        start.or(self.as_of.map(|moment| moment.0)).unwrap_or(self.created)
    }

    /// Chooses among snapshots that are listed newest first: by name or id, and else by one of the standing names.
    pub(crate) fn choose<'a>(snapshots: &'a [Self], wanted: Option<&str>) -> Result<&'a Self> {
        let mut unnamed = snapshots.iter().filter(|snapshot| snapshot.name.is_none());
        let given = wanted.and_then(|wanted| snapshots.iter().find(|own| own.label() == wanted || own.id == wanted));
        let names: Vec<&str> = snapshots.iter().filter_map(|snapshot| snapshot.name.as_deref()).collect();
        let chosen = given.or_else(|| match wanted {
            None | Some("main") => unnamed.next(),
            Some("previous") => unnamed.nth(1),
            Some("last") => snapshots.first(),
            Some(text) => Moment::ago(text).and_then(|then| unnamed.find(|snapshot| snapshot.created <= then.0)),
        });
        chosen.ok_or_else(|| match wanted {
            _ if snapshots.is_empty() => anyhow!("the store has no graph yet. Run `wordloom graph`."),
            None | Some("main") => anyhow!(
                "the store has only named snapshots. Run `wordloom graph`, or pass --snapshot with one of: {}",
                shorten(&names.join(", "), 300)
            ),
            Some(wanted) if wanted == "previous" || Moment::ago(wanted).is_some() => wrong_call(format!(
                "no snapshot without a name is as old as `{wanted}`. \
                 `wordloom status` lists the snapshots, and `wordloom graph --as-of TIME` builds one of the past."
            )),
            Some(wanted) => wrong_call(format!(
                "there is no snapshot `{wanted}`.{} `wordloom status` lists them.",
                did_you_mean(wanted, &names)
            )),
        })
    }

    pub(crate) fn folder(&self) -> Path {
        layout::graph(&self.id)
    }

    pub(crate) fn table(&self, name: &str) -> Path {
        self.folder().join(name)
    }
}

impl Store {
    /// Every complete snapshot, newest first, without those whose name was used again.
    pub(crate) async fn snapshots(&self) -> Result<Vec<Snapshot>> {
        self.relist_snapshots(&[]).await
    }

    /// With those too.
    pub(crate) async fn every_snapshot(&self) -> Result<Vec<Snapshot>> {
        self.manifests(layout::GRAPHS).await
    }

    /// As `snapshots`, without reading these manifests again.
    pub(crate) async fn relist_snapshots(&self, known: &[Snapshot]) -> Result<Vec<Snapshot>> {
        let mut snapshots: Vec<Snapshot> = Vec::new();
        for folder in self.runs(layout::GRAPHS).await? {
            let manifest = match known.iter().find(|own| Some(own.id.as_str()) == folder.filename()) {
                Some(known) => Some(known.clone()),
                None => self.manifest(&folder).await?,
            };
            if let Some(snapshot) = manifest
                && snapshot.folder() == folder
                && (snapshot.name.is_none() || snapshots.iter().all(|newer| newer.name != snapshot.name))
            {
                snapshots.push(snapshot);
            }
        }
        Ok(snapshots)
    }

    /// The snapshot with this name or id, or else the newest that has no name.
    pub(crate) async fn newest_snapshot(&self, wanted: Option<&str>) -> Result<Option<Snapshot>> {
        let is_wanted =
            |snapshot: &Snapshot| snapshot.name.as_deref() == wanted || Some(snapshot.id.as_str()) == wanted;
        self.newest(layout::GRAPHS, is_wanted).await
    }

    /// The same, or one with a standing name, or an error that says what there is.
    pub(crate) async fn snapshot(&self, wanted: Option<&str>) -> Result<Snapshot> {
        if let Some(snapshot) = self.newest_snapshot(wanted).await? {
            return Ok(snapshot);
        }
        let snapshots = self.snapshots().await?;
        if snapshots.is_empty() {
            bail!("the store at {} has no graph yet. Run `wordloom graph`.", self.location);
        }
        Snapshot::choose(&snapshots, wanted).cloned()
    }
}
