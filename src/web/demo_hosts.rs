//! The hosts of the built-in demo, which exist only while it runs.

use url::Url;

/// `.test` is reserved, so these names are nobody's.
pub(crate) const DEMO_DOMAIN: &str = ".demo.test";

pub(crate) fn is_demo(url: &Url) -> bool {
    url.host_str().is_some_and(|host| host.ends_with(DEMO_DOMAIN))
}

pub(crate) const DEMO_NEWS_NOTICE: &str = "The demo's news is invented: its outlets, people and events do not exist.";
