//! News from feeds and sites, by the same crawler and into the same store.

pub(crate) mod build;
mod clusters;
mod history;
mod index;
mod items;
mod list;
pub(crate) mod poll;
mod round;
pub(crate) mod settings;
mod story_ids;
mod vectors;
