//! `classify explain`: each part's vote on one page, and the words behind it.

use anyhow::{Result, anyhow};
use arrow::array::RecordBatch;
use arrow::datatypes::DataType::{Float64, Utf8};
use serde::Serialize;

use super::combiner::{self, Voice};
use super::model::{Model, Opinion};
use super::page::Page;
use crate::engine::{self, Engine, Run, Tuning, fields, sql_file};
use crate::store::layout;
use crate::store::manifest::{PartKind, StoredModel};
use crate::tables::{Catalog, descriptions, document, jobs};

const WORDS_SHOWN: usize = 6;
const TOPICS_SHOWN: usize = 3;

#[derive(Default, Serialize)]
struct Row {
    part: &'static str,
    weight: Option<f64>,
    topic: Option<String>,
    score: Option<f64>,
    words: String,
}

/// With the model and the weights of the last run.
pub(crate) async fn votes(job: &Engine, asked: &str) -> Result<RecordBatch> {
    let (store, engine) = (job.store(), job.fresh(Tuning::Pages));
    let (run, url) = (store.classification().await?, document::find(job, asked).await?);
    Catalog::new(&engine, None).add_parsed_pages().await?;
    engine.add_fetch_table("images", &layout::images()).await?;
    engine.add_stored_step(sql_file!("topics/picture_labels"), &run.folder()).await?;
    descriptions::add(&engine, Some(&run)).await?;
    let mut steps = Run::start(&jobs::CLASSIFY, &engine, run.folder())?;
    steps.set(&[("vision_model", run.balance.vision_model.in_full().into())]);
    steps.until("document_states").await?;
    drop(steps);
    engine.add_matching("new_documents", "document_states", "url", [&url]).await?;
    let page = engine::rows::<Page>(engine.query(sql_file!("topics/document_parts"), &[]).await?).await?.pop();
    let page = page.ok_or_else(|| anyhow!("{url} is no document any more. `wordloom inspect` tells why"))?;
    let stored = StoredModel { weighting: run.weighting.clone(), ..store.model(Some(run.model)).await? };
    let model = Model::load(store, stored, None).await?;

    let (voices, mut rows) = (combiner::voices(&model, &page, run.balance.weights())?, Vec::new());
    voices.iter().try_for_each(|voice| add_voice(&mut rows, &model, &page, voice))?;
    for (_, picture) in
        page.pictures.iter().enumerate().filter(|(place, _)| voices.iter().all(|own| own.picture != Some(*place)))
    {
        let why = match (&picture.problem, &picture.description, &picture.sights) {
            _ if run.balance.picture_weight == 0.0 => "pictures have a weight of 0",
            (Some(problem), ..) => problem,
            (_, Some(description), _) => &format!("the model knows no word of: {description}"),
            (.., None) => "not seen; run `crawl --images` or import it, and then `classify run`",
            _ => "the model knows none of its words",
        };
        rows.push(Row {
            part: "picture",
            weight: Some(0.0),
            words: format!("{}: {why}", picture.url),
            ..Row::default()
        });
    }
    let opinion = combiner::combine(&voices, model.stored.topics.len());
    for (rank, (topic, score)) in opinion.ranked().into_iter().take(TOPICS_SHOWN).enumerate() {
        let words = match (rank, opinion.is_confident_of(topic), opinion.fits) {
            (0, true, _) => "confident",
            (0, _, true) => "not confident: the other topics together are likelier",
            (0, _, false) => "not confident: it fits no topic well",
            _ => "",
        };
        let topic = Some(model.stored.topics[topic].clone());
        rows.push(Row { part: "page", weight: None, topic, score: Some(score), words: words.to_owned() });
    }
    let columns = fields([("part", Utf8), ("weight", Float64), ("topic", Utf8), ("score", Float64), ("words", Utf8)]);
    Ok(engine::from_rows(columns, &rows)?)
}

/// Each part as if it were alone, and then all of them with their share of the page.
fn add_voice(rows: &mut Vec<Row>, model: &Model, page: &Page, voice: &Voice) -> Result<()> {
    let row = |part, weight: f32, opinion: Option<&Opinion>, words| {
        let (topic, score) = opinion
            .map(|own| own.ranked()[0])
            .map(|(topic, score)| (model.stored.topics[topic].clone(), score))
            .unzip();
        Row { part, weight: Some((f64::from(weight) * 100.0).round() / 100.0), topic, score, words }
    };
    for part in &voice.parts {
        let opinion = model.judge(std::slice::from_ref(part))?;
        let (name, words) = match &opinion {
            _ if part.kind == PartKind::Pictures => ("seen", part.text.clone()),
            Some(own) => (part.kind.name(), model.words_behind(part, own.ranked()[0].0, WORDS_SHOWN)?.join(", ")),
            None => (part.kind.name(), String::new()),
        };
        rows.push(row(name, part.weight, opinion.as_ref(), words));
    }
    let (name, words) =
        voice.picture.map_or(("all text", String::new()), |place| ("picture", page.pictures[place].url.clone()));
    rows.push(row(name, voice.share, Some(&voice.opinion), words));
    Ok(())
}
