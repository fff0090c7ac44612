mod corpora;
mod explorer;
mod site;
mod workspace;

pub(crate) use corpora::{HOSTILE_WORDS, with_hostile_graph, with_months};
pub(crate) use explorer::Explorer;
pub(crate) use site::{Answer, Request, Site, chain, gzip, page, zipped};
pub(crate) use workspace::{Outcome, Workspace, all_tables, stderr_until, wait_until};
