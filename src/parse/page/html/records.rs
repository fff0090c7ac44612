//! Finds the blocks that a page repeats, each with a link: teasers, products, search results.
//!
//! Links at the same path in the tree are a series. A link's block is the largest box that has no other link of its series.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::boilerplate::Suspicion;
use super::main_content::{Choice, Totals};
use super::outline::{Anchor, Outline, Run};
use crate::parse::page::BlockKind;
use crate::parse::page::price::{self, Price};
use crate::text::clean;

const FEWEST_ENTRIES: usize = 3;
/// Without a box of its own, an entry ends after this many runs.
pub(super) const LOOSE_RUNS: usize = 8;
/// On average. A menu has shorter links and nothing beside them.
const TITLE_LETTERS: usize = 15;
const BLURB_LETTERS: usize = 20;
/// On average. Longer blocks are an article's sections.
const LONGEST_ENTRY: usize = 750;
/// What a run counts besides its letters.
const RUN_LETTERS: usize = 10;

pub(super) struct Entry<'a> {
    pub(super) runs: Range<usize>,
    pub(super) href: &'a str,
    pub(super) title: String,
    pub(super) text: String,
    pub(super) price: Option<Price>,
    has_heading: bool,
}

/// A link that is its run's point, and no mention in a sentence.
pub(super) struct Lead<'a> {
    pub(super) run: usize,
    pub(super) anchor: &'a Anchor<'a>,
}

/// In the page's order.
pub(super) fn entries<'a>(outline: &'a Outline, choice: &Choice) -> Vec<Entry<'a>> {
    let mut suspicions = vec![None; outline.runs.len()];
    for (suspicion, runs) in &choice.boilerplate {
        suspicions[runs.clone()].iter_mut().for_each(|own| *own = (*own).max(Some(*suspicion)));
    }
    let series = leads(outline, &suspicions).into_values().filter(|leads| leads.len() >= FEWEST_ENTRIES);
    let letters = Totals::of(outline.runs.iter().map(|run| run.letters + RUN_LETTERS));
    let series = series.filter_map(|leads| {
        let extents: Vec<Range<usize>> = (0..leads.len()).map(|place| extent(outline, &leads, place)).collect();
        let is_short =
            extents.iter().map(|runs| letters.over(runs.clone())).sum::<usize>() <= LONGEST_ENTRY * leads.len();
        let entries = leads.iter().zip(extents).map(|(lead, runs)| entry(outline, lead, runs));
        is_short.then(|| with_prices_of_titles(entries.collect()))
    });
    let mut series: Vec<(usize, Vec<Entry>)> =
        series.filter_map(|entries| Some((merit(&entries, &suspicions)?, entries))).collect();
    series.sort_by_key(|(merit, entries)| (std::cmp::Reverse(*merit), entries[0].runs.start));

    let (mut found, mut is_taken) = (Vec::new(), vec![false; outline.runs.len()]);
    for entry in series.into_iter().flat_map(|(_, entries)| entries) {
        if !is_taken[entry.runs.clone()].contains(&true) {
            is_taken[entry.runs.clone()].fill(true);
            found.push(entry);
        }
    }
    found.sort_by_key(|entry| entry.runs.start);
    found
}

/// By path.
fn leads<'a>(outline: &'a Outline, suspicions: &[Option<Suspicion>]) -> BTreeMap<u64, Vec<Lead<'a>>> {
    let paths = outline.paths();
    let mut series = BTreeMap::<u64, Vec<Lead>>::new();
    for anchors in outline.anchors.chunk_by(|a, b| a.run == b.run) {
        let Some(place) = anchors[0].run.filter(|run| suspicions[*run] != Some(Suspicion::Certain)) else { continue };
        let longest = anchors.iter().rev().max_by_key(|anchor| anchor.text.trim().len());
        let Some(anchor) = longest.filter(|anchor| !anchor.href.starts_with('#')) else { continue };
        let (run, words) = (&outline.runs[place], anchor.text.trim());
        let opens_an_item = run.kind != BlockKind::Paragraph || run.text.len() < 250 && !words.is_empty();
        if 2 * words.len() >= run.text.len() || (opens_an_item && run.text.starts_with(&clean(words))) {
            let own = series.entry(paths[run.region]).or_default();
            // A picture and a title may link to the same page.
            if own.last().is_none_or(|last| last.anchor.href != anchor.href) {
                own.push(Lead { run: place, anchor });
            }
        }
    }
    series
}

