//! Runs `sql/graph/` and `sql/score/` over an extraction, and writes the result as a snapshot.

mod communities;
mod embedding;
mod loss;
mod periods;
mod product;
mod ranges;
mod score;
pub(crate) mod settings;
mod summary;

use std::time::Instant;

use anyhow::{Result, bail};
use serde::Deserialize;

use crate::base::report;
use crate::engine::{self, Action, Common, Engine, Parameters, SqlFile, Task, Tuning, sql_file};
use crate::stages::extract;
use crate::stages::graph::settings::GraphSettings;
use crate::store::manifest::{ExtractSettings, Extraction, Snapshot};
use crate::store::{Access, Role, layout};
use crate::tables::{Catalog, Table};
use product::{Pairs, Product};

const NOTHING_SELECTED: &str =
    "--where leaves no document that is not a duplicate. Try the condition with `wordloom sql` on `documents`";

pub(crate) async fn run(job: &Engine, reading: &ExtractSettings, settings: &GraphSettings) -> Result<()> {
    job.store().leased(Role::Build, async |_| extract_and_build(job, reading, settings).await).await
}

async fn extract_and_build(job: &Engine, reading: &ExtractSettings, settings: &GraphSettings) -> Result<()> {
    let mut extraction = extract::bring_up_to_date(job, reading).await?;
    if let Some(moment) = settings.as_of {
        extraction = extract::as_of(job, &extraction, moment, settings.force).await?;
    }
    if extraction.sizes.documents == 0 {
        let left_out = extract::left_out(job, &extraction).await?;
        let reasons: Vec<String> =
            left_out.reasons().iter().map(|(reason, urls, _)| format!("{reason}: {urls}")).collect();
        bail!(
            "no stored page is a document ({}), so there is no graph to build. \
             `wordloom inspect URL` explains a page; crawl or import pages that have text",
            reasons.join("; ")
        );
    }

    if let Some(unit) = settings.per {
        return publish_series(job, &extraction, &periods::plan(job, &extraction, settings, unit).await?).await;
    }
    let (started, last) = (Instant::now(), job.store().newest_snapshot(settings.name.as_deref()).await?);
    summary::print(job.store(), &publish(job, &extraction, settings, last.as_ref()).await?, started);
    if settings.filter.is_some() || settings.as_of.is_some() {
        periods::report_undated(job, &extraction, settings).await?;
    }
    Ok(())
}

/// A period that would lose its documents does not hold up the later ones.
async fn publish_series(job: &Engine, extraction: &Extraction, periods: &[GraphSettings]) -> Result<()> {
    let (stored, mut kept) = (job.store().snapshots().await?, 0);
    for period in periods {
        let (started, last) = (Instant::now(), stored.iter().find(|last| last.name == period.name));
        match publish(job, extraction, period, last).await {
            Ok(snapshot) => summary::print_sizes(&snapshot, started),
            Err(error) if error.is::<loss::Loss>() => {
                report::warn(format!("`{}`: {error}", period.name.as_deref().unwrap_or_default()));
                kept += 1;
            }
            Err(error) => return Err(error),
        }
    }
    if kept > 0 {
        bail!("{} kept the last snapshot, for the reason above", report::count(kept, "period"));
    }
    Ok(())
}

/// `last` is the snapshot that it takes the place of.
async fn publish(
    job: &Engine,
    extraction: &Extraction,
    settings: &GraphSettings,
    last: Option<&Snapshot>,
) -> Result<Snapshot> {
    let (store, id) = (job.store(), layout::new_id());
    let built = build(job, extraction, settings, last, &id).await;
    match &built {
        Ok(snapshot) => store.publish(layout::graph(&id), snapshot).await?,
        Err(_) => store.discard(&layout::graph(&id)).await,
    }
    built
}

async fn build(
    job: &Engine,
    extraction: &Extraction,
    settings: &GraphSettings,
    last: Option<&Snapshot>,
    id: &str,
) -> Result<Snapshot> {
    #[derive(Deserialize)]
    struct Language {
        language: Option<String>,
    }
    let engine = job.fresh(Tuning::Usual);
    let mut catalog = Catalog::of_extraction(&engine, extraction);
    for table in [Table::Documents, Table::Keywords, Table::Links] {
        catalog.add(table).await?;
    }
    engine.add_files("forms_of_words", &[extraction.table("forms_of_words")]).await?;
    if !settings.topics.is_empty() {
        crate::tables::topics::add_topical(&engine, &settings.topics).await?;
        crate::tables::topics::warn_of_unclassified(&engine).await?;
        // A later `classify run` must not change what this snapshot quotes from.
        let passed = engine.context().table("topical").await?;
        if engine.add_stored("topical", passed, layout::graph(id).join("topical"), Access::Scan).await? == 0 {
            bail!(
                "no document has such a best topic. `SELECT topic, count(*) FROM topics GROUP BY topic` lists those that do"
            );
        }
    }
    let created = chrono::Utc::now();
    engine.add_selected(settings.filter.as_deref(), created).await?;
    let documents = engine.add_step(sql_file!("graph/corpus"), &[]).await?;
    if documents == 0 {
        bail!(NOTHING_SELECTED);
    }
    loss::check(&engine, settings, last, documents).await?;
    let Language { language } = engine::only_row(engine.query(sql_file!("graph/language"), &[]).await?).await?;

    let snapshot = Snapshot {
        id: id.to_owned(),
        name: settings.name.clone(),
        created,
        extraction: extraction.id.clone(),
        filter: settings.filter.clone(),
        as_of: settings.as_of,
        topics: settings.topics.clone(),
        period: settings.period.clone(),
        has_index: false,
        pruning: settings.pruning(documents),
        counts_only: settings.counts_only,
        without: settings.without.clone(),
        language,
        documents,
        rows: Default::default(),
        dropped: Default::default(),
    };
    let mut build = Build { engine, snapshot };
    let keywords = build.find_words().await?;
    if settings.counts_only {
        build.count().await?;
    } else {
        build.score(&extraction.settings.words).await?;
    }
    build.keep(sql_file!("graph/words"), &[]).await?;
    build.keep(sql_file!("graph/spellings"), &[]).await?;
    build.snapshot.dropped.words = keywords.saturating_sub(build.snapshot.rows[Table::Words.name()]);
    Ok(build.snapshot)
}

