//! Page topics from text, pictures and metadata. `docs/topics.md` explains the method.

mod combiner;
pub(crate) mod evaluate;
mod examples;
pub(crate) mod explain;
pub(crate) mod filter;
mod ledger;
mod meaning;
mod model;
mod page;
mod pictures;
pub(crate) mod run;
mod svm;
pub(crate) mod train;
mod words;
