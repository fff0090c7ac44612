//! The built binary, driven as a user drives it, against servers on loopback.

mod ask;
mod counts;
mod crawl;
mod determinism;
mod extract;
mod graph;
mod import;
mod manual;
mod scores;
mod services;
mod stores;
mod support;
mod words;
