//! Sites' own search pages: how a page names them, and the URLs that ask them.

mod discovery;
mod forms;
mod template;

pub(crate) use discovery::{Found, of_page};
pub(crate) use template::{Template, is_same_site};
