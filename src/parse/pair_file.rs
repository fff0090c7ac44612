//! Reads a file of word pairs, as a spreadsheet or a person writes one.

use std::path::Path;

use anyhow::Result;

use super::{table, user_file};
use crate::base::error::wrong_call;

/// In the order in which they win a tie.
const SEPARATORS: [u8; 6] = *b"\t;,|= ";
#[rustfmt::skip]
const COLUMN_NAMES: Names = &[
    ["word1", "word2"], ["w1", "w2"], ["term1", "term2"], ["worda", "wordb"], ["source", "target"], ["alias", "word"],
    ["from", "to"], ["cue", "response"],
];
const LEMMA_NAMES: Names = &[["form", "lemma"], ["word", "lemma"], ["token", "lemma"], ["wordform", "lemma"]];

/// What the first two columns may be called.
type Names = &'static [[&'static str; 2]];

pub(crate) struct PairFile {
    pub(crate) has_header: bool,
    /// The names of the columns after the first two.
    pub(crate) other_columns: Vec<String>,
    /// Line numbers and cells. Every row has a cell for every column.
    pub(crate) rows: Vec<(usize, Vec<String>)>,
}

pub(crate) fn read(path: &Path, what: &str) -> Result<PairFile> {
    read_with(path, what, COLUMN_NAMES)
}

/// With a header, each form comes before its lemma.
pub(super) fn read_lemmas(path: &Path) -> Result<PairFile> {
    read_with(path, "dictionary", LEMMA_NAMES)
}

fn read_with(path: &Path, what: &str, known: Names) -> Result<PairFile> {
    parse(&user_file::read(path, what)?, known).map_err(|problem| wrong_call(format!("{}{problem}", path.display())))
}

fn parse(text: &str, known: Names) -> Result<PairFile, String> {
    let has_column_names = |cells: &[String]| has_names(cells, known);
    let text = text.replace("=>", "=");
    let is_pair = |cells: &[String]| cells.len() >= 2 && !cells[0].is_empty() && !cells[1].is_empty();
    let pairs_in = |rows: &Vec<(usize, Vec<String>)>| rows.iter().filter(|(_, cells)| is_pair(cells)).count();
    let mut readings = SEPARATORS.map(|separator| words_first(split(&text, separator), known));
    // Phrases have spaces in them, so a space separates only where nothing else does.
    let marked = (0..SEPARATORS.len() - 1).rev().max_by_key(|&index| pairs_in(&readings[index]));
    let best = marked.filter(|&index| pairs_in(&readings[index]) > 0).unwrap_or(SEPARATORS.len() - 1);
    let mut rows = std::mem::take(&mut readings[best]);

    // What stands above a header is a title.
    let header = rows.iter().position(|(_, cells)| is_pair(cells)).filter(|&first| has_column_names(&rows[first].1));
    // With spaces between the cells, a title looks like a pair.
    let after_title = || {
        rows.iter()
            .take(3)
            .position(|(_, cells)| cells.first().is_some_and(|cell| cell.ends_with('1')) && has_column_names(cells))
    };
    let header = header.or_else(after_title);
    let header = header.or_else(|| has_words_above_numbers(&rows).then_some(0));
    let names = header.and_then(|place| rows.drain(..=place).next_back()).map(|(_, cells)| cells).unwrap_or_default();
    let is_ambiguous = |cells: &[String]| {
        SEPARATORS[best] == b' ' && cells.get(2).is_some_and(|third| names.len() < 3 && third.parse::<f64>().is_err())
    };
    if let Some((line, _)) = rows.iter().find(|(_, cells)| !is_pair(cells) || is_ambiguous(cells)) {
        return Err(format!(", line {line}: this is not two words with a comma between them, like `sun,moon`"));
    }
    let width = rows.iter().map(|(_, cells)| cells.len()).max().ok_or(" lists no pair; write one like `sun,moon`")?;
    rows.iter_mut().for_each(|(_, cells)| cells.resize(width, String::new()));
    let name = |place: usize| names.get(place).filter(|name| !name.is_empty()).cloned();
    let other_columns = (2..width).map(|place| name(place).unwrap_or_else(|| format!("column{}", place + 1))).collect();
    Ok(PairFile { has_header: header.is_some(), other_columns, rows })
}

