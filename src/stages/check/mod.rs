//! `check`: reads every file of a store, and with --repair puts right what takes no job to rebuild.

mod audit;
mod fetches;
mod finding;
mod mend;
mod quarantine;

pub(crate) use audit::{Audit, audit};
pub(crate) use finding::{Finding, Outcome, Problem, rows};
pub(crate) use mend::mend;
pub(crate) use quarantine::quarantine;
