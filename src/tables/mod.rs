//! The tables that users and stages read, as they are put together from a store's files.

mod catalog;
pub(crate) mod checkpoint;
pub(crate) mod descriptions;
pub(crate) mod document;
pub(crate) mod embeddings;
pub(crate) mod fields;
mod grouping;
pub(crate) mod jobs;
pub(crate) mod segments;
pub(crate) mod selection;
mod table;
pub(crate) mod topics;

pub(crate) use catalog::Catalog;
pub(crate) use grouping::{By, Group};
pub(crate) use table::{RELATED_PER_WORD, Table};
