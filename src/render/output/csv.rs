//! CSV with a header, in which no page's text becomes a spreadsheet's formula.

use std::io;

use anyhow::Result;
use arrow::datatypes::Schema;
use arrow::record_batch::RecordBatch;

use super::{Destination, Sink, cells};

pub(super) struct CsvSink(csv::Writer<Destination>);

impl CsvSink {
    pub(super) fn new(destination: Destination, schema: &Schema) -> Result<Self> {
        let mut writer = csv::Writer::from_writer(destination);
        writer.write_record(schema.fields().iter().map(|field| field.name())).map_err(io_error)?;
        Ok(Self(writer))
    }
}

impl Sink for CsvSink {
    fn write(&mut self, batch: &RecordBatch) -> Result<bool> {
        cells::for_each_row(batch, |row| {
            for cell in row.iter_mut() {
                if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && cell.parse::<f64>().is_err() {
                    cell.insert(0, '\'');
                }
            }
            Ok(self.0.write_record(row.iter()).map_err(io_error)?)
        })?;
        Ok(true)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        Ok(self.0.flush()?)
    }
}

/// The csv crate hides the cause, and a broken pipe has to be recognised.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
