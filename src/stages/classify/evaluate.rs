//! `classify eval`: how a model does on labelled texts.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use arrow::array::RecordBatch;
use arrow::datatypes::DataType::{Float64, Int64, Utf8};
use arrow::datatypes::Field;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::combiner;
use super::examples::Examples;
use super::model::Model;
use crate::base::error::wrong_call;
use crate::base::report::{self, count};
use crate::engine::{self, fields};
use crate::stages::classify::settings::Reweighting;
use crate::store::Store;

const CALIBRATION_BINS: f64 = 10.0;
/// A label cannot have these brackets by chance.
const ALL: &str = "(all)";

struct Outcome<'a> {
    label: &'a str,
    topic: &'a str,
    score: f64,
    is_confident: bool,
}

impl Outcome<'_> {
    fn is_right(&self) -> bool {
        self.label == self.topic
    }
}

/// With no version, the newest model.
pub(crate) async fn scores(
    store: &Store,
    paths: &[PathBuf],
    versions: &[u32],
    weighting: &Reweighting,
) -> Result<RecordBatch> {
    let examples = Examples::read(paths)?;
    if examples.labelled.is_empty() {
        return Err(wrong_call("there is no text to try the model on. Give some with `text` and `label`"));
    }
    let (mut rows, mut topics, mut earlier) = (Vec::new(), BTreeSet::new(), None);
    for version in versions.iter().copied().map(Some).chain(versions.is_empty().then_some(None)) {
        let mut stored = store.model(version).await?;
        stored.weighting = weighting.over(stored.weighting);
        let model = Model::load(store, stored, earlier.as_ref()).await?;
        let outcomes = outcomes(&model, &examples)?;
        summarise(&model, &outcomes);
        rows.extend(rows_of(&model, &outcomes));
        topics.extend(model.stored.topics.clone());
        earlier = Some(model);
    }
    let shares = ["precision", "recall", "accuracy"].map(|name| (name, Float64));
    let confusion = topics.iter().map(|topic| Field::new(format!("as {topic}"), Int64, true)).collect();
    let columns = [fields([("model", Int64), ("label", Utf8), ("texts", Int64)]), fields(shares), confusion].concat();
    Ok(engine::from_rows(columns, &rows)?)
}

fn outcomes<'a>(model: &'a Model, examples: &'a Examples) -> Result<Vec<Outcome<'a>>> {
    let topics = &model.stored.topics;
    let outcome = |(label, page): &'a (String, _)| {
        let opinion = combiner::combine(&combiner::voices(model, page, [1.0, 0.0])?, topics.len());
        let (topic, score) = opinion.ranked()[0];
        let label = topics.iter().find(|own| own.eq_ignore_ascii_case(label)).unwrap_or(label);
        Ok(Outcome { label, topic: &topics[topic], score, is_confident: opinion.is_confident_of(topic) })
    };
    examples.labelled.par_iter().map(outcome).collect()
}

/// The share of these that are right.
fn right<'a>(outcomes: impl Iterator<Item = &'a Outcome<'a>>) -> Option<f64> {
    let (right, all) = outcomes.fold((0, 0), |(right, all), own| (right + u32::from(own.is_right()), all + 1));
    (all > 0).then(|| (f64::from(right) / f64::from(all) * 1e4).round() / 1e4)
}

fn rows_of(model: &Model, outcomes: &[Outcome]) -> Vec<Value> {
    let (topics, version) = (&model.stored.topics, model.stored.version);
    let with_confusion = |mut row: Value, own: &[&Outcome]| {
        topics
            .iter()
            .for_each(|topic| row[format!("as {topic}")] = own.iter().filter(|own| own.topic == topic).count().into());
        row["texts"] = own.len().into();
        row
    };
    let of_label = |label: &str| {
        let own: Vec<&Outcome> = outcomes.iter().filter(|own| own.label == label).collect();
        let (precision, recall) = (right(outcomes.iter().filter(|own| own.topic == label)), right(own.iter().copied()));
        with_confusion(json!({ "model": version, "label": label, "precision": precision, "recall": recall }), &own)
    };
    let labels: BTreeSet<&str> =
        outcomes.iter().map(|own| own.label).chain(outcomes.iter().map(|own| own.topic)).collect();
    let all = json!({ "model": version, "label": ALL, "accuracy": right(outcomes.iter()) });
    labels.into_iter().map(of_label).chain([with_confusion(all, &Vec::from_iter(outcomes))]).collect()
}

fn summarise(model: &Model, outcomes: &[Outcome]) {
    let mut gaps = [0.0; CALIBRATION_BINS as usize + 1];
    outcomes
        .iter()
        .for_each(|own| gaps[(own.score * CALIBRATION_BINS) as usize] += own.score - f64::from(own.is_right()));
    let confident = || outcomes.iter().filter(|own| own.is_confident);
    report::say(format!(
        "Model {} has an accuracy of {:.3} on {}, and of {:.3} on the {} that it is confident of. Its scores are off by {:.3} on average",
        model.stored.version,
        right(outcomes.iter()).unwrap_or(0.0),
        count(outcomes.len() as u64, "text"),
        right(confident()).unwrap_or(0.0),
        report::number(confident().count() as u64),
        gaps.iter().map(|gap| gap.abs()).sum::<f64>() / outcomes.len() as f64,
    ));
    if let Some(own) = outcomes.iter().find(|own| model.stored.topics.iter().all(|topic| topic != own.label)) {
        report::warn(format!("the model has no topic `{}`, so those texts count as wrong", own.label));
    }
}
