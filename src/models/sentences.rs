//! A text as a vector, by a BERT model whose tokens' vectors are pooled.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow};
use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config};
use rustc_hash::FxHashMap;
use tokenizers::{Tokenizer, TruncationParams};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::hub::{self, CONFIG, TOKENIZER, WEIGHTS};
use super::pooling::{self, Usage};
use crate::base::model_name::ModelName;

const NEEDED: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];
const OTHERWISE: &str = "pass --sentence-model FOLDER. Topics can also be trained on examples, with --method linear";
const MAX_TOKENS: usize = 160;
/// A search has one vector for a whole document, and not one for each piece.
const MAX_SEARCH_TOKENS: usize = 200;
const TEXTS_REMEMBERED: usize = 20_000;

pub(crate) struct SentenceModel {
    pub(crate) name: ModelName,
    /// Of all that its vectors depend on. The files in a user's folder may change.
    pub(crate) digest: u64,
    /// For topics, and for a search.
    tokenizers: [Tokenizer; 2],
    usage: Usage,
    model: BertModel,
    /// A site's pages share headings and tags, and several models may be tried on one file.
    known: Mutex<FxHashMap<u128, Arc<[f32]>>>,
}

impl SentenceModel {
    pub(crate) async fn load(name: &ModelName) -> Result<Self> {
        // Those that have a short name are known to average, and to take no prompts.
        if name.checksum().is_some() {
            return Self::load_averaged(name).await;
        }
        let folder = name.fetch(&NEEDED, &pooling::FILES, OTHERWISE).await?;
        Self::of(name, &folder, Usage::read(&folder).with_context(|| format!("cannot use the model {name}"))?)
    }

    /// Whatever its files say.
    pub(crate) async fn load_averaged(name: &ModelName) -> Result<Self> {
        Self::of(name, &name.fetch(&NEEDED, &[], OTHERWISE).await?, Usage::default())
    }

    fn of(name: &ModelName, folder: &Path, usage: Usage) -> Result<Self> {
        Self::read(name, folder, usage).map_err(|cause| hub::unusable(folder, "a BERT sentence model", cause))
    }

    fn read(name: &ModelName, folder: &Path, usage: Usage) -> Result<Self> {
        let [config, tokenizer, weights] = NEEDED.map(|file| std::fs::read(folder.join(file)));
        let (config, tokenizer, weights, mut hasher) = (config?, tokenizer?, weights?, Xxh3::new());
        let settings = format!("{MAX_SEARCH_TOKENS} {:?} {}", usage.pooling, usage.document_prompt);
        [&config, &tokenizer, &weights, settings.as_bytes()].iter().for_each(|bytes| hasher.update(bytes));

        let config: Config = serde_json::from_slice(&config)?;
        let tokenizer = Tokenizer::from_bytes(tokenizer).map_err(|error| anyhow!(error))?;
        let cutting_at = |most: usize| {
            let max_length = most.min(config.max_position_embeddings);
            let (mut own, truncation) = (tokenizer.clone(), TruncationParams { max_length, ..Default::default() });
            own.with_padding(None).with_truncation(Some(truncation)).map_err(|error| anyhow!(error))?;
            anyhow::Ok(own)
        };
        let tokenizers = [cutting_at(MAX_TOKENS)?, cutting_at(MAX_SEARCH_TOKENS)?];
        let model =
            BertModel::load(VarBuilder::from_buffered_safetensors(weights, DType::F32, &Device::Cpu)?, &config)?;
        Ok(Self { name: name.clone(), digest: hasher.digest(), tokenizers, usage, model, known: Mutex::default() })
    }

    pub(crate) fn embed_query(&self, query: &str) -> Result<Vec<f32>> {
        self.run(&self.tokenizers[1], &format!("{}{query}", self.usage.query_prompt))
    }

    /// Only its beginning is read.
    pub(crate) fn embed_document(&self, text: &str) -> Result<Vec<f32>> {
        self.run(&self.tokenizers[1], &format!("{}{text}", self.usage.document_prompt))
    }

    pub(crate) fn embed(&self, text: &str) -> Result<Arc<[f32]>> {
        let (key, known) = (xxh3_128(text.as_bytes()), || self.known.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(vector) = known().get(&key) {
            return Ok(Arc::clone(vector));
        }
        let vector = self.run(&self.tokenizers[0], text)?.into();
        let mut known = known();
        if known.len() == TEXTS_REMEMBERED {
            known.clear();
        }
        Ok(Arc::clone(known.entry(key).or_insert(vector)))
    }

    /// Of length 1. Each text runs alone, so its vector does not depend on the others in a batch.
    fn run(&self, tokenizer: &Tokenizer, text: &str) -> Result<Vec<f32>> {
        let tokens = tokenizer.encode(text, true).map_err(|error| anyhow!(error))?;
        let ids = Tensor::new(tokens.get_ids(), &Device::Cpu)?.unsqueeze(0)?;
        let pooled = self.usage.pooling.of(&self.model.forward(&ids, &ids.zeros_like()?, None)?.squeeze(0)?)?;
        Ok(pooled.broadcast_div(&pooled.sqr()?.sum_all()?.sqrt()?)?.to_vec1()?)
    }
}
