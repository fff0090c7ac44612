//! How relations change between snapshots.

mod compare;
pub(crate) mod diff;
pub(crate) mod timeline;

pub(crate) use compare::{Change, Comparison, Kind, compare};
