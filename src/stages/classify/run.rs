//! `classify run`: runs `sql/topics/` over an extraction, judges the documents that are new, and publishes `topics`.

use std::time::Instant;

use anyhow::{Context, Result, bail};
use object_store::path::Path;
use serde::Deserialize;

use super::{descriptions, pictures, predict, train};
use crate::base::error::{CannotRebuild, describe};
use crate::base::model_name::ModelName;
use crate::base::report::{self, count, number};
use crate::engine::{self, Engine, Run, SqlFile, Tuning, sql_file};
use crate::parse::page;
use crate::stages::classify::settings::ClassifySettings;
use crate::stages::extract;
use crate::stages::extract::settings::ExtractRequest;
use crate::store::manifest::{Classification, Extraction, Features, StoredModel};
use crate::store::{Role, layout};
use crate::tables::topics::Size;
use crate::tables::{Catalog, Table, jobs};

const TOPICS_SUMMARISED: usize = 10;

/// The runs whose work is taken over.
struct Earlier<'a> {
    votes: Option<&'a Classification>,
    descriptions: Option<&'a Classification>,
}

pub(crate) async fn run(job: &Engine, extract_settings: &ExtractRequest, settings: &ClassifySettings) -> Result<()> {
    let store = job.store();
    let classify = async |_: &mut _| {
        let extraction = extract::bring_up_to_date(job, extract_settings).await?;
        let model = match (settings.model, store.newest_model().await?) {
            (None, None) => train::add_built_in(store, &settings.training).await?,
            (None, Some(newest)) => newest,
            (version, _) => store.model(version).await?,
        };
        let run = Classification {
            id: layout::new_id(),
            version: page::VERSION,
            extraction: extraction.id.clone(),
            model: model.version,
            model_id: model.id.clone(),
            top: settings.top,
            only_new: settings.only_new,
            topics: model.topics.clone(),
            weighting: settings.weighting.over(model.weighting.clone()),
            balance: settings.balance.clone(),
            rows: 0,
            descriptions: 0,
        };
        let last = store.newest_classification().await?;
        publish(job, &extraction, run, Earlier { votes: last.as_ref(), descriptions: last.as_ref() }, model).await?;
        // The one before stays, since somebody may be reading it.
        store.discard_runs_before(layout::TOPICS, last.as_ref().map(|last| last.id.as_str())).await
    };
    store.leased(Role::Classify, classify).await
}

/// Classifies the documents again as the newest run did, if that is damaged, and leaves no older run. The caller holds the lease.
pub(crate) async fn rebuild(job: &Engine, is_damaged: &dyn Fn(&Path) -> bool) -> Result<()> {
    let (store, runs) = (job.store(), job.store().manifests::<Classification>(layout::TOPICS).await?);
    let mut kept = runs.first().map(|newest| newest.id.clone());
    if let Some(newest) = runs.first().filter(|newest| is_damaged(&newest.folder())) {
        let made = async {
            let settings = store.newest_extraction().await?.context("the store has no documents")?.settings;
            let (extraction, model) =
                (extract::catch_up(job, &settings).await?, store.model(Some(newest.model)).await?);
            let (id, version) = (layout::new_id(), page::VERSION);
            let run = Classification { id: id.clone(), version, extraction: extraction.id.clone(), ..newest.clone() };
            let with_sound = |saved: &[SqlFile]| {
                runs.iter().find(|run| !saved.iter().any(|step| is_damaged(&run.table(step.stored_name()))))
            };
            let earlier = Earlier {
                votes: with_sound(&[sql_file!("topics/predictions"), sql_file!("topics/picture_labels")]),
                descriptions: with_sound(&[sql_file!("topics/descriptions")]),
            };
            publish(job, &extraction, run, earlier, model).await.map(|()| id)
        };
        match made.await {
            Ok(id) => kept = Some(id),
            // It would stand in the way of the next run, which gives the same topics.
            Err(error) => {
                for run in runs.iter().filter(|run| is_damaged(&run.folder())) {
                    store.delete_below(&run.folder()).await?;
                }
                bail!(CannotRebuild(describe(&error)));
            }
        }
    }
    store.discard_runs_before(layout::TOPICS, kept.as_deref()).await
}

