//! What the model knows of a block: its text, the boxes around it, the blocks like it, its neighbours, and its page.
//!
//! The model refers to these by their order, so any change needs `eval/train_main_text.py` run again.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::names::{GROUPS, HEADINGS, Names};
use crate::parse::page::html::attributes::label;
use crate::parse::page::html::boilerplate::{self, Suspicion};
use crate::parse::page::html::main_content::{Choice, Totals, prose_of};
use crate::parse::page::html::metadata::Metadata;
use crate::parse::page::html::outline::{Outline, Run};
use crate::parse::page::html::summaries;
use crate::parse::page::{BlockKind, price};

/// A block is seen in the smallest boxes around it that have this many letters.
const SCALES: [usize; 3] = [150, 700, 3_000];
const TAGS: [&[&str]; 8] =
    [&["main"], &["article"], &["header"], &["footer"], &["nav"], &["aside"], &["form"], &["ul", "ol"]];
/// The share of the page that stands for a box that is not there.
const NONE: f32 = 2.0;

fn ratio(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

/// What a region has from those around it.
#[derive(Clone)]
struct Context {
    /// For each group of names and each tag, the share of the page that the nearest such box has.
    shares: [f32; GROUPS.len() + TAGS.len()],
    /// The same for the nearest box of each suspicion.
    suspected: [f32; 2],
    path: u64,
    depth: usize,
    scales: [usize; SCALES.len()],
    /// The nearest box that has the headline too.
    with_headline: usize,
    /// The nearest box that has two or more twins, with their number.
    series: (usize, usize),
}

struct Page<'a> {
    outline: &'a Outline<'a>,
    letters: Totals,
    linked: Totals,
    prose: Totals,
    kept: Totals,
    prices: Totals,
    headings: Totals,
    images: Totals,
    /// The letters that the page's metadata has too.
    summarised: Totals,
    all: Range<usize>,
}

pub(super) fn of(outline: &Outline, choice: &Choice, metadata: &Metadata) -> Vec<Vec<f32>> {
    let (runs, page) = (&outline.runs, Page::new(outline, choice, metadata));
    let contexts = page.contexts(choice.headline);
    let (of_page, letters) = (page.of_page(choice, metadata), page.letters.over(page.all.clone()));
    let (mut repeats, mut series) = (FxHashMap::<&str, [usize; 2]>::default(), FxHashMap::<u64, [usize; 4]>::default());
    for (place, run) in runs.iter().enumerate() {
        repeats.entry(&run.text).or_default()[0] += 1;
        let own = [1, run.letters, run.linked_letters, page.prose.over(place..place + 1)];
        series.entry(contexts[run.region].path).or_default().iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
    }
    let subject = format!("{} {}", metadata.title_without_site(), metadata.description.unwrap_or("")).to_lowercase();
    let subject = FxHashSet::from_iter(subject.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 3));
    let (headline, mut heading) = (choice.headline.unwrap_or(0), (0, [0.0; 4]));

    let mut row_of = |place: usize, run: &Run| {
        let (context, mut row) = (&contexts[run.region], Vec::with_capacity(136));
        row.extend(of_text(run, outline.regions[run.region].element.name(), &subject));
        let repeats = repeats.get_mut(run.text.as_str()).map_or([1, 1], |own| {
            own[1] += 1;
            *own
        });
        let [count, series_letters, series_linked, series_prose] = series[&context.path];
        let between = place.min(headline)..place.max(headline);
        let side = if place < headline { -1.0 } else { 1.0 };
        row.extend([
            flag(choice.kept[place]),
            flag(choice.headline == Some(place)),
            repeats[0] as f32,
            repeats[1] as f32,
            ratio(place, runs.len()),
            ratio(page.letters.over(0..place), letters),
            ratio(page.prose.over(0..place), page.prose.over(page.all.clone())),
            page.prose.over(place + 1..runs.len()) as f32,
            side * between.len() as f32,
            side * page.prose.over(between) as f32,
            context.depth as f32,
            context.depth as f32 - contexts[context.with_headline].depth as f32,
            page.share(context.with_headline),
            count as f32,
            ratio(series_letters, count),
            ratio(series_linked, series_letters),
            ratio(series_letters, letters),
            ratio(series_prose, page.prose.over(page.all.clone())),
            context.series.1 as f32,
        ]);
        if run.kind == BlockKind::Heading {
            let says = HEADINGS.matches(&run.text.to_lowercase());
            heading = (place, std::array::from_fn(|pattern| flag(says.matched(pattern))));
        }
        row.extend(heading.1.into_iter().chain([(place - heading.0) as f32]));
        row.extend(context.shares.into_iter().chain(context.suspected));
        for region in context.scales.into_iter().chain([context.series.0]) {
            row.extend(page.of_range(outline.regions[region].runs.clone()));
        }
        for reach in [1, 6] {
            for near in [place.saturating_sub(reach)..place, place + 1..runs.len().min(place + 1 + reach)] {
                let own = page.letters.over(near.clone());
                row.extend([page.prose.over(near.clone()) as f32, ratio(page.linked.over(near), own)]);
            }
        }
        let boxes = context.scales.iter().map(|region| outline.regions[*region].runs.clone());
        for own in [place..place + 1, place.saturating_sub(3)..runs.len().min(place + 4)].into_iter().chain(boxes) {
            row.push(ratio(page.summarised.over(own.clone()), page.letters.over(own)));
        }
        row.push(page.summarised.over(page.all.clone()) as f32);
        row.extend(of_page);
        row
    };
    runs.iter().enumerate().map(|(place, run)| row_of(place, run)).collect()
}

