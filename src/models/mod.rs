//! Pretrained models, which candle runs on the processor.

#[cfg(not(feature = "models"))]
mod absent;
#[cfg(feature = "models")]
mod download;
#[cfg(feature = "models")]
mod first_sentence;
#[cfg(feature = "models")]
mod hub;
mod label;
#[cfg(feature = "models")]
mod lanczos;
#[cfg(feature = "models")]
mod picture;
#[cfg(feature = "models")]
mod pooling;
#[cfg(feature = "models")]
mod sentences;
#[cfg(feature = "models")]
mod smolvlm;
#[cfg(feature = "models")]
mod vision;
#[cfg(feature = "models")]
mod vit;

#[cfg(not(feature = "models"))]
pub(crate) use absent::{SentenceModel, VisionModel};
pub(crate) use label::{Label, Seen};
#[cfg(feature = "models")]
pub(crate) use {sentences::SentenceModel, vision::VisionModel};
