//! A picture as one sentence, by SmolVLM: SigLIP encodes its patches, and Llama reads them as the words of a question.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use candle_core::{DType, Device, Module, Tensor};
use candle_nn::{Linear, VarBuilder};
use candle_transformers::models::llama::{self, Cache, Llama, LlamaConfig};
use candle_transformers::models::siglip;
use image::DynamicImage;
use serde::Deserialize;
use tokenizers::Tokenizer;

use super::hub::{CONFIG, PREPROCESSOR, TOKENIZER, WEIGHTS};
use super::{first_sentence, lanczos};
use crate::base::error::contain_panic;

const QUESTION: &str = "What is the main subject of this picture? Answer in one sentence.";
/// The answer is begun for the model, which otherwise often gives a single word, or opens with "In this image we can see".
const OPENING: &str = "A";
const END_OF_ANSWER: &str = "<end_of_utterance>";
const MOST_TOKENS: usize = 60;

#[derive(Deserialize)]
struct Config {
    vision_config: siglip::VisionConfig,
    text_config: LlamaConfig,
    /// A square of patches with this side becomes one token.
    scale_factor: usize,
}

#[derive(Deserialize)]
struct Preprocessor {
    image_mean: [f32; 3],
    image_std: [f32; 3],
    size: Size,
}

#[derive(Deserialize)]
struct Size {
    longest_edge: usize,
}

pub(crate) struct SmolVlm {
    config: Config,
    preprocessor: Preprocessor,
    encoder: siglip::VisionModel,
    projection: Linear,
    decoder: Llama,
    empty_cache: Cache,
    tokenizer: Tokenizer,
    /// The model's chat template, embedded: before and after a picture of one tile.
    prompt: [Tensor; 2],
    end_of_answer: u32,
}

impl SmolVlm {
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let read = |file: &str| std::fs::read(folder.join(file));
        let config: Config = serde_json::from_slice(&read(CONFIG)?)?;
        let (vision, text): (_, llama::Config) = (&config.vision_config, config.text_config.clone().into_config(false));
        let token_side = vision.patch_size * config.scale_factor;
        ensure!(token_side > 0 && vision.image_size.is_multiple_of(token_side), "its patches do not fill a tile");

        let weights = VarBuilder::from_buffered_safetensors(read(WEIGHTS)?, DType::F32, &Device::Cpu)?;
        let projection = candle_nn::linear_no_bias(
            vision.hidden_size * config.scale_factor.pow(2),
            text.hidden_size,
            weights.pp("model.connector.modality_projection.proj"),
        )?;
        let of_decoder = weights.clone().rename_f(|name| name.replacen("model.", "model.text_model.", 1));
        // It panics at a layer that is missing.
        let decoder =
            contain_panic(|| Llama::load(of_decoder, &text)).context("its weights do not fit its layers")??;

