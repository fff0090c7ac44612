//! What a page tells its site's templates, and the blocks that they may bring back.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::attributes::label;
use super::boilerplate::{Suspicion, is_consent_notice, is_small_print};
use super::genre::{is_link, is_writing};
use super::main_content::Choice;
use super::outline::{Outline, Run};
use crate::base::display::shorten;
use crate::parse::page::{Block, BlockKind, block_key};
use crate::parse::template::{Layout, Line, Node, Verdict};

/// Boxes past these count as part of the one around them.
const MAX_DEPTH: usize = 40;
const MAX_NODES: usize = 2_000;
/// A few boxes of one name are columns, and are told apart by their order. More are a series.
const MOST_COLUMNS: usize = 5;
const OPENING_CHARS: usize = 30;

fn is_frame(tag: &str) -> bool {
    tag.contains('-')
        || matches!(
            tag,
            "body" | "div" | "main" | "article" | "section" | "form" | "center" | "table" | "tbody" | "tr" | "td"
        )
}

/// With the node of each region.
fn tree(outline: &Outline) -> (Vec<Node>, Vec<usize>) {
    let mut nodes = vec![Node { parent: 0, label: "html".to_owned(), is_frame: true, opening: String::new() }];
    let (mut depths, mut node_of) = (vec![0], vec![0; outline.regions.len()]);
    let (mut known, mut twins) = (FxHashMap::<(usize, Cow<str>, usize), usize>::default(), FxHashMap::default());
    for (place, region) in outline.regions.iter().enumerate() {
        let parent = node_of[place];
        let filled = region.children.iter().filter(|child| !outline.regions[**child].runs.is_empty());
        let children: Vec<(usize, Cow<str>)> =
            filled.map(|child| (*child, label(outline.regions[*child].element))).collect();
        twins.clear();
        children.iter().for_each(|(_, label)| twins.entry(label.clone()).or_insert((0, 0)).0 += 1);
        for (child, label) in children {
            let (all, seen) = twins.get_mut(&label).map_or((1, 1), |own| {
                own.1 += 1;
                *own
            });
            let is_frame = all <= MOST_COLUMNS && is_frame(outline.regions[child].element.name());
            let key = (parent, label, if is_frame { seen } else { 1 });
            node_of[child] = match known.get(&key) {
                Some(node) => *node,
                None if depths[parent] == MAX_DEPTH || nodes.len() == MAX_NODES => parent,
                None => {
                    let label = if key.2 > 1 { format!("{}[{}]", key.1, key.2) } else { key.1.to_string() };
                    nodes.push(Node { parent, label, is_frame, opening: String::new() });
                    depths.push(depths[parent] + 1);
                    *known.entry(key).or_insert(nodes.len() - 1)
                }
            };
        }
        if twins.capacity() > 64 {
            twins = FxHashMap::default();
        }
    }
    (nodes, node_of)
}

/// With whether each run is of a box that is mostly links.
fn verdicts(runs: &[Run], choice: &Choice) -> Vec<(Verdict, bool)> {
    let verdict = |(place, run): (usize, &Run)| match choice.kept[place] {
        true if Some(place) == choice.headline => Verdict::Headline,
        true => Verdict::Kept,
        false if is_consent_notice(&run.text) => Verdict::Boilerplate,
        false => Verdict::Spare,
    };
    let mut verdicts: Vec<Verdict> = runs.iter().enumerate().map(verdict).collect();
    let text = verdicts
        .iter()
        .position(|own| *own == Verdict::Kept)
        .zip(verdicts.iter().rposition(|own| *own == Verdict::Kept));
    let kept_letters: usize =
        runs.iter().zip(&choice.kept).filter(|(_, kept)| **kept).map(|(run, _)| run.letters).sum();
    let mut is_listed = vec![false; runs.len()];
    for (suspicion, own) in &choice.boilerplate {
        // A list of links that outweighs the text may be what the page is for, as a table of contents is.
        let is_index =
            runs[own.clone()].iter().filter(|run| is_link(run)).map(|run| run.letters).sum::<usize>() > kept_letters;
        is_listed[own.clone()].fill(is_index);
        // A box of prose amid the text may be an author's aside, whatever it is called.
        let is_aside = || {
            let (all, letters) = (&runs[own.clone()], |run: &Run| run.letters);
            text.is_some_and(|(first, last)| first < own.start && own.end <= last)
                && !all.iter().any(|run| is_link(run) && run.kind == BlockKind::Heading)
                && 2 * all.iter().filter(|run| is_writing(run)).map(letters).sum::<usize>()
                    > all.iter().map(letters).sum()
        };
        if *suspicion == Suspicion::Certain || !(is_index || is_aside()) {
            verdicts[own.clone()]
                .iter_mut()
                .filter(|own| **own == Verdict::Spare)
                .for_each(|own| *own = Verdict::Boilerplate);
        }
    }
    let is_legal = |(own, run): &(&mut Verdict, &Run)| **own == Verdict::Spare && is_small_print(&run.text);
    verdicts.iter_mut().zip(runs).filter(is_legal).for_each(|(own, _)| *own = Verdict::Boilerplate);
    verdicts.into_iter().zip(is_listed).collect()
}

pub(super) fn with_spares(outline: &Outline, choice: &Choice) -> (Layout, Vec<Block>) {
    let (mut nodes, node_of) = tree(outline);
    let (mut lines, mut spares) = (Vec::new(), Vec::new());
    for (run, (verdict, is_listed)) in
        outline.runs.iter().zip(verdicts(&outline.runs, choice)).filter(|(run, _)| !run.text.is_empty())
    {
        let node = node_of[run.region];
        if nodes[node].opening.is_empty() {
            nodes[node].opening = shorten(run.text.lines().next().unwrap_or(""), OPENING_CHARS);
        }
        lines.push(Line { node, verdict, letters: run.letters, text_hash: block_key(&run.text) as u32 });
        if verdict == Verdict::Spare {
            let is_label = is_listed || is_link(run) || (run.kind == BlockKind::Paragraph && !is_writing(run));
            spares.push(Block::new(if is_label { BlockKind::Label } else { run.kind }, run.text.clone()));
        }
    }
    (Layout { nodes, lines }, spares)
}