fn of_text(run: &Run, tag: &str, subject: &FxHashSet<&str>) -> [f32; 16] {
    let (text, lower) = (run.text.as_str(), run.text.to_lowercase());
    let words = Vec::from_iter(lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()));
    let share = |is: fn(&char) -> bool| ratio(text.chars().filter(is).count(), run.letters);
    let level = tag.strip_prefix('h').and_then(|level| level.parse::<f32>().ok());
    [
        run.letters as f32,
        words.len() as f32,
        ratio(run.linked_letters, run.letters),
        run.links as f32,
        level.unwrap_or(9.0),
        f32::from(run.kind as u8),
        flag(tag == "p"),
        flag(text.ends_with(['.', '!', '。'])),
        flag(text.ends_with(['?', ':'])),
        share(|c| c.is_numeric()),
        share(|c| c.is_uppercase()),
        share(|c| matches!(c, ',' | '.' | '，' | '。')),
        ratio(words.iter().filter(|word| subject.contains(**word)).count(), words.len()),
        flag(has_price(run)),
        flag(boilerplate::is_small_print(text) || lower.contains("cookie") || lower.contains("privacy")),
        flag(run.time.is_some()),
    ]
}

fn has_price(run: &Run) -> bool {
    run.letters < 60 && run.text.contains(char::is_numeric) && price::find(&run.text).is_some()
}

impl<'a> Page<'a> {
    fn new(outline: &'a Outline<'a>, choice: &Choice, metadata: &Metadata) -> Self {
        let (runs, mut images) = (&outline.runs, vec![0; outline.runs.len() + 1]);
        outline.images.iter().for_each(|image| images[image.run] += 1);
        let totals = |measure: fn(&Run) -> usize| Totals::of(runs.iter().map(measure));
        Self {
            outline,
            letters: totals(|run| run.letters),
            linked: totals(|run| run.linked_letters),
            prose: totals(prose_of),
            kept: Totals::of(runs.iter().zip(&choice.kept).map(|(run, kept)| run.letters * usize::from(*kept))),
            prices: totals(|run| has_price(run).into()),
            headings: totals(|run| (run.kind == BlockKind::Heading).into()),
            images: Totals::of(images.into_iter()),
            summarised: Totals::of(summaries::repeated_letters(runs, metadata).into_iter()),
            all: 0..runs.len(),
        }
    }

