//! `classify run`: runs `sql/topics/` over an extraction, judges the documents that are new, and publishes `topics`.

use std::time::Instant;

use anyhow::Result;
use futures::TryStreamExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::checkpoint::Checkpoint;
use super::model::Model;
use super::page::Page;
use super::{combiner, pictures, train};
use crate::base::model_name::ModelName;
use crate::base::report::{self, Progress, count, number};
use crate::engine::{self, Engine, Parameters, SqlFile, Tuning, sql_file};
use crate::parse::page;
use crate::stages::classify::settings::{ClassifySettings, TOPICS_KEPT};
use crate::stages::extract;
use crate::store::manifest::{Classification, ExtractSettings, Features, StoredModel};
use crate::store::{Access, Role, layout};
use crate::tables::Catalog;
use crate::tables::topics::Size;
use crate::text;

const TOPICS_SUMMARISED: usize = 10;

#[derive(Serialize)]
struct Verdict<'a> {
    url: String,
    digest: i64,
    /// The best first.
    votes: Vec<Vote<'a>>,
}

#[derive(Serialize)]
struct Vote<'a> {
    topic: &'a str,
    score: f64,
    confident: bool,
    /// By the page's own metadata.
    is_named: bool,
}

/// What a page's verdict depends on besides the page.
fn basis(run: &Classification) -> Result<u64> {
    Ok(xxh3_64(&serde_json::to_vec(&(run.version, &run.model_id, &run.weighting, &run.balance))?))
}

pub(crate) async fn run(job: &Engine, reading: &ExtractSettings, settings: &ClassifySettings) -> Result<()> {
    let store = job.store();
    let classify = async |_: &mut _| {
        let (engine, extraction) = (job.fresh(Tuning::Pages), extract::bring_up_to_date(job, reading).await?);
        Catalog::of_extraction(&engine, &extraction).add_readings().await?;
        let model = match (settings.model, store.newest_model().await?) {
            (None, None) => train::add_built_in(store, &settings.training).await?,
            (None, Some(newest)) => newest,
            (version, _) => store.model(version).await?,
        };
        let mut run = Classification {
            id: layout::new_id(),
            version: page::VERSION,
            extraction: extraction.id,
            model: model.version,
            model_id: model.id.clone(),
            top: settings.top,
            only_new: settings.only_new,
            topics: model.topics.clone(),
            weighting: settings.weighting.over(model.weighting.clone()),
            balance: settings.balance.clone(),
            rows: 0,
        };
        let last = store.newest_classification().await?;
        if let Err(error) = write(&engine, &mut run, last.as_ref(), model).await {
            store.discard(&layout::classification(&run.id)).await;
            return Err(error);
        }
        store.publish(layout::classification(&run.id), &run).await?;
        store.discard(&layout::PENDING.into()).await;
        // The one before stays, since somebody may be reading it.
        store.discard_runs_before(layout::TOPICS, last.as_ref().map(|last| last.id.as_str())).await
    };
    store.leased(Role::Classify, classify).await
}

async fn keep(engine: &Engine, run: &Classification, file: SqlFile, parameters: Parameters<'_>) -> Result<u64> {
    engine.add_stored(file.name(), engine.query(file, parameters).await?, run.table(file.name()), Access::Scan).await
}

