//! The distance between two trees.
//!
//! Siblings have distinct labels, so the cheapest top-down edit deletes the paths that only one tree has and inserts the
//! other's. That takes linear time, where the general edit distance takes at least quadratic.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::layout::{Layout, Path};

/// Deeper nodes are mostly the content's own.
const FAMILY_DEPTH: u8 = 8;

/// A tree as its paths, sorted.
#[derive(Clone, Debug)]
pub(crate) struct Shape(pub(super) Vec<Path>);

/// Templates differ near the root, and contents near the leaves.
pub(super) fn cost(path: Path) -> u64 {
    10_000 / u64::from(path as u8).max(1)
}

impl Shape {
    pub(crate) fn of(layout: &Layout) -> Self {
        Self::new(layout.paths())
    }

    pub(super) fn new(mut paths: Vec<Path>) -> Self {
        paths.sort_unstable();
        Self(paths)
    }

    pub(super) fn has(&self, path: Path) -> bool {
        self.0.binary_search(&path).is_ok()
    }

    /// From 0 for the same tree to 1 for trees with nothing in common.
    pub(crate) fn distance(&self, other: &Self) -> f64 {
        let whole: u64 = self.0.iter().chain(&other.0).copied().map(cost).sum();
        let shared: u64 = self.0.iter().copied().filter(|path| other.has(*path)).map(cost).sum();
        1.0 - 2.0 * shared as f64 / whole.max(1) as f64
    }

    /// Likely the same for near trees, and unlikely for far ones. A sample that has each family has each design.
    pub(crate) fn family(&self) -> i64 {
        let upper = || self.0.iter().filter(|path| **path as u8 <= FAMILY_DEPTH);
        let least = |seed| upper().map(|path| xxh3_64_with_seed(&path.to_le_bytes(), seed)).min().unwrap_or(0);
        (0..4).map(least).fold(0, |all, own| all ^ own) as i64
    }
}
