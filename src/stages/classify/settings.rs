//! What `classify train` and `classify run` are told.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::model_name::ModelName;
use crate::store::manifest::{Balance, PartKind, Scheme, Weighting};

/// `sql/topics/topics.sql` can rank no more.
pub(crate) const TOPICS_KEPT: usize = 30;

#[derive(Clone, Debug)]
pub(crate) struct TrainSettings {
    pub(crate) method: Option<Method>,
    pub(crate) weighting: Weighting,
    pub(crate) sentence_model: ModelName,
}

#[derive(Debug)]
pub(crate) struct ClassifySettings {
    pub(crate) model: Option<u32>,
    pub(crate) top: u32,
    pub(crate) only_new: bool,
    pub(crate) balance: Balance,
    pub(crate) weighting: Reweighting,
    /// For the built-in topics.
    pub(crate) training: TrainSettings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Method {
    Linear,
    Sentence,
}

/// What a flag or a job file says of the weighting.
#[derive(Debug)]
pub(crate) struct Reweighting {
    pub(crate) schemes: Option<Vec<Scheme>>,
    pub(crate) parts: BTreeMap<PartKind, f32>,
}

impl Reweighting {
    pub(crate) fn over(&self, mut usual: Weighting) -> Weighting {
        usual.parts.extend(&self.parts);
        Weighting { schemes: self.schemes.clone().unwrap_or(usual.schemes), parts: usual.parts }
    }
}
