//! Bytes to records: pages, feeds, archives, tables, dates, templates, and the files that users write.

pub(crate) mod columns;
pub(crate) mod compressed;
pub(crate) mod dates;
pub(crate) mod dictionary_file;
pub(crate) mod engines;
pub(crate) mod feed;
pub(crate) mod office;
pub(crate) mod page;
pub(crate) mod pair_file;
pub(crate) mod picture;
pub(crate) mod table;
pub(crate) mod template;
pub(crate) mod test_collection;
pub(crate) mod user_file;
pub(crate) mod warc;
