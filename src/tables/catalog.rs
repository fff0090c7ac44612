//! Opens each table from one state of the store.

use std::sync::Arc;

use anyhow::{Result, bail};
use arrow::array::{ArrayRef, Float64Array};
use arrow::datatypes::{DataType, Field, Schema};
use arrow::record_batch::RecordBatch;
use datafusion::common::ScalarValue;
use datafusion::prelude::lit;
use object_store::path::Path;

use super::{Table, descriptions};
use crate::base::report;
use crate::engine::{self, Engine, Source, SqlFile, sql_file};
use crate::store::layout;
use crate::store::manifest::{Extraction, Snapshot, StorySettings};
use crate::tables::RELATED_PER_WORD;
use crate::udf;

const NON_NEIGHBOURS: SqlFile = sql_file!("2_graph/non_neighbours");

/// Adds tables to a session as queries need them, all from one state of the store.
pub(crate) struct Catalog<'a> {
    engine: &'a Engine,
    wanted_snapshot: Option<&'a str>,
    snapshot: Option<Snapshot>,
    extraction: Option<Extraction>,
}

impl<'a> Catalog<'a> {
    pub(crate) fn new(engine: &'a Engine, wanted_snapshot: Option<&'a str>) -> Self {
        Self { engine, wanted_snapshot, snapshot: None, extraction: None }
    }

    pub(crate) fn of_extraction(engine: &'a Engine, extraction: &Extraction) -> Self {
        Self { extraction: Some(extraction.clone()), ..Self::new(engine, None) }
    }

    pub(crate) fn of_snapshot(engine: &'a Engine, snapshot: &'a Snapshot) -> Self {
        Self { snapshot: Some(snapshot.clone()), ..Self::new(engine, Some(&snapshot.id)) }
    }

    pub(crate) async fn add(&mut self, table: Table) -> Result<()> {
        let engine = self.engine;
        let view = match table {
            // These are listed anew each time, since their files come and go.
            Table::Pages => return engine.add_fetch_table(table.name(), &layout::pages()).await,
            Table::Robots => return engine.add_fetch_table(table.name(), &layout::robots()).await,
            Table::Sitemaps => return engine.add_fetch_table(table.name(), &layout::sitemaps()).await,
            Table::Feeds => return engine.add_fetch_table(table.name(), &layout::feeds()).await,
            Table::Images => return engine.add_fetch_table(table.name(), &layout::images()).await,
            Table::Items => {
                engine.add_fetch_table("stored_items", &layout::items()).await?;
                engine.add_view(sql_file!("views/items"), &[]).await?;
                return engine.forget(&["stored_items"]);
            }
            Table::Sources => return self.add_sources().await,
            Table::Engines => return self.add_engines().await,
            _ if engine.context().table_exist(table.name())? => return Ok(()),
            Table::Words
            | Table::Edges
            | Table::Related
            | Table::Communities
            | Table::Spellings
            | Table::Vectors
            | Table::OfGraph(_) => {
                return self.add_from_snapshot(table).await;
            }
            Table::Articles | Table::Stories => {
                let build = engine.store().news_build().await?;
                // Both at once, so that they are of one build.
                for name in [Table::Articles, Table::Stories].map(Table::name) {
                    engine.add_files(name, &[build.table(name)]).await?;
                }
                return Ok(());
            }
            Table::Topics => {
                return engine
                    .add_files(table.name(), &[engine.store().classification().await?.table(table.name())])
                    .await;
            }
            Table::Descriptions => {
                let run = engine.store().newest_classification().await?;
                if run.as_ref().and_then(descriptions::folder).is_none() {
                    bail!("no picture is described yet. Run `wordloom classify run --vision-model smolvlm`");
                }
                return descriptions::add(engine, run.as_ref()).await;
            }
            Table::Documents => sql_file!("1_extract/documents"),
            Table::Keyphrases if self.extraction().await?.is_of_format_1() => {
                bail!("these documents were extracted before there were `keyphrases`. Run `wordloom graph`")
            }
            Table::Keywords | Table::Keyphrases | Table::Templates => {
                let folder = self.extraction().await?.table(table.name());
                return engine.add_files(table.name(), &[folder]).await;
            }
            Table::Links => sql_file!("1_extract/links"),
            Table::Records => sql_file!("views/records"),
            Table::Sites => {
                engine.add_fetch_table("stored_items", &layout::items()).await?;
                sql_file!("views/sites")
            }
        };
        // Views keep their own sources, which are then out of the user's sight.
        let sources = self.add_parsed_pages().await?;
        engine.add_view(view, &[]).await?;
        engine.forget(&[&sources[..], &["stored_items"]].concat())
    }

