//! Algorithms over numbers, which know no word and no page.

pub(crate) mod dense;
pub(crate) mod leiden;
pub(crate) mod sparse;
pub(crate) mod svm;
pub(crate) mod varint;
