//! Host names, their registered domains, and the patterns by which users name them.

use std::net::IpAddr;
use std::str::FromStr;

use ipnet::IpNet;
use url::{Host, Url};

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// Without the dot that may end it.
pub(crate) fn host_name(url: &Url) -> &str {
    url.host_str().unwrap_or("").trim_end_matches('.')
}

/// A host and its `www.` are one server to be polite to.
pub(crate) fn server_name(url: &Url) -> &str {
    without_www(host_name(url))
}

/// An address, or a name with no registered domain, is its own.
pub(crate) fn domain_of(url: &Url) -> &str {
    url.domain().and_then(|_| psl::domain_str(host_name(url))).unwrap_or(host_name(url))
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum HostPattern {
    /// With or without `www.`.
    Name(String),
    /// `*.example.org` is that name and every one below it.
    Below(String),
    Addresses(IpNet),
}

impl HostPattern {
    pub(crate) fn of(url: &Url) -> Option<Self> {
        Some(match url.host()? {
            Host::Domain(_) => Self::Name(without_www(host_name(url)).to_owned()),
            Host::Ipv4(address) => Self::Addresses(IpAddr::from(address).into()),
            Host::Ipv6(address) => Self::Addresses(IpAddr::from(address).into()),
        })
    }

    /// `host` is as a URL has it.
    pub(crate) fn matches(&self, host: &str) -> bool {
        let host = host.trim_end_matches('.');
        match self {
            Self::Name(name) => without_www(host) == name,
            Self::Below(name) => host.strip_suffix(name).is_some_and(|head| head.is_empty() || head.ends_with('.')),
            Self::Addresses(_) => host.trim_matches(['[', ']']).parse().is_ok_and(|address| self.covers(address)),
        }
    }

    pub(crate) fn covers(&self, address: IpAddr) -> bool {
        matches!(self, Self::Addresses(range) if range.contains(&address))
    }
}

/// A host or a URL as a user types it, as `articles.source` has it.
pub(crate) fn typed_host(typed: &str) -> String {
    let rest = typed.split_once("://").map_or(typed, |(_, rest)| rest).trim();
    Url::parse(&format!("http://{rest}")).map_or_else(|_| rest.to_lowercase(), |url| server_name(&url).to_owned())
}

pub(crate) fn without_www(host: &str) -> &str {
    host.strip_prefix("www.").filter(|rest| rest.contains('.')).unwrap_or(host)
}

impl std::fmt::Display for HostPattern {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Name(name) => formatter.write_str(name),
            Self::Below(name) => write!(formatter, "*.{name}"),
            Self::Addresses(range) => range.fmt(formatter),
        }
    }
}

impl FromStr for HostPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if let Some(range) = text.parse().ok().or_else(|| text.parse::<IpAddr>().ok().map(IpNet::from)) {
            return Ok(Self::Addresses(range));
        }
        let name = text.split_once("://").map_or(text, |(_, rest)| rest);
        let url = Url::parse(&format!("http://{}", name.trim_start_matches("*.")));
        let url = url.ok().filter(|url| url.path() == "/" && !host_name(url).contains(['*', ',', ';']));
        let pattern = match name.starts_with("*.") {
            true => url.map(|url| Self::Below(host_name(&url).to_owned())),
            false => url.as_ref().and_then(Self::of),
        };
        pattern
            .ok_or_else(|| format!("`{text}` is not a host; write one like example.org, *.example.org or 10.0.0.0/8"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_may_be_typed_as_a_url() {
        for typed in ["WWW.Example.org", " https://www.example.org./news ", "example.org:8080"] {
            assert_eq!(typed_host(typed), "example.org");
        }
        assert_eq!(typed_host("bücher.example"), "xn--bcher-kva.example");
    }

    #[test]
    fn a_pattern_is_a_name_a_domain_or_a_range() {
        let hosts = ["example.org", "www.example.org.", "a.example.org", "badexample.org", "10.1.2.3"];
        let matches = |pattern: &str| hosts.map(|host| u8::from(pattern.parse::<HostPattern>().unwrap().matches(host)));
        assert_eq!(matches("https://Example.org/"), [1, 1, 0, 0, 0]);
        assert_eq!(matches("*.example.org"), [1, 1, 1, 0, 0]);
        assert_eq!(matches("10.0.0.0/8"), [0, 0, 0, 0, 1]);
        assert!(["*", "example.org/docs", "a,b", ""].iter().all(|text| text.parse::<HostPattern>().is_err()));
    }
}
