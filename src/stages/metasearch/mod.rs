//! Asks sites' own search pages, and merges their answers. `docs/metasearch.md` has the method.

mod engines;
mod fusion;
mod patterns;
mod requests;
mod round;
mod run;
mod settings;

pub(crate) use fusion::{Hit, Merged, rows};
pub(crate) use run::run;
pub(crate) use settings::MetasearchSettings;
