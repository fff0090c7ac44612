//! Aligned columns, for people.

use std::io::Write;

use anyhow::Result;
use arrow::datatypes::SchemaRef;
use arrow::record_batch::RecordBatch;
use comfy_table::{CellAlignment, ContentArrangement, Table, TableComponent, presets};

use super::{Destination, Sink, cells};
use crate::base::display::{printable, shorten};
use crate::base::report;

const ROWS_ON_A_TERMINAL: usize = 1_000;
/// Columns are aligned this many rows at a time.
const ROWS_PER_TABLE: usize = 10_000;
const MAX_CELL_CHARS: usize = 600;

pub(super) struct TableSink {
    destination: Destination,
    schema: SchemaRef,
    is_terminal: bool,
    rows: Vec<Vec<String>>,
    has_printed: bool,
}

impl TableSink {
    pub(super) fn new(destination: Destination, schema: SchemaRef, is_terminal: bool) -> Self {
        Self { destination, schema, is_terminal, rows: Vec::new(), has_printed: false }
    }

    fn print(&mut self) -> Result<()> {
        let mut table = Table::new();
        table
            .load_preset(presets::NOTHING)
            .set_style(TableComponent::HeaderLines, '-')
            .set_style(TableComponent::MiddleHeaderIntersections, ' ');
        table.set_style(TableComponent::VerticalLines, ' ');
        table
            .set_header(self.schema.fields().iter().map(|field| printable(field.name())))
            .add_rows(self.rows.drain(..));
        if self.is_terminal {
            table.set_content_arrangement(ContentArrangement::Dynamic);
        }
        for (column, field) in table.column_iter_mut().zip(self.schema.fields()) {
            column.set_padding((0, 1));
            if field.data_type().is_numeric() {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        self.has_printed = true;
        Ok(writeln!(self.destination, "{}", table.trim_fmt())?)
    }
}

impl Sink for TableSink {
    fn write(&mut self, batch: &RecordBatch) -> Result<bool> {
        // A plan is many lines, and ours.
        let is_plan = self.schema.field_with_name("plan_type").is_ok();
        let shown = |cell: &String| match is_plan {
            true => cell.lines().map(printable).collect::<Vec<_>>().join("\n"),
            false => printable(&shorten(cell, MAX_CELL_CHARS)),
        };
        cells::for_each_row(batch, |row| {
            self.rows.push(row.iter().map(shown).collect());
            Ok(())
        })?;
        if !self.is_terminal && self.rows.len() >= ROWS_PER_TABLE {
            self.print()?;
        }
        Ok(!self.is_terminal || self.rows.len() <= ROWS_ON_A_TERMINAL)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        let is_cut = self.is_terminal && self.rows.len() > ROWS_ON_A_TERMINAL;
        if is_cut {
            self.rows.truncate(ROWS_ON_A_TERMINAL);
        }
        if !self.has_printed || !self.rows.is_empty() {
            self.print()?;
        }
        self.destination.flush()?;
        if is_cut {
            report::say(format!(
                "These are the first {ROWS_ON_A_TERMINAL} rows. For all of them, pass --format csv or -o FILE."
            ));
        }
        Ok(())
    }
}
