//! Facts about URLs, HTTP and the web's formats, which the crawler, the importer and the reader share.

mod charset;
pub(crate) mod client;
pub(crate) mod decompress;
mod demo_hosts;
mod failure;
pub(crate) mod fetch;
pub(crate) mod guard;
mod headers;
mod hosts;
mod redirects;
pub(crate) mod robots;
pub(crate) mod sitemap;
pub(crate) mod tags;
mod urls;

pub(crate) use charset::{declared_charset, decode, decode_file, decode_html, encoding_of_html};
pub(crate) use demo_hosts::{DEMO_DOMAIN, DEMO_NEWS_NOTICE, is_demo};
pub(crate) use failure::cause_of;
pub(crate) use headers::{Headers, Validators, header_text};
pub(crate) use hosts::{HostPattern, domain_of, host_name, is_loopback, server_name, typed_host, without_www};
pub(crate) use redirects::{MAX_REDIRECTS, end_of_redirects};
pub(crate) use urls::{host_of, is_http, normalise_escapes, resolve, resolve_in, url_hash, url_key, web_link};

/// The name by which robots.txt and robots tags address us.
pub(crate) const PRODUCT_TOKEN: &str = "wordloom";
pub(crate) const USER_AGENT: &str = concat!("wordloom/", env!("CARGO_PKG_VERSION"));
