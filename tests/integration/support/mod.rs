mod site;
mod workspace;

pub(crate) use site::{Answer, Site, page};
pub(crate) use workspace::{Outcome, Workspace, wait_until};
