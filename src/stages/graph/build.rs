//! One run of the graph job: its inputs, its parameters, and the steps that are not plain queries.

use anyhow::{Result, bail};
use chrono::{DateTime, Utc};
use datafusion::common::ScalarValue;

use super::product::Products;
use super::settings::{GraphSettings, NOTHING_SELECTED};
use super::{bans, communities, embedding, loss, page_bags, senses};
use crate::base::report;
use crate::engine::{Engine, Job, Materialize, Run, Tuning, sql_file};
use crate::store::manifest::{Dropped, Extraction, Ingredient, Pruning, Snapshot};
use crate::store::{Access, layout};
use crate::tables::selection::Condition;
use crate::tables::topics::{self, TOPIC_FILTER};
use crate::tables::{Catalog, RELATED_PER_WORD, Table, jobs};

#[derive(Clone, Copy)]
pub(super) enum Past<'a> {
    /// The snapshot that a new one takes the place of.
    Last(Option<&'a Snapshot>),
    /// It is built again, for the same time and with the topics that its documents had then.
    Itself(&'a Snapshot),
}

/// Writes the tables of the snapshot `id`, and returns its manifest.
pub(super) async fn snapshot(
    job: &Engine,
    extraction: &Extraction,
    settings: &GraphSettings,
    past: Past<'_>,
    id: &str,
) -> Result<Snapshot> {
    let (engine, dataflow) =
        (job.fresh(Tuning::Usual), if settings.counts_only { &jobs::COUNT_GRAPH } else { &jobs::GRAPH });
    add_inputs(&engine, dataflow, extraction).await?;
    let (created, last) = match past {
        Past::Last(last) => (Utc::now(), last),
        Past::Itself(snapshot) => (snapshot.created, None),
    };
    select(&engine, extraction, settings, past, created, id).await?;

    let mut run = Run::start(dataflow, &engine, layout::graph(id))?;
    run.until("corpus").await?;
    let documents = run.rows("corpus")?;
    if documents == 0 {
        bail!(NOTHING_SELECTED);
    }
    report::warn_if_unoptimised(documents);
    loss::check(&engine, settings, last, documents).await?;
    let pruning = settings.pruning(documents);
    set_parameters(&mut run, extraction, settings, documents, pruning)?;

    run.until("language").await?;
    let language = run.parameter("language")?.try_as_str().flatten().map(str::to_owned);
    bans::add(&engine, extraction, language.as_deref()).await?;

    let mut products = Products::default();
    while let Some(step) = run.next_in_rust().await? {
        match step.rust_module() {
            Some("page_bags") if products.is_sharded(&run)? => page_bags::write(&engine, step).await?,
            Some("page_bags") => page_bags::hold(&engine, step).await?,
            Some("product") => products.run(&mut run, step).await?,
            Some("embedding") => engine.add_computed(step.name(), embedding::of_contexts(&engine)).await?,
            Some("communities") => engine.add_computed(step.name(), communities::find(&engine)).await?,
            Some("senses") => engine.add_computed(step.name(), senses::find(&engine)).await?,
            _ => return Err(step.unknown_module()),
        }
    }

    let tables = run.steps().iter().filter(|step| step.header.materialize == Materialize::Table);
    let must_meet = run.parameter("min_together").is_ok_and(|least| *least == ScalarValue::from(1_i64));
    Ok(Snapshot {
        id: id.to_owned(),
        name: settings.name.clone(),
        created,
        extraction: extraction.id.clone(),
        filter: settings.filter.clone(),
        as_of: settings.as_of,
        topics: settings.topics.clone(),
        period: settings.period.clone(),
        has_index: !settings.counts_only,
        has_non_neighbours: true,
        pruning: Pruning { must_meet, ..pruning },
        counts_only: settings.counts_only,
        without: settings.without.clone(),
        language,
        documents,
        basis: settings.basis.clone(),
        rows: tables
            .map(|step| Ok((step.file.stored_name().to_owned(), run.rows(step.name())?)))
            .collect::<Result<_>>()?,
        dropped: Dropped {
            words: run.rows("document_frequencies")?.saturating_sub(run.rows(Table::Words.name())?),
            pairs: products.pairs_of(Table::Edges.name()).saturating_sub(run.rows(Table::Edges.name())?),
        },
    })
}

/// A step may read `word_forms`, and any table that users can.
async fn add_inputs(engine: &Engine, dataflow: &Job, extraction: &Extraction) -> Result<()> {
    let (steps, mut catalog) = (dataflow.steps()?, Catalog::of_extraction(engine, extraction));
    catalog.add(Table::Documents).await?;
    for (reader, input) in steps.iter().flat_map(|step| step.inputs.iter().map(move |input| (step, input))) {
        match Table::named(input).filter(|_| steps.iter().all(|step| step.name() != input)) {
            // The catalog would give the last snapshot's.
            Some(table) if table.is_of_snapshot() => {
                bail!("{} reads `{input}`, which --counts-only does not build. Move it to sql/3_score/", reader.file)
            }
            Some(table) => catalog.add(table).await?,
            None => {}
        }
    }
    engine.add_stored_step(sql_file!("1_extract/word_forms"), &extraction.folder()).await
}

/// Adds `selected`. Where other tables choose, the URLs are stored: a later job must not change what this snapshot quotes from.
async fn select(
    engine: &Engine,
    extraction: &Extraction,
    settings: &GraphSettings,
    past: Past<'_>,
    now: DateTime<Utc>,
    id: &str,
) -> Result<()> {
    let (name, condition) = (TOPIC_FILTER.name(), settings.filter.as_deref().map(Condition::of_where));
    let passing = match past {
        Past::Itself(snapshot) => {
            engine.add_selected_of(snapshot).await?;
            if !engine.has(name) {
                return Ok(());
            }
            engine.query(sql_file!("queries/remaining_topic_filter"), &[]).await?
        }
        Past::Last(_) => {
            if !settings.topics.is_empty() {
                topics::add_topic_filter(engine, &settings.topics).await?;
                topics::warn_of_unclassified(engine).await?;
                if engine.rows_in(name)? == 0 {
                    bail!(
                        "no document has such a best topic. \
                         `SELECT topic, count(*) FROM topics GROUP BY topic` lists those that do"
                    );
                }
            }
            engine.add_selected(extraction, condition, now).await?;
            if !engine.has(name) {
                return Ok(());
            }
            engine.context().table(name).await?
        }
    };
    engine.add_stored(name, passing, layout::graph(id).join(TOPIC_FILTER.stored_name()), Access::Scan).await.map(drop)
}

/// `sql/README.md` lists these.
fn set_parameters(
    run: &mut Run<'_>,
    extraction: &Extraction,
    settings: &GraphSettings,
    documents: u64,
    pruning: Pruning,
) -> Result<()> {
    run.set(&[
        ("documents", (documents as i64).into()),
        ("counts_only", settings.counts_only.into()),
        ("min_pages", i64::from(pruning.min_pages).into()),
        ("or_passages", pruning.or_passages.map(i64::from).into()),
        ("min_count", i64::from(pruning.min_count).into()),
        ("must_meet", pruning.must_meet.into()),
        ("neighbours", i64::from(RELATED_PER_WORD).into()),
        ("spare", extraction.most_non_neighbours().into()),
        ("rules", serde_json::to_string(&extraction.word_rules())?.into()),
    ]);
    for part in Ingredient::ALL {
        let name = format!("with_{}", part.name().replace('-', "_"));
        run.set(&[(&name, (!settings.without.contains(&part)).into())]);
    }
    Ok(())
}
