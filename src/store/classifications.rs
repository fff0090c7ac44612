//! The manifests of `classify`: its models, which all stay, and its runs, of which only the newest is read.

use anyhow::{Context, Result};
use arrow::datatypes::DataType::{self, Boolean, Float64, Int64, Utf8};
use arrow::datatypes::Field;
use object_store::path::Path;
use serde::{Deserialize, Serialize};

use super::{Store, layout};
use crate::engine::fields;
use crate::error::wrong_call;
use crate::models::ModelName;
use crate::settings::{Balance, Weighting};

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
    pub(crate) weighting: Weighting,
    pub(crate) biases: Vec<f32>,
    /// Margins are divided by this before the softmax.
    pub(crate) temperature: f32,
    /// A text that gives its best topic less than this, without the bias, fits none.
    pub(crate) least_fit: f32,
}

impl StoredModel {
    pub(crate) fn weights(&self) -> Path {
        layout::model(&self.id).join("weights")
    }
}

/// One state of `topics`.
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
}

impl Classification {
    pub(crate) fn table(&self, name: &str) -> Path {
        layout::classification(&self.id).join(name)
    }

    /// Each document's votes, from which `topics` is cut.
    pub(crate) fn verdicts(&self) -> Path {
        self.table("verdicts")
    }

    pub(crate) fn verdict_columns() -> Vec<Field> {
        let vote = fields([("topic", Utf8), ("score", Float64), ("confident", Boolean), ("is_named", Boolean)]);
        fields([("url", Utf8), ("digest", Int64), ("votes", DataType::new_list(DataType::Struct(vote.into()), true))])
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
        self.newest_classification().await?.with_context(none)
    }
}
