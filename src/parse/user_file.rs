//! Reads text files as editors and spreadsheets save them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;

use super::compressed::{self, Stream};
use super::table;
use crate::base::error::wrong_call;
use crate::text::clean;
use crate::web;

/// Its bytes, unpacked. `-` is standard input.
pub(crate) fn bytes(path: &Path, what: &str) -> Result<Vec<u8>> {
    let read = || {
        let file: Stream = if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        compressed::unpacked(file)?.read_to_end(&mut bytes).map(|_| bytes)
    };
    read().map_err(|error| wrong_call(format!("cannot read the {what} {}: {error}", path.display())))
}

/// The whole file with `\n` line ends, whatever its encoding. A workbook or a Parquet file has tabs between its cells.
pub(crate) fn read(path: &Path, what: &str) -> Result<String> {
    let bytes = bytes(path, what)?;
    let of_table = table::as_text(&bytes).map_err(|error| wrong_call(format!("{}: {error}", path.display())))?;
    let text = of_table.unwrap_or_else(|| web::decode_file(&bytes));
    if text.contains('\0') {
        return Err(wrong_call(format!("the {what} {} is not text; save it as UTF-8", path.display())));
    }
    Ok(text)
}

/// The lines that say something, with their numbers. Blank lines, `#` comments and Excel's `sep=` are left out.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).filter_map(|(number, line)| {
        // `#` inside a URL or a word such as `c#` starts no comment.
        let comment =
            line.match_indices('#').find(|&(at, _)| line[..at].chars().next_back().is_none_or(char::is_whitespace));
        let line = line[..comment.map_or(line.len(), |(at, _)| at)].trim_matches([' ', '\u{feff}', '\u{a0}']);
        let is_note = line.starts_with("sep=") || line.starts_with("//") || line.starts_with("\"#");
        (!is_note && line.contains(|c: char| !c.is_whitespace() && !",;\"".contains(c))).then_some((number, line))
    })
}

/// The entries of a list of one column.
pub(crate) fn entries(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(text).map(|(number, line)| (number, line.trim().trim_end_matches([',', ';']).trim_matches('"').trim()))
}

/// A list of words or phrases: one on each line, or several with commas between them.
pub(crate) fn words(path: &Path) -> Result<Vec<String>> {
    let text = read(path, "word list")?;
    let cells = entries(&text).flat_map(|(_, line)| line.split([',', ';', '\t']));
    let words: Vec<String> =
        cells.map(|cell| clean(cell.trim().trim_matches('"'))).filter(|word| !word.is_empty()).collect();
    if words.is_empty() {
        return Err(wrong_call(format!("{} lists no word; put one on each line", path.display())));
    }
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_quotes_and_blank_lines_are_not_entries() {
        let found: Vec<_> = entries("# title\n\n a.org/#x # why\n\"c#\",\n").collect();
        assert_eq!(found, [(3, "a.org/#x"), (4, "c#")]);
    }

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "\u{feff}é\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
        assert_eq!(read(file.path(), "list").unwrap(), "é\nb");
    }
}