async fn write(
    engine: &Engine,
    run: &mut Classification,
    last: Option<&Classification>,
    model: StoredModel,
) -> Result<()> {
    let started = Instant::now();
    pictures::add_shown(engine).await?;
    let (seen, useless) = pictures::look(engine, &run.balance, last).await?;
    keep(engine, run, sql_file!("topics/sightings"), &[]).await?;
    let documents = engine.add_step(sql_file!("topics/subjects"), &[]).await?;

    warn_of_other_languages(engine, &model, documents).await?;

    let own_basis = basis(run)?;
    let holding = last.filter(|last| basis(last).is_ok_and(|basis| basis == own_basis));
    if last.is_some() && holding.is_none() {
        report::say("Classifying all documents again: the model or the weights have changed");
    }
    let mut checkpoint = Checkpoint::open(
        engine,
        ("all_verdicts", crate::tables::topics::prediction_columns()),
        own_basis,
        holding.map(|last| last.verdicts()),
    )
    .await?;
    let new = engine.add_step(sql_file!("topics/unjudged"), &[]).await?;
    let mut silent = 0;
    let model = StoredModel { weighting: run.weighting.clone(), ..model };
    let model = if new > 0 { Some(Model::load(engine.store(), model, None).await?) } else { None };
    if let Some(model) = &model {
        let mut progress = Progress::start("classify", "documents", Some(new));
        let mut batches = engine.query(sql_file!("topics/pages"), &[]).await?.execute_stream().await?;
        while let Some(batch) = batches.try_next().await? {
            let pages = engine::rows_of::<Page>(&batch)?.into_par_iter();
            let verdicts: Vec<Verdict> = pages.map(|page| judge(model, page, run)).collect::<Result<_>>()?;
            silent +=
                verdicts.iter().filter(|own| own.votes.iter().all(|vote| vote.score == own.votes[0].score)).count();
            checkpoint.add(verdicts).await?;
            progress.advance(batch.num_rows() as u64);
        }
    }
    checkpoint.close().await?;
    keep(engine, run, sql_file!("topics/verdicts"), &[]).await?;
    let parameters = [("top", i64::from(run.top).into()), ("only_new", run.only_new.into())];
    run.rows = keep(engine, run, sql_file!("topics/topics"), &parameters).await?;

    let (time, all) = (report::elapsed(started.elapsed()), number(documents));
    report::say(format!("Classified {} of {all} in {time}, by model {}", count(new, "new document"), run.model));
    if seen > 0 {
        report::say(format!("  looked at {}", count(seen, "new picture")));
    }
    useless.print("left out");
    if silent > 0 {
        report::warn(format!(
            "nothing had a say in {}, whose topic is only the first by name. \
             Check --text-weight and --picture-weight, and fetch pictures with `crawl --images`",
            count(silent as u64, "document")
        ));
    }
    summarise(engine).await
}

async fn warn_of_other_languages(engine: &Engine, model: &StoredModel, all: u64) -> Result<()> {
    #[derive(Deserialize)]
    struct Foreign {
        documents: u64,
        language: Option<String>,
    }
    if "english".parse::<ModelName>().is_ok_and(|english| model.features == Features::Sentences(english))
        && let Foreign { documents, language: Some(language) } =
            engine::only_row(engine.query(sql_file!("topics/foreign"), &[]).await?).await?
        && 4 * documents > all
    {
        report::warn(format!(
            "model {} reads only English, and other languages, such as `{language}`, have {}. \
             Run `wordloom classify train --sentence-model multilingual`, with your topics or with --built-in",
            model.version,
            count(documents, "document")
        ));
    }
    Ok(())
}

fn judge<'a>(model: &'a Model, page: Page, run: &Classification) -> Result<Verdict<'a>> {
    let topics = &model.stored.topics;
    let opinion = combiner::combine(&combiner::voices(model, &page, run.balance.weights())?, topics.len());
    let features = |text: &str| {
        let mut features = Vec::new();
        text::for_each_feature(&text.replace('_', " "), |_, feature| features.push(feature));
        features
    };
    let said = features(&[page.cues.keywords, page.cues.description].join("\n"));
    let vote = |(topic, score): (usize, f64)| {
        let name = if said.is_empty() { Vec::new() } else { features(&topics[topic]) };
        let is_named = !name.is_empty() && said.windows(name.len()).any(|words| words == name);
        Vote { topic: &topics[topic], score, confident: opinion.is_confident_of(topic), is_named }
    };
    Ok(Verdict {
        url: page.url,
        digest: page.digest,
        votes: opinion.ranked().into_iter().take(TOPICS_KEPT).map(vote).collect(),
    })
}

async fn summarise(engine: &Engine) -> Result<()> {
    let sizes: Vec<Size> = engine::rows(engine.query(sql_file!("topics/sizes"), &[]).await?).await?;
    for Size { topic, documents, confident } in sizes.iter().take(TOPICS_SUMMARISED) {
        report::say(format!("  {topic}: {}, {} confident", number(*documents), number(*confident)));
    }
    if let Some(more) = sizes.len().checked_sub(TOPICS_SUMMARISED).filter(|more| *more > 0) {
        report::say(format!("  and {}", count(more as u64, "smaller topic")));
    }
    Ok(())
}
