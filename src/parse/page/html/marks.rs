//! The short texts that a page's content sets apart: its links, the terms that it defines, names in code, and emphasis.

use std::collections::BTreeSet;

use super::outline::Outline;
use crate::text::clean;

/// A longer one is a sentence.
const LONGEST: usize = 80;
const MOST: usize = 5_000;

/// One on each line.
pub(super) fn of(outline: &Outline, kept: &[bool]) -> String {
    let anchors = outline.anchors.iter().filter_map(|anchor| Some((anchor.run?, &anchor.text)));
    let terms = outline.runs.iter().enumerate().filter(|(_, run)| outline.regions[run.region].element.name() == "dt");
    // In code, a plain word is mostly a value or a placeholder.
    let is_name = |text: &str| text.trim().contains(['_', ' ', '.']) || text.chars().skip(1).any(char::is_uppercase);
    let code = outline.code.iter().filter(|(_, text)| is_name(text));
    let all = anchors.chain(terms.map(|(place, run)| (place, &run.text)));
    let all = all.chain(code.chain(&outline.emphasis).map(|(run, text)| (*run, text)));
    let marks = all
        .filter(|(run, text)| kept.get(*run) == Some(&true) && text.len() <= 4 * LONGEST)
        .map(|(_, text)| clean(text));
    let distinct = BTreeSet::from_iter(marks.filter(|mark| (2..=LONGEST).contains(&mark.chars().count())));
    Vec::from_iter(distinct.into_iter().take(MOST)).join("\n")
}
