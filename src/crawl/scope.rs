//! Which URLs belong to a crawl.

use std::collections::HashSet;

use url::Url;

use crate::settings::ScopeKind;

pub(super) struct Scope {
    kind: ScopeKind,
    sites: HashSet<String>,
}

impl Scope {
    pub(super) fn new(kind: ScopeKind, seeds: &[Url]) -> Self {
        Self { kind, sites: seeds.iter().map(|seed| site(kind, seed)).collect() }
    }

    pub(super) fn contains(&self, url: &Url) -> bool {
        matches!(url.scheme(), "http" | "https") && self.sites.contains(&site(self.kind, url))
    }
}

/// What two URLs must share to be in one scope.
fn site(kind: ScopeKind, url: &Url) -> String {
    let host = url.host_str().unwrap_or("").trim_end_matches('.');
    match kind {
        // A site moves between http and https, and to and from `www.`, without becoming another.
        ScopeKind::Host => format!("{}:{}", host.strip_prefix("www.").unwrap_or(host), url.port().unwrap_or(0)),
        ScopeKind::Domain => url.domain().and_then(|_| psl::domain_str(host)).unwrap_or(host).to_owned(),
        ScopeKind::Web => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inside(kind: ScopeKind, seed: &str, url: &str) -> bool {
        Scope::new(kind, &[seed.parse().unwrap()]).contains(&url.parse().unwrap())
    }

    #[test]
    fn each_scope_is_wider_than_the_last() {
        let reach = |url| {
            [ScopeKind::Host, ScopeKind::Domain, ScopeKind::Web].map(|kind| inside(kind, "http://shop.co.uk/", url))
        };
        assert_eq!(reach("https://www.shop.co.uk/a"), [true, true, true]);
        assert_eq!(reach("http://shop.co.uk:8080/"), [false, true, true]);
        assert_eq!(reach("http://blog.shop.co.uk/"), [false, true, true]);
        assert_eq!(reach("http://other.co.uk/"), [false, false, true]);
        assert_eq!(reach("ftp://shop.co.uk/"), [false, false, false]);
    }

    #[test]
    fn addresses_have_no_registered_domain() {
        assert!(!inside(ScopeKind::Domain, "http://127.0.0.1/", "http://127.1.0.1/"));
    }
}
