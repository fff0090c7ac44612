//! In a build without the feature `models`, loading one is an error, so there is never one to call.

use std::convert::Infallible;
use std::sync::Arc;

use anyhow::Result;

use super::label::Seen;
use crate::base::error::missing_feature;
use crate::base::model_name::ModelName;

pub(crate) struct SentenceModel {
    pub(crate) name: ModelName,
    pub(crate) digest: u64,
    never: Infallible,
}

impl SentenceModel {
    pub(crate) async fn load(_: &ModelName) -> Result<Self> {
        Err(missing_feature("models"))
    }

    pub(crate) async fn load_averaged(name: &ModelName) -> Result<Self> {
        Self::load(name).await
    }

    pub(crate) fn embed(&self, _: &str) -> Result<Arc<[f32]>> {
        match self.never {}
    }

    pub(crate) fn embed_query(&self, _: &str) -> Result<Vec<f32>> {
        match self.never {}
    }

    pub(crate) fn embed_document(&self, _: &str) -> Result<Vec<f32>> {
        match self.never {}
    }
}

pub(crate) struct VisionModel(Infallible);

impl VisionModel {
    pub(crate) async fn load(_: &ModelName) -> Result<Self> {
        Err(missing_feature("models"))
    }

    pub(crate) fn look(&self, _: &[u8]) -> Result<Result<Seen, &'static str>> {
        match self.0 {}
    }
}
