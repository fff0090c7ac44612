//! Facts about URLs and HTTP that the crawler, the importer and the reader share.

mod charset;
mod headers;
mod urls;

pub(crate) use charset::decode;
pub(crate) use headers::Headers;
pub(crate) use urls::{host_of, normalise_escapes, resolve, url_key};

/// The name by which robots.txt and robots tags address us.
pub(crate) const PRODUCT_TOKEN: &str = "wordloom";
