//! Results, on standard output or in a file.

mod cells;
mod concordance;
mod csv;
mod draft;
mod hits;
mod table;

use std::collections::HashSet;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use arrow::datatypes::SchemaRef;
use arrow::json::WriterBuilder;
use arrow::json::writer::{JsonArray, JsonFormat, LineDelimited};
use arrow::record_batch::RecordBatch;
use datafusion::prelude::{DataFrame, Expr};
use futures::TryStreamExt;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::ArrowWriterOptions;

pub(crate) use cells::for_each_row as for_each_row_of_cells;
pub(crate) use concordance::print as print_concordance;
pub(crate) use draft::Draft;
pub(crate) use hits::{print as print_hits, print_merged};

use crate::base::error::wrong_call;
use crate::base::report;
use crate::engine::{self, Engine};
use crate::store::parquet_properties;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Table,
    Csv,
    Json,
    JsonLines,
    Parquet,
}

#[derive(Clone, Debug)]
pub(crate) struct Output {
    format: Format,
    file: Option<PathBuf>,
}

/// Takes a result batch by batch, so that no result has to fit in memory.
trait Sink {
    /// Returns whether more rows are wanted.
    fn write(&mut self, batch: &RecordBatch) -> Result<bool>;
    fn finish(self: Box<Self>) -> Result<()>;
}

type Destination = BufWriter<Box<dyn Write + Send>>;

impl Output {
    /// To standard output, as a table unless it is told otherwise.
    pub(crate) fn standard(format: Option<Format>) -> Self {
        Self { format: format.unwrap_or(Format::Table), file: None }
    }

    pub(crate) fn new(format: Option<Format>, file: Option<PathBuf>) -> Result<Self> {
        let by_name =
            |file: &Path| match file.extension().and_then(|end| end.to_str()).map(str::to_lowercase).as_deref() {
                _ if file.to_string_lossy().contains("://") => Err(wrong_call("-o takes a local file, not a URL")),
                Some("parquet") => Ok(Format::Parquet),
                Some("csv") => Ok(format.unwrap_or(Format::Csv)),
                Some("json") => Ok(format.unwrap_or(Format::Json)),
                Some("jsonl" | "ndjson") => Ok(Format::JsonLines),
                _ => format.ok_or_else(|| {
                    wrong_call(format!(
                        "cannot tell the format of {}; end it in .parquet, .csv, .json or .jsonl, or pass --format",
                        file.display()
                    ))
                }),
            };
        let format = file.as_deref().map_or(Ok(format.unwrap_or(Format::Table)), by_name)?;
        Ok(Self { format, file })
    }

    pub(crate) fn is_file(&self) -> bool {
        self.file.is_some()
    }

    pub(crate) fn is_table(&self) -> bool {
        self.format == Format::Table
    }

    /// Leaves a line between two tables.
    pub(crate) fn begin_another(&self) -> Result<()> {
        Ok(writeln!(io::stdout())?)
    }

    pub(crate) fn print_all(&self, tables: &[RecordBatch]) -> Result<()> {
        for (place, table) in tables.iter().enumerate() {
            if place > 0 {
                self.begin_another()?;
            }
            self.print(table)?;
        }
        Ok(())
    }

    pub(crate) fn print(&self, batch: &RecordBatch) -> Result<()> {
        let mut sink = self.sink(Box::new(io::stdout()), batch.schema())?;
        sink.write(batch)?;
        sink.finish()
    }

    pub(crate) async fn write_batch(&self, engine: &Engine, rows: RecordBatch) -> Result<()> {
        if self.is_file() { self.write(engine.context().read_batch(rows)?).await.map(drop) } else { self.print(&rows) }
    }

    /// Returns the number of rows.
    pub(crate) async fn write(&self, query: DataFrame) -> Result<u64> {
        let Some(path) = &self.file else { return self.stream(query, Box::new(io::stdout())).await };
        // A query that fails must not destroy the file's last contents.
        let draft = Draft::create(path)?;
        let rows = self.stream(query, Box::new(draft.file()?)).await?;
        draft.finish()?;
        report::say(format!("Wrote {} to {}", report::count(rows, "row"), path.display()));
        Ok(rows)
    }

    /// Returns the number of rows.
    pub(crate) async fn stream(&self, query: DataFrame, destination: Box<dyn Write + Send>) -> Result<u64> {
        let mut batches = with_distinct_names(query)?.execute_stream().await.map_err(engine::explain)?;
        let mut next = batches.try_next().await.map_err(engine::explain)?;
        let mut sink = self.sink(destination, batches.schema())?;
        let mut rows = 0;
        while let Some(batch) = next {
            rows += batch.num_rows() as u64;
            if !sink.write(&batch)? {
                break;
            }
            next = batches.try_next().await.map_err(engine::explain)?;
        }
        sink.finish()?;
        Ok(rows)
    }

    fn sink(&self, destination: Box<dyn Write + Send>, schema: SchemaRef) -> Result<Box<dyn Sink>> {
        let destination = BufWriter::new(destination);
        let json = WriterBuilder::new().with_explicit_nulls(true);
        Ok(match self.format {
            Format::Table => {
                Box::new(table::TableSink::new(destination, schema, self.file.is_none() && io::stdout().is_terminal()))
            }
            Format::Csv => Box::new(csv::CsvSink::new(destination, &schema)?),
            Format::Json => Box::new(JsonSink { writer: json.build::<_, JsonArray>(destination), end: b"\n" }),
            Format::JsonLines => Box::new(JsonSink { writer: json.build::<_, LineDelimited>(destination), end: b"" }),
            Format::Parquet if self.file.is_none() && io::stdout().is_terminal() => {
                return Err(wrong_call("Parquet is for programs, and not for a terminal. Send it to a file or a pipe"));
            }
            Format::Parquet => {
                let options = ArrowWriterOptions::new()
                    .with_properties(parquet_properties().build())
                    .with_skip_arrow_metadata(true);
                Box::new(ArrowWriter::try_new_with_options(destination, schema, options)?)
            }
        })
    }
}

/// A join may give two columns one name, and a reader of JSON would lose the first.
fn with_distinct_names(query: DataFrame) -> Result<DataFrame> {
    let columns = query.schema().columns();
    let mut taken = HashSet::new();
    let mut free_name = |name: &str| {
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        std::iter::once(name.to_owned()).chain(numbered).find(|name| taken.insert(name.clone())).unwrap_or_default()
    };
    let names: Vec<String> = columns.iter().map(|column| free_name(column.name())).collect();
    if columns.iter().map(|column| column.name()).eq(&names) {
        return Ok(query);
    }
    Ok(query.select(columns.into_iter().zip(names).map(|(column, name)| Expr::Column(column).alias(name)))?)
}

struct JsonSink<F: JsonFormat> {
    writer: arrow::json::Writer<Destination, F>,
    end: &'static [u8],
}

impl<F: JsonFormat> Sink for JsonSink<F> {
    fn write(&mut self, batch: &RecordBatch) -> Result<bool> {
        self.writer.write(batch)?;
        Ok(true)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.writer.finish()?;
        let mut destination = self.writer.into_inner();
        destination.write_all(self.end)?;
        Ok(destination.flush()?)
    }
}

impl Sink for ArrowWriter<Destination> {
    fn write(&mut self, batch: &RecordBatch) -> Result<bool> {
        ArrowWriter::write(self, batch)?;
        Ok(true)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(self.into_inner()?.flush()?)
    }
}
