//! `classify train`: fits a model to examples or descriptions, and stores it under the next version.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::examples::Examples;
use super::model::Head;
use super::{embedding, words};
use crate::algo::dense::unit;
use crate::algo::svm;
use crate::base::error::wrong_call;
use crate::base::report::{self, count};
use crate::base::suggest::did_you_mean;
use crate::models::SentenceModel;
use crate::stages::classify::settings::{Method, TrainSettings};
use crate::store::manifest::{Features, StoredModel};
use crate::store::{Location, Role, Store, layout};

/// For each topic, on average. With fewer, too many of a topic's words have never been seen.
const EXAMPLES_FOR_WORDS: usize = 20;
/// In cross-validation, the full idf gave rare words too much say.
const IDF_POWER: f32 = 0.7;
/// A topic's name or description counts as this many examples.
const NAME_WEIGHT: f32 = 2.0;
/// Cosines are too few to calibrate by, so these suit the default sentence model: for names alone, and with examples.
const TEMPERATURES: [f32; 2] = [0.03, 0.04];
const LEAST_COSINES: [f32; 2] = [0.1, 0.15];

/// With no paths, takes the built-in topics.
pub(crate) async fn run(location: Location, paths: &[PathBuf], settings: &TrainSettings) -> Result<()> {
    let examples = if paths.is_empty() { Examples::built_in()? } else { Examples::read(paths)? };
    warn_of_rare_topics(&examples);
    let (head, model) = fit(&examples, settings).await?;
    let store = Store::open_or_create(location).await?;
    store.leased(Role::Classify, async |_| save(&store, &head, model).await.map(drop)).await
}

/// The caller holds the lease.
pub(super) async fn add_built_in(store: &Store, settings: &TrainSettings) -> Result<StoredModel> {
    report::say("No model is trained, so the built-in topics are used. For your own, run `wordloom classify train`.");
    let (head, model) = fit(&Examples::built_in()?, settings).await?;
    save(store, &head, model).await
}

async fn save(store: &Store, head: &Head, mut model: StoredModel) -> Result<StoredModel> {
    (model.id, model.version) = (layout::new_id(), store.newest_model().await?.map_or(1, |last| last.version + 1));
    head.save(store, &model).await?;
    store.publish(layout::model(&model.id), &model).await?;
    report::say(format!("Stored it as model {} in {}", model.version, store.address(&layout::model(&model.id))));
    Ok(model)
}

fn choose_method(examples: &Examples, asked: Option<Method>) -> Result<Method> {
    let names: Vec<&String> = examples.topics.keys().collect();
    let mut folded = BTreeMap::new();
    if let Some((a, b)) = names.iter().find_map(|name| Some((folded.insert(name.to_lowercase(), name)?, name))) {
        return Err(wrong_call(format!("the labels `{a}` and `{b}` differ only in case; spell them alike")));
    }
    let bare = names.iter().find(|name| examples.labelled.iter().all(|(label, _)| label != **name));
    match (&names[..], asked, bare) {
        ([], ..) => {
            Err(wrong_call("there is no example and no topic. Give texts with labels, or topics with descriptions"))
        }
        ([only], ..) => Err(wrong_call(format!(
            "there is only one class, `{only}`, and a model needs two or more to choose between. Add another, such as `other`"
        ))),
        (_, Some(Method::Linear), Some(bare)) => Err(wrong_call(format!(
            "the topic `{bare}` has no example, and a linear model needs some. Add them, or use --method sentence"
        ))),
        (_, Some(method), _) => Ok(method),
        (_, None, None) if examples.labelled.len() >= EXAMPLES_FOR_WORDS * names.len() => Ok(Method::Linear),
        _ => Ok(Method::Sentence),
    }
}

/// A mistyped label is a topic of its own, and may tip the choice of the method.
fn warn_of_rare_topics(examples: &Examples) {
    let mut sizes = BTreeMap::<&str, usize>::new();
    examples.labelled.iter().for_each(|(label, _)| *sizes.entry(label).or_default() += 1);
    let largest = sizes.values().copied().max().unwrap_or(0);
    let (rare, usual): (Vec<_>, Vec<_>) = sizes.into_iter().partition(|(_, size)| *size <= 2 && 10 * size <= largest);
    if let Some((label, size)) = rare.first() {
        let hint = did_you_mean(label, usual.iter().map(|(label, _)| label));
        let (size, all) = (count(*size as u64, "example"), count(rare.len() as u64, "topic"));
        report::warn(format!("{all} with too few examples to learn from, such as `{label}` with {size}.{hint}"));
    }
}