        let tokenizer = Tokenizer::from_bytes(read(TOKENIZER)?).map_err(|error| anyhow!(error))?;
        let embedded = |text: &str| {
            let tokens = tokenizer.encode(text, false).map_err(|error| anyhow!(error))?;
            anyhow::Ok(decoder.embed(&Tensor::new(tokens.get_ids(), &Device::Cpu)?)?)
        };
        Ok(Self {
            preprocessor: serde_json::from_slice(&read(PREPROCESSOR)?)?,
            encoder: siglip::VisionModel::new(vision, false, weights.pp("model.vision_model"))?,
            empty_cache: Cache::new(true, DType::F32, &text, &Device::Cpu)?,
            prompt: [
                embedded("<|im_start|>User:<fake_token_around_image><global-img>")?,
                embedded(&format!("<fake_token_around_image>{QUESTION}{END_OF_ANSWER}\nAssistant: {OPENING}"))?,
            ],
            end_of_answer: tokenizer.token_to_id(END_OF_ANSWER).context("its tokenizer has no end of an answer")?,
            config,
            projection,
            decoder,
            tokenizer,
        })
    }

    /// It takes the likeliest token at each step, so a picture always gets the same sentence.
    pub(super) fn describe(&self, picture: DynamicImage) -> Result<String> {
        let seen = self.as_tokens(&self.encoder.forward(&self.tile(picture)?)?)?;
        let mut input = Tensor::cat(&[&self.prompt[0], &seen, &self.prompt[1]], 0)?;
        let (mut cache, mut place, mut tokens, mut text) = (self.empty_cache.clone(), 0, Vec::new(), String::new());
        while tokens.len() < MOST_TOKENS {
            let logits = self.decoder.forward_input_embed(&input.unsqueeze(0)?, place, &mut cache)?;
            let next = logits.squeeze(0)?.argmax(0)?.to_scalar()?;
            if next == self.end_of_answer {
                return Ok(text.trim().to_owned());
            }
            tokens.push(next);
            text = format!("{OPENING}{}", self.tokenizer.decode(&tokens, true).map_err(|error| anyhow!(error))?);
            if let Some(sentence) = first_sentence::of(&text) {
                return Ok(sentence.to_owned());
            }
            place += input.dim(0)?;
            input = self.decoder.embed(&Tensor::new(&[next], &Device::Cpu)?)?;
        }
        // The last word may be cut.
        Ok(text.trim().rsplit_once(' ').map(|(whole, _)| format!("{whole} …")).unwrap_or_default())
    }

    /// The whole picture as one square. The model could also take 16 more tiles of its details, each at the same cost.
    fn tile(&self, picture: DynamicImage) -> Result<Tensor> {
        let Preprocessor { image_mean, image_std, size } = &self.preprocessor;
        let (width, height) = (picture.width() as usize, picture.height() as usize);
        let planes = Tensor::from_vec(on_white(picture), (height, width, 3), &Device::Cpu)?.permute((2, 0, 1))?;
        // transformers goes by way of the size from which it would cut those.
        let scaled = |side: usize| (side * size.longest_edge / width.max(height)).next_multiple_of(2).max(1);
        let (large, side) =
            (lanczos::resize(&planes, scaled(width), scaled(height))?, self.config.vision_config.image_size);
        let levels = (lanczos::resize(&large, side, side)?.to_dtype(DType::F32)? / 255.0)?;
        let by_colour = |values: &[f32; 3]| Tensor::new(values, &Device::Cpu)?.reshape((3, 1, 1));
        Ok(levels.broadcast_sub(&by_colour(image_mean)?)?.broadcast_div(&by_colour(image_std)?)?.unsqueeze(0)?)
    }

    /// The pixel shuffle, which joins the vectors of neighbouring patches, and the projection.
    fn as_tokens(&self, patches: &Tensor) -> Result<Tensor> {
        let (vision, scale) = (&self.config.vision_config, self.config.scale_factor);
        let side = vision.image_size / vision.patch_size / scale;
        let squares = patches.reshape((side, scale, side, scale * vision.hidden_size))?.transpose(1, 2)?;
        Ok(self.projection.forward(&squares.reshape((side * side, ()))?)?)
    }
}

/// Red, green and blue. What is transparent is white, as on most pages.
fn on_white(picture: DynamicImage) -> Vec<u8> {
    if !picture.color().has_alpha() {
        return picture.into_rgb8().into_raw();
    }
    let blend = |level: u8, opacity: u8| 255 - ((u16::from(255 - level) * u16::from(opacity) + 127) / 255) as u8;
    let pixels = picture.into_rgba8().into_raw();
    pixels.chunks_exact(4).flat_map(|pixel| [0, 1, 2].map(|colour| blend(pixel[colour], pixel[3]))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_transparent_is_white() {
        let pixels = image::RgbaImage::from_raw(3, 1, vec![9, 9, 9, 0, 0, 255, 100, 128, 1, 2, 3, 255]).unwrap();
        assert_eq!(on_white(pixels.into()), [255, 255, 255, 127, 255, 177, 1, 2, 3]);
    }
}
