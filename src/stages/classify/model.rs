//! A stored model at work. Words or a sentence model turn parts into a vector, and a linear head turns that into scores.

use std::sync::Arc;

use anyhow::{Context, Result};
use arrow::array::{ArrayRef, AsArray, Float32Array, Int64Array, ListArray, RecordBatch};
use arrow::datatypes::{Float32Type, Int64Type};
use futures::TryStreamExt;
use rustc_hash::FxHashMap;

use super::page::Part;
use super::{embedding, words};
use crate::algo::svm;
use crate::models::SentenceModel;
use crate::store::manifest::{Features, StoredModel};
use crate::store::{Access, Store, TableWriter, layout};
use crate::text::for_each_feature;

/// A row for each feature: a word's hash, or a dimension's number.
#[derive(Default)]
pub(super) struct Head {
    pub(super) features: Vec<i64>,
    pub(super) idf: Vec<f32>,
    /// Each row's, for each topic.
    pub(super) weights: Vec<f32>,
}

impl Head {
    pub(super) async fn save(&self, store: &Store, model: &StoredModel) -> Result<()> {
        let rows = self.weights.chunks(model.topics.len()).map(|row| Some(row.iter().copied().map(Some)));
        let batch = RecordBatch::try_from_iter([
            ("feature", Arc::new(Int64Array::from(self.features.clone())) as ArrayRef),
            ("idf", Arc::new(Float32Array::from(self.idf.clone()))),
            ("weights", Arc::new(ListArray::from_iter_primitive::<Float32Type, _, _>(rows))),
        ])?;
        let mut writer = TableWriter::create(store, layout::part(&model.weights(), 0), &batch.schema(), Access::Scan)?;
        writer.write(&batch).await?;
        writer.close().await.map(drop)
    }

    async fn load(store: &Store, model: &StoredModel) -> Result<Self> {
        let damaged = || format!("{} is damaged; run `wordloom classify train` again", store.address(&model.weights()));
        let file = store.table_files(&model.weights()).await?.pop().with_context(damaged)?;
        let (mut head, mut batches) = (Self::default(), store.read_columns(&file, |_| true).await?);
        while let Some(batch) = batches.try_next().await.with_context(damaged)? {
            let mut add = || {
                head.features.extend(batch.column_by_name("feature")?.as_primitive_opt::<Int64Type>()?.values());
                head.idf.extend(batch.column_by_name("idf")?.as_primitive_opt::<Float32Type>()?.values());
                let weights = batch.column_by_name("weights")?.as_list_opt::<i32>()?.values();
                head.weights.extend(weights.as_primitive_opt::<Float32Type>()?.values());
                Some(())
            };
            add().with_context(damaged)?;
        }
        let is_whole =
            head.weights.len() == head.features.len() * model.topics.len() && model.biases.len() == model.topics.len();
        is_whole.then_some(head).with_context(damaged)
    }
}

/// What a model makes of some parts.
pub(super) struct Opinion {
    /// For each topic. They add up to 1.
    pub(super) scores: Vec<f32>,
    pub(super) fits: bool,
}

pub(super) struct Model {
    pub(super) stored: StoredModel,
    head: Head,
    rows: FxHashMap<i64, (u32, f32)>,
    sentences: Option<Arc<SentenceModel>>,
}

impl Model {
    /// `earlier` lends its sentence model, if it is the same.
    pub(super) async fn load(store: &Store, stored: StoredModel, earlier: Option<&Self>) -> Result<Self> {
        let earlier = earlier.filter(|own| own.stored.is_pooled_as_told == stored.is_pooled_as_told);
        let sentences = match (&stored.features, earlier.and_then(|own| own.sentences.clone())) {
            (Features::Words { .. }, _) => None,
            (Features::Sentences(name), Some(loaded)) if loaded.name == *name => Some(loaded),
            (Features::Sentences(name), _) if stored.is_pooled_as_told => {
                Some(Arc::new(SentenceModel::load(name).await?))
            }
            (Features::Sentences(name), _) => Some(Arc::new(SentenceModel::load_averaged(name).await?)),
        };
        let head = Head::load(store, &stored).await?;
        let rows = head.features.iter().copied().zip((0..).zip(head.idf.iter().copied())).collect();
        Ok(Self { stored, head, rows, sentences })
    }

    fn vector(&self, parts: &[Part]) -> Result<Vec<(u32, f32)>> {
        let weighting = &self.stored.weighting;
        Ok(match (&self.stored.features, &self.sentences) {
            (Features::Words { usual_length, unknown_idf }, _) => {
                let look_up = |feature| self.rows.get(&feature).copied();
                words::vector(
                    &words::count(parts, weighting, self.stored.keys),
                    weighting,
                    [*usual_length, *unknown_idf],
                    look_up,
                )
            }
            (_, Some(model)) => {
                (0..self.head.idf.len() as u32).zip(embedding::of_parts(model, parts, weighting)?).collect()
            }
            (_, None) => Vec::new(),
        })
    }

    fn weights_of(&self, row: u32) -> &[f32] {
        let topics = self.stored.topics.len();
        &self.head.weights[row as usize * topics..][..topics]
    }

    fn fits(&self, vector: &[(u32, f32)]) -> Vec<f32> {
        let mut fits = vec![0.0; self.stored.topics.len()];
        vector.iter().for_each(|(row, value)| embedding::add(&mut fits, self.weights_of(*row), *value));
        fits
    }

    /// None if the parts have no word that the model knows.
    pub(super) fn judge(&self, parts: &[Part]) -> Result<Option<Opinion>> {
        let vector = self.vector(parts)?;
        let fits = self.fits(&vector);
        let margins: Vec<f32> = fits.iter().zip(&self.stored.biases).map(|(fit, bias)| fit + bias).collect();
        let scores = svm::softmax(&margins, self.stored.temperature);
        Ok((!vector.is_empty()).then(|| Opinion { fits: fits[svm::best(&margins)] >= self.stored.least_fit, scores }))
    }

    /// The words of a part that speak most for a topic, and for it more than for the average one.
    pub(super) fn words_behind(&self, part: &Part, topic: usize, most: usize) -> Result<Vec<String>> {
        /// A sentence model takes a run for each word.
        const WORDS_TRIED: usize = 120;
        let (mut words, mut places) = (Vec::<(String, i64, f32)>::new(), FxHashMap::<i64, usize>::default());
        for_each_feature(&part.text, self.stored.keys, |word, feature| {
            let place = *places.entry(feature).or_insert(words.len());
            words.extend((place == words.len()).then(|| (word.to_lowercase(), feature, 0.0)));
            words[place].2 += 1.0;
        });
        let mut scored = Vec::new();
        for (word, feature, uses) in
            words.into_iter().take(if self.sentences.is_some() { WORDS_TRIED } else { usize::MAX })
        {
            let fits = match self.rows.get(&feature) {
                _ if self.sentences.is_some() => self.fits(&self.vector(&[Part { text: word.clone(), ..*part }])?),
                Some((row, idf)) => self.fits(&[(*row, idf * (1.0 + uses.ln()))]),
                None => continue,
            };
            scored.push((word, fits[topic] - fits.iter().sum::<f32>() / fits.len() as f32));
        }
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        let floor = scored.first().map_or(0.0, |(_, best)| best.max(0.0) / 3.0);
        Ok(scored.into_iter().take(most).filter(|(_, own)| *own > floor).map(|(word, _)| word).collect())
    }
}
