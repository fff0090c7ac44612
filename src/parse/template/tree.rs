//! Generalises a group of pages into one tree, and finds where in it the content is.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::layout::{Layout, Path, Verdict};
use super::shape::Shape;

/// Of a node's pages, for anything to be concluded about it.
const FEWEST_VOTES: usize = 3;
/// The content is in the deepest frames that on average hold this much of what their pages' own readings kept…
const CONTENT_SHARE: f64 = 0.9;
/// …and that between them are on this share of the pages.
const CONTENT_COVER: f64 = 0.8;

/// What a group's pages have at one path.
#[derive(Default)]
pub(super) struct Slot<'a> {
    pub(super) label: &'a str,
    pub(super) opening: &'a str,
    /// In the order of the pages.
    pub(super) children: Vec<Path>,
    pub(super) pages: usize,
    frames: usize,
    /// Summed over the pages: the share of their kept and varying text that is in it or below.
    pub(super) share: f64,
    pub(super) lines: usize,
    pub(super) fixed_lines: usize,
    pub(super) headlines: usize,
    /// Of the lines that vary.
    kept_lines: usize,
    texts: BTreeSet<u32>,
}

impl Slot<'_> {
    fn varying_lines(&self) -> usize {
        self.lines - self.fixed_lines
    }

    pub(super) fn is_mostly_kept(&self) -> bool {
        self.pages >= FEWEST_VOTES && 2 * self.kept_lines > self.varying_lines()
    }

    pub(super) fn is_seldom_kept(&self) -> bool {
        self.pages >= FEWEST_VOTES && 3 * self.kept_lines < self.varying_lines()
    }

    /// As authors' blurbs and the latest headlines do.
    pub(super) fn takes_turns(&self) -> bool {
        self.pages >= FEWEST_VOTES && 3 * self.texts.len() < self.varying_lines()
    }
}

pub(super) struct Tree<'a> {
    pub(super) pages: usize,
    pub(super) root: Path,
    pub(super) slots: BTreeMap<Path, Slot<'a>>,
    /// The marks of the lines that most pages have.
    pub(super) fixed: BTreeSet<u64>,
}

impl<'a> Tree<'a> {
    pub(super) fn of(members: &[&'a Layout]) -> Self {
        let paths: Vec<Vec<Path>> = members.iter().map(|layout| layout.paths()).collect();
        let mut counts = FxHashMap::<u64, usize>::default();
        for (layout, paths) in members.iter().zip(&paths) {
            let marks: BTreeSet<u64> = layout.lines.iter().map(|line| line.mark(paths)).collect();
            marks.into_iter().for_each(|mark| *counts.entry(mark).or_default() += 1);
        }
        let fixed = counts.into_iter().filter(|(_, pages)| 3 * pages >= 2 * members.len()).map(|(mark, _)| mark);
        let mut tree = Self { pages: members.len(), root: paths[0][0], slots: BTreeMap::new(), fixed: fixed.collect() };
        members.iter().zip(&paths).for_each(|(layout, paths)| tree.add(layout, paths));
        tree
    }

    fn add(&mut self, layout: &'a Layout, paths: &[Path]) {
        let mut letters = vec![0; paths.len()];
        for (node, path) in layout.nodes.iter().zip(paths) {
            let slot = self.slots.entry(*path).or_insert(Slot {
                label: &node.label,
                opening: &node.opening,
                ..Slot::default()
            });
            (slot.pages, slot.frames) = (slot.pages + 1, slot.frames + usize::from(node.is_frame));
            if slot.pages == 1 && *path != paths[0] {
                self.slots.entry(paths[node.parent]).or_default().children.push(*path);
            }
        }
        for line in &layout.lines {
            let slot = self.slots.entry(paths[line.node]).or_default();
            slot.lines += 1;
            if self.fixed.contains(&line.mark(paths)) {
                slot.fixed_lines += 1;
                continue;
            }
            slot.texts.insert(line.text_hash);
            slot.headlines += usize::from(line.verdict == Verdict::Headline);
            slot.kept_lines += usize::from(matches!(line.verdict, Verdict::Kept | Verdict::Headline));
            letters[line.node] += if line.verdict == Verdict::Kept { line.letters } else { 0 };
        }
        (1..paths.len()).rev().for_each(|node| letters[layout.nodes[node].parent] += letters[node]);
        for (path, own) in paths.iter().zip(&letters) {
            self.slots.entry(*path).or_default().share += *own as f64 / letters[0].max(1) as f64;
        }
    }

    /// Pages of one group may have their content in boxes of different names.
    pub(super) fn content(&self) -> Vec<Path> {
        let (mut found, mut open) = (Vec::new(), vec![self.root]);
        while let Some(path) = open.pop() {
            let slot = &self.slots[&path];
            // Pages that kept nothing of their own say nothing about the place.
            let usual = self.slots[&self.root].share / self.pages as f64;
            let holds_it = |child: &&Path| {
                let own = &self.slots[*child];
                own.pages >= FEWEST_VOTES
                    && 2 * own.frames > own.pages
                    && own.share >= CONTENT_SHARE * usual * own.pages as f64
            };
            let holders: Vec<Path> = slot.children.iter().filter(holds_it).copied().collect();
            let covered: usize = holders.iter().map(|child| self.slots[child].pages).sum();
            if covered as f64 >= CONTENT_COVER * slot.pages as f64 { open.extend(holders) } else { found.push(path) }
        }
        found
    }

    /// Its usual paths, without what is in its content.
    pub(super) fn frame(&self) -> Shape {
        let (content, mut paths, mut open) = (self.content(), Vec::new(), vec![self.root]);
        while let Some(path) = open.pop() {
            let is_usual = |child: &&Path| 3 * self.slots[*child].pages >= 2 * self.pages && !content.contains(&path);
            open.extend(self.slots[&path].children.iter().filter(is_usual));
            paths.push(path);
        }
        Shape::new(paths)
    }

    pub(super) fn paths_where(&self, test: fn(&Slot<'a>) -> bool) -> Vec<u64> {
        self.slots.iter().filter(|(_, slot)| test(slot)).map(|(path, _)| *path).collect()
    }
}
