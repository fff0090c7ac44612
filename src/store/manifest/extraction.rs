//! The manifest of `extract`.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use object_store::ObjectMeta;
use object_store::path::Path;
use serde::{Deserialize, Serialize};

use crate::base::report;
use crate::base::time::Moment;
use crate::store::{Flaw, Store, StoredDictionary, layout};
use crate::text::{Keys, WordRules};

/// Of the code that reads pages.
const FIRST_VERSION_TO_READ_ITEMS: u32 = 8;
const FIRST_VERSION_WITH_ENGINES: u32 = 8;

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
    /// Those of `items`, which give some pages their dates, and stand in for those that cannot be read.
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

impl Default for ExtractSettings {
    fn default() -> Self {
        let (words, dictionaries, ban_pairs) = Default::default();
        Self { keywords: 100, words, no_templates: false, dictionaries, ban_pairs }
    }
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

    pub(crate) fn has_engines(&self) -> bool {
        self.version >= FIRST_VERSION_WITH_ENGINES
    }

    pub(crate) fn reading_names(&self) -> Vec<String> {
        layout::reading_names(&self.files, if self.version < FIRST_VERSION_TO_READ_ITEMS { &[] } else { &self.items })
    }

    pub(crate) fn parsed_pages(&self) -> Vec<Path> {
        self.reading_names().iter().map(|file| layout::readings(self.version).join(file.as_str())).collect()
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

    /// Those that an extraction would have now.
    pub(crate) async fn reading_names(&self) -> Result<Vec<String>> {
        let pages = self.fetch_file_names(&layout::pages()).await?;
        Ok(layout::reading_names(&pages, &self.fetch_file_names(&layout::items()).await?))
    }

    /// Whether `pages` has other files than it covers. Mostly a listing tells, which spares a look at each file.
    pub(crate) async fn has_pages_beyond(&self, extraction: &Extraction) -> Result<bool> {
        let are_other = |files: &[ObjectMeta]| {
            !files.iter().filter_map(|file| file.location.filename()).eq(extraction.files.iter().map(String::as_str))
        };
        if !are_other(&self.unreplaced_files(&layout::pages()).await?) {
            return Ok(false);
        }
        let survey = self.survey(&layout::pages()).await?;
        survey.flawed.iter().take(1).for_each(|(path, flaw)| report::warn(self.damage(path, flaw.clone()).to_string()));
        Ok(survey.flawed.is_empty() && are_other(&survey.files))
    }

    /// Newest first.
    pub(crate) async fn extractions(&self) -> Result<Vec<Extraction>> {
        self.manifests(layout::EXTRACTS).await
    }

    /// They only spare work, so a full disk can do without them.
    pub(crate) async fn drop_candidates(&self) -> Result<()> {
        self.delete_below(&layout::CANDIDATES.into()).await?;
        let Some(newest) = self.newest_extraction().await? else { return Ok(()) };
        self.amend(&newest.folder(), |manifest| manifest["candidates"] = serde_json::json!([])).await
    }

    /// That of a snapshot.
    pub(crate) async fn extraction(&self, id: &str) -> Result<Extraction> {
        let folder = layout::extract(id);
        match self.manifest(&folder).await? {
            Some(extraction) => Ok(extraction),
            None if self.snapshots().await?.iter().any(|snapshot| snapshot.extraction == id) => {
                bail!(self.damage(&folder.join(layout::MANIFEST), Flaw::Missing))
            }
            None => bail!("that snapshot has been removed. `wordloom status` lists those that the store has now"),
        }
    }
}
