//! The commands that read a store and change nothing in it.

pub(crate) mod inspect;
pub(crate) mod related;
pub(crate) mod sql;
pub(crate) mod status;