async fn fit(examples: &Examples, settings: &TrainSettings) -> Result<(Head, StoredModel)> {
    let (method, topics) = (choose_method(examples, settings.method)?, Vec::from_iter(examples.topics.keys().cloned()));
    let has_examples = usize::from(!examples.labelled.is_empty());
    let mut model = StoredModel {
        id: String::new(),
        version: 0,
        biases: vec![0.0; topics.len()],
        topics,
        examples: examples.labelled.len() as u64,
        features: Features::Sentences(settings.sentence_model.clone()),
        is_pooled_as_told: true,
        keys: crate::text::Keys::Folded,
        weighting: settings.weighting.clone(),
        temperature: TEMPERATURES[has_examples],
        least_fit: LEAST_COSINES[has_examples],
    };
    let (started, sizes) = (
        Instant::now(),
        format!("{} and {}", count(model.topics.len() as u64, "topic"), count(model.examples, "example")),
    );
    let (head, how) = match method {
        Method::Linear => {
            let (head, accuracy) = fit_words(examples, &mut model);
            let words = count(head.features.len() as u64, "word");
            (head, format!("a linear model of {words}, with an accuracy of {accuracy:.3} in cross-validation"))
        }
        Method::Sentence => {
            let sentences = SentenceModel::load(&settings.sentence_model).await?;
            let why = format!(", since a linear model wants {EXAMPLES_FOR_WORDS} examples a topic");
            let why = if settings.method.is_none() && has_examples > 0 { why.as_str() } else { "" };
            (fit_embeddings(examples, &model, &sentences)?, format!("by the sentence model {}{why}", sentences.name))
        }
    };
    report::say(format!("Trained on {sizes} in {}: {how}", report::elapsed(started.elapsed())));
    Ok((head, model))
}

/// Rows of features from rows of topics.
fn transposed(topics: &[&[f32]]) -> Vec<f32> {
    (0..topics[0].len()).flat_map(|row| topics.iter().map(move |own| own[row])).collect()
}

fn fit_words(examples: &Examples, model: &mut StoredModel) -> (Head, f32) {
    let weighting = &model.weighting;
    let counts: Vec<_> = examples
        .labelled
        .par_iter()
        .map(|(_, page)| words::count(&page.text_parts(weighting), weighting, model.keys))
        .collect();
    let mut spread = FxHashMap::<i64, u32>::default();
    counts.iter().flat_map(|own| &own.features).for_each(|(feature, _)| *spread.entry(*feature).or_default() += 1);
    let idf = |holders: u32| (1.0 + ((counts.len() + 1) as f32 / (holders + 1) as f32).ln()).powf(IDF_POWER);
    let mut features: Vec<i64> = spread.keys().copied().collect();
    features.sort_unstable();
    let idfs: Vec<f32> = features.iter().map(|feature| idf(spread[feature])).collect();
    let rows: FxHashMap<i64, (u32, f32)> = features.iter().copied().zip((0..).zip(idfs.iter().copied())).collect();
    // In cross-validation, a word that the model has not seen is one that a single example has.
    let [usual_length, unknown_idf] =
        [(counts.iter().map(|own| own.length).sum::<f32>() / counts.len() as f32).max(1.0), idf(1)];

    let example = |(counts, (label, _)): (words::Counts, &(String, _))| svm::Example {
        vector: words::vector(&counts, weighting, [usual_length, unknown_idf], |feature| rows.get(&feature).copied()),
        topic: model.topics.partition_point(|topic| topic < label),
    };
    let vectors: Vec<svm::Example> = counts.into_par_iter().zip(&examples.labelled).map(example).collect();
    let calibration = svm::calibrate(&vectors, model.topics.len(), features.len());
    let planes = svm::fit(&Vec::from_iter(&vectors), model.topics.len(), features.len());
    (model.features, model.biases) =
        (Features::Words { usual_length, unknown_idf }, planes.iter().map(|plane| plane.bias).collect());
    (model.temperature, model.least_fit) = (calibration.temperature, calibration.least_fit);
    let weights = transposed(&planes.iter().map(|plane| &plane.weights[..]).collect::<Vec<_>>());
    (Head { features, idf: idfs, weights }, calibration.accuracy)
}

/// A topic is the mean of its name and its examples.
fn fit_embeddings(examples: &Examples, model: &StoredModel, sentences: &SentenceModel) -> Result<Head> {
    let middle = |(name, description): (&String, &Option<String>)| {
        let mut sum = Vec::new();
        embedding::add(&mut sum, &embedding::of_topic(sentences, name, description.as_deref())?, NAME_WEIGHT);
        let own = examples.labelled.par_iter().filter(|(label, _)| label == name);
        let own =
            own.map(|(_, page)| embedding::of_parts(sentences, &page.text_parts(&model.weighting), &model.weighting));
        own.collect::<Result<Vec<_>>>()?.iter().for_each(|vector| embedding::add(&mut sum, vector, 1.0));
        Ok(unit(sum))
    };
    let middles = examples.topics.par_iter().map(middle).collect::<Result<Vec<Vec<f32>>>>()?;
    let (dimensions, weights) = (middles[0].len(), transposed(&middles.iter().map(Vec::as_slice).collect::<Vec<_>>()));
    Ok(Head { features: (0..dimensions as i64).collect(), idf: vec![1.0; dimensions], weights })
}
