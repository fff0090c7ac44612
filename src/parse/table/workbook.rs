//! The sheets of an XLSX file, as lines of text.

use std::io::Cursor;

use anyhow::{Context, Result, bail};
use calamine::{Data, Dimensions, Hyperlink, Reader, Xlsx};

use super::{Line, header, plain_name};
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
        drop(cells);
        fill_merged_cells(&mut lines, &workbook.merge_cells_by_sheet_name(&name).unwrap_or_default());
        follow_links(&mut lines, workbook.hyperlinks_by_sheet_name(&name).unwrap_or_default());
        // A sheet's header may leave columns unnamed, and its table may start at any of them.
        let margin = lines.iter().filter_map(|line| line.cells.iter().position(|cell| !cell.is_empty())).min();
        let width = lines.iter().map(|line| line.cells.len()).max().unwrap_or(0);
        for line in lines.iter_mut().take(header::SAMPLE) {
            line.cells.resize(width, String::new());
        }
        lines.iter_mut().for_each(|line| _ = line.cells.drain(..margin.unwrap_or(0)));
        sheets.extend((!lines.is_empty()).then_some((name, lines)));
    }
    Ok(sheets)
}

/// The places of the lines that a range of cells covers.
fn lines_in(lines: &[Line], range: &Dimensions) -> std::ops::Range<usize> {
    let place = |row: u32| lines.partition_point(|line| line.number <= row as usize);
    place(range.start.0)..place(range.end.0.saturating_add(1))
}

/// A cell that is merged downwards holds for each of its rows. In the first line it is a header's.
fn fill_merged_cells(lines: &mut [Line], merged: &[Dimensions]) {
    for range in merged.iter().filter(|range| range.start.1 == range.end.1) {
        let (rows, column) = (lines_in(lines, range), range.start.1 as usize);
        let first = lines.get(rows.start).filter(|_| rows.start > 0).and_then(|line| line.cells.get(column));
        let Some(text) = first.cloned() else { continue };
        for line in lines.get_mut(rows).unwrap_or_default() {
            line.cells.resize(line.cells.len().max(column + 1), String::new());
            line.cells[column].clone_from(&text);
        }
    }
}

/// In a column of URLs, a cell may show only `Open` and lead to its page.
fn follow_links(lines: &mut [Line], links: Vec<Hyperlink>) {
    let is_for_urls =
        |name: &String| name.len() < 20 && ["url", "link"].iter().any(|end| plain_name(name).ends_with(end));
    for Hyperlink { range, target, .. } in links {
        let (row, column) = (lines_in(lines, &range).start, range.start.1 as usize);
        let is_wanted = lines[..row].iter().take(20).any(|line| line.cells.get(column).is_some_and(is_for_urls));
        let cell = lines.get_mut(row).filter(|line| is_wanted && line.number == range.start.0 as usize + 1);
        cell.and_then(|line| line.cells.get_mut(column)).into_iter().zip(target).for_each(|(cell, url)| *cell = url);
    }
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
