//! What was learnt of a site, as numbers that SQL hands on, and what they say of one page.

use super::layout::{Layout, Verdict};
use super::shape::{Shape, cost};

/// Of a template's core, by cost, that a page must have.
const LEAST_COVER: f64 = 0.7;
const SPARE_BITS: u32 = 24;

/// One template. All but `fixed` list paths.
pub(super) struct Lists<L> {
    pub(super) core: L,
    pub(super) content: L,
    pub(super) fixed: L,
    pub(super) mostly_kept: L,
    pub(super) seldom_kept: L,
    pub(super) taking_turns: L,
}

/// Each template's lists, sorted, each after its length. They are read where they lie.
#[derive(Default)]
pub(crate) struct Rules(pub(crate) Vec<i64>);

impl Rules {
    pub(super) fn push(&mut self, own: Lists<Vec<u64>>) {
        for list in [own.core, own.content, own.fixed, own.mostly_kept, own.seldom_kept, own.taking_turns] {
            self.0.push(list.len() as i64);
            let start = self.0.len();
            self.0.extend(list.into_iter().map(|number| number as i64));
            self.0[start..].sort_unstable();
        }
    }
}

fn templates(mut rules: &[i64]) -> impl Iterator<Item = Lists<&[i64]>> {
    let mut list = move || {
        let ((length, rest), own);
        (length, rest) = rules.split_first()?;
        (own, rules) = rest.split_at_checked(*length as usize)?;
        Some(own)
    };
    std::iter::from_fn(move || {
        let [core, content, fixed] = [list()?, list()?, list()?];
        Some(Lists { core, content, fixed, mostly_kept: list()?, seldom_kept: list()?, taking_turns: list()? })
    })
}

fn has(list: &[i64], number: u64) -> bool {
    list.binary_search(&(number as i64)).is_ok()
}

/// A change to a reading's blocks. They are counted from the end, since a title may have been put before them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    Drop { blocks_after: usize },
    Restore { spare: usize, blocks_after: usize },
}

impl Edit {
    fn number(self) -> i64 {
        match self {
            Self::Drop { blocks_after } => !(blocks_after as i64),
            Self::Restore { spare, blocks_after } => (blocks_after << SPARE_BITS | spare) as i64,
        }
    }

    pub(crate) fn of(number: i64) -> Self {
        match usize::try_from(number) {
            Ok(own) => Self::Restore { spare: own % (1 << SPARE_BITS), blocks_after: own >> SPARE_BITS },
            Err(_) => Self::Drop { blocks_after: !number as usize },
        }
    }
}

/// The page's template, from 1, and its edits in the page's order.
pub(crate) fn fit(layout: &Layout, rules: &[i64]) -> Option<(usize, Vec<i64>)> {
    let paths = layout.paths();
    let shape = Shape::new(paths.clone());
    let merit = |own: &Lists<&[i64]>| {
        let core = || own.core.iter().map(|path| *path as u64);
        let [found, whole] = [core().filter(|path| shape.has(*path)).map(cost).sum(), core().map(cost).sum::<u64>()];
        let has_content = own.content.iter().any(|path| shape.has(*path as u64));
        (has_content && found as f64 >= LEAST_COVER * whole as f64).then(|| 2 * found as i64 - whole as i64)
    };
    let fitting = templates(rules).zip(1..).filter_map(|(own, number)| Some((merit(&own)?, number, own)));
    let (_, number, template) = fitting.min_by_key(|(merit, ..)| -merit)?;

    let mut is_inside: Vec<bool> = Vec::with_capacity(paths.len());
    for (node, path) in layout.nodes.iter().zip(&paths) {
        is_inside.push(has(template.content, *path) || is_inside.get(node.parent) == Some(&true));
    }
    let is_block = |verdict| matches!(verdict, Verdict::Headline | Verdict::Kept);
    let (mut blocks_after, mut spare) = (layout.lines.iter().filter(|line| is_block(line.verdict)).count(), 0);
    let (mut edits, mut has_text) = (Vec::new(), false);
    for line in &layout.lines {
        let (path, is_fixed) = (paths[line.node], has(template.fixed, line.mark(&paths)));
        blocks_after -= usize::from(is_block(line.verdict));
        match line.verdict {
            Verdict::Kept if is_fixed || (!is_inside[line.node] && has(template.seldom_kept, path)) => {
                edits.push(Edit::Drop { blocks_after });
            }
            Verdict::Kept => has_text = true,
            Verdict::Spare => {
                let belongs = is_inside[line.node] || has(template.mostly_kept, path);
                if belongs && !is_fixed && !has(template.taking_turns, path) {
                    edits.push(Edit::Restore { spare, blocks_after });
                    has_text = true;
                }
                spare += 1;
            }
            Verdict::Headline | Verdict::Boilerplate => {}
        }
    }
    // A template that leaves nothing of a page is wrong about it.
    Some((number, edits.into_iter().filter(|_| has_text).map(Edit::number).collect()))
}
