//! The commands that read a store and change nothing in it.

pub(crate) mod communities;
pub(crate) mod inspect;
mod lookup;
pub(crate) mod relate;
pub(crate) mod related;
pub(crate) mod sql;
pub(crate) mod status;
pub(crate) mod why;
