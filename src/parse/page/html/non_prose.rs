//! The parts of a page's main content that are not the writing itself.

use std::collections::HashMap;

use super::boilerplate::is_small_print;
use super::genre::{HEADLINE_LETTERS, LEAST_TEASERS, SENTENCE_LETTERS, TEASER_LETTERS, is_link, is_writing};
use super::outline::Run;
use crate::parse::page::BlockKind;

/// The places of the bylines, labels and pointers to other pages. They may tell the page's subject, and are no part of its story.
pub(super) fn find(kept: &[&Run]) -> Vec<usize> {
    let end = start_of_teasers(kept).unwrap_or(kept.len());
    let (Some(first), Some(last)) =
        (kept.iter().position(|run| is_writing(run)), kept[..end].iter().rposition(|run| is_writing(run)))
    else {
        return Vec::new();
    };
    let mut uses = HashMap::<&str, usize>::new();
    kept.iter().for_each(|run| *uses.entry(&run.text).or_default() += 1);
    // Many short lines at either end are the text itself: verses, results, a timetable.
    let lines = |runs: &[&Run]| runs.iter().filter(|run| run.kind == BlockKind::Paragraph && !is_link(run)).count();
    let (has_byline, has_footer) = (lines(&kept[..first]) <= 4, lines(&kept[last + 1..end]) <= 4);
    let is_followed = |place: usize| kept[place + 1..end].first().is_some_and(|next| !is_plain(next) && !is_link(next));
    let is_trimming = |&place: &usize| {
        let run = kept[place];
        let is_at_an_end = (place < first && has_byline) || (place > last && has_footer);
        let is_line = !run.text.ends_with(['.', '!', '?', '。', '”', '"']) || run.text.ends_with("...");
        let is_repeated_label = uses[run.text.as_str()] > 1 && run.letters < SENTENCE_LETTERS / 2 && is_line;
        let heads_the_text = run.kind == BlockKind::Heading && place < first;
        place >= end
            || (is_link(run)
                && (is_plain(run) && !run.text.starts_with("http") || place > last)
                && run.kind != BlockKind::Table)
            || (is_plain(run) && (is_repeated_label || is_pointer(run) || is_small_print(&run.text)))
            || (is_plain(run) && is_at_an_end && is_line && !heads_the_text && !is_followed(place))
    };
    (0..kept.len()).filter(is_trimming).collect()
}

/// As in "Read more: " and a linked headline.
fn is_pointer(run: &Run) -> bool {
    let unlinked = run.letters - run.linked_letters;
    let is_label = |(label, rest): (&str, &str)| {
        label.chars().filter(|c| c.is_alphanumeric()).count() == unlinked && !rest.trim_start().starts_with("http")
    };
    run.linked_letters >= HEADLINE_LETTERS
        && unlinked <= HEADLINE_LETTERS
        && run.text.split_once(':').is_some_and(is_label)
}

fn is_plain(run: &Run) -> bool {
    matches!(run.kind, BlockKind::Paragraph | BlockKind::Heading)
}

/// Where other pages' headlines and their summaries take over, after most of the writing.
fn start_of_teasers(kept: &[&Run]) -> Option<usize> {
    let letters = |runs: &[&Run]| runs.iter().filter(|run| is_writing(run)).map(|run| run.letters).sum::<usize>();
    let (total, mut start, mut teasers, mut since) = (letters(kept), None, 0, 0);
    for (place, run) in kept.iter().enumerate().rev() {
        if is_link(run) && (run.kind == BlockKind::Heading || run.letters >= HEADLINE_LETTERS / 2) {
            (teasers, since) = (teasers + 1, 0);
            start = Some(place).filter(|_| teasers >= LEAST_TEASERS).or(start);
        } else if is_writing(run) {
            since += run.letters;
            if since > TEASER_LETTERS {
                break;
            }
        }
    }
    start.filter(|&start| 3 * letters(&kept[start..]) < total)
}
