//! Finds a table's header among its first lines, and names the cells of the others by it.

use super::{Cells, Knows, Line, Row};

/// So many lines show the header and the separator.
pub(super) const SAMPLE: usize = 100;
/// More lines than this above a header are no title.
const MOST_TITLE_LINES: usize = 20;
const LONGEST_NAME_WORDS: usize = 5;

pub(super) struct Header {
    pub(super) names: Vec<String>,
    /// As the file has it, which it may again where two files were joined.
    written: Vec<String>,
}

/// The same for `Published At`, `published_at` and `publishedAt`.
pub(crate) fn plain_name(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// With the lines below it. A table without a header gets the names `column1`, `column2` and so on.
pub(super) fn find(mut lines: Vec<Line>, knows: Knows) -> (Header, Vec<Line>) {
    let filled = |line: &Line| line.cells.iter().filter(|cell| !cell.is_empty()).count();
    let known = |line: &Line| line.cells.iter().filter(|cell| cell.len() < 100 && knows(cell)).count();
    let is_name = |cell: &String| cell.split_whitespace().count() <= LONGEST_NAME_WORDS && cell.parse::<f64>().is_err();
    let mut widths = Vec::from_iter(lines.iter().map(filled));
    widths.sort_unstable();
    let usual_width = widths.get(widths.len() / 2).copied().unwrap_or(0);
    // A title is narrower than the table, and a header is only names.
    let first_wide = lines.iter().position(|line| filled(line) >= usual_width).unwrap_or(0);
    let top = || lines.iter().enumerate().take(MOST_TITLE_LINES);
    // Further down, one cell that says `comment` makes no header.
    let is_plain = |place: usize, line: &Line| {
        line.cells.iter().all(is_name) && (known(line) > 1 || (known(line) == filled(line) && place <= first_wide + 3))
    };
    let named = top().filter(|(place, line)| known(line) > 0 && (*place <= first_wide || is_plain(*place, line)));
    let place = named.rev().max_by_key(|(_, line)| (known(line), filled(line) >= usual_width)).map(|(place, _)| place);
    let place =
        place.or(Some(first_wide).filter(|&own| lines.get(own).is_some_and(|line| line.cells.iter().all(is_name))));

    let written = place.and_then(|place| lines.drain(..=place).next_back()).map(|line| line.cells).unwrap_or_default();
    let width = if place.is_some() { written.len() } else { lines.get(first_wide).map_or(0, |line| line.cells.len()) };
    // R leaves the column of row numbers out of the header.
    let has_row_number = |line: &Line| line.cells.len() == width + 1 && line.cells[0].parse::<u64>().is_ok();
    let shift = usize::from(lines.len() > 1 && lines.iter().all(|line| has_row_number(line) && filled(line) > width));
    let mut names = Vec::<String>::new();
    for place in 0..width + shift {
        let own = place.checked_sub(shift).and_then(|place| written.get(place)).filter(|name| !name.is_empty());
        names.push(match own {
            Some(name) if names.contains(name) => format!("{name}_{}", place + 1),
            Some(name) => name.clone(),
            None => format!("column{}", place + 1),
        });
    }
    (Header { names, written }, lines)
}

impl Header {
    /// None for a comment, or for the header once more.
    pub(super) fn row(&self, unit: &str, Line { number, cells, has_open_quote }: Line) -> Option<Row> {
        let (width, place) = (self.names.len(), format!("{unit} {number}"));
        // A hashtag has no space.
        let is_comment = width > 1 && cells[0].starts_with("# ") && cells[1..].iter().all(String::is_empty);
        if is_comment || cells == self.written {
            return None;
        } else if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            let problem = match has_open_quote {
                true => "a quote that is never closed; close it, or take it out",
                false => "more cells than the header has; put a text with separators in double quotes",
            };
            return Some(Row::new(place, Err(problem)));
        }
        let flaw = match () {
            () if has_open_quote => Some("with a quote that is never closed"),
            () if cells.len() < width && unit == "line" => Some("with fewer cells than the header has"),
            () => None,
        };
        let padded = cells.into_iter().chain(std::iter::repeat(String::new()));
        let cells: Cells = self.names.iter().cloned().zip(padded.map(Into::into)).collect();
        Some(Row { flaw, ..Row::new(place, Ok(cells)) })
    }
}