pub(super) fn extent(outline: &Outline, leads: &[Lead], place: usize) -> Range<usize> {
    let (own, regions) = (leads[place].run, &outline.regions);
    let earliest = place.checked_sub(1).map_or(0, |before| leads[before].run + 1);
    let latest = leads.get(place + 1).map_or(outline.runs.len(), |next| next.run);
    let (mut runs, mut region) = (own..own + 1, outline.runs[own].region);
    while region != 0 && regions[region].runs.start >= earliest && regions[region].runs.end <= latest {
        (runs, region) = (regions[region].runs.clone(), regions[region].parent);
    }
    // A heading or a term, and what follows it. The last is no longer than the one before.
    if runs.len() == 1 {
        let usual = if place + 1 == leads.len() { own + 1 - earliest } else { LOOSE_RUNS };
        runs.end = latest.min(regions[region].runs.end).min(own + usual.clamp(1, LOOSE_RUNS));
    }
    runs
}

pub(super) fn entry<'a>(outline: &Outline, Lead { run: own, anchor }: &Lead<'a>, runs: Range<usize>) -> Entry<'a> {
    let worded = || runs.clone().map(|run| (run, &outline.runs[run])).filter(|(_, run)| run.letters > 0);
    let is_heading = |(place, run): &(usize, &Run)| {
        run.kind == BlockKind::Heading && (place <= own || run.linked_letters > 0 || outline.runs[*own].letters == 0)
    };
    let (heading, words) = (worded().find(is_heading), clean(&anchor.text));
    let title = match heading {
        Some((_, run)) if !run.text.contains(&words) || words.is_empty() => run.text.clone(),
        _ if !words.is_empty() && outline.runs[*own].text.contains(&words) => words,
        // The link is a picture, or a whole card.
        _ => worded().find(|(_, run)| price::find(&run.text).is_none()).map_or(words, |(_, run)| run.text.clone()),
    };
    let rest = worded().map(|(_, run)| {
        run.text
            .strip_prefix(&title)
            .or_else(|| run.text.strip_suffix(&title))
            .unwrap_or(&run.text)
            .trim_matches([' ', '-', '–', '—', ':', '|', ','])
            .to_owned()
    });
    let rest: Vec<String> = rest.filter(|text| !text.is_empty()).collect();
    // The old price and the new may each have a line.
    let from_the_first = rest.iter().map(|text| price::find(text)).skip_while(Option::is_none);
    let price = price::lowest(from_the_first.take(2).flatten());
    Entry { runs, href: anchor.href, title, text: rest.join("\n"), price, has_heading: heading.is_some() }
}

/// Where every link is a name and a price. One headline with a sum in it stays whole.
fn with_prices_of_titles(mut entries: Vec<Entry>) -> Vec<Entry> {
    if entries.iter().all(|entry| entry.price.is_none() && price::find(&entry.title).is_some()) {
        for entry in entries.iter_mut().filter(|entry| !price::name_in(&entry.title).is_empty()) {
            (entry.price, entry.title) = (price::find(&entry.title), price::name_in(&entry.title).to_owned());
        }
    }
    entries
}

/// None for what is no series of records: a menu, or each entry's "read more".
fn merit(entries: &[Entry], suspicions: &[Option<Suspicion>]) -> Option<usize> {
    let mean = |measure: &dyn Fn(&Entry) -> usize| entries.iter().map(measure).sum::<usize>() / entries.len();
    let most = |test: &dyn Fn(&Entry) -> bool| 2 * entries.iter().filter(|entry| test(entry)).count() > entries.len();
    let titles: HashSet<&str> =
        entries.iter().map(|entry| entry.title.as_str()).filter(|own| !own.is_empty()).collect();
    let (title, blurb) = (mean(&|entry| entry.title.chars().count()), mean(&|entry| entry.text.chars().count()));
    let is_plain_to_see =
        most(&|entry| entry.price.is_some()) || (most(&|entry| entry.has_heading) && title + blurb >= TITLE_LETTERS);
    let is_full =
        (title >= TITLE_LETTERS || blurb >= BLURB_LETTERS) && most(&|entry| suspicions[entry.runs.start].is_none());

    (10 * titles.len() > 7 * entries.len() && (is_plain_to_see || is_full))
        .then(|| entries.len() * (title.min(100) + blurb.min(100) / 4) * if is_plain_to_see { 3 } else { 1 })
}
