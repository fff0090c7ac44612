//! The manifests of `classify`: its models, which all stay, and its runs, of which only the newest is read.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow};
use object_store::path::Path;
use serde::{Deserialize, Serialize};

use crate::base::error::{NotFound, wrong_call};
use crate::base::model_name::ModelName;
use crate::store::{Store, layout};
use crate::text::Keys;

const DEFAULT_SCHEMES: [Scheme; 2] = [Scheme::Appearance, Scheme::Position];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum PartKind {
    Title,
    Headings,
    Emphasis,
    Body,
    Description,
    Keywords,
    Anchors,
    /// A picture's alt text and caption.
    Captions,
    /// What the vision model sees in a picture.
    Pictures,
}

impl PartKind {
    pub(crate) fn name(self) -> &'static str {
        ["title", "headings", "emphasis", "body", "description", "keywords", "anchors", "captions", "pictures"]
            [self as usize]
    }

    /// Emphasis and anchors are in the body too, so theirs comes on top.
    fn weight_by_appearance(self) -> f32 {
        match self {
            Self::Title | Self::Keywords => 3.0,
            Self::Headings | Self::Description | Self::Captions => 2.0,
            Self::Body | Self::Emphasis | Self::Pictures => 1.0,
            Self::Anchors => 0.5,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scheme {
    Uniform,
    Appearance,
    Position,
    Bm25,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Weighting {
    pub(crate) schemes: Vec<Scheme>,
    /// These beat the schemes' own.
    pub(crate) parts: BTreeMap<PartKind, f32>,
}

impl Default for Weighting {
    fn default() -> Self {
        Self { schemes: DEFAULT_SCHEMES.to_vec(), parts: BTreeMap::new() }
    }
}

impl Weighting {
    pub(crate) fn has(&self, scheme: Scheme) -> bool {
        self.schemes.contains(&scheme)
    }

    pub(crate) fn of(&self, part: PartKind) -> f32 {
        let usual = if self.has(Scheme::Appearance) { part.weight_by_appearance() } else { 1.0 };
        self.parts.get(&part).copied().unwrap_or(usual)
    }
}

/// With the model, all that decides a page's scores.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Balance {
    pub(crate) text_weight: f32,
    pub(crate) picture_weight: f32,
    pub(crate) vision_model: ModelName,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Features {
    /// TF-IDF. The length is the examples' mean, and the idf that of a word which none of them has.
    Words {
        usual_length: f32,
        unknown_idf: f32,
    },
    Sentences(ModelName),
}

/// A linear model. Its weights are a table beside this.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredModel {
    pub(crate) id: String,
    pub(crate) version: u32,
    pub(crate) topics: Vec<String>,
    pub(crate) examples: u64,
    pub(crate) features: Features,
    /// An earlier release averaged every sentence model, and fitted the weights to that.
    #[serde(default)]
    pub(crate) is_pooled_as_told: bool,
    /// Those that its words' features are hashes of.
    #[serde(default = "keys_of_format_1")]
    pub(crate) keys: Keys,
    pub(crate) weighting: Weighting,
    pub(crate) biases: Vec<f32>,
    /// Margins are divided by this before the softmax.
    pub(crate) temperature: f32,
    /// A text that gives its best topic less than this, without the bias, fits none.
    pub(crate) least_fit: f32,
}

fn keys_of_format_1() -> Keys {
    Keys::Format1
}

impl StoredModel {
    pub(crate) fn weights(&self) -> Path {
        layout::model(&self.id).join("weights")
    }
}

/// One state of `topics` and `descriptions`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Classification {
    pub(crate) id: String,
    /// Of the code that read the pages.
    pub(crate) version: u32,
    pub(crate) extraction: String,
    pub(crate) model: u32,
    /// A deleted model's version may be used again.
    pub(crate) model_id: String,
    pub(crate) top: u32,
    pub(crate) only_new: bool,
    pub(crate) topics: Vec<String>,
    pub(crate) weighting: Weighting,
    pub(crate) balance: Balance,
    pub(crate) rows: u64,
    /// The rows of that table. A run of an earlier release has no such table.
    #[serde(default)]
    pub(crate) descriptions: u64,
}

impl Classification {
    pub(crate) fn folder(&self) -> Path {
        layout::classification(&self.id)
    }

    pub(crate) fn table(&self, name: &str) -> Path {
        self.folder().join(name)
    }
}

impl Store {
    pub(crate) async fn newest_model(&self) -> Result<Option<StoredModel>> {
        self.newest(layout::MODELS, |_| true).await
    }

    /// That version, or else the newest.
    pub(crate) async fn model(&self, version: Option<u32>) -> Result<StoredModel> {
        let none = || format!("the store at {} has no model yet. Run `wordloom classify train FILE`.", self.location());
        let newest = self.newest_model().await?.with_context(none)?;
        let Some(version) = version else { return Ok(newest) };
        let found = self.newest(layout::MODELS, |own: &StoredModel| own.version == version).await?;
        found.ok_or_else(|| wrong_call(format!("there is no model {version}; the newest is {}", newest.version)))
    }

    pub(crate) async fn newest_classification(&self) -> Result<Option<Classification>> {
        self.newest(layout::TOPICS, |_| true).await
    }

    /// The same, or an error that says how to get one.
    pub(crate) async fn classification(&self) -> Result<Classification> {
        let none = || format!("the store at {} has no topics yet. Run `wordloom classify run`.", self.location());
        self.newest_classification().await?.ok_or_else(|| anyhow!(NotFound(none())))
    }
}
