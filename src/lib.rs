//! Crawls sites into Parquet and joins their keywords and links into a graph of related words.
//!
//! The interface is the command line and the tables. `docs/architecture.md` maps the modules.

mod ask;
mod change;
mod classify;
mod cli;
mod cluster;
mod crawl;
mod demo;
mod draw;
mod engine;
mod error;
mod export;
mod extract;
mod feed;
mod graph;
mod import;
mod interrupt;
mod leiden;
mod models;
mod news;
mod output;
mod pages;
mod read;
mod report;
mod routine;
mod serve;
mod settings;
mod store;
mod template;
mod text;
mod tidy;
mod varint;
mod warc;
mod web;

pub use cli::run;
