//! Chooses the runs of an outline that are the page's main content.
//!
//! Boilerplate goes first, by its markup and wording. Then we descend to the region that holds most
//! of the remaining prose, which needs no names and so works on a page of bare divs.

use std::ops::Range;

use super::attributes::Attributes;
use super::boilerplate::{self, Suspicion};
use super::metadata::Metadata;
use super::outline::{Outline, Run};
use crate::parse::page::BlockKind;

/// Fewer letters than this, with no full stop, make a label and not a sentence.
const SHORTEST_SENTENCE: usize = 40;

pub(super) struct Choice {
    /// For each run of the outline.
    pub(super) kept: Vec<bool>,
    pub(super) headline: Option<usize>,
    /// The boxes that went for their markup or wording.
    pub(super) boilerplate: Vec<(Suspicion, Range<usize>)>,
}

pub(super) fn choose(outline: &Outline, metadata: &Metadata) -> Choice {
    let mut chooser = Chooser::new(outline);
    chooser.trust_hero();
    chooser.headline = chooser.find_headline(metadata);
    if !metadata.full_title.to_lowercase().contains("cookie") {
        chooser.suspect_consent_notices();
    }
    chooser.drop_boilerplate(Suspicion::Certain);
    chooser.drop_boilerplate(Suspicion::Likely);
    let root = chooser.find_root();
    let inside = chooser.runs(root);
    chooser.drop(0..inside.start);
    chooser.drop(inside.end..outline.runs.len());
    chooser.drop_link_groups(root);
    chooser.trim_edges(inside);
    if let Some(headline) = chooser.headline {
        chooser.kept[headline] = true;
    }
    Choice { kept: chooser.kept, headline: chooser.headline, boilerplate: chooser.boilerplate }
}

/// Sums a measure over any range of runs in constant time.
pub(super) struct Totals(Vec<usize>);

impl Totals {
    pub(super) fn of(values: impl Iterator<Item = usize>) -> Self {
        let running = values.scan(0, |sum, value| {
            *sum += value;
            Some(*sum)
        });
        Self(std::iter::once(0).chain(running).collect())
    }

    pub(super) fn over(&self, runs: Range<usize>) -> usize {
        self.0[runs.end] - self.0[runs.start]
    }
}

pub(super) fn is_mostly_links(run: &Run) -> bool {
    run.linked_letters * 3 > run.letters * 2 || (run.letters == 0 && run.links > 0)
}

/// How much a run looks like something written to be read.
pub(super) fn prose_of(run: &Run) -> usize {
    let unlinked = run.letters - run.linked_letters;
    if is_mostly_links(run) || boilerplate::is_small_print(&run.text) {
        0
    } else if run.letters < SHORTEST_SENTENCE && !run.text.ends_with(['.', '!', '?', '。']) {
        unlinked / 4
    } else {
        unlinked
    }
}

struct Chooser<'a> {
    outline: &'a Outline<'a>,
    suspicion: Vec<Option<Suspicion>>,
    prose: Vec<usize>,
    landmark: Option<usize>,
    headline: Option<usize>,
    kept: Vec<bool>,
    boilerplate: Vec<(Suspicion, Range<usize>)>,
}

impl<'a> Chooser<'a> {
    fn new(outline: &'a Outline<'a>) -> Self {
        let regions = &outline.regions;
        Self {
            outline,
            suspicion: regions.iter().map(|region| boilerplate::suspicion(region.element)).collect(),
            prose: outline.runs.iter().map(prose_of).collect(),
            landmark: regions
                .iter()
                .position(|region| boilerplate::is_main_landmark(region.element) && !region.runs.is_empty()),
            headline: None,
            kept: vec![true; outline.runs.len()],
            boilerplate: Vec::new(),
        }
    }

    fn runs(&self, region: usize) -> Range<usize> {
        self.outline.regions[region].runs.clone()
    }

    fn tag(&self, region: usize) -> &str {
        self.outline.regions[region].element.name()
    }

