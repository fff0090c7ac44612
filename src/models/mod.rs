//! Pretrained models, which candle runs on the processor.

mod hub;
mod sentences;
mod vision;

pub(crate) use hub::ModelName;
pub(crate) use sentences::SentenceModel;
pub(crate) use vision::{Sight, VisionModel};
