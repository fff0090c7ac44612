//! Gives each new document the model's votes.

use anyhow::Result;
use futures::TryStreamExt;
use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::combiner;
use super::model::Model;
use super::page::Page;
use super::settings::TOPICS_KEPT;
use crate::base::report::{self, Progress};
use crate::engine::{self, Engine, Run, Step, Timer, sql_file};
use crate::store::layout;
use crate::store::manifest::{Classification, StoredModel};
use crate::tables::checkpoint::Checkpoint;
use crate::tables::topics::prediction_columns;
use crate::text;

#[derive(Serialize)]
pub(super) struct Prediction {
    url: String,
    digest: i64,
    /// The best first.
    votes: Vec<Vote>,
}

#[derive(Serialize)]
struct Vote {
    topic: String,
    score: f64,
    confident: bool,
    /// By the page's own metadata.
    is_named: bool,
}

/// What a page's prediction depends on besides the page.
fn basis(run: &Classification) -> Result<u64> {
    Ok(xxh3_64(&serde_json::to_vec(&(run.version, &run.model_id, &run.weighting, &run.balance))?))
}

fn judge(model: &Model, page: Page, run: &Classification) -> Result<Prediction> {
    let topics = &model.stored.topics;
    let opinion = combiner::combine(&combiner::voices(model, &page, run.balance.weights())?, topics.len());
    let features = |text: &str| {
        let mut features = Vec::new();
        text::for_each_feature(&text.replace('_', " "), model.stored.keys, |_, feature| features.push(feature));
        features
    };
    let said = features(&[page.cues.keywords, page.cues.description].join("\n"));
    let vote = |(topic, score): (usize, f64)| {
        let name = if said.is_empty() { Vec::new() } else { features(&topics[topic]) };
        let is_named = !name.is_empty() && said.windows(name.len()).any(|words| words == name);
        Vote { topic: topics[topic].clone(), score, confident: opinion.is_confident_of(topic), is_named }
    };
    Ok(Prediction {
        url: page.url,
        digest: page.digest,
        votes: opinion.ranked().into_iter().take(TOPICS_KEPT).map(vote).collect(),
    })
}

/// Adds `saved_predictions`.
pub(super) async fn saved<'a>(
    engine: &'a Engine,
    own: &Classification,
    last: Option<&Classification>,
) -> Result<Checkpoint<'a, Prediction>> {
    let own_basis = basis(own)?;
    let holding = last.filter(|last| basis(last).is_ok_and(|basis| basis == own_basis));
    if last.is_some() && holding.is_none() {
        report::say("Classifying all documents again: the model or the weights have changed");
    }
    let holding = holding.map(|last| last.table(sql_file!("topics/predictions").stored_name()));
    let pending = layout::pending("all_verdicts", own_basis);
    Checkpoint::open(engine, "saved_predictions", prediction_columns(), pending, holding).await
}

/// Judges `new_documents`, and returns in how many nothing had a say.
pub(super) async fn predict(
    run: &mut Run<'_>,
    step: &'static Step,
    (own, model): (&Classification, &StoredModel),
    checkpoint: &mut Checkpoint<'_, Prediction>,
) -> Result<u64> {
    let (new, mut silent) = (run.rows("new_documents")?, 0);
    let timer = Timer::start(step.name());
    if new > 0 {
        let model = StoredModel { weighting: own.weighting.clone(), ..model.clone() };
        let model = Model::load(run.engine().store(), model, None).await?;
        let mut progress = Progress::start("classify", "documents", Some(new));
        run.add_views(step).await?;
        let mut batches = run.engine_for(step).context().table("document_parts").await?.execute_stream().await?;
        while let Some(batch) = batches.try_next().await? {
            let pages = engine::rows_of::<Page>(&batch)?.into_par_iter();
            let judged: Vec<Prediction> = pages.map(|page| judge(&model, page, own)).collect::<Result<_>>()?;
            // Not a tie for the best topic, which `has_best_topic` finds, but no opinion at all.
            silent += judged.iter().filter(|own| own.votes.iter().all(|vote| vote.score == own.votes[0].score)).count();
            checkpoint.add(judged).await?;
            progress.advance(batch.num_rows() as u64);
        }
    }
    checkpoint.close(step.name()).await?;
    timer.stop_after(new);
    Ok(silent as u64)
}
