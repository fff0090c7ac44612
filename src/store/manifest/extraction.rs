//! The manifest of `extract`.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use object_store::path::Path;
use serde::{Deserialize, Serialize};

use crate::base::time::Moment;
use crate::store::{Store, StoredDictionary, layout};
use crate::text::{Keys, WordRules};

/// One state of `documents`, `keywords`, `keyphrases` and `links`.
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
    /// How many documents each has.
    #[serde(default)]
    pub(crate) languages: BTreeMap<String, u64>,
    #[serde(flatten)]
    pub(crate) sizes: Sizes,
}

/// Everything besides the pages that decides their keywords.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ExtractSettings {
    pub(crate) keywords: u32,
    pub(crate) words: WordRules,
    #[serde(default)]
    pub(crate) no_templates: bool,
    /// By language.
    #[serde(default)]
    pub(crate) dictionaries: BTreeMap<String, StoredDictionary>,
    /// For the graphs that are built from it.
    #[serde(default)]
    pub(crate) ban_pairs: BTreeSet<(String, String)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sizes {
    pub(crate) documents: u64,
    pub(crate) duplicates: u64,
    pub(crate) keywords: u64,
    #[serde(default)]
    pub(crate) keyphrases: u64,
    pub(crate) links: u64,
    pub(crate) repeated_blocks: u64,
    /// The documents that a template changes.
    #[serde(default)]
    pub(crate) edited: u64,
    pub(crate) without_keywords: u64,
}

impl Extraction {
    /// As its pages were read.
    pub(crate) fn word_rules(&self) -> WordRules {
        let words = self.settings.words.clone();
        WordRules { keys: super::keys_of_version(self.version, words.keys), ..words }
    }

    /// How many of a word's best neighbours may be its own parts, or banned.
    pub(crate) fn most_non_neighbours(&self) -> i64 {
        const PARTS: i64 = 15;
        let mut bans = BTreeMap::<String, i64>::new();
        let words = self.settings.ban_pairs.iter().flat_map(|(one, other)| [one, other]);
        words.for_each(|word| *bans.entry(word.to_lowercase()).or_default() += 1);
        PARTS + bans.into_values().max().unwrap_or(0)
    }

    /// Then it has no `keyphrases`, and its documents no `fields`.
    pub(crate) fn is_of_format_1(&self) -> bool {
        super::keys_of_version(self.version, Keys::Folded) == Keys::Format1
    }

    pub(crate) fn parsed_pages(&self) -> Vec<Path> {
        self.files.iter().map(|file| layout::readings(self.version).join(file.as_str())).collect()
    }

    pub(crate) fn candidates(&self) -> Vec<Path> {
        self.candidates.iter().filter_map(|path| Path::parse(path).ok()).collect()
    }

    pub(crate) fn folder(&self) -> Path {
        layout::extract(&self.id)
    }

    pub(crate) fn table(&self, name: &str) -> Path {
        self.folder().join(name)
    }
}

impl Store {
    pub(crate) async fn newest_extraction(&self) -> Result<Option<Extraction>> {
        self.newest(layout::EXTRACTS, |extraction: &Extraction| extraction.as_of.is_none()).await
    }

    pub(crate) async fn extraction(&self, id: &str) -> Result<Extraction> {
        let folder = layout::extract(id);
        self.manifest(&folder)
            .await?
            .with_context(|| format!("{} is gone; run `wordloom graph` again", self.address(&folder)))
    }
}
