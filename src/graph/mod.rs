//! Runs `sql/graph/` and `sql/score/` over an extraction, and writes the result as a snapshot.

mod communities;
mod embedding;
mod loss;
mod ranges;
mod score;
mod summary;

use std::time::Instant;

use anyhow::{Result, bail};
use serde::Deserialize;

use crate::engine::{self, Catalog, Engine, Parameters, SqlFile, Table, sql_file};
use crate::extract;
use crate::settings::{ExtractSettings, GraphSettings};
use crate::store::{Access, Extraction, Role, Snapshot, Store, layout};
use ranges::{Product, Ranges};

pub(crate) async fn run(store: &Store, reading: &ExtractSettings, settings: &GraphSettings) -> Result<()> {
    store.leased(Role::Build, async |_| extract_and_build(store, reading, settings).await).await
}

async fn extract_and_build(store: &Store, reading: &ExtractSettings, settings: &GraphSettings) -> Result<()> {
    let extraction = extract::bring_up_to_date(store, reading).await?;
    if extraction.sizes.documents == 0 {
        let left_out = extract::left_out(store, &extraction).await?;
        let reasons: Vec<String> =
            left_out.reasons().iter().map(|(reason, urls, _)| format!("{reason}: {urls}")).collect();
        bail!(
            "no stored page is a document ({}), so there is no graph to build. \
             `wordloom inspect URL` explains a page; crawl or import pages that have text",
            reasons.join("; ")
        );
    }

    let started = Instant::now();
    let id = layout::new_id();
    let snapshot = match build(store, &extraction, settings, &id).await {
        Ok(snapshot) => snapshot,
        Err(error) => {
            store.discard(&layout::graph(&id)).await;
            return Err(error);
        }
    };
    store.publish(layout::graph(&id), &snapshot).await?;
    summary::print(store, &snapshot, started);
    Ok(())
}

async fn build(store: &Store, extraction: &Extraction, settings: &GraphSettings, id: &str) -> Result<Snapshot> {
    #[derive(Deserialize)]
    struct Language {
        language: Option<String>,
    }
    let engine = Engine::new(store)?;
    let mut catalog = Catalog::of_extraction(&engine, extraction);
    for table in [Table::Documents, Table::Keywords, Table::Links] {
        catalog.add(table).await?;
    }
    engine.add_files("forms_of_words", &[extraction.table("forms_of_words")], None).await?;
    engine.add_selected(settings.filter.as_deref()).await?;
    let documents = engine.add_step(sql_file!("graph/corpus"), &[]).await?;
    if documents == 0 {
        bail!(
            "--where leaves no document that is not a duplicate. Try the condition with `wordloom sql` on `documents`"
        );
    }
    loss::check(&engine, settings, documents).await?;
    let Language { language } = engine::only_row(engine.query(sql_file!("graph/language"), &[]).await?).await?;

    let snapshot = Snapshot {
        id: id.to_owned(),
        name: settings.name.clone(),
        created: chrono::Utc::now(),
        extraction: extraction.id.clone(),
        filter: settings.filter.clone(),
        pruning: settings.pruning(documents),
        counts_only: settings.counts_only,
        without: settings.without.clone(),
        language,
        documents,
        rows: Default::default(),
    };
    let mut build = Build { engine, snapshot };
    build.find_words().await?;
    if settings.counts_only {
        build.count().await?;
    } else {
        build.score(&extraction.settings.words).await?;
    }
    build.keep(sql_file!("graph/words"), &[]).await?;
    build.keep(sql_file!("graph/spellings"), &[]).await?;
    Ok(build.snapshot)
}

/// A snapshot in the making, and the session that holds its steps.
struct Build {
    engine: Engine,
    snapshot: Snapshot,
}

impl Build {
    async fn find_words(&self) -> Result<()> {
        // Passages are read with every word, or a pruned one's uses would count for a word with its stem.
        let min_pages = if self.snapshot.counts_only { self.snapshot.pruning.min_pages } else { 1 };
        self.engine.add_step(sql_file!("graph/link_ends"), &[]).await?;
        self.engine.add_step(sql_file!("graph/page_keywords"), &[]).await?;
        self.engine.add_step(sql_file!("graph/numbered"), &[("min_pages", i64::from(min_pages).into())]).await?;
        self.engine.add_step(sql_file!("graph/lexicon"), &[]).await.map(drop)
    }

    /// The classic counts alone.
    async fn count(&mut self) -> Result<()> {
        let engine = &self.engine;
        engine.alias("vocabulary", "numbered").await?;
        engine.add_step(sql_file!("graph/page_words"), &[]).await?;
        engine.add_step(sql_file!("graph/page_bags"), &[]).await?;
        engine.alias("units", "page_bags").await?;
        communities::add(engine, &[])?;
        let ranges = self.plan().await?;
        self.write_edges(&ranges, sql_file!("graph/counted"), Vec::new()).await
    }

    /// Needs `units` and `vocabulary`.
    async fn plan(&self) -> Result<Ranges> {
        self.engine.add_step(sql_file!("graph/members"), &[]).await?;
        Ranges::plan(&self.engine).await
    }

    /// `file` turns the sums of `sql/graph/sums.sql` into edges.
    async fn write_edges(
        &mut self,
        ranges: &Ranges,
        file: SqlFile,
        mut parameters: Vec<(&'static str, datafusion::common::ScalarValue)>,
    ) -> Result<()> {
        parameters.push(("min_count", i64::from(self.snapshot.pruning.min_count).into()));
        let product = Product { job: "edges", files: vec![sql_file!("graph/sums"), file], parameters };
        let (name, folder) = (Table::Edges.name(), self.snapshot.table(Table::Edges.name()));
        self.snapshot.rows.insert(name.to_owned(), ranges.write(&self.engine, product, folder.clone()).await?);
        self.engine.add_files(name, &[folder], None).await
    }

    /// Writes a table of the snapshot under the file's name. Its rows are sorted by their first column.
    async fn keep(&mut self, file: SqlFile, parameters: Parameters<'_>) -> Result<()> {
        let (query, folder) = (self.engine.query(file, parameters).await?, self.snapshot.table(file.name()));
        let rows = self.engine.write(query, layout::part(&folder, 0), Access::Lookup).await?;
        self.snapshot.rows.insert(file.name().to_owned(), rows);
        self.engine.add_files(file.name(), &[folder], None).await
    }
}
