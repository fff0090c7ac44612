//! Rows that a model took long to work out. They are saved every minute, so a killed run's work is not lost.

use std::time::{Duration, Instant};

use anyhow::Result;
use arrow::datatypes::Field;
use object_store::path::Path;
use serde::Serialize;

use crate::engine::{self, Engine};
use crate::store::{Access, TableWriter, layout};

const SAVE_EVERY: Duration = Duration::from_secs(60);
const MOST_UNSAVED: usize = 20_000;

pub(crate) struct Checkpoint<'a, T> {
    engine: &'a Engine,
    columns: Vec<Field>,
    /// Where this run's rows go, and killed runs' are.
    pending: Path,
    /// The last run's, if they still hold.
    last: Option<Path>,
    unsaved: Vec<T>,
    saved: Instant,
}

impl<'a, T: Serialize> Checkpoint<'a, T> {
    /// Makes the rows that are known the table `saved`.
    pub(crate) async fn open(
        engine: &'a Engine,
        saved: &str,
        columns: Vec<Field>,
        pending: Path,
        last: Option<Path>,
    ) -> Result<Self> {
        let checkpoint = Self { engine, columns, pending, last, unsaved: Vec::new(), saved: Instant::now() };
        checkpoint.add_table(saved).await?;
        Ok(checkpoint)
    }

    async fn add_table(&self, name: &str) -> Result<()> {
        let pending = self.engine.store().files(&self.pending).await?.into_iter().map(|file| file.location);
        let files: Vec<Path> = self.last.iter().cloned().chain(pending).collect();
        match files.is_empty() {
            true => self.engine.add_rows(name, engine::no_rows(self.columns.clone())).await,
            false => self.engine.add_files(name, &files).await,
        }
    }

    pub(crate) async fn add(&mut self, rows: Vec<T>) -> Result<()> {
        self.unsaved.extend(rows);
        if self.unsaved.len() >= MOST_UNSAVED || self.saved.elapsed() >= SAVE_EVERY {
            self.save().await
        } else {
            Ok(())
        }
    }

    pub(crate) async fn save(&mut self) -> Result<()> {
        if !self.unsaved.is_empty() {
            let batch = engine::from_rows(self.columns.clone(), &std::mem::take(&mut self.unsaved))?;
            let path = self.pending.clone().join(format!("{}.parquet", layout::new_id()));
            let mut writer = TableWriter::create(self.engine.store(), path, &batch.schema(), Access::Scan)?;
            writer.write(&batch).await?;
            writer.close().await?;
        }
        self.saved = Instant::now();
        Ok(())
    }

    /// Makes the saved rows and the new ones the table `all`.
    pub(crate) async fn close(&mut self, all: &str) -> Result<()> {
        self.save().await?;
        self.add_table(all).await
    }
}
