//! The commands that read a store and change nothing in it.

pub(crate) mod absence;
pub(crate) mod change;
pub(crate) mod communities;
pub(crate) mod corpus;
pub(crate) mod evidence;
pub(crate) mod explain;
pub(crate) mod inspect;
mod keyphrases;
pub(crate) mod lookup;
pub(crate) mod pair_scores;
pub(crate) mod profile;
pub(crate) mod related;
pub(crate) mod search;
pub(crate) mod selection;
pub(crate) mod senses;
pub(crate) mod similar;
pub(crate) mod sources;
pub(crate) mod sql;
pub(crate) mod status;
mod table_functions;
pub(crate) mod templates;
pub(crate) mod top_stories;
pub(crate) mod why;
