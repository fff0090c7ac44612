//! Takes one stream of rows to where they belong. It runs in the driver or in an executor.

use std::sync::Arc;

use anyhow::Result;
use arrow::array::{AsArray, RecordBatch};
use arrow::datatypes::{Int64Type, SchemaRef};
use datafusion::execution::SendableRecordBatchStream;
use datafusion::execution::memory_pool::{MemoryConsumer, MemoryReservation};
use futures::TryStreamExt;
use object_store::path::Path;
use serde::{Deserialize, Serialize};

use super::sizes::{bytes_of, compacted, slices};
use super::source::{Kept, Piece};
use super::workspace::Workspace;
use crate::store::{Access, TableWriter};

/// A scratch file is read a row group at a time, so this bounds a batch of large bags or pages.
const SCRATCH_GROUP_BYTES: usize = 4 << 20;
/// S3 copies no file of more than 5 GB.
const DRAFT_BYTES: usize = 2 << 30;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Target {
    /// For later steps: in memory while there is room, and else in scratch files.
    Step { piece_bytes: usize },
    /// One file of the store. Writing it twice does no harm, so a lost executor's task can be run again.
    File(String, Access),
    /// Scratch files under names of their own, for the driver to move into the store.
    Draft(Access),
}

impl Workspace {
    /// Gives at least one piece, even if there are no rows.
    pub(crate) async fn drain(&self, rows: SendableRecordBatchStream, target: &Target) -> Result<Vec<Piece>> {
        match target {
            Target::Step { piece_bytes } => self.drain_into_pieces(rows, *piece_bytes).await,
            Target::Draft(access) => self.drain_into_drafts(rows, *access).await,
            Target::File(path, access) => {
                let mut writer = TableWriter::create(&self.store, Path::parse(path)?, &rows.schema(), *access)?;
                writer.write_all(rows).await?;
                Ok(vec![Piece { rows: writer.close().await?, file: Some(path.clone()), ..Piece::default() }])
            }
        }
    }

    async fn drain_into_drafts(&self, mut rows: SendableRecordBatchStream, access: Access) -> Result<Vec<Piece>> {
        let mut drafts: Vec<Piece> = Vec::new();
        while drafts.last().is_none_or(|draft| draft.bytes >= DRAFT_BYTES) {
            let (path, mut bytes) = (self.new_scratch_file()?, 0);
            let mut writer = TableWriter::create(&self.scratch()?.0, path.clone(), &rows.schema(), access)?;
            while bytes < DRAFT_BYTES
                && let Some(batch) = rows.try_next().await?
            {
                bytes += bytes_of(&batch);
                writer.write(&batch).await?;
            }
            drafts.push(Piece { rows: writer.close().await?, bytes, file: Some(path.into()), ..Piece::default() });
        }
        Ok(drafts)
    }

    async fn drain_into_pieces(&self, mut rows: SendableRecordBatchStream, piece_bytes: usize) -> Result<Vec<Piece>> {
        let (mut pieces, mut open) = (Vec::new(), OpenPiece::new(self, rows.schema()));
        while let Some(batch) = rows.try_next().await? {
            for slice in slices(batch, piece_bytes.min(SCRATCH_GROUP_BYTES)) {
                if open.piece.bytes >= piece_bytes {
                    pieces.push(std::mem::replace(&mut open, OpenPiece::new(self, rows.schema())).close().await?);
                }
                open.add(slice).await?;
            }
        }
        pieces.push(open.close().await?);
        Ok(pieces)
    }

    /// Makes pieces one step: drops the empty ones, and writes out the rest if some are in files.
    pub(super) async fn unite(&self, mut pieces: Vec<Piece>) -> Result<Vec<Piece>> {
        match pieces.iter().any(|piece| piece.rows > 0) {
            true => pieces.retain(|piece| piece.rows > 0),
            false => pieces.truncate(1),
        }
        if pieces.iter().any(|piece| piece.file.is_some()) {
            for piece in &mut pieces {
                let Some(kept) = piece.kept.take() else { continue };
                let mut open = OpenPiece::new(self, kept.batches[0].schema());
                open.batches.clone_from(&kept.batches);
                open.spill().await?;
                piece.file = open.close().await?.file;
            }
        }
        Ok(pieces)
    }

    fn new_scratch_file(&self) -> Result<Path> {
        Ok(self.scratch()?.1.clone().join(format!("{}.parquet", uuid::Uuid::new_v4().simple())))
    }
}

struct OpenPiece<'a> {
    workspace: &'a Workspace,
    schema: SchemaRef,
    piece: Piece,
    batches: Vec<RecordBatch>,
    memory: MemoryReservation,
    writer: Option<TableWriter>,
    bytes_in_group: usize,
}

impl<'a> OpenPiece<'a> {
    fn new(workspace: &'a Workspace, schema: SchemaRef) -> Self {
        let memory = MemoryConsumer::new("step").register(&workspace.kept);
        Self {
            workspace,
            schema,
            piece: Piece::default(),
            batches: Vec::new(),
            memory,
            writer: None,
            bytes_in_group: 0,
        }
    }

    async fn add(&mut self, batch: RecordBatch) -> Result<()> {
        let bytes = bytes_of(&batch);
        (self.piece.rows, self.piece.bytes) = (self.piece.rows + batch.num_rows() as u64, self.piece.bytes + bytes);
        if let Some(numbers) = batch.columns().first().and_then(|column| column.as_primitive_opt::<Int64Type>())
            && let Some((least, greatest)) = arrow::compute::min(numbers).zip(arrow::compute::max(numbers))
        {
            let (first, last) = self.piece.span.unwrap_or((least, greatest));
            self.piece.span = Some((first.min(least), last.max(greatest)));
        }
        if self.writer.is_none() && self.memory.try_grow(bytes).is_ok() {
            self.batches.push(compacted(batch)?);
            return Ok(());
        }
        self.batches.push(batch);
        self.spill().await
    }

    /// Writes out the batches that are held.
    async fn spill(&mut self) -> Result<()> {
        let writer = match &mut self.writer {
            Some(writer) => writer,
            none => {
                let (store, path) = (&self.workspace.scratch()?.0, self.workspace.new_scratch_file()?);
                self.piece.file = Some(path.to_string());
                none.insert(TableWriter::create(store, path, &self.schema, Access::Scratch)?)
            }
        };
        for batch in self.batches.drain(..) {
            writer.write(&batch).await?;
            self.bytes_in_group += bytes_of(&batch);
            self.piece.spilled = self.piece.bytes;
            if 2 * self.bytes_in_group >= SCRATCH_GROUP_BYTES {
                writer.end_group().await?;
                self.bytes_in_group = 0;
            }
        }
        self.memory.free();
        Ok(())
    }

    async fn close(mut self) -> Result<Piece> {
        if self.workspace.shares_files_only() {
            self.spill().await?;
        }
        match self.writer {
            Some(writer) => drop(writer.close().await?),
            None => {
                self.batches.extend(self.batches.is_empty().then(|| RecordBatch::new_empty(self.schema)));
                self.piece.kept = Some(Arc::new(Kept { batches: self.batches, _memory: self.memory }));
            }
        }
        Ok(self.piece)
    }
}