/// The step that has a bag for each page.
const PAGE_BAGS: &str = "page_bags";

/// A snapshot in the making, and the session that holds its steps.
struct Build {
    engine: Engine,
    snapshot: Snapshot,
}

impl Build {
    /// Returns the number of distinct keywords.
    async fn find_words(&self) -> Result<u64> {
        // Passages are read with every word, or a pruned one's uses would count for a word with its stem.
        let min_pages = if self.snapshot.counts_only { self.snapshot.pruning.min_pages } else { 1 };
        self.engine.add_step(sql_file!("graph/link_ends"), &[]).await?;
        self.engine.add_step(sql_file!("graph/page_keywords"), &[]).await?;
        let keywords = self.engine.add_step(sql_file!("graph/keyword_pages"), &[]).await?;
        self.engine.add_step(sql_file!("graph/numbered"), &[("min_pages", i64::from(min_pages).into())]).await?;
        self.engine.add_step(sql_file!("graph/lexicon"), &[]).await?;
        Ok(keywords)
    }

    /// The classic counts alone.
    async fn count(&mut self) -> Result<()> {
        let engine = &self.engine;
        engine.alias("vocabulary", "numbered").await?;
        engine.add_step(sql_file!("graph/page_words"), &[]).await?;
        self.add_page_bags(vec![Action::Send(sql_file!("graph/page_bags"))], &[], &[]).await?;
        communities::add(engine, &[]).await?;
        let (product, file) = (Product::prepare(engine, &[PAGE_BAGS]).await?, sql_file!("graph/counted"));
        self.write_edges(product, Pairs { units: &[PAGE_BAGS], file, tables: &["vocabulary"], parameters: Vec::new() })
            .await
    }

    /// Runs the actions for ranges of pages. They read `link_ends`, `page_words` and `more_tables`, which then go.
    async fn add_page_bags(
        &self,
        actions: Vec<Action>,
        more_tables: &[&str],
        parameters: Parameters<'_>,
    ) -> Result<()> {
        let engine = &self.engine;
        // A page's bags are held several times over while they are added up.
        let ranges = ranges::plan(engine, sql_file!("graph/page_loads"), engine.budget().part() / 4).await?;
        let task = |range: ranges::Range| {
            Ok(Task { inputs: range.inputs()?, actions: actions.clone(), target: engine.step_target(), failure: None })
        };

        engine.delete_steps(&["page_keywords"]).await?;
        let tables = [&["link_ends", "page_words"], more_tables].concat();
        let common = Common { tuning: Tuning::Streaming, inputs: engine.inputs(&tables)?.parameters(parameters)? };
        let bags =
            engine.run_tasks(PAGE_BAGS, common, ranges.into_iter().map(task).collect::<Result<_>>()?, None).await?;
        engine.add_pieces(PAGE_BAGS, bags.pieces).await?;
        engine.delete_steps(&tables).await
    }

    async fn write_edges(&mut self, product: Product, mut pairs: Pairs) -> Result<()> {
        pairs.parameters.push(("min_count", i64::from(self.snapshot.pruning.min_count).into()));
        let (name, folder) = (Table::Edges.name(), self.snapshot.table(Table::Edges.name()));
        let written = product.write_edges(&self.engine, pairs, &folder).await?;
        self.snapshot.rows.insert(name.to_owned(), written.edges);
        self.snapshot.dropped.pairs = written.pairs.saturating_sub(written.edges);
        self.engine.add_files(name, &[folder]).await
    }

    /// Writes a table of the snapshot under the file's name. Its rows are sorted by their first column.
    async fn keep(&mut self, file: SqlFile, parameters: Parameters<'_>) -> Result<()> {
        let (name, query) = (file.name(), self.engine.query(file, parameters).await?);
        let access = if name == Table::Vectors.name() { Access::Index } else { Access::Lookup };
        let rows = self.engine.add_stored(name, query, self.snapshot.table(name), access).await?;
        self.snapshot.rows.insert(name.to_owned(), rows);
        Ok(())
    }
}
