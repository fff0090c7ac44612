//! Fetching with good manners: the crawl's loop, and a client for jobs that name each URL themselves.

mod crawl;
mod fetcher;
mod frontier;
mod health;
mod journal;
mod owed_pauses;
mod planner;
mod polite_client;
mod politeness;
mod queue;
mod render;
mod resume;
mod scope;
mod secrets;
pub(crate) mod seeds;
pub(crate) mod settings;
mod shards;
mod summary;
mod traps;

pub(crate) use crawl::{Crawl, Crawled};
pub(crate) use fetcher::Fetcher;
pub(crate) use polite_client::{Delivery, PoliteClient};
pub(crate) use scope::Scope;
pub(crate) use summary::ShowRows;
