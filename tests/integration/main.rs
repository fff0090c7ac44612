//! The built binary, driven as a user drives it, against servers on loopback.

mod archives;
mod ask;
mod counts;
mod crawl;
mod determinism;
mod extract;
mod freshness;
mod graph;
mod import;
mod manual;
mod memory;
mod politeness;
mod scores;
mod services;
mod stores;
mod support;
mod survival;
mod web;
mod words;