/// The rows that are neither blank nor comments, without their empty last cells.
fn split(text: &str, separator: u8) -> Vec<(usize, Vec<String>)> {
    let row = |line: table::Line| {
        let cells = line.cells.iter().filter(|cell| separator != b' ' || !cell.is_empty());
        let mut cells: Vec<String> = cells.map(|cell| cell.trim_matches('"').to_owned()).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        (!cells[0].starts_with('#')).then_some((line.number, cells))
    };
    table::split(text, separator).filter_map(row).collect()
}

/// Moves the columns `word1` and `word2` before an index or the like, `alias` before `word`, and a form before its `lemma`.
fn words_first(mut rows: Vec<(usize, Vec<String>)>, known: Names) -> Vec<(usize, Vec<String>)> {
    let has_column_names = |cells: &[String]| has_names(cells, known);
    let is_named = |cells: &[String]| cells[0].ends_with('1') && has_column_names(cells);
    let place = rows.first().and_then(|(_, header)| header.windows(2).position(is_named)).unwrap_or(0);
    for (_, cells) in rows.iter_mut().filter(|(_, cells)| cells.len() >= place + 2) {
        cells[..place + 2].rotate_left(place);
    }
    let is_reversed = |header: &[String]| {
        let names = Vec::from_iter(header.iter().map(|name| name.to_lowercase()));
        names == ["word", "alias"]
            || (names.len() > 1 && names[0] == "lemma" && has_column_names(&[names[1].clone(), names[0].clone()]))
    };
    if let Some(header) = rows.iter().take(3).position(|(_, cells)| is_reversed(cells)) {
        rows[header..].iter_mut().filter(|(_, cells)| cells.len() > 1).for_each(|(_, cells)| cells.swap(0, 1));
    }
    rows
}

fn has_names(cells: &[String], known: Names) -> bool {
    let bare = |cell: &String| cell.to_lowercase().replace([' ', '_', '-'], "");
    let own: Vec<String> = cells.iter().take(2).map(bare).collect();
    known.iter().any(|[first, second]| own == [*first, *second] || (first.ends_with('1') && own == [*second, *first]))
}

fn has_words_above_numbers(rows: &[(usize, Vec<String>)]) -> bool {
    let is_number = |row: usize| Some(rows.get(row)?.1.get(2)?.replace(',', ".").parse::<f64>().is_ok());
    (is_number(0), is_number(1)) == (Some(false), Some(true))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<PairFile, String> {
        super::parse(text, COLUMN_NAMES)
    }

    #[test]
    fn the_same_pairs_come_from_every_way_to_write_them() {
        for text in [
            "sun,new york\nc#,b",
            "word1,word2\n\"sun\", \"new york\"\n,\nc#,b,\n",
            "My pairs\n\nWord 1;Word 2\nsun;new york\n# a note\nc#;b",
            "sun\tnew york\nc#\tb",
            "sun => new york\nc# = b",
        ] {
            let cells: Vec<String> = parse(text).unwrap().rows.into_iter().map(|(_, cells)| cells.join("|")).collect();
            assert_eq!(cells, ["sun|new york", "c#|b"], "{text}");
        }
    }

    #[test]
    fn a_pair_that_reads_like_a_header_is_a_pair_below_the_first() {
        assert_eq!(parse("sun,moon\nsource,target\nfrom,to").unwrap().rows.len(), 3);
        assert_eq!(parse("word,lemma\nsun,moon").unwrap().rows.len(), 2);
    }

    #[test]
    fn other_columns_keep_their_names() {
        assert_eq!(parse("word,alias\nnew york,nyc").unwrap().rows[0].1, ["nyc", "new york"]);
        assert_eq!(parse(",word1,word2\n0,sun,moon").unwrap().rows[0].1, ["sun", "moon", "0"]);
        assert_eq!(parse("a,b,rating\nsun,moon,4.5,x").unwrap().other_columns, ["rating", "column4"]);
        assert_eq!(parse("sun moon 4.5").unwrap().rows[0].1, ["sun", "moon", "4.5"]);
    }

    #[test]
    fn what_is_no_pair_is_named_by_its_line() {
        for text in ["sun,moon\nstar", "sun moon\nnew york city"] {
            assert!(parse(text).err().unwrap().contains("line 2"), "{text}");
        }
    }
}
