//! The one reader of tables: CSV and its kin, JSON Lines and arrays, XLSX and Parquet, as people really save them.

mod delimited;
mod header;
mod json;
mod parquet_file;
mod text_buffer;
#[cfg(feature = "office")]
mod workbook;

use std::io::{BufRead, BufReader, Cursor, Read};

use anyhow::{Result, bail};
use serde_json::{Map, Value};

pub(crate) use delimited::split;
pub(crate) use header::plain_name;

use super::compressed::Stream;
use text_buffer::TextBuffer;

/// By the names of their columns.
pub(crate) type Cells = Map<String, Value>;

/// A row before anything is known of a header.
pub(crate) struct Line {
    pub(crate) number: usize,
    pub(crate) cells: Vec<String>,
    /// A quote opened a cell and never closed it, so it was taken as a letter.
    pub(crate) has_open_quote: bool,
}

pub(crate) struct Row {
    /// Such as `line 3`.
    pub(crate) place: String,
    /// Or why it cannot be read.
    pub(crate) cells: Result<Cells, &'static str>,
    /// What was wrong with a row that could be read all the same.
    pub(crate) flaw: Option<&'static str>,
    /// A JSON object as it was written.
    pub(crate) source: Option<String>,
}

impl Row {
    fn new(place: String, cells: Result<Cells, &'static str>) -> Self {
        Self { place, cells, flaw: None, source: None }
    }
}

/// Whether the caller has a use for a column of this name. That tells a header from a title above it.
pub(crate) type Knows<'a> = &'a dyn Fn(&str) -> bool;
pub(crate) type Rows = Box<dyn Iterator<Item = Result<Row>>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Delimited,
    Json,
    Workbook,
    Parquet,
}

impl Format {
    /// By a file's first bytes, since files get renamed.
    pub(crate) fn of_binary(head: &[u8]) -> Option<Self> {
        match head {
            [b'P', b'A', b'R', b'1', 0x15, ..] => Some(Self::Parquet),
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(Self::Workbook),
            _ => None,
        }
    }
}

/// `is_named_json` only settles a file that starts with neither a bracket nor a brace.
pub(crate) fn rows(stream: Stream, is_named_json: bool, knows: Knows) -> Result<(Format, Rows)> {
    let mut stream = BufReader::new(stream);
    match Format::of_binary(stream.fill_buf()?) {
        Some(Format::Parquet) => Ok((Format::Parquet, parquet_file::rows(stream)?)),
        Some(_) => {
            let mut bytes = Vec::new();
            stream.read_to_end(&mut bytes)?;
            let sheets = sheets(&bytes)?;
            let has_several = sheets.len() > 1;
            let rows = sheets.into_iter().flat_map(|(name, lines)| {
                let place = if has_several { format!("sheet {name}, row") } else { "row".to_owned() };
                let (header, lines) = header::find(lines, knows);
                lines.into_iter().filter_map(move |line| header.row(&place, line).map(Ok))
            });
            Ok((Format::Workbook, Box::new(Vec::from_iter(rows).into_iter())))
        }
        None => {
            let text = TextBuffer::new(Box::new(stream))?;
            if json::is_one(text.rest(), is_named_json) {
                return Ok((Format::Json, json::rows(text, knows)?));
            } else if text.rest().matches('\0').count() > 1 + text.rest().len() / 100 {
                bail!("it is neither text, XLSX nor Parquet. Save it as CSV");
            }
            Ok((Format::Delimited, delimited::rows(text, knows)?))
        }
    }
}

/// For the lists that need no header. A workbook's first sheet or a Parquet file, with tabs between its cells.
pub(crate) fn as_text(bytes: &[u8]) -> Result<Option<String>> {
    let lines: Vec<Vec<String>> = match Format::of_binary(bytes) {
        None => return Ok(None),
        Some(Format::Parquet) => {
            let rows = parquet_file::rows(Cursor::new(bytes))?.map(|row| Ok(row?.cells.unwrap_or_default()));
            let rows: Vec<Cells> = rows.collect::<Result<_>>()?;
            let names = rows.first().map(|first| first.keys().cloned().collect());
            let cells = rows.iter().map(|row| row.values().map(|cell| text_of(cell).unwrap_or_default()).collect());
            names.into_iter().chain(cells).collect()
        }
        Some(_) => {
            let (mut all, first) = (Vec::new(), sheets(bytes)?.into_iter().next());
            for line in first.into_iter().flat_map(|(_, lines)| lines) {
                // Empty rows stay, so that a message names the right one.
                all.resize(line.number - 1, Vec::new());
                all.push(line.cells);
            }
            all
        }
    };
    let line = |cells: &Vec<String>| Vec::from_iter(cells.iter().map(|cell| crate::text::clean(cell))).join("\t");
    Ok(Some(Vec::from_iter(lines.iter().map(line)).join("\n")))
}

#[cfg(feature = "office")]
use workbook::sheets;

#[cfg(not(feature = "office"))]
fn sheets(_: &[u8]) -> Result<Vec<(String, Vec<Line>)>> {
    Err(crate::base::error::missing_feature("office"))
}

/// A cell as text, unless it is empty. It is the same whichever format the cell came in.
pub(crate) fn text_of(cell: &Value) -> Option<String> {
    let text = match cell {
        Value::Null => return None,
        Value::String(text) if matches!(text.as_str(), "True" | "TRUE" | "False" | "FALSE") => text.to_lowercase(),
        Value::String(text) => text.trim().to_owned(),
        // pandas makes a column of integers floats once a cell is missing.
        Value::Number(number) => number.to_string().trim_end_matches(".0").to_owned(),
        other => other.to_string(),
    };
    (!matches!(text.as_str(), "" | "NaN" | "nan" | "NaT" | "[]" | "{}")).then_some(text)
}

#[cfg(test)]
mod tests;
