//! What `graph` is told.

use crate::base::time::{Moment, Period};
use crate::store::manifest::{Ingredient, Pruning, Snapshot, TopicFilter};
use crate::tables::By;

/// `--snapshot` gives these a meaning of their own.
pub(crate) const RESERVED_NAMES: [&str; 3] = ["main", "previous", "last"];

#[derive(Clone, Debug)]
pub(crate) struct GraphSettings {
    pub(crate) name: Option<String>,
    pub(crate) filter: Option<String>,
    pub(crate) as_of: Option<Moment>,
    pub(crate) topics: TopicFilter,
    pub(crate) per: Option<By>,
    /// Set for each graph that `per` builds.
    pub(crate) period: Option<Period>,
    /// Likewise. See `basis.rs`.
    pub(crate) basis: Option<String>,
    pub(crate) min_pages: Option<u32>,
    pub(crate) min_count: Option<u32>,
    pub(crate) counts_only: bool,
    pub(crate) force: bool,
    pub(crate) without: Vec<Ingredient>,
}

impl GraphSettings {
    /// Those that build this snapshot again. A threshold that is the default for its size is taken to have been the default.
    pub(super) fn of(snapshot: &Snapshot) -> Self {
        let Snapshot { name, filter, as_of, topics, period, without, pruning, counts_only, .. } = snapshot.clone();
        let (per, basis, min_pages, min_count, force) = (None, None, None, None, true);
        let own =
            Self { name, filter, as_of, topics, per, period, basis, min_pages, min_count, counts_only, force, without };
        let usual = own.pruning(snapshot.documents);
        let is_usual = (pruning.min_pages, pruning.or_passages) == (usual.min_pages, usual.or_passages);
        Self {
            min_pages: (!is_usual).then_some(pruning.min_pages),
            min_count: (pruning.min_count != usual.min_count || pruning.must_meet != usual.must_meet)
                .then_some(pruning.min_count),
            ..own
        }
    }

    /// A handful of pages has nothing to spare; in a large corpus, what is seen once is noise.
    pub(crate) fn pruning(&self, documents: u64) -> Pruning {
        let (floor, or_passages) = match documents {
            0..20 => (1, None),
            20..1_000 => (2, Some(3)),
            _ => {
                // By the cube root, the vocabulary grows far more slowly than the corpus.
                let floor =
                    (3..).take_while(|floor: &u32| u64::from(5 * floor).pow(3) <= documents).last().unwrap_or(3);
                (floor, Some(floor * 10 / 3))
            }
        };
        Pruning {
            min_pages: self.min_pages.unwrap_or(floor),
            or_passages: or_passages.filter(|_| self.min_pages.is_none() && !self.counts_only),
            min_count: self.min_count.unwrap_or(floor),
            must_meet: documents >= 1_000 && self.min_count.is_none() && !self.counts_only,
        }
    }
}

pub(super) const NOTHING_SELECTED: &str =
    "--where leaves no document that is not a duplicate. Try the condition with `wordloom sql` on `documents`";
