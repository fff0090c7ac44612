//! Groups pages by the distance between their trees.

use std::collections::BTreeMap;

use super::layout::Path;
use super::shape::Shape;

/// `eval/templates.py` knows this too.
const NEAR: f64 = 0.4;
/// For what two groups' pages have in common, which has less of their contents.
const NEAR_CORES: f64 = 0.25;
/// For two groups' trees without their contents.
pub(super) const SAME_FRAME: f64 = 0.03;
/// Fewer pages do not tell what varies.
const FEWEST_PAGES: usize = 5;

/// The paths that two thirds of the members have.
pub(super) fn core<'a>(members: impl ExactSizeIterator<Item = &'a Shape>) -> Shape {
    let (total, mut counts) = (members.len(), BTreeMap::<Path, usize>::new());
    members.flat_map(|shape| &shape.0).for_each(|path| *counts.entry(*path).or_default() += 1);
    Shape(counts.into_iter().filter(|(_, count)| 3 * count >= 2 * total).map(|(path, _)| path).collect())
}

/// Each shape joins the nearest earlier leader, or becomes one.
fn follow_leaders(shapes: &[Shape], near: f64) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (place, shape) in shapes.iter().enumerate() {
        let distances = groups.iter_mut().map(|group| (shape.distance(&shapes[group[0]]), group));
        match distances.filter(|(distance, _)| *distance <= near).min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, group)) => group.push(place),
            None => groups.push(vec![place]),
        }
    }
    groups
}

/// The largest first. The shapes come smallest first, since a page with little content is the best leader.
pub(super) fn find(shapes: &[Shape]) -> Vec<Vec<usize>> {
    let core_of = |group: &[usize]| core(group.iter().map(|place| &shapes[*place]));
    let mut groups = merge_by(follow_leaders(shapes, NEAR), core_of, NEAR_CORES);
    groups.retain(|group| group.len() >= FEWEST_PAGES);
    groups
}

/// Joins the groups whose shapes are near. The largest first.
pub(super) fn merge_by(groups: Vec<Vec<usize>>, shape: impl Fn(&[usize]) -> Shape, near: f64) -> Vec<Vec<usize>> {
    let shapes: Vec<Shape> = groups.iter().map(|group| shape(group)).collect();
    let joined = |parts: Vec<usize>| parts.into_iter().flat_map(|part| groups[part].clone()).collect();
    let mut merged: Vec<Vec<usize>> = follow_leaders(&shapes, near).into_iter().map(joined).collect();
    merged.sort_by_key(|group| std::cmp::Reverse(group.len()));
    merged
}
