//! Crawls sites into Parquet and joins their keywords and links into a graph of related words.
//!
//! The interface is the command line and the tables. `docs/architecture.md` maps the modules.

// A build without a feature keeps the few items that only the feature uses.
#![cfg_attr(not(all(feature = "cluster", feature = "models")), allow(dead_code, unused_imports))]

mod algo;
mod base;
mod cli;
mod crawler;
mod engine;
mod models;
mod parse;
mod query;
mod render;
mod stages;
mod store;
mod tables;
mod text;
mod udf;
mod web;

pub use cli::run;
