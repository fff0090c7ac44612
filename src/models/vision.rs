//! A picture as the names of what it shows, by a vision transformer that classifies.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;

use anyhow::Result;
use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::vit::{Config, Model};
use image::imageops::FilterType;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits};
use serde::Deserialize;

use super::hub::{self, CONFIG, WEIGHTS};
use super::label::Label;
use crate::base::error::contain_panic;
use crate::base::model_name::ModelName;

const PREPROCESSOR: &str = "preprocessor_config.json";
const MAX_PIXELS: u64 = 40_000_000;
const SMALLEST_SIDE: u32 = 48;
const SIGHTS_KEPT: usize = 5;
const LEAST_PROBABILITY: f32 = 0.03;

#[derive(Deserialize)]
struct Colours {
    image_mean: [f32; 3],
    image_std: [f32; 3],
}

pub(crate) struct VisionModel {
    model: Model,
    names: Vec<String>,
    side: usize,
    colours: Colours,
}

impl VisionModel {
    pub(crate) async fn load(name: &ModelName) -> Result<Self> {
        let otherwise = "pass --vision-model FOLDER, or --picture-weight 0 to leave pictures out";
        let folder = name.fetch(&[CONFIG, PREPROCESSOR, WEIGHTS], &[], otherwise).await?;
        Self::read(&folder).map_err(|cause| hub::unusable(&folder, "a ViT image classifier", cause))
    }

    fn read(folder: &Path) -> Result<Self> {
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

    /// The likeliest first, or why the picture is of no use. The outer error is the model's.
    pub(crate) fn look(&self, file: &[u8]) -> Result<Result<Vec<Label>, &'static str>> {
        let pixels = match contain_panic(|| decode(file, self.side as u32)).unwrap_or(Err(DAMAGED)) {
            Ok(pixels) => pixels,
            Err(problem) => return Ok(Err(problem)),
        };
        let (pixels, Colours { image_mean, image_std }) = (&pixels, &self.colours);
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
        Ok(Ok(sights))
    }
}

const DAMAGED: &str = "a damaged picture";
const TOO_LARGE: &str = "a picture of over 40 million pixels";

/// The decoder would fill in the rest with grey.
fn is_half_a_jpeg(file: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    let mut rest = file.strip_prefix(b"\xff\xd8").unwrap_or_default();
    while let [0xff, marker, high, low, ..] = *rest {
        if marker == START_OF_SCAN {
            return memchr::memmem::find(rest, b"\xff\xd9").is_none();
        }
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    false
}

/// A square of red, green, blue and opacity.
fn decode(file: &[u8], side: u32) -> Result<Vec<u8>, &'static str> {
    if is_half_a_jpeg(file) {
        return Err(DAMAGED);
    }
    let problem = |error| match error {
        ImageError::Limits(_) => TOO_LARGE,
        ImageError::Unsupported(_) => "not JPEG, PNG, WebP or GIF",
        _ => DAMAGED,
    };
    let (mut reader, mut limits) =
        (ImageReader::new(Cursor::new(file)).with_guessed_format().map_err(|_| DAMAGED)?, Limits::default());
    limits.max_alloc = Some(8 * MAX_PIXELS);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(problem)?;
    let ((width, height), orientation) = (decoder.dimensions(), decoder.orientation().ok());
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(TOO_LARGE);
    } else if width.min(height) < SMALLEST_SIDE {
        return Err("an icon or a tracker, by its size");
    }
    let mut picture = DynamicImage::from_decoder(decoder).map_err(problem)?;
    if width.max(height) > 4 * side {
        picture = picture.thumbnail_exact(width.min(2 * side), height.min(2 * side));
    }
    picture = picture.resize_exact(side, side, FilterType::Triangle);
    orientation.into_iter().for_each(|own| picture.apply_orientation(own));
    Ok(picture.into_rgba8().into_raw())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gif(width: u16, height: u16) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        DynamicImage::new_rgba8(60, 60).write_to(&mut file, image::ImageFormat::Gif).unwrap();
        let mut file = file.into_inner();
        file[6..10].copy_from_slice(&[width.to_le_bytes(), height.to_le_bytes()].concat());
        file
    }

    #[test]
    fn a_picture_of_no_use_has_its_reason() {
        assert_eq!(decode(&gif(60, 60), 4).map(|pixels| pixels.len()), Ok(64));
        assert_eq!(decode(&gif(60_000, 60_000), 4), Err(TOO_LARGE));
        assert_eq!(decode(&gif(60, 60)[..15], 4), Err(DAMAGED));
        let mut jpeg = Cursor::new(Vec::new());
        DynamicImage::new_rgb8(600, 600).write_to(&mut jpeg, image::ImageFormat::Jpeg).unwrap();
        assert!(decode(jpeg.get_ref(), 4).is_ok());
        assert_eq!(decode(&jpeg.get_ref()[..jpeg.get_ref().len() / 2], 4), Err(DAMAGED));
        assert!(decode(&gif(1, 1), 4).unwrap_err().contains("icon"));
        assert!(decode(b"<html>", 4).unwrap_err().starts_with("not JPEG"));
    }
}
