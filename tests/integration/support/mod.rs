mod site;
mod workspace;

pub(crate) use site::{Answer, Request, Site, chain, gzip, page};
pub(crate) use workspace::{Outcome, Workspace, all_tables, stderr_until, wait_until};