    fn share(&self, region: usize) -> f32 {
        ratio(self.letters.over(self.outline.regions[region].runs.clone()), self.letters.over(self.all.clone()))
    }

    /// One for each region.
    fn contexts(&self, headline: Option<usize>) -> Vec<Context> {
        let regions = &self.outline.regions;
        let labels = Vec::from_iter(regions.iter().map(|own| xxh3_64_with_seed(label(own.element).as_bytes(), 0)));
        let mut twins = FxHashMap::<(usize, u64), usize>::default();
        for (region, label) in regions.iter().zip(&labels).filter(|(region, _)| region.runs.len() > 1) {
            *twins.entry((region.parent, *label)).or_default() += 1;
        }
        let outermost = Context {
            shares: [NONE; GROUPS.len() + TAGS.len()],
            suspected: [NONE; 2],
            path: 0,
            depth: 0,
            scales: [0; SCALES.len()],
            with_headline: 0,
            series: (0, 0),
        };
        let (mut contexts, mut names) = (Vec::<Context>::with_capacity(regions.len()), Names::default());
        for (place, region) in regions.iter().enumerate() {
            let mut own = contexts.get(region.parent).unwrap_or(&outermost).clone();
            let (share, letters) = (self.share(place), self.letters.over(region.runs.clone()));
            let groups = if region.runs.is_empty() { 0 } else { names.groups_of(region.element) };
            let has_tag = TAGS.iter().map(|tags| tags.contains(&region.element.name()));
            let holds = (0..GROUPS.len()).map(|group| groups >> group & 1 == 1).chain(has_tag);
            own.shares.iter_mut().zip(holds).filter(|(_, holds)| *holds).for_each(|(nearest, _)| *nearest = share);
            if let Some(suspicion) = boilerplate::suspicion(region.element) {
                own.suspected[usize::from(suspicion == Suspicion::Certain)] = share;
            }
            (own.path, own.depth) = (xxh3_64_with_seed(&labels[place].to_le_bytes(), own.path), own.depth + 1);
            own.scales.iter_mut().zip(SCALES).filter(|(_, least)| letters >= *least).for_each(|(own, _)| *own = place);
            if headline.is_some_and(|run| region.runs.contains(&run)) {
                own.with_headline = place;
            }
            if let Some(&count @ 3..) = twins.get(&(region.parent, labels[place])).filter(|_| region.runs.len() > 1) {
                own.series = (place, count);
            }
            contexts.push(own);
        }
        contexts
    }

    fn of_range(&self, runs: Range<usize>) -> [f32; 8] {
        let (letters, over) = (self.letters.over(runs.clone()), |totals: &Totals| totals.over(runs.clone()));
        [
            ratio(letters, self.letters.over(self.all.clone())),
            ratio(letters, runs.len()),
            ratio(over(&self.linked), letters),
            ratio(over(&self.prose), letters),
            ratio(over(&self.kept), letters),
            ratio(over(&self.prices), runs.len()),
            ratio(over(&self.headings), runs.len()),
            ratio(over(&self.images), runs.len()),
        ]
    }

    fn of_page(&self, choice: &Choice, metadata: &Metadata) -> [f32; 12] {
        let over = |totals: &Totals| totals.over(self.all.clone());
        let kept_prose =
            self.all.clone().filter(|run| choice.kept[*run]).map(|run| self.prose.over(run..run + 1)).sum();
        [
            over(&self.letters) as f32,
            over(&self.prose) as f32,
            over(&self.kept) as f32,
            ratio(kept_prose, over(&self.prose)),
            ratio(kept_prose, over(&self.kept)),
            over(&self.prices) as f32,
            flag(choice.headline.is_some()),
            flag(self.outline.regions.iter().any(|own| boilerplate::is_main_landmark(own.element))),
            flag(metadata.is_discussion),
            flag(metadata.is_article),
            flag(metadata.published.is_some()),
            flag(metadata.sells_a_product()),
        ]
    }
}
