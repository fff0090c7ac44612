//! The options of `classify`, declared once as a flag and as a job-file key.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use super::values::Text;
use crate::base::error::wrong_call;
use crate::base::model_name::ModelName;
use crate::stages::classify::settings::{ClassifySettings, Method, Reweighting, TOPICS_KEPT, TrainSettings};
use crate::store::manifest::{Balance, PartKind, Scheme, Weighting};

const DEFAULT_TEXT_WEIGHT: f32 = 0.7;
const DEFAULT_PICTURE_WEIGHT: f32 = 0.3;

/// The `[classify]` section.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ClassifyOptions {
    weighting: Option<OneOrMore>,
    weights: BTreeMap<PartKind, f32>,
    method: Option<Method>,
    sentence_model: Option<Text<ModelName>>,
    vision_model: Option<Text<ModelName>>,
    model: Option<NonZeroU32>,
    top: Option<NonZeroU32>,
    new: bool,
    text_weight: Option<f32>,
    picture_weight: Option<f32>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "uniform, appearance, position or bm25, or a list of them")]
enum OneOrMore {
    One(Scheme),
    More(Vec<Scheme>),
}

#[derive(Debug, clap::Args)]
pub(crate) struct TrainOptions {
    /// TF-IDF and a linear SVM, or a sentence model [default: linear from 20 examples a topic]
    #[arg(long)]
    method: Option<Method>,
    /// How a page's words are weighted; several combine [default: appearance,position]
    #[arg(long, value_name = "SCHEME,…", value_delimiter = ',')]
    weighting: Vec<Scheme>,
    /// english, multilingual, OWNER/NAME@COMMIT on Hugging Face, or a folder [default: english]
    #[arg(long, value_name = "MODEL")]
    sentence_model: Option<ModelName>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct ClassifyRunOptions {
    /// The version of the model to use [default: the newest, or else the built-in topics]
    #[arg(long, value_name = "N")]
    model: Option<NonZeroU32>,
    /// Topics to list for each document, 30 at most [default: 1]
    #[arg(long, value_name = "N")]
    top: Option<NonZeroU32>,
    /// List only topics that a page's own description and keywords do not name; N is as --top
    #[arg(long, value_name = "N")]
    new: Option<Option<NonZeroU32>>,
    /// The say of a page's text [default: 0.7]
    #[arg(long, value_name = "WEIGHT", allow_negative_numbers = true)]
    text_weight: Option<f32>,
    /// The say of its pictures, with their alt text and captions [default: 0.3]
    #[arg(long, value_name = "WEIGHT", allow_negative_numbers = true, alias = "image-weight")]
    picture_weight: Option<f32>,
    /// vit to name what pictures show, smolvlm to describe them, OWNER/NAME@COMMIT on Hugging Face, or a folder [default: vit]
    #[arg(long, value_name = "MODEL")]
    vision_model: Option<ModelName>,
}

fn model_name(flag: Option<ModelName>, job: Option<&Text<ModelName>>, usual: &str) -> Result<ModelName> {
    let name = flag.or(job.map(|name| name.0.clone())).map_or_else(|| usual.parse(), Ok).map_err(wrong_call)?;
    Ok(name.relative_to(Path::new(".")))
}

fn checked(name: &str, weight: f32) -> Result<f32> {
    let is_valid = (0.0..=1_000.0).contains(&weight);
    is_valid.then_some(weight).ok_or_else(|| wrong_call(format!("the weight of {name} must be from 0 to 1000")))
}

impl ClassifyOptions {
    pub(super) fn make_relative_to(&mut self, folder: &Path) {
        for name in [&mut self.sentence_model, &mut self.vision_model].into_iter().flatten() {
            name.0 = name.0.clone().relative_to(folder);
        }
    }

    pub(crate) fn weighting(&self, flag: Vec<Scheme>) -> Result<Reweighting> {
        self.weights.iter().try_for_each(|(part, weight)| checked(part.name(), *weight).map(drop))?;
        let mut schemes = match &self.weighting {
            _ if !flag.is_empty() => Some(flag),
            Some(OneOrMore::One(scheme)) => Some(vec![*scheme]),
            Some(OneOrMore::More(schemes)) => Some(schemes.clone()),
            None => None,
        };
        schemes.iter_mut().for_each(|own| own.sort_unstable());
        Ok(Reweighting { schemes, parts: self.weights.clone() })
    }
}

impl TrainOptions {
    pub(crate) fn over(self, job: &ClassifyOptions) -> Result<TrainSettings> {
        Ok(TrainSettings {
            method: self.method.or(job.method),
            weighting: job.weighting(self.weighting)?.over(Weighting::default()),
            sentence_model: model_name(self.sentence_model, job.sentence_model.as_ref(), "english")?,
        })
    }
}

impl ClassifyRunOptions {
    pub(crate) fn over(self, job: &ClassifyOptions) -> Result<ClassifySettings> {
        let balance = Balance {
            text_weight: checked("text", self.text_weight.or(job.text_weight).unwrap_or(DEFAULT_TEXT_WEIGHT))?,
            picture_weight: checked(
                "pictures",
                self.picture_weight.or(job.picture_weight).unwrap_or(DEFAULT_PICTURE_WEIGHT),
            )?,
            vision_model: model_name(self.vision_model, job.vision_model.as_ref(), "vit")?,
        };
        let top = self.new.flatten().or(self.top).or(job.top).map_or(1, NonZeroU32::get);
        if balance.text_weight + balance.picture_weight == 0.0 {
            return Err(wrong_call(
                "both weights are 0, so nothing would have a say; raise --text-weight or --picture-weight",
            ));
        } else if top as usize > TOPICS_KEPT {
            return Err(wrong_call(format!("a document's best {TOPICS_KEPT} topics are kept; ask for no more")));
        }
        let training = TrainOptions { method: Some(Method::Sentence), weighting: Vec::new(), sentence_model: None };
        Ok(ClassifySettings {
            model: self.model.or(job.model).map(NonZeroU32::get),
            top,
            only_new: self.new.is_some() || job.new,
            balance,
            weighting: job.weighting(Vec::new())?,
            training: training.over(job)?,
        })
    }
}
