//! A picture as the names of what it shows, by a vision transformer that classifies.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::vit::{Config, Model};
use image::DynamicImage;
use image::imageops::FilterType;
use image::metadata::Orientation;
use serde::Deserialize;

use super::hub::{CONFIG, PREPROCESSOR, WEIGHTS};
use super::label::Label;

const SIGHTS_KEPT: usize = 5;
const LEAST_PROBABILITY: f32 = 0.03;

#[derive(Deserialize)]
struct Colours {
    image_mean: [f32; 3],
    image_std: [f32; 3],
}

pub(crate) struct Vit {
    model: Model,
    names: Vec<String>,
    side: usize,
    colours: Colours,
}

impl Vit {
    pub(super) fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Names {
            id2label: BTreeMap<usize, String>,
        }
        let json = std::fs::read(folder.join(CONFIG))?;
        let (config, Names { id2label }): (Config, _) =
            (serde_json::from_slice(&json)?, serde_json::from_slice(&json)?);
        let weights =
            VarBuilder::from_buffered_safetensors(std::fs::read(folder.join(WEIGHTS))?, DType::F32, &Device::Cpu)?;
        Ok(Self {
            model: Model::new(&config, id2label.len(), weights)?,
            names: id2label.into_values().collect(),
            side: config.image_size,
            colours: serde_json::from_slice(&std::fs::read(folder.join(PREPROCESSOR))?)?,
        })
    }

    /// The likeliest first.
    pub(super) fn labels(&self, mut picture: DynamicImage, orientation: Orientation) -> Result<Vec<Label>> {
        let (side, width, height) = (self.side as u32, picture.width(), picture.height());
        if width.max(height) > 4 * side {
            picture = picture.thumbnail_exact(width.min(2 * side), height.min(2 * side));
        }
        picture = picture.resize_exact(side, side, FilterType::Triangle);
        picture.apply_orientation(orientation);
        let (pixels, Colours { image_mean, image_std }) = (&picture.into_rgba8().into_raw(), &self.colours);
        let plane = |colour: usize| {
            pixels.chunks_exact(4).map(move |pixel| {
                // What is transparent is white, as on most pages.
                let [value, opacity] = [pixel[colour], pixel[3]].map(|own| f32::from(own) / 255.0);
                (value * opacity + 1.0 - opacity - image_mean[colour]) / image_std[colour]
            })
        };
        let input = Tensor::from_vec((0..3).flat_map(plane).collect(), (1, 3, self.side, self.side), &Device::Cpu)?;
        let probabilities =
            candle_nn::ops::softmax_last_dim(&self.model.forward(&input)?)?.squeeze(0)?.to_vec1::<f32>()?;
        let likely = self.names.iter().zip(probabilities).filter(|(_, probability)| *probability >= LEAST_PROBABILITY);
        let mut sights: Vec<Label> = likely
            .map(|(name, own)| Label { name: name.clone(), probability: (own * 100.0).round() / 100.0 })
            .collect();
        sights.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        sights.truncate(SIGHTS_KEPT);
        Ok(sights)
    }
}
