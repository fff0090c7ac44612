//! The built binary, driven as a user drives it, against servers on loopback.

mod archives;
mod ask;
mod change;
mod counts;
mod crawl;
mod determinism;
mod draw;
mod export;
mod extract;
mod freshness;
mod graph;
mod import;
mod manual;
mod memory;
mod politeness;
mod poll;
mod scores;
mod serve;
mod services;
mod stores;
mod stories;
mod support;
mod survival;
mod time;
mod web;
mod words;
