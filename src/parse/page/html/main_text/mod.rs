//! Chooses a page's main text by its kind.
//!
//! An article or a manual's page has one body, which the rules of `main_content` find. A thread, a shop's page or a landing
//! page has its text in many boxes, among others that look alike. There, boosted trees judge each block.

mod features;
mod names;
mod trees;

use std::collections::BTreeSet;
use std::io::{self, BufRead, Write};
use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::json;

use super::attributes::Attributes;
use super::boilerplate::{self, Suspicion};
use super::genre::{SENTENCE_LETTERS, is_link, is_writing};
use super::main_content::{self, Choice, prose_of};
use super::metadata::Metadata;
use super::outline::{Outline, Region, Run};
use trees::Trees;

static MODEL: LazyLock<Trees> = LazyLock::new(|| Trees::parse(include_str!("../../../../../data/main-text.txt")));

/// The model learnt from real sites, and knows no page with fewer letters than this.
const SMALL_PAGE: usize = 1_200;
/// With more, a page is an index, and the features would take too much memory.
const MOST_RUNS: usize = 20_000;
/// The share of prose in what the rules kept, if that is a body of text.
const PROSE_OF_A_BODY: f64 = 0.8;

/// For each run, whether it is main text. None where the rules' choice stands.
pub(super) fn revise(outline: &Outline, choice: &Choice, metadata: &Metadata) -> Option<Vec<bool>> {
    let runs = &outline.runs;
    let is_dialog = dialogs(outline, choice);
    let letters: usize = runs.iter().zip(&is_dialog).filter(|(_, is)| !**is).map(|(run, _)| run.letters).sum();
    if letters < SMALL_PAGE || runs.len() > MOST_RUNS {
        return metadata.is_discussion.then(|| with_replies(outline, choice, &is_dialog));
    } else if has_one_body(runs, choice, metadata, &is_dialog) {
        return None;
    }
    let chance =
        |(row, is_dialog): (Vec<f32>, bool)| if is_dialog { 0.0 } else { 1.0 / (1.0 + (-MODEL.score(&row)).exp()) };
    let chances = Vec::from_iter(features::of(outline, choice, metadata).into_iter().zip(is_dialog).map(chance));
    let mut kept = likeliest(runs, &chances);
    if metadata.is_discussion {
        keep_all_posts(outline, choice, &mut kept);
    }
    choice.headline.inspect(|headline| kept[*headline] = true);
    Some(kept)
}

/// For each run, whether the rules dropped it with a dialog or a consent notice. However well those read, they stay out.
fn dialogs(outline: &Outline, choice: &Choice) -> Vec<bool> {
    let mut found = vec![false; outline.runs.len()];
    for (_, own) in choice.boilerplate.iter().filter(|(level, own)| *level == Suspicion::Certain && !own.is_empty()) {
        let around =
            std::iter::successors(Some(outline.runs[own.start].region), |&at| Some(outline.regions[at].parent));
        let mut boxes = around.take_while(|&at| at != 0 && outline.regions[at].runs.len() <= own.len());
        let is_notice = outline.runs[own.clone()].iter().take(3).any(|run| boilerplate::is_consent_notice(&run.text));
        found[own.clone()].fill(is_notice || boxes.any(|at| boilerplate::is_dialog(outline.regions[at].element)));
    }
    found
}

fn has_one_body(runs: &[Run], choice: &Choice, metadata: &Metadata, is_dialog: &[bool]) -> bool {
    let mut is_left =
        Vec::from_iter(choice.kept.iter().zip(is_dialog).map(|(is_kept, is_dialog)| !is_kept && !is_dialog));
    // Comments are left out of an article, and are most of a thread.
    let is_frame = |own: &[Run]| own.iter().filter(|run| is_writing(run)).count() < 4;
    for (_, own) in
        choice.boilerplate.iter().filter(|(level, own)| *level == Suspicion::Certain && is_frame(&runs[own.clone()]))
    {
        is_left[own.clone()].fill(false);
    }
    let total = |chosen: &[bool], measure: fn(&Run) -> usize| {
        runs.iter().zip(chosen).filter(|(_, is)| **is).map(|(run, _)| measure(run)).sum::<usize>() as f64
    };
    let (prose, left) = (
        total(&choice.kept, prose_of),
        total(&is_left, |run| if run.letters < SENTENCE_LETTERS { 0 } else { prose_of(run) }),
    );
    let is_body = prose >= (PROSE_OF_A_BODY * total(&choice.kept, |run| run.letters)).max(1.0);
    let says_so = (metadata.is_article || metadata.published.is_some()) && prose > 0.5 * left;
    is_body && !metadata.is_discussion && !metadata.sells_a_product() && (says_so || left <= 0.01 * prose)
}

