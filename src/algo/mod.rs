//! Algorithms over numbers, which know no word and no page.

pub(crate) mod dense;
pub(crate) mod leiden;
mod louvain;
pub(crate) mod sparse;
pub(crate) mod split;
pub(crate) mod svm;
pub(crate) mod varint;
