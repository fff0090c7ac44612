//! The tables that users see, and how each is put together from a store's files.

use std::sync::Arc;

use anyhow::{Context, Result};
use object_store::path::Path;

use super::{Engine, sql_file};
use crate::pages;
use crate::store::{Extraction, Snapshot, layout};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Table {
    Pages,
    Robots,
    Documents,
    Keywords,
    Links,
    Words,
    Edges,
}

impl Table {
    pub(crate) const ALL: [Self; 7] =
        [Self::Pages, Self::Robots, Self::Documents, Self::Keywords, Self::Links, Self::Words, Self::Edges];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Pages => "pages",
            Self::Robots => "robots",
            Self::Documents => "documents",
            Self::Keywords => "keywords",
            Self::Links => "links",
            Self::Words => "words",
            Self::Edges => "edges",
        }
    }
}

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

    pub(crate) async fn add(&mut self, table: Table) -> Result<()> {
        let engine = self.engine;
        if engine.context.table_exist(table.name())? {
            return Ok(());
        }
        let view = match table {
            Table::Pages => return engine.add_fetches(table.name(), &[layout::pages()]).await,
            Table::Robots => return engine.add_fetches(table.name(), &[layout::robots()]).await,
            Table::Words | Table::Edges => {
                let folder = self.snapshot().await?.table(table.name());
                return engine.add_files(table.name(), &[folder], None).await;
            }
            Table::Documents => sql_file!("tables/documents"),
            Table::Keywords => sql_file!("tables/keywords"),
            Table::Links => sql_file!("tables/links"),
        };
        // Views keep their own sources, which are then out of the user's sight.
        let sources = self.add_sources().await?;
        engine.add_view(view, &[]).await?;
        sources.iter().try_for_each(|name| engine.context.deregister_table(*name).map(drop))?;
        Ok(())
    }

    /// Adds the tables behind `documents`, `keywords` and `links`, and returns their names.
    pub(crate) async fn add_sources(&mut self) -> Result<[&'static str; 3]> {
        let extraction = self.extraction().await?;
        self.engine.add_files("readings", &extraction.readings(), None).await?;
        for name in ["standing", "targets"] {
            self.engine.add_files(name, &[extraction.table(name)], None).await?;
        }
        Ok(["readings", "standing", "targets"])
    }

    pub(crate) async fn snapshot(&mut self) -> Result<Snapshot> {
        let snapshot = match self.snapshot.take() {
            Some(snapshot) => snapshot,
            None => self.engine.store.snapshot(self.wanted_snapshot).await?,
        };
        Ok(self.snapshot.insert(snapshot).clone())
    }

    /// The one that the chosen snapshot counted, or else the newest.
    pub(crate) async fn extraction(&mut self) -> Result<Extraction> {
        let store = &self.engine.store;
        let extraction = match self.extraction.take() {
            Some(extraction) => extraction,
            None if self.wanted_snapshot.is_some() => store.extraction(&self.snapshot().await?.extraction).await?,
            None => store.newest_extraction().await?.with_context(|| {
                format!(
                    "the store at {} has no documents yet. Run `wordloom extract` or `wordloom graph`.",
                    store.location()
                )
            })?,
        };
        Ok(self.extraction.insert(extraction).clone())
    }
}

impl Engine {
    /// Adds files with the columns of `pages`.
    pub(crate) async fn add_fetches(&self, name: &str, paths: &[Path]) -> Result<()> {
        self.add_files(name, paths, Some(Arc::clone(&pages::SCHEMA))).await
    }
}
