//! CSV and its kin. The `csv` crate lets a quote that is never closed swallow the rows after it, so the cells are cut here.

use anyhow::Result;

use super::text_buffer::TextBuffer;
use super::{Knows, Line, Rows, header};

/// In the order in which they win a tie. The last stands for a table of one column.
const SEPARATORS: [u8; 5] = *b"\t,;|\n";

pub(super) fn rows(mut text: TextBuffer, knows: Knows) -> Result<Rows> {
    let declared = text.rest().trim_start_matches('"').strip_prefix("sep=").and_then(|rest| rest.bytes().next());
    let separator = declared.filter(u8::is_ascii).unwrap_or_else(|| likeliest_separator(text.rest(), knows));
    let mut lines = std::iter::from_fn(move || {
        let number = text.line;
        let parsed = text.parse(|rest, has_more| line(rest, separator, has_more)).transpose()?;
        Some(parsed.map(|(line, length)| {
            text.advance(length);
            Line { number, ..line }
        }))
    })
    .filter(|line| line.as_ref().map_or(true, is_filled));
    let (header, first) = header::find(lines.by_ref().take(header::SAMPLE).collect::<Result<_, _>>()?, knows);
    let row =
        move |line: std::io::Result<Line>| line.map(|own| header.row("line", own)).map_err(Into::into).transpose();
    Ok(Box::new(first.into_iter().map(Ok).chain(lines).filter_map(row)))
}

/// The lines of a whole text that have something in them.
pub(crate) fn split(mut text: &str, separator: u8) -> impl Iterator<Item = Line> {
    let mut next = 1;
    let all = std::iter::from_fn(move || {
        let ((line, length), number) = (line(text, separator, false)?, next);
        next += text[..length].matches('\n').count();
        text = &text[length..];
        Some(Line { number, ..line })
    });
    all.filter(is_filled)
}

fn is_filled(line: &Line) -> bool {
    line.cells.iter().any(|cell| !cell.is_empty()) && !line.cells[0].starts_with("sep=")
}

/// The one under which the header has the most known names, and then the most rows are as wide as it is.
fn likeliest_separator(text: &str, knows: Knows) -> u8 {
    let merit = |separator: &&u8| {
        let (header, lines) = header::find(split(text, **separator).take(header::SAMPLE).collect(), knows);
        let (width, known) = (header.names.len(), header.names.iter().filter(|name| knows(name)).count());
        let fitting = lines.iter().filter(|line| line.cells.len() == width).count();
        let is_regular = width > 1 && 10 * fitting >= 8 * lines.len();
        (known, is_regular || (width > 1 && known > 0), **separator == b'\n', fitting)
    };
    SEPARATORS.iter().rev().max_by_key(merit).copied().unwrap_or(b',')
}

/// The line with which the text starts, and its length. None if it is empty, or if the line may go on in what is to come.
fn line(text: &str, separator: u8, has_more: bool) -> Option<(Line, usize)> {
    let (mut line, mut at) = (Line { number: 0, cells: Vec::new(), has_open_quote: false }, 0);
    while !text.is_empty() {
        let rest = &text[at..];
        let blanks = if separator == b' ' { 0 } else { rest.len() - rest.trim_start_matches(' ').len() };
        let quoted = match rest[blanks..].strip_prefix('"') {
            Some(inside) => quoted(inside, separator, has_more)?,
            None => None,
        };
        let (cell, length) = quoted.map(|(cell, length)| (cell, blanks + 1 + length)).unwrap_or_else(|| {
            let length = memchr::memchr2(separator, b'\n', rest.as_bytes()).unwrap_or(rest.len());
            line.has_open_quote |= rest[blanks..].starts_with('"') && rest[..length].matches('"').count() == 1;
            (rest[..length].to_owned(), length)
        });
        line.cells.push(cell.trim().trim_start_matches('\u{feff}').to_owned());
        at += length + 1;
        match text.as_bytes().get(at - 1) {
            Some(b'\n') => return Some((line, at)),
            None => return (!has_more).then_some((line, text.len())),
            Some(_) => {}
        }
    }
    None
}

/// The cell after an opening quote, and its length up to the separator. The inner None says that the quote opens no cell.
fn quoted(text: &str, separator: u8, has_more: bool) -> Option<Option<(String, usize)>> {
    let end_after = |quote: usize| {
        let rest = &text[quote + 1..];
        let rest = if separator == b' ' { rest } else { rest.trim_start_matches(' ') };
        rest.bytes().next().is_none_or(|next| next == separator || next == b'\n').then_some(text.len() - rest.len())
    };
    let mut quotes = memchr::memchr_iter(b'"', text.as_bytes());
    loop {
        match quotes.next() {
            None if has_more => return None,
            None => break,
            Some(quote) if text[quote + 1..].starts_with('"') => _ = quotes.next(),
            Some(quote) => match end_after(quote).filter(|_| !has_rows(&text[..quote], separator)) {
                Some(end) => return Some(Some((text[..quote].replace("\"\"", "\""), end))),
                None => break,
            },
        }
    }
    // Its writer may have left the quotes inside it single, or put a backslash before them.
    let first_line = match text.split_once('\n') {
        None if has_more => return None,
        split => split.map_or(text, |(first, _)| first),
    };
    let mut inner = 0;
    for (quote, _) in first_line.match_indices('"') {
        match end_after(quote) {
            _ if text[..quote].ends_with('\\') => {}
            Some(end) if inner % 2 == 0 => return Some(Some((text[..quote].replace("\\\"", "\""), end))),
            _ => inner += 1,
        }
    }
    Some(None)
}

/// Whether a cell's inner lines are rather rows, between an open quote and one that only happens to end a cell.
fn has_rows(cell: &str, separator: u8) -> bool {
    // In prose, a space follows a comma, unless it is in a number.
    let is_cut = |line: &[u8], at: usize| {
        let in_number =
            line[at - 1].is_ascii_digit() && line[at + 1..].iter().take_while(|c| c.is_ascii_digit()).count() == 3;
        line[at] == separator && line.get(at + 1) != Some(&b' ') && !in_number
    };
    let cuts = |line: &str| (1..line.len()).filter(|&at| is_cut(line.as_bytes(), at)).count();
    // Its first line would be the end of a row, and its last the start of one.
    match &Vec::from_iter(cell.lines().map(cuts))[..] {
        [first, inner @ .., last] if inner.len() >= 3 && first + last > 0 => {
            inner.iter().all(|own| *own == first + last) && !cell.contains("\"\"")
        }
        _ => false,
    }
}
