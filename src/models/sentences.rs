//! A text as a vector, by a BERT model whose tokens' vectors are averaged.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, anyhow};
use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config};
use rustc_hash::FxHashMap;
use tokenizers::{Tokenizer, TruncationParams};
use xxhash_rust::xxh3::xxh3_128;

use super::hub::{self, CONFIG, WEIGHTS};
use crate::base::model_name::ModelName;

const TOKENIZER: &str = "tokenizer.json";
const MAX_TOKENS: usize = 160;
const TEXTS_REMEMBERED: usize = 20_000;

pub(crate) struct SentenceModel {
    pub(crate) name: ModelName,
    tokenizer: Tokenizer,
    model: BertModel,
    /// A site's pages share headings and tags, and several models may be tried on one file.
    known: Mutex<FxHashMap<u128, Arc<[f32]>>>,
}

impl SentenceModel {
    pub(crate) async fn load(name: &ModelName) -> Result<Self> {
        let otherwise = "train with --sentence-model FOLDER, or on examples with --method linear";
        let folder = name.fetch(&[CONFIG, TOKENIZER, WEIGHTS], otherwise).await?;
        Self::read(name, &folder).map_err(|cause| hub::unusable(&folder, "a BERT sentence model", cause))
    }

    fn read(name: &ModelName, folder: &Path) -> Result<Self> {
        let config: Config = serde_json::from_slice(&std::fs::read(folder.join(CONFIG))?)?;
        let mut tokenizer = Tokenizer::from_file(folder.join(TOKENIZER)).map_err(|error| anyhow!(error))?;
        let truncation = TruncationParams { max_length: MAX_TOKENS, ..TruncationParams::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(|error| anyhow!(error))?;
        let weights =
            VarBuilder::from_buffered_safetensors(std::fs::read(folder.join(WEIGHTS))?, DType::F32, &Device::Cpu)?;
        Ok(Self { name: name.clone(), tokenizer, model: BertModel::load(weights, &config)?, known: Mutex::default() })
    }

    /// Of length 1. Each text runs alone, so its vector does not depend on the others in a batch.
    pub(crate) fn embed(&self, text: &str) -> Result<Arc<[f32]>> {
        let (key, known) = (xxh3_128(text.as_bytes()), || self.known.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(vector) = known().get(&key) {
            return Ok(Arc::clone(vector));
        }
        let tokens = self.tokenizer.encode(text, true).map_err(|error| anyhow!(error))?;
        let ids = Tensor::new(tokens.get_ids(), &Device::Cpu)?.unsqueeze(0)?;
        let sum = self.model.forward(&ids, &ids.zeros_like()?, None)?.sum(1)?.squeeze(0)?;
        let vector: Arc<[f32]> = sum.broadcast_div(&sum.sqr()?.sum_all()?.sqrt()?)?.to_vec1::<f32>()?.into();
        let mut known = known();
        if known.len() == TEXTS_REMEMBERED {
            known.clear();
        }
        Ok(Arc::clone(known.entry(key).or_insert(vector)))
    }
}
