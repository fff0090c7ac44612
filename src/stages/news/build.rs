//! `news build`: runs `sql/news/` over an extraction and the feeds' items, and publishes `articles` and `stories`.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::Result;
use arrow::datatypes::DataType::{self, Binary, Int64, Utf8};
use object_store::path::Path;
use serde::Deserialize;

use super::{clusters, embeddings, index, story_ids};
use crate::base::error::describe;
use crate::base::report::{self, count};
use crate::engine::{self, Engine, Run, Tuning, fields, no_rows, sql_file};
use crate::models::SentenceModel;
use crate::parse::page;
use crate::stages::extract;
use crate::stages::extract::settings::ExtractRequest;
use crate::store::manifest::{Extraction, NewsBuild, StorySettings};
use crate::store::{Role, layout};
use crate::tables::{Catalog, Table, jobs};

pub(crate) async fn run(job: &Engine, extract_settings: &ExtractRequest, settings: &StorySettings) -> Result<()> {
    let build = async |_: &mut _| {
        let (last, model) = (job.store().newest_news_build().await?, model_of(settings).await?);
        let extraction = extract::bring_up_to_date(job, extract_settings).await?;
        if model.is_none() && last.as_ref().is_some_and(|last| last.model_digest.is_some()) {
            report::warn("the last build had a --sentence-model. Without it, stories in several languages come apart");
        }
        let empty = NewsBuild::after(last.as_ref(), page::VERSION, settings);
        publish(job, &extraction, empty, last.as_ref(), model.as_ref()).await?;
        // The one before stays, since somebody may be reading it.
        job.store().discard_runs_before(layout::NEWS, last.as_ref().map(|last| last.id.as_str())).await
    };
    job.store().leased(Role::News, build).await
}

async fn model_of(settings: &StorySettings) -> Result<Option<SentenceModel>> {
    match &settings.sentence_model {
        Some(name) => SentenceModel::load(name).await.map(Some),
        None => Ok(None),
    }
}

/// Builds the stories again, and leaves no older build. The caller holds the lease.
pub(crate) async fn rebuild(
    job: &Engine,
    weights: &BTreeMap<String, f64>,
    is_damaged: &dyn Fn(&Path) -> bool,
) -> Result<()> {
    let (store, builds) = (job.store(), job.store().manifests::<NewsBuild>(layout::NEWS).await?);
    if store.reading_names().await?.is_empty() {
        return store.delete_below(&layout::NEWS.into()).await;
    }
    let mut kept = builds.first().map(|newest| newest.id.clone());
    if let Some(newest) = builds.first()
        && (is_damaged(&newest.folder()) || store.is_outdated(&newest.folder()).await?)
    {
        // Stories take their ids from the newest articles that can be read. Of another version, nothing else is taken over.
        let last = builds.iter().find(|build| !is_damaged(&build.table(Table::Articles.name())));
        let last = last.map(|last| NewsBuild { version: 0, ..last.clone() });
        let weights = if weights.is_empty() { &newest.settings.weights } else { weights };
        let mut settings = StorySettings { weights: weights.clone(), ..newest.settings.clone() };
        let reading = store.newest_extraction().await?.map(|own| own.settings).unwrap_or_default();
        let extraction = extract::catch_up(job, &reading).await?;
        let model = model_of(&settings).await.unwrap_or_else(|error| {
            report::warn(format!("the stories are built again without their sentence model: {}", describe(&error)));
            None
        });
        settings.sentence_model.take_if(|_| model.is_none());
        let empty = || NewsBuild {
            first_id: newest.first_id.clone(),
            ..NewsBuild::after(last.as_ref(), page::VERSION, &settings)
        };
        let mut built = publish(job, &extraction, empty(), last.as_ref(), model.as_ref()).await?;
        // The same articles get the same ids again. With others, an id that was given out might go to another story.
        let sizes = |build: &NewsBuild| (build.articles, build.stories, build.next_story_id);
        if empty().next_story_id < newest.next_story_id && sizes(&built) != sizes(newest) {
            let onward = NewsBuild { next_story_id: newest.next_story_id, ..empty() };
            built = publish(job, &extraction, onward, last.as_ref(), model.as_ref()).await?;
        }
        kept = Some(built.id);
    }
    store.discard_runs_before(layout::NEWS, kept.as_deref()).await
}

