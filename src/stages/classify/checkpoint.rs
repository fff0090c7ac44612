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

pub(super) struct Checkpoint<'a, T> {
    engine: &'a Engine,
    table: &'static str,
    columns: Vec<Field>,
    /// Where this run's rows go, and killed runs' are.
    pending: Path,
    /// The last run's, if they still hold.
    last: Option<Path>,
    unsaved: Vec<T>,
    saved: Instant,
}

impl<'a, T: Serialize> Checkpoint<'a, T> {
    /// Makes all the rows that are known a table. `basis` is what they depend on.
    pub(super) async fn open(
        engine: &'a Engine,
        (table, columns): (&'static str, Vec<Field>),
        basis: u64,
        last: Option<Path>,
    ) -> Result<Self> {
        let checkpoint = Self {
            engine,
            table,
            columns,
            pending: layout::pending(table, basis),
            last,
            unsaved: Vec::new(),
            saved: Instant::now(),
        };
        checkpoint.add_table().await?;
        Ok(checkpoint)
    }

    async fn add_table(&self) -> Result<()> {
        let mut files = Vec::new();
        for folder in self.last.iter().chain([&self.pending]) {
            files.extend(self.engine.store().files(folder).await?.into_iter().map(|file| file.location));
        }
        match files.is_empty() {
            true => self.engine.add_rows(self.table, engine::no_rows(self.columns.clone())).await,
            false => self.engine.add_files(self.table, &files).await,
        }
    }

    pub(super) async fn add(&mut self, rows: Vec<T>) -> Result<()> {
        self.unsaved.extend(rows);
        if self.unsaved.len() >= MOST_UNSAVED || self.saved.elapsed() >= SAVE_EVERY {
            self.save().await
        } else {
            Ok(())
        }
    }

    async fn save(&mut self) -> Result<()> {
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

    /// The table then has the new rows too.
    pub(super) async fn close(mut self) -> Result<()> {
        self.save().await?;
        self.add_table().await
    }
}
