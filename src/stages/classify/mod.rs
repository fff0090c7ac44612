//! Page topics from text, pictures and metadata. `docs/topics.md` explains the method.

mod combiner;
mod descriptions;
mod embedding;
pub(crate) mod evaluate;
mod examples;
pub(crate) mod explain;
mod model;
mod page;
mod pictures;
mod predict;
pub(crate) mod run;
pub(crate) mod settings;
pub(crate) mod train;
mod words;
