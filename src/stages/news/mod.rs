//! News from feeds and sites, by the same crawler and into the same store.

pub(crate) mod build;
mod clusters;
mod embeddings;
mod formulas;
mod history;
mod identity;
mod index;
mod items;
mod linkage;
mod list;
pub(crate) mod poll;
mod round;
pub(crate) mod settings;
mod story_ids;
mod translations;
mod vectors;

pub(crate) use items::is_made_up;
