//! The jobs that write tables. They meet only in tables, except that a later one may ask `extract` to catch up.

pub(crate) mod check;
pub(crate) mod classify;
pub(crate) mod crawl;
pub(crate) mod embed;
pub(crate) mod extract;
pub(crate) mod graph;
pub(crate) mod import;
pub(crate) mod metasearch;
pub(crate) mod news;
pub(crate) mod retention;