/// A thread's posts are in boxes that are alike. Where most of such boxes' text is kept, all of it is.
fn keep_all_posts(outline: &Outline, choice: &Choice, kept: &mut [bool]) {
    // Below an article they would be comments. Here they are the replies, if they outnumber what is kept.
    let is_comments = |region: &&Region| {
        ["id", "class"].iter().filter_map(|name| region.element.attribute(name)).any(|own| own.contains("comment"))
    };
    let below = outline.regions.iter().filter(|region| Some(region.runs.start) > choice.headline).filter(is_comments);
    let writing = |runs: Range<usize>| runs.filter(|run| is_writing(&outline.runs[*run]));
    let comments = BTreeSet::from_iter(below.flat_map(|region| writing(region.runs.clone())));
    if comments.len() > writing(0..kept.len()).filter(|run| kept[*run]).count() {
        comments.into_iter().for_each(|run| kept[run] = true);
    }
    let (paths, mut letters) = (outline.paths(), FxHashMap::<u64, [usize; 2]>::default());
    for (run, is_kept) in outline.runs.iter().zip(&*kept) {
        letters.entry(paths[run.region]).or_default()[usize::from(*is_kept)] += run.letters;
    }
    for (run, is_kept) in outline.runs.iter().zip(kept) {
        let [left, taken] = letters[&paths[run.region]];
        *is_kept |= taken > left && is_writing(run);
    }
}

/// All the writing after a small thread's headline, but for its footer's.
fn with_replies(outline: &Outline, choice: &Choice, is_dialog: &[bool]) -> Vec<bool> {
    let footer =
        outline.regions.iter().rfind(|own| own.element.name() == "footer").map_or(0..0, |own| own.runs.clone());
    let is_reply = |(place, run): (usize, &Run)| {
        Some(place) > choice.headline
            && !footer.contains(&place)
            && !is_dialog[place]
            && !is_link(run)
            && prose_of(run) * 2 > run.letters
    };
    outline.runs.iter().enumerate().map(|own| choice.kept[own.0] || is_reply(own)).collect()
}

/// The likeliest runs, as many as give the best F1 that can be expected. So a page that has no clear text gets its best guess.
fn likeliest(runs: &[Run], chances: &[f32]) -> Vec<bool> {
    // Trees are a little too sure of what they reject.
    let chance = |run: usize| f64::from(chances[run]).powf(0.8);
    let mut order = Vec::from_iter(0..runs.len());
    order.sort_by(|a, b| chances[*b].total_cmp(&chances[*a]));
    let expected: f64 = order.iter().map(|&run| chance(run) * runs[run].letters as f64).sum();
    let (mut right, mut taken, mut best) = (0.0, 0.0, (0.0, f32::INFINITY));
    for run in order {
        (right, taken) = (right + chance(run) * runs[run].letters as f64, taken + runs[run].letters as f64);
        if right / (taken + expected) > best.0 {
            best = (right / (taken + expected), chances[run]);
        }
    }
    chances.iter().map(|own| *own >= best.1).collect()
}

/// For each line of `url` and `html`, a line with its blocks' texts and features.
pub(crate) fn print_block_features() -> anyhow::Result<()> {
    #[derive(Deserialize)]
    struct Page {
        url: String,
        html: String,
    }
    let mut output = io::stdout().lock();
    for line in io::stdin().lock().lines() {
        let Page { url, html } = serde_json::from_str(&line?)?;
        let page = super::with_outline(&html, &mut Vec::new(), |document, outline| {
            let metadata = Metadata::of(document, url.parse().ok().as_ref(), encoding_rs::UTF_8);
            let (choice, texts) = (main_content::choose(outline, &metadata), outline.runs.iter().map(|run| &run.text));
            json!({"texts": Vec::from_iter(texts), "features": features::of(outline, &choice, &metadata)})
        });
        writeln!(output, "{}", page.unwrap_or_else(|_| json!({"texts": [], "features": []})))?;
    }
    Ok(())
}
