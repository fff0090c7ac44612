//! Lines with their matches one under the other. On a terminal none wraps.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use arrow::record_batch::RecordBatch;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::cells;
use crate::base::display::printable;

const HEADER: [&str; 5] = ["left", "match", "right", "url", "published"];
const DAY_CHARS: usize = 10;
/// On a terminal, the URL gives way first, and then the contexts.
const LEAST_URL_WIDTH: usize = 12;

/// The rows have the columns of the header.
pub(crate) fn print(rows: &RecordBatch) -> Result<()> {
    let mut lines = vec![HEADER.map(str::to_owned)];
    cells::for_each_row(rows, |row| {
        row[4].truncate(row[4].find('T').unwrap_or(DAY_CHARS));
        lines.push(std::array::from_fn(|column| printable(&row[column])));
        Ok(())
    })?;
    let mut out = BufWriter::new(io::stdout().lock());
    aligned(&lines, comfy_table::Table::new().width().map(usize::from)).try_for_each(|line| writeln!(out, "{line}"))?;
    Ok(out.flush()?)
}

fn aligned(lines: &[[String; 5]], room: Option<usize>) -> impl Iterator<Item = String> {
    let widths = std::array::from_fn(|column| lines.iter().map(|line| line[column].width()).max().unwrap_or(0));
    let [mut left, own, mut right, mut url, day]: [usize; 5] = widths;
    if let Some(room) = room.map(|room| room.saturating_sub(own + day + 8)) {
        url = url.min(room.saturating_sub(left + right).max(LEAST_URL_WIDTH));
        left = left.min(room.saturating_sub(url) / 2);
        right = right.min(room.saturating_sub(url + left));
    }
    let rule = [left, own, right, url, day].map(|width| "-".repeat(width));
    let line = move |[before, found, after, address, published]: &[String; 5]| {
        let (before, after) = (end_of(before, left), String::from_iter(fitting(after.chars(), right)));
        let address = if address.width() > url { format!("…{}", end_of(address, url - 1)) } else { address.clone() };
        let gap = |text: &str, width: usize| " ".repeat(width.saturating_sub(text.width()));
        let gaps = [gap(&before, left), gap(found, own), gap(&after, right), gap(&address, url)];
        let [a, b, c, d] = gaps;
        format!("{a}{before}  {found}{b}  {after}{c}  {address}{d}  {published}").trim_end().to_owned()
    };
    [line(&lines[0]), line(&rule)].into_iter().chain(lines[1..].iter().map(line))
}

fn fitting(characters: impl Iterator<Item = char>, mut room: usize) -> Vec<char> {
    characters.map_while(|own| room.checked_sub(own.width().unwrap_or(0)).map(|rest| (room = rest, own).1)).collect()
}

fn end_of(text: &str, room: usize) -> String {
    fitting(text.chars().rev(), room).into_iter().rev().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_stand_in_one_column_and_no_line_is_wider_than_the_terminal() {
        let rows = [
            HEADER,
            ["the price of crude", "oil", "rose again on Monday", "https://example.org/a/b", ""],
            ["東京の", "oils", "", "b", "1987-03-02"],
        ];
        let lines = rows.map(|row| row.map(str::to_owned));
        for (room, column) in [(None, 20), (Some(55), 12)] {
            let printed = Vec::from_iter(aligned(&lines, room));
            assert!(
                printed[2..].iter().all(|line| line.split("oil").next().unwrap().width() == column),
                "{printed:#?}"
            );
            assert!(printed.iter().all(|line| line.width() <= room.unwrap_or(100)), "{printed:#?}");
        }
    }
}
