//! The model that `--vision-model` names. Its files tell whether it labels pictures or describes them.

use anyhow::Result;
use serde_json::Value;

use super::hub::{self, CONFIG, PREPROCESSOR, TOKENIZER, WEIGHTS};
use super::label::Seen;
use super::picture;
use super::smolvlm::SmolVlm;
use super::vit::Vit;
use crate::base::model_name::ModelName;

const OTHERWISE: &str = "pass --vision-model FOLDER, or --picture-weight 0 to leave pictures out";

pub(crate) enum VisionModel {
    Labelling(Box<Vit>),
    Describing(Box<SmolVlm>),
}

impl VisionModel {
    pub(crate) async fn load(name: &ModelName) -> Result<Self> {
        let folder = name.fetch(&[CONFIG, PREPROCESSOR, WEIGHTS], &[], OTHERWISE).await?;
        let config = std::fs::read(folder.join(CONFIG)).ok().and_then(|json| serde_json::from_slice(&json).ok());
        if config.is_some_and(|config: Value| config["model_type"] == "idefics3") {
            name.fetch(&[TOKENIZER], &[], OTHERWISE).await?;
            let model = SmolVlm::read(&folder).map_err(|cause| hub::unusable(&folder, "a SmolVLM model", cause))?;
            return Ok(Self::Describing(Box::new(model)));
        }
        let model = Vit::read(&folder).map_err(|cause| hub::unusable(&folder, "a ViT image classifier", cause))?;
        Ok(Self::Labelling(Box::new(model)))
    }

    /// The inner error is why the picture is of no use, and the outer one is the model's.
    pub(crate) fn look(&self, file: &[u8]) -> Result<Result<Seen, &'static str>> {
        let (mut picture, orientation) = match picture::decode(file) {
            Ok(decoded) => decoded,
            Err(problem) => return Ok(Err(problem)),
        };
        Ok(match self {
            Self::Labelling(model) => Ok(Seen { labels: model.labels(picture, orientation)?, description: None }),
            Self::Describing(model) => {
                picture.apply_orientation(orientation);
                match model.describe(picture)? {
                    text if text.is_empty() => Err("a picture of which the model says nothing"),
                    text => Ok(Seen { labels: Vec::new(), description: Some(text) }),
                }
            }
        })
    }
}
