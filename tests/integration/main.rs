//! The built binary, driven as a user drives it, against servers on loopback.

mod ask;
mod counts;
mod crawl;
mod extract;
mod graph;
mod import;
mod manual;
mod services;
mod stores;
mod support;