async fn publish(
    job: &Engine,
    extraction: &Extraction,
    mut run: Classification,
    earlier: Earlier<'_>,
    model: StoredModel,
) -> Result<()> {
    let (engine, store) = (job.fresh(Tuning::Pages), job.store());
    Catalog::of_extraction(&engine, extraction).add_parsed_pages().await?;
    if let Err(error) = write(&engine, &mut run, earlier, model).await {
        store.discard(&run.folder()).await;
        return Err(error);
    }
    store.publish(run.folder(), &run).await?;
    store.discard(&layout::PENDING.into()).await;
    // A search reads the descriptions from the index. Another job may have extracted more by now.
    extract::index(job, store.newest_extraction().await?.as_ref().unwrap_or(extraction)).await
}

async fn write(engine: &Engine, run: &mut Classification, earlier: Earlier<'_>, model: StoredModel) -> Result<()> {
    let started = Instant::now();
    engine.add_fetch_table("images", &layout::images()).await?;
    let mut labels = pictures::saved(engine, &run.balance, earlier.votes).await?;
    let mut described = descriptions::saved(engine, earlier.descriptions).await?;
    let mut predictions = predict::saved(engine, run, earlier.votes).await?;
    let mut steps = Run::start(&jobs::CLASSIFY, engine, run.folder())?;
    steps.set(&[
        ("with_pictures", (run.balance.picture_weight > 0.0).into()),
        ("vision_model", run.balance.vision_model.in_full().into()),
        ("top", i64::from(run.top).into()),
        ("only_new", run.only_new.into()),
    ]);
    let (mut seen, mut silent) = (pictures::Summary::default(), 0);
    while let Some(step) = steps.next_in_rust().await? {
        match step.rust_module() {
            Some("pictures") => {
                seen = pictures::look(&mut steps, step, &run.balance.vision_model, &mut labels, &mut described).await?;
            }
            Some("descriptions") => described.close(step.name()).await?,
            Some("predict") => {
                warn_of_other_languages(engine, &model, steps.rows("document_states")?).await?;
                silent = predict::predict(&mut steps, step, (run, &model), &mut predictions).await?;
            }
            _ => return Err(step.unknown_module()),
        }
    }
    let (documents, new) = (steps.rows("document_states")?, steps.rows("new_documents")?);
    run.rows = steps.rows(Table::Topics.name())?;
    run.descriptions = steps.rows(Table::Descriptions.name())?;
    drop(steps);

    let (time, all) = (report::elapsed(started.elapsed()), number(documents));
    report::say(format!("Classified {} of {all} in {time}, by model {}", count(new, "new document"), run.model));
    seen.print();
    if silent > 0 {
        report::warn(format!(
            "nothing had a say in {}, whose topic is only the first by name. \
             Check --text-weight and --picture-weight, and fetch pictures with `crawl --images`",
            count(silent, "document")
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
            engine::only_row(engine.query(sql_file!("queries/other_languages"), &[]).await?).await?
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

async fn summarise(engine: &Engine) -> Result<()> {
    let sizes: Vec<Size> = engine::rows(engine.query(sql_file!("queries/topic_sizes"), &[]).await?).await?;
    for Size { topic, documents, confident } in sizes.iter().take(TOPICS_SUMMARISED) {
        report::say(format!("  {topic}: {}, {} confident", number(*documents), number(*confident)));
    }
    if let Some(more) = sizes.len().checked_sub(TOPICS_SUMMARISED).filter(|more| *more > 0) {
        report::say(format!("  and {}", count(more as u64, "smaller topic")));
    }
    Ok(())
}
