//! The files of the tables of fetches: their columns, and how they are read, written and merged.

mod columns;
mod reader;
pub(crate) mod rewrite;
mod writer;

pub(crate) use columns::{SCHEMA, headers_type, timestamp_type};
pub(crate) use reader::{Detail, Reader};
pub(crate) use writer::PageWriter;
