//! The sheets of an XLSX file, as lines of text.

use std::io::Cursor;

use anyhow::{Context, Result, bail};
use calamine::{Data, Reader, Xlsx};

use super::Line;
use crate::base::error::contain_panic;

/// A workbook is read into memory.
const MAX_UNPACKED_BYTES: u128 = 2 << 30;
const UNREADABLE: &str = "it is a damaged or locked workbook, or not XLSX. Save it as .xlsx or CSV, without a password";

/// Those that have something in them, each with its name.
pub(super) fn sheets(bytes: &[u8]) -> Result<Vec<(String, Vec<Line>)>> {
    let archive = zip::ZipArchive::new(Cursor::new(bytes)).ok().context(UNREADABLE)?;
    if archive.decompressed_size().is_some_and(|size| size > MAX_UNPACKED_BYTES) {
        bail!("the workbook unpacks to over 2 GB. Save it as CSV");
    }
    contain_panic(|| read(bytes).ok()).flatten().context(UNREADABLE)
}

fn read(bytes: &[u8]) -> Result<Vec<(String, Vec<Line>)>> {
    let (mut workbook, mut sheets) = (Xlsx::new(Cursor::new(bytes))?, Vec::new());
    for name in workbook.sheet_names() {
        // Cell by cell, since one stray cell far away would make a range huge. A chart's sheet has none.
        let Ok(mut cells) = workbook.worksheet_cells_reader(&name) else { continue };
        let mut lines = Vec::<Line>::new();
        while let Some(cell) = cells.next_cell()? {
            let ((row, column), text) = (cell.get_position(), text_of(cell.get_value().clone().into()));
            if text.is_empty() {
                continue;
            } else if lines.last().is_none_or(|last| last.number <= row as usize) {
                lines.push(Line { number: row as usize + 1, cells: Vec::new(), has_open_quote: false });
            }
            let cells = &mut lines.last_mut().context("no row")?.cells;
            cells.resize(cells.len().max(usize::from(u16::try_from(column)?)), String::new());
            cells.push(text);
        }
        // A sheet's header may leave columns unnamed, and its table may start at any of them.
        let margin = lines.iter().filter_map(|line| line.cells.iter().position(|cell| !cell.is_empty())).min();
        let width = lines.iter().map(|line| line.cells.len()).max().unwrap_or(0);
        for line in lines.iter_mut().take(super::header::SAMPLE) {
            line.cells.resize(width, String::new());
        }
        lines.iter_mut().for_each(|line| _ = line.cells.drain(..margin.unwrap_or(0)));
        sheets.extend((!lines.is_empty()).then_some((name, lines)));
    }
    Ok(sheets)
}

fn text_of(cell: Data) -> String {
    match cell {
        Data::DateTime(time) if time.is_datetime() => {
            let text = time.as_datetime().map(|own| own.format("%FT%T").to_string()).unwrap_or_default();
            text.trim_end_matches("T00:00:00").to_owned()
        }
        Data::Error(_) => String::new(),
        other => other.to_string().replace("\r\n", "\n").trim().to_owned(),
    }
}