    async fn add_engines(&mut self) -> Result<()> {
        let (engine, descriptions) = (self.engine, "stored_descriptions");
        if !self.extraction().await?.has_engines() {
            bail!("these documents were extracted before there were `engines`. Run `wordloom extract`");
        }
        let columns = engine::fields(["url", "template", "charset"].map(|name| (name, DataType::Utf8)));
        engine.add_batch(
            descriptions,
            engine::from_rows(columns, &engine.store().known_engines().await?.descriptions)?,
        )?;
        let sources = self.add_parsed_pages().await?;
        engine.add_view(sql_file!("views/engines"), &[]).await?;
        engine.forget(&[&sources[..], &[descriptions]].concat())
    }

    async fn add_sources(&self) -> Result<()> {
        #[derive(serde::Serialize)]
        struct Row {
            host: Option<String>,
            section_urls: Vec<String>,
            #[serde(flatten)]
            source: crate::store::Source,
        }
        let row = |source: crate::store::Source| {
            let section_urls = source.sections.iter().map(|own| own.url.clone()).collect();
            Row { host: crate::web::host_of(&source.url), section_urls, source }
        };
        let rows: Vec<Row> = self.engine.store().sources().await?.into_iter().map(row).collect();
        let texts = ["url", "host", "name", "title", "kind", "feed", "error"].map(|name| (name, DataType::Utf8));
        let times = ["last_item", "last_poll", "last_success", "next_poll"]
            .map(|name| (name, crate::store::fetches::timestamp_type()));
        let others = [
            ("is_listed", DataType::Boolean),
            ("items", DataType::Int64),
            ("failures", DataType::Int64),
            ("section_urls", DataType::new_list(DataType::Utf8, true)),
        ];
        let columns = [engine::fields(texts), engine::fields(times), engine::fields(others)].concat();
        self.engine.add_batch("stored_sources", engine::from_rows(columns, &rows)?)?;
        self.engine.add_view(sql_file!("views/sources"), &[]).await?;
        self.engine.forget(&["stored_sources"])
    }

    /// Adds `weights`, which are those of the news sources.
    pub(crate) fn add_weights(&self, StorySettings { weights, .. }: &StorySettings) -> Result<()> {
        let given: ArrayRef = Arc::new(Float64Array::from_iter_values(weights.values().copied()));
        let columns = [("source", engine::strings(weights.keys())), ("weight", given)];
        self.engine.add_batch("weights", RecordBatch::try_from_iter(columns)?)
    }

    async fn add_from_snapshot(&mut self, table: Table) -> Result<()> {
        let (engine, snapshot) = (self.engine, self.snapshot().await?);
        let add = async |table: Table| engine.add_files(table.name(), &[snapshot.table(table.stored_name())]).await;
        match table {
            _ if snapshot.rows.contains_key(table.stored_name()) => add(table).await,
            Table::Related => {
                add(Table::Edges).await?;
                self.add_non_neighbours().await?;
                let spare = self.extraction().await?.most_non_neighbours();
                let parameters = [("neighbours", i64::from(RELATED_PER_WORD).into()), ("spare", spare.into())];
                engine.add_view(sql_file!("3_score/related"), &parameters).await?;
                engine.forget(&[NON_NEIGHBOURS.name()])
            }
            Table::Vectors => {
                let columns = [("word", DataType::Utf8), ("vector", DataType::new_list(DataType::Float32, true))];
                let schema = Schema::new(columns.map(|(name, kind)| Field::new(name, kind, true)).to_vec());
                engine.add_batch(table.name(), RecordBatch::new_empty(Arc::new(schema)))
            }
            _ if !snapshot.counts_only => {
                bail!("this graph is older than the table `{}`. Run `wordloom graph`", table.name())
            }
            _ => bail!("this graph has no `{}`, since it is --counts-only. Run `wordloom graph`", table.name()),
        }
    }