    /// The region and those around it, from the inside out, without the document itself.
    fn ancestors(&self, region: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(region), |&region| Some(self.outline.regions[region].parent))
            .take_while(|&region| region != 0)
    }

    fn holds_headline(&self, region: usize) -> bool {
        self.headline.is_some_and(|run| self.runs(region).contains(&run))
    }

    fn kept_totals(&self, measure: impl Fn(usize) -> usize) -> Totals {
        Totals::of(self.kept.iter().enumerate().map(|(run, &kept)| if kept { measure(run) } else { 0 }))
    }

    fn drop(&mut self, runs: Range<usize>) {
        self.kept[runs].fill(false);
    }

    /// A landing page opens with a `<header>` or a banner that has its only `<h1>` and its lead, and no menu.
    fn trust_hero(&mut self) {
        let runs = &self.outline.runs;
        let mut headlines = (0..runs.len()).filter(|&run| self.tag(runs[run].region) == "h1");
        let (Some(only), None) = (headlines.next(), headlines.next()) else { return };
        let is_hero = |&region: &usize| {
            let own = &runs[self.runs(region)];
            let has_lead = self.runs(region).any(|run| run > only && self.prose[run] >= SHORTEST_SENTENCE);
            has_lead && runs[only].links == 0 && own.len() <= 6 && own.iter().map(|run| run.links).sum::<usize>() <= 2
        };
        let around =
            self.ancestors(runs[only].region).take_while(|&region| !matches!(self.tag(region), "article" | "main"));
        let around = Vec::from_iter(around);
        // An article's own header has its byline too.
        if around.last().is_some_and(|&outermost| self.outline.regions[outermost].parent == 0) {
            for region in Vec::from_iter(around.into_iter().filter(is_hero)) {
                self.suspicion[region].take_if(|own| *own == Suspicion::Likely);
            }
        }
    }

    /// The heading that the title repeats, or else the first `<h1>` that is no logo.
    fn find_headline(&self, metadata: &Metadata) -> Option<usize> {
        let title = metadata.title_without_site().to_lowercase();
        let merit = |run: &Run| {
            let tag = self.tag(run.region);
            let text = matches!(tag, "h1" | "h2").then(|| run.text.to_lowercase()).filter(|_| run.letters > 0)?;
            let in_title = title.contains(&text) && text.len() * 2 >= title.len();
            let up_to_article =
                self.ancestors(run.region).take_while(|&region| !matches!(self.tag(region), "article" | "main"));
            let around: Vec<usize> = up_to_article.collect();
            let is_in_article = around.last().is_none_or(|&outermost| self.outline.regions[outermost].parent != 0);
            // A wrapper of the whole page says nothing about this heading.
            let is_local = |region: &&usize| self.runs(**region).len() * 2 <= self.kept.len();
            let suspicion = around.iter().filter(is_local).filter_map(|&region| self.suspicion[region]).max();
            let is_clear = suspicion != Some(Suspicion::Certain)
                && (is_in_article || (suspicion.is_none() && !is_mostly_links(run)));
            match (tag, in_title, is_clear) {
                ("h1", true, true) => Some(4),
                ("h2", true, true) => Some(3),
                ("h1", false, true) => Some(2),
                ("h1", true, false) if !is_mostly_links(run) => Some(1),
                _ => None,
            }
        };
        let candidates =
            self.outline.runs.iter().enumerate().filter(|(_, run)| run.kind == BlockKind::Heading).take(200);
        candidates
            .filter_map(|(index, run)| Some((merit(run)?, std::cmp::Reverse(index))))
            .max()
            .map(|(_, index)| index.0)
    }

    /// A notice opens with its consent wording, so the box that it opens goes with it.
    fn suspect_consent_notices(&mut self) {
        for (index, run) in
            self.outline.runs.iter().enumerate().filter(|(_, run)| boilerplate::is_consent_notice(&run.text))
        {
            let opens_box = |&region: &usize| index - self.runs(region).start < 3 && !self.holds_headline(region);
            let opened = self.ancestors(run.region).find(|&region| self.tag(region) != "p").filter(opens_box);
            match opened {
                Some(region) if self.tag(region) != "body" => self.suspicion[region] = Some(Suspicion::Certain),
                _ => self.kept[index] = run.text.len() > 500,
            }
        }
    }

    fn drop_boilerplate(&mut self, level: Suspicion) {
        let prose = self.kept_totals(|run| self.prose[run]);
        let total = prose.over(self.runs(0));
        let mut dropped_until = 0;
        for region in 0..self.outline.regions.len() {
            let runs = self.runs(region);
            if self.suspicion[region] != Some(level) || runs.start < dropped_until {
                continue;
            }
            let own = prose.over(runs.clone());
            let is_content = match (level, self.holds_headline(region)) {
                _ if self.landmark.is_some_and(|main| region <= main && runs.contains(&self.runs(main).start)) => true,
                (Suspicion::Certain, true) => own * 2 > total,
                (Suspicion::Certain, false) => {
                    self.headline.is_none() && own > 1_000 && total - own < SHORTEST_SENTENCE
                }
                (Suspicion::Likely, true) => own * 4 > total,
                (Suspicion::Likely, false) => own * 3 > total * 2 && !self.has_story_beside(region, &prose),
            };
            if !is_content {
                dropped_until = runs.end;
                self.drop(runs.clone());
                self.boilerplate.push((level, runs));
            }
        }
    }

    /// Whether the headline has a few sentences of its own, in a box that leaves this region out.
    fn has_story_beside(&self, region: usize, prose: &Totals) -> bool {
        let Some(headline) = self.headline else { return false };
        let first = self.runs(region).start;
        let boxes =
            self.ancestors(self.outline.runs[headline].region).take_while(|&other| !self.runs(other).contains(&first));
        let unsuspected = boxes.take_while(|&other| self.suspicion[other].is_none());
        let is_aside = self.tag(region) == "aside";
        unsuspected.last().is_some_and(|other| prose.over(self.runs(other)) > 5 * SHORTEST_SENTENCE) || is_aside
    }

    fn find_root(&self) -> usize {
        let prose = self.kept_totals(|run| self.prose[run]);
        let prose = |region: usize| prose.over(self.runs(region));
        let is_trusted = |&main: &usize| {
            prose(main) * 4 >= prose(0) || (self.holds_headline(main) && prose(main) > SHORTEST_SENTENCE)
        };
        let mut root = self.landmark.filter(is_trusted).unwrap_or(0);
        loop {
            let children = &self.outline.regions[root].children;
            let boxes = || children.iter().copied().filter(|&child| self.is_box(child) && prose(child) > 0);
            let with_headline =
                boxes().find(|&child| self.holds_headline(child) && prose(child) * 5 >= prose(root) * 2);
            let with_most_prose = || boxes().find(|&child| prose(child) * 4 >= prose(root) * 3);
            let Some(next) = with_headline.or_else(with_most_prose) else { return root };
            let mut others = children.iter().copied().filter(|&child| child != next && prose(child) > 0);
            let loose_prose = prose(root) - children.iter().map(|&child| prose(child)).sum::<usize>();
            let has_loose_text = with_headline.is_none() && loose_prose > 2 * SHORTEST_SENTENCE;
            if has_loose_text || others.any(|other| self.continues(other, next, prose(other))) {
                return root;
            }
            root = next;
        }
    }

    /// Whether a region only groups other things, unlike a paragraph or a list.
    fn is_box(&self, region: usize) -> bool {
        let is_layout_table = || self.runs(region).any(|run| self.outline.runs[run].kind != BlockKind::Table);
        match self.tag(region) {
            "body" | "div" | "main" | "article" | "section" | "form" | "center" => true,
            "table" | "tbody" | "tr" | "td" => is_layout_table(),
            custom => custom.contains('-'),
        }
    }

    /// Whether a sibling of the chosen box is more of the same text.
    fn continues(&self, sibling: usize, chosen: usize, prose: usize) -> bool {
        let class = |region: usize| self.outline.regions[region].element.attribute("class");
        let is_twin = self.tag(sibling) == self.tag(chosen) && class(sibling) == class(chosen);
        let opens_with_heading = self.outline.runs[self.runs(sibling).start].kind == BlockKind::Heading;
        let is_own_text = matches!(self.tag(sibling), "p" | "ul" | "ol" | "dl" | "pre" | "blockquote" | "h2" | "h3");
        let is_heading = self.runs(sibling).len() == 1 && opens_with_heading;
        // Paragraphs of one class stand both in the box and beside it, as where "read more" folds the rest away.
        let is_like_its_parts = || {
            let is_like = |&part: &usize| self.tag(part) == self.tag(sibling) && class(part) == class(sibling);
            class(sibling).is_some()
                && self.runs(sibling).len() == 1
                && self.outline.regions[chosen].children.iter().any(is_like)
        };
        if prose >= SHORTEST_SENTENCE && is_like_its_parts() {
            true
        } else if self.holds_headline(chosen) {
            is_twin && prose > SHORTEST_SENTENCE && (opens_with_heading || self.tag(sibling) == "section")
        } else {
            (is_own_text && !self.holds_headline(sibling) && (is_heading || prose >= SHORTEST_SENTENCE / 2)) || is_twin
        }
    }

    /// A box of little but links is navigation. A bare list of links among the paragraphs is not.
    fn drop_link_groups(&mut self, root: usize) {
        let runs = &self.outline.runs;
        let letters = self.kept_totals(|run| runs[run].letters);
        let linked = self.kept_totals(|run| runs[run].linked_letters);
        let links = self.kept_totals(|run| runs[run].links);
        let inside = self.runs(root);
        let fewest_links = if self.tag(root) == "body" || root == 0 { 2 } else { 3 };
        let mut dropped_until = inside.start;
        for region in root + 1..self.outline.regions.len() {
            let own = self.runs(region);
            if own.start < dropped_until
                || own.end > inside.end
                || !matches!(self.tag(region), "div" | "section" | "center")
            {
                continue;
            }
            if links.over(own.clone()) >= fewest_links && linked.over(own.clone()) * 10 > letters.over(own.clone()) * 7
            {
                dropped_until = own.end;
                self.drop(own);
            }
        }
    }

    /// Drops the labels and links before the text starts, and the small print with what follows it.
    fn trim_edges(&mut self, inside: Range<usize>) {
        let runs = &self.outline.runs;
        let is_prose = |run: usize| self.kept[run] && self.prose[run] >= SHORTEST_SENTENCE;
        let start = match self.headline.filter(|run| inside.contains(run)) {
            Some(headline) => {
                (inside.start..headline).find(|&run| is_prose(run) && self.prose[run] > 100).unwrap_or(headline)
            }
            None => inside.clone().find(|&run| self.kept[run] && !is_mostly_links(&runs[run])).unwrap_or(inside.start),
        };
        let last_prose = inside.clone().rfind(|&run| is_prose(run)).unwrap_or(start).max(start);
        let end = (last_prose + 1..inside.end)
            .find(|&run| boilerplate::is_small_print(&runs[run].text))
            .unwrap_or(inside.end);
        self.drop(inside.start..start);
        self.drop(end..inside.end);
    }
}
