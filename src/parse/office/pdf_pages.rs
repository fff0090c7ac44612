//! Makes one text of a PDF's pages: without their running headers, and with the paragraphs that a page or a column cuts made whole.

use std::collections::{HashMap, HashSet};

/// A running header is among this many lines at either end of its page.
const EDGE_LINES: usize = 2;
const FEWEST_PAGES: usize = 3;
const LONGEST_HEADER: usize = 250;
/// The rest may be a file's name or a date.
const KEY_LETTERS: usize = 40;

/// The same for a header on any page, wherever its number stands. None for a table's row or a paragraph.
fn key_of(line: &str) -> Option<String> {
    let key = String::from_iter(line.chars().filter(|c| c.is_alphabetic()).take(KEY_LETTERS));
    (line.len() <= LONGEST_HEADER && !line.starts_with('|') && !key.is_empty()).then_some(key)
}

/// `markdown` has a comment like `<!-- Page 2 -->` before each page.
pub(super) fn joined(markdown: &str) -> String {
    let lines = Vec::from_iter(markdown.lines());
    let pages = Vec::from_iter(lines.split(|line| line.starts_with("<!-- Page ")));
    let edges = |page: &[&str]| {
        let filled = Vec::from_iter((0..page.len()).filter(|&place| !page[place].trim().is_empty()));
        HashSet::<usize>::from_iter(filled.iter().take(EDGE_LINES).chain(filled.iter().rev().take(EDGE_LINES)).copied())
    };
    let mut uses = HashMap::<String, usize>::new();
    for page in &pages {
        let keys = HashSet::<String>::from_iter(edges(page).into_iter().filter_map(|place| key_of(page[place])));
        keys.into_iter().for_each(|key| *uses.entry(key).or_default() += 1);
    }
    let is_running = |line: &str| {
        // Each chapter may open with the same heading.
        let least = if line.starts_with('#') { FEWEST_PAGES.max(pages.len() / 2) } else { FEWEST_PAGES };
        let is_number = !line.starts_with('|') && !line.contains(char::is_alphabetic) && line.len() < 12;
        is_number || key_of(line).is_some_and(|key| uses[&key] >= least && !line.ends_with(['.', ':']))
    };
    let mut text = String::new();
    for page in &pages {
        let edges = edges(page);
        for (_, line) in page.iter().enumerate().filter(|(place, line)| !(edges.contains(place) && is_running(line))) {
            let last = text.trim_end().rsplit('\n').next().unwrap_or("");
            let is_cut =
                last.ends_with(|c: char| c.is_alphabetic() || c == ',' || c == '-') && !last.starts_with(['#', '|']);
            if is_cut && line.starts_with(char::is_lowercase) {
                text.truncate(text.trim_end().len());
                text.push('\n');
            }
            text.extend([line, "\n"]);
        }
        text.push('\n');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paragraph_goes_on_past_a_header_whose_number_changes_sides() {
        let pages = [
            "**11** The Register\n\n# Tides\n\nThe moon",
            "The Register **12**\n\nmoves the sea.\n\n7",
            "13 The Register\n\nIt ebbs.",
        ];
        let text = joined(&pages.map(|page| format!("<!-- Page 1 -->\n{page}\n")).concat());
        let paragraphs = Vec::from_iter(text.split("\n\n").map(str::trim).filter(|own| !own.is_empty()));
        assert_eq!(paragraphs, ["# Tides", "The moon\nmoves the sea.", "It ebbs."]);
    }
}
