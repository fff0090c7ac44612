//! The built binary, driven as a user drives it, against servers on loopback.

mod archives;

mod change;
mod chronology;
mod classify;
mod corpus;
mod corrections;
mod counts;
mod crawl;
mod damage;
mod dataflow;
mod determinism;
#[cfg(feature = "models")]
mod downloads;
mod draw;
mod export;
mod extract;
mod freshness;
mod graph;
mod images;
mod import;
mod layers;
mod logging;
mod manual;
mod memory;
mod metasearch;
mod news_search;
#[cfg(feature = "office")]
mod office;
mod politeness;
mod poll;
mod queries;
mod releases;
mod removal;
mod s3;
mod scores;
mod search;
mod senses;
mod serve;
mod servers;
mod services;
mod sites;
mod stores;
mod stories;
mod support;
mod survival;
mod synonyms;
mod tables;
mod templates;
mod terms;
mod time;
mod web;
mod words;
