//! Bytes to records: pages, feeds, archives, dates, templates, and the files that users write.

pub(crate) mod dates;
pub(crate) mod dictionary_file;
pub(crate) mod feed;
pub(crate) mod page;
pub(crate) mod pair_file;
pub(crate) mod template;
pub(crate) mod user_file;
pub(crate) mod warc;