    /// A snapshot of format 1 has none.
    pub(crate) async fn add_non_neighbours(&mut self) -> Result<()> {
        match self.snapshot().await? {
            own if own.has_non_neighbours => self.engine.add_stored_step(NON_NEIGHBOURS, &own.folder()).await,
            _ => {
                let columns = engine::fields([("word", DataType::Utf8), ("other", DataType::Utf8)]);
                self.engine.add_batch(NON_NEIGHBOURS.name(), engine::no_rows(columns))
            }
        }
    }

    /// Adds the tables behind `documents` and `links`, and returns their names.
    pub(crate) async fn add_parsed_pages(&mut self) -> Result<Vec<&'static str>> {
        let (extraction, parsed) = (self.extraction().await?, sql_file!("1_extract/parsed_pages").name());
        self.engine.add_files(parsed, &extraction.parsed_pages()).await?;
        if extraction.is_of_format_1() {
            let none = lit(ScalarValue::try_from(udf::string_map_type())?);
            let whole = self.engine.context().table(parsed).await?.with_column("fields", none)?;
            self.engine.add(parsed, whole.into_view())?;
        }
        let steps = [
            sql_file!("1_extract/page_status"),
            sql_file!("1_extract/link_targets"),
            sql_file!("1_extract/page_edits"),
            sql_file!("1_extract/feed_dates"),
        ];
        for step in steps {
            self.engine.add_stored_step(step, &extraction.folder()).await?;
        }
        Ok(steps.map(SqlFile::name).into_iter().chain([parsed]).collect())
    }

    pub(crate) async fn snapshot(&mut self) -> Result<Snapshot> {
        let snapshot = match self.snapshot.take() {
            Some(snapshot) => snapshot,
            None => self.engine.store().snapshot(self.wanted_snapshot).await?,
        };
        Ok(self.snapshot.insert(snapshot).clone())
    }

    /// Whether the tables so far come from a snapshot and from a later extraction, whose words may be spelt otherwise.
    pub(crate) fn mixes_states(&self) -> Option<&str> {
        let (snapshot, extraction) = self.snapshot.as_ref().zip(self.extraction.as_ref())?;
        (snapshot.extraction != extraction.id).then_some(&snapshot.id)
    }

    /// The one that the chosen snapshot counted, or else the newest.
    pub(crate) async fn extraction(&mut self) -> Result<Extraction> {
        let store = self.engine.store();
        let extraction = match self.extraction.take() {
            Some(extraction) => extraction,
            None if self.wanted_snapshot.is_some() => store.extraction(&self.snapshot().await?.extraction).await?,
            None => {
                let Some(newest) = store.newest_extraction().await? else {
                    let location = store.location();
                    bail!("the store at {location} has no documents yet. Run `wordloom extract` or `wordloom graph`.")
                };
                if store.has_pages_beyond(&newest).await? {
                    report::warn("some pages are not extracted yet. Run `wordloom extract` or `wordloom graph`");
                }
                newest
            }
        };
        Ok(self.extraction.insert(extraction).clone())
    }
}

impl Engine {
    /// Adds the files that a folder of fetches has now.
    pub(crate) async fn add_fetch_table(&self, name: &str, folder: &Path) -> Result<()> {
        let files: Vec<Path> = self.store().fetch_files(folder).await?.into_iter().map(|file| file.location).collect();
        self.add_fetches(name, &files).await
    }

    /// Adds files with the columns of `pages`.
    pub(crate) async fn add_fetches(&self, name: &str, paths: &[Path]) -> Result<()> {
        self.add_source(name, Source::fetches(paths)).await
    }
}
