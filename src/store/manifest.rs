//! Manifests. Each is written last, so its presence is what makes a result exist.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail};
use chrono::{DateTime, NaiveTime, Utc};
use object_store::path::Path;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Store, layout};
use crate::error::wrong_call;
use crate::settings::{ExtractSettings, Ingredient, Moment, Period, Pruning, TopicFilter};
use crate::text::{did_you_mean, shorten};

/// One state of `documents`, `keywords` and `links`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Extraction {
    pub(crate) id: String,
    /// Of the code that read the pages.
    pub(crate) version: u32,
    pub(crate) settings: ExtractSettings,
    /// Later fetches do not count. Such an extraction serves its snapshots alone.
    pub(crate) as_of: Option<Moment>,
    /// The files of `pages` that this covers.
    pub(crate) files: Vec<String>,
    /// Those of `items`, which give some pages their dates.
    #[serde(default)]
    pub(crate) items: Vec<String>,
    /// The files of candidates that its keywords come from.
    pub(crate) candidates: Vec<String>,
    #[serde(flatten)]
    pub(crate) sizes: Sizes,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sizes {
    pub(crate) documents: u64,
    pub(crate) duplicates: u64,
    pub(crate) keywords: u64,
    pub(crate) links: u64,
    pub(crate) repeated_blocks: u64,
    /// The documents that a template changes.
    #[serde(default)]
    pub(crate) edited: u64,
    pub(crate) without_keywords: u64,
}

impl Extraction {
    pub(crate) fn readings(&self) -> Vec<Path> {
        self.files.iter().map(|file| layout::readings(self.version).join(file.as_str())).collect()
    }

    pub(crate) fn candidates(&self) -> Vec<Path> {
        self.candidates.iter().filter_map(|path| Path::parse(path).ok()).collect()
    }

    pub(crate) fn table(&self, name: &str) -> Path {
        layout::extract(&self.id).join(name)
    }
}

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
    /// The ingredients that its score leaves out.
    pub(crate) without: Vec<Ingredient>,
    /// The commonest among its documents.
    pub(crate) language: Option<String>,
    pub(crate) documents: u64,
    /// The size of each table that it has.
    pub(crate) rows: BTreeMap<String, u64>,
    #[serde(default)]
    pub(crate) dropped: Dropped,
}

/// By pruning.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Dropped {
    pub(crate) words: u64,
    /// Of the words that stay.
    pub(crate) pairs: u64,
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
    pub(crate) fn table(&self, name: &str) -> Path {
        layout::graph(&self.id).join(name)
    }
}

impl Store {
    pub(crate) async fn publish(&self, folder: Path, manifest: &impl Serialize) -> Result<()> {
        self.put(&folder.join(layout::MANIFEST), serde_json::to_vec_pretty(manifest)?.into()).await
    }

    pub(crate) async fn newest_extraction(&self) -> Result<Option<Extraction>> {
        self.newest(layout::EXTRACTS, |extraction: &Extraction| extraction.as_of.is_none()).await
    }

    pub(crate) async fn extraction(&self, id: &str) -> Result<Extraction> {
        let folder = layout::extract(id);
        self.manifest(&folder)
            .await?
            .with_context(|| format!("{} is gone; run `wordloom graph` again", self.address(&folder)))
    }

    /// Every complete snapshot, newest first, without those whose name was used again.
    pub(crate) async fn snapshots(&self) -> Result<Vec<Snapshot>> {
        self.relist_snapshots(&[]).await
    }

    /// The same, without reading these manifests again.
    pub(crate) async fn relist_snapshots(&self, known: &[Snapshot]) -> Result<Vec<Snapshot>> {
        let mut snapshots: Vec<Snapshot> = Vec::new();
        for folder in self.runs(layout::GRAPHS).await? {
            let manifest = match known.iter().find(|own| Some(own.id.as_str()) == folder.filename()) {
                Some(known) => Some(known.clone()),
                None => self.manifest(&folder).await?,
            };
            if let Some(snapshot) = manifest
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

    pub(super) async fn newest<M: DeserializeOwned>(
        &self,
        kind: &str,
        accept: impl Fn(&M) -> bool,
    ) -> Result<Option<M>> {
        for folder in self.runs(kind).await? {
            if let Some(manifest) = self.manifest(&folder).await?.filter(&accept) {
                return Ok(Some(manifest));
            }
        }
        Ok(None)
    }

    /// Those that are older than the one with this id, finished or not.
    pub(crate) async fn discard_runs_before(&self, kind: &str, kept: Option<&str>) -> Result<()> {
        for folder in self.runs(kind).await? {
            if kept.is_some() && folder.filename() < kept {
                self.discard(&folder).await;
            }
        }
        Ok(())
    }

    /// The folders of a job's runs, finished or not, newest first.
    pub(super) async fn runs(&self, kind: &str) -> Result<Vec<Path>> {
        let parent = Path::from(kind);
        let listing = self.objects.list_with_delimiter(Some(&parent)).await;
        let mut folders = listing.with_context(|| format!("cannot list {}", self.address(&parent)))?.common_prefixes;
        folders.sort_by(|a, b| b.cmp(a));
        Ok(folders)
    }

    async fn manifest<M: DeserializeOwned>(&self, folder: &Path) -> Result<Option<M>> {
        let path = folder.clone().join(layout::MANIFEST);
        let parsed = self.get(&path).await?.map(|bytes| serde_json::from_slice(&bytes)).transpose();
        parsed.with_context(|| format!("{} is damaged; delete it and run `wordloom graph`", self.address(&path)))
    }
}
