//! Groups a site's pages by their layouts, and turns each group into a template.

use super::layout::Layout;
use super::rules::{Lists, Rules};
use super::shape::Shape;
use super::tree::{Slot, Tree};
use super::{groups, pattern};

/// A site's templates, from a sample of its packed layouts in any order.
pub(crate) fn learn(mut packed: Vec<&[u8]>) -> (Rules, Vec<String>) {
    packed.sort_unstable();
    let mut layouts: Vec<Layout> = packed.into_iter().filter_map(Layout::unpack).collect();
    layouts.sort_by_key(|layout| layout.nodes.len());
    let shapes: Vec<Shape> = layouts.iter().map(Shape::of).collect();
    let (mut rules, mut patterns) = (Rules::default(), Vec::new());
    let tree_of = |group: &[usize]| Tree::of(&group.iter().map(|place| &layouts[*place]).collect::<Vec<_>>());
    for group in groups::merge_by(groups::find(&shapes), |group| tree_of(group).frame(), groups::SAME_FRAME) {
        let tree = tree_of(&group);
        // Most of its pages have no text of their own.
        if 2.0 * tree.slots[&tree.root].share < tree.pages as f64 {
            continue;
        }
        let content = tree.content();
        patterns.push(pattern::write(&tree, &content));
        rules.push(Lists {
            core: groups::core(group.iter().map(|place| &shapes[*place])).0,
            content,
            fixed: tree.fixed.iter().copied().collect(),
            mostly_kept: tree.paths_where(Slot::is_mostly_kept),
            seldom_kept: tree.paths_where(Slot::is_seldom_kept),
            taking_turns: tree.paths_where(Slot::takes_turns),
        });
    }
    (rules, patterns)
}