async fn publish(
    job: &Engine,
    extraction: &Extraction,
    mut build: NewsBuild,
    last: Option<&NewsBuild>,
    model: Option<&SentenceModel>,
) -> Result<NewsBuild> {
    let (engine, started, first_new) = (job.fresh(Tuning::AsWritten), Instant::now(), build.next_story_id);
    let mut catalog = Catalog::of_extraction(&engine, extraction);
    catalog.add(Table::Items).await?;
    catalog.add_parsed_pages().await?;
    catalog.add_weights(&build.settings)?;
    if let Err(error) = write(&engine, &mut build, last, model).await {
        job.store().discard(&build.folder()).await;
        return Err(error);
    }
    job.store().publish(build.folder(), &build).await?;
    report::say(format!(
        "Built {} ({} new) from {} in {}",
        count(build.stories, "story"),
        report::number((build.next_story_id - first_new) as u64),
        count(build.articles, "article"),
        report::elapsed(started.elapsed()),
    ));
    if build.articles == 0 {
        report::warn("no stored page is an article. The table `sites` says what they are; `news poll` reads feeds");
    }
    Ok(build)
}

async fn write(
    engine: &Engine,
    build: &mut NewsBuild,
    last: Option<&NewsBuild>,
    model: Option<&SentenceModel>,
) -> Result<()> {
    #[derive(Deserialize)]
    struct Used {
        language: String,
        articles: u64,
    }
    build.model_digest = model.map(|own| own.digest);
    add_last_build(engine, build, last).await?;
    let mut run = Run::start(&jobs::NEWS, engine, build.folder())?;
    while let Some(step) = run.next_in_rust().await? {
        match step.rust_module() {
            Some("embeddings") => match model {
                Some(model) => embeddings::write(&mut run, step, model).await?,
                None => engine.add_batch(step.name(), no_rows(embeddings::columns()))?,
            },
            Some("clusters") => {
                engine.add_computed(step.name(), clusters::of_articles(engine, &build.settings)).await?
            }
            Some("story_ids") => {
                engine.add_computed(step.name(), story_ids::assign(engine, &mut build.next_story_id)).await?;
            }
            _ => return Err(step.unknown_module()),
        }
    }
    (build.articles, build.stories) = (run.rows(Table::Articles.name())?, run.rows(Table::Stories.name())?);
    let used: Vec<Used> = engine::rows(engine.context().table("languages").await?).await?;
    build.language = used.iter().rev().max_by_key(|own| own.articles).map(|own| own.language.clone());
    build.languages = used.into_iter().map(|own| own.language).collect();
    index::write(engine, build, last).await
}

/// Its stories keep their ids, and its articles' texts need not be scanned again, which is most of the work.
async fn add_last_build(engine: &Engine, build: &NewsBuild, last: Option<&NewsBuild>) -> Result<()> {
    match last {
        Some(last) => engine.add_files("last_articles", &[last.table(Table::Articles.name())]).await?,
        None => engine.add_batch("last_articles", no_rows(fields([("url", Utf8), ("story_id", Int64)])))?,
    }
    let last = last.filter(|last| last.version == build.version);
    match last.filter(|last| last.model_digest.is_some() && last.model_digest == build.model_digest) {
        Some(last) => engine.add_files("last_embeddings", &[last.table(embeddings::STEP.stored_name())]).await?,
        None => engine.add_batch("last_embeddings", no_rows(embeddings::columns()))?,
    }
    if let Some(last) = last {
        let features = last.table(sql_file!("news/article_features").stored_name());
        return engine.add_files("last_features", &[features]).await;
    }
    let columns = [("url", Utf8), ("digest", Int64), ("signature", Binary), ("terms", DataType::new_list(Int64, true))];
    engine.add_batch("last_features", no_rows(fields(columns)))
}
