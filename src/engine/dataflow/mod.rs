//! Folders of SQL files as a job: each file is a step, and the tables that it names are its inputs.

mod job;
mod run;
mod step;

pub(crate) use job::Job;
pub(crate) use run::Run;
pub(crate) use step::Step;
