//! The files of the tables of fetches: their columns, which of them count, and how they are read, written and merged.

mod columns;
mod footer;
mod reader;
mod receipts;
mod replace;
pub(crate) mod rewrite;
mod survey;
mod writer;

pub(crate) use columns::{SCHEMA, headers_type, timestamp_type};
pub(super) use footer::Footer;
pub(crate) use reader::{Detail, Reader};
pub(crate) use receipts::Receipt;
pub(super) use survey::Overlaps;
pub(crate) use writer::PageWriter;
