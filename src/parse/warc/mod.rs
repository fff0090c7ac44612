//! Web archives: WARC, WET and ARC in, WARC out. The reader is our own because it must find its way past damage.

mod gzip;
mod reader;
mod rows;
mod window;
mod writer;

pub(crate) use reader::Records;
pub(crate) use rows::{Entry, Revisit, entry_of};
pub(crate) use writer::{gzipped, opening_record, record_of};

/// Holds a row's `url` as JSON, where that is no URI.
const EXACT_URL: &str = "Wordloom-URL";
