//! The options of `classify`, declared once as a flag and as a job-file key.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::values::Text;
use crate::error::wrong_call;
use crate::models::ModelName;

const DEFAULT_SCHEMES: [Scheme; 2] = [Scheme::Appearance, Scheme::Position];
const DEFAULT_TEXT_WEIGHT: f32 = 0.7;
const DEFAULT_PICTURE_WEIGHT: f32 = 0.3;
/// `sql/topics/topics.sql` can rank no more.
pub(crate) const TOPICS_KEPT: usize = 30;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scheme {
    Uniform,
    Appearance,
    Position,
    Bm25,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Weighting {
    schemes: Vec<Scheme>,
    /// These beat the schemes' own.
    parts: BTreeMap<PartKind, f32>,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Method {
    Linear,
    Sentence,
}

/// What a flag or a job file says of the weighting.
#[derive(Debug)]
pub(crate) struct Reweighting {
    schemes: Option<Vec<Scheme>>,
    parts: BTreeMap<PartKind, f32>,
}

impl Reweighting {
    pub(crate) fn over(&self, mut usual: Weighting) -> Weighting {
        usual.parts.extend(&self.parts);
        Weighting { schemes: self.schemes.clone().unwrap_or(usual.schemes), parts: usual.parts }
    }
}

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
    /// vit, OWNER/NAME@COMMIT on Hugging Face, or a folder [default: vit]
    #[arg(long, value_name = "MODEL")]
    vision_model: Option<ModelName>,
}

#[derive(Clone, Debug)]
pub(crate) struct TrainSettings {
    pub(crate) method: Option<Method>,
    pub(crate) weighting: Weighting,
    pub(crate) sentence_model: ModelName,
}

/// With the model, all that decides a page's scores.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Balance {
    pub(crate) text_weight: f32,
    pub(crate) picture_weight: f32,
    pub(crate) vision_model: ModelName,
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
