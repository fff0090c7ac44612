//! Pretrained models, which candle runs on the processor.

#[cfg(not(feature = "models"))]
mod absent;
#[cfg(feature = "models")]
mod download;
#[cfg(feature = "models")]
mod hub;
mod label;
#[cfg(feature = "models")]
mod pooling;
#[cfg(feature = "models")]
mod sentences;
#[cfg(feature = "models")]
mod vision;

#[cfg(not(feature = "models"))]
pub(crate) use absent::{SentenceModel, VisionModel};
pub(crate) use label::Label;
#[cfg(feature = "models")]
pub(crate) use {sentences::SentenceModel, vision::VisionModel};
