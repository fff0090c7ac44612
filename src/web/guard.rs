//! Keeps requests off private, loopback and link-local addresses, unless the user named the host.
//!
//! The guard is the client's resolver, so the address that is judged is the one that is dialled.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

use super::HostPattern;

pub(crate) const PRIVATE_ADDRESS: &str = "a private address, which needs --allow-host";

#[derive(Debug)]
pub(super) struct Refusal;

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(PRIVATE_ADDRESS)
    }
}

impl std::error::Error for Refusal {}

type Failure = Box<dyn std::error::Error + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Guard {
    allowed: Arc<[HostPattern]>,
    /// Names that are not looked up. Port 0 stands for the URL's.
    fixed: Arc<[(HostPattern, SocketAddr)]>,
}

impl Guard {
    pub(crate) fn new(allowed: Vec<HostPattern>, fixed: Vec<(HostPattern, SocketAddr)>) -> Self {
        Self { allowed: allowed.into(), fixed: fixed.into() }
    }

    /// For a URL that names an address, which no resolver sees.
    pub(crate) fn refuses_outright(&self, url: &Url) -> bool {
        match url.host() {
            Some(Host::Ipv4(address)) => !self.permits("", address.into()),
            Some(Host::Ipv6(address)) => !self.permits("", address.into()),
            _ => false,
        }
    }

    /// For a request that a proxy will resolve. A name that only the proxy knows is the proxy's to judge.
    pub(crate) async fn refuses_by_name(&self, host: &str) -> bool {
        self.addresses(host).await.is_err_and(|error| error.is::<Refusal>())
    }

    fn fixed_address(&self, host: &str) -> Option<SocketAddr> {
        self.fixed.iter().find(|(pattern, _)| pattern.matches(host)).map(|(_, address)| *address)
    }

    fn permits(&self, host: &str, address: IpAddr) -> bool {
        is_public(address) || self.allowed.iter().any(|pattern| pattern.matches(host) || pattern.covers(address))
    }

    async fn addresses(&self, host: &str) -> Result<Vec<SocketAddr>, Failure> {
        let mut found: Vec<SocketAddr> = match self.fixed_address(host) {
            Some(address) => vec![address],
            None => tokio::net::lookup_host((host, 0)).await?.collect(),
        };
        let had_any = !found.is_empty();
        found.retain(|address| self.permits(host, address.ip()));
        if had_any && found.is_empty() { Err(Refusal.into()) } else { Ok(found) }
    }
}

impl Resolve for Guard {
    fn resolve(&self, name: Name) -> Resolving {
        let guard = self.clone();
        Box::pin(async move { Ok(Box::new(guard.addresses(name.as_str()).await?.into_iter()) as Addrs) })
    }
}

/// The values and names of the proxy variables that are set.
pub(crate) fn proxy_variables() -> Vec<(String, String)> {
    let names =
        ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].into_iter().flat_map(|name| [name.to_owned(), name.to_lowercase()]);
    names.filter_map(|name| Some((std::env::var(&name).ok()?, name))).collect()
}

pub(crate) fn proxy_hosts() -> impl Iterator<Item = HostPattern> {
    proxy_variables().into_iter().filter_map(|(address, _)| address.parse().ok())
}

fn is_public(address: IpAddr) -> bool {
    let inner = |high: u16, low: u16| is_public(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into());
    match address {
        IpAddr::V4(address) => !matches!(
            address.octets(),
            [0 | 10 | 127 | 224.., ..]
                | [100, 64..128, ..]
                | [169, 254, ..]
                | [172, 16..32, ..]
                | [192, 168, ..]
                | [192, 0, 0, _]
                | [198, 18 | 19, ..]
        ),
        IpAddr::V6(address) => match address.segments() {
            // Mapped, translated and 6to4 addresses lead to the IPv4 address inside them.
            [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                inner(high, low)
            }
            [first, ..] => matches!(first, 0x2000..0x4000),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // Nothing here opens a connection or asks a name server.
    #[test]
    fn every_spelling_of_a_private_address_is_refused() {
        let guard = Guard::new(vec!["10.9.0.0/16".parse().unwrap()], Vec::new());
        let refuses = |host: &str| guard.refuses_outright(&format!("http://{host}/").parse().unwrap());
        let private = "127.0.0.1 2130706433 0x7f.1 0 10.1.1.1 172.31.0.1 192.168.1.1 169.254.1.1 100.64.0.1 \
            [::1] [::] [fe80::1] [fd00::1] [::ffff:10.1.1.1] [64:ff9b::a01:101] [2002:7f00:1::]";
        private.split(' ').for_each(|host| assert!(refuses(host), "{host}"));
        "10.9.1.1 172.32.0.1 203.0.113.7 [2001:db8::1]".split(' ').for_each(|host| assert!(!refuses(host), "{host}"));
    }

    #[tokio::test]
    async fn a_name_is_judged_by_its_address() {
        let fixed = [("*.inside.test", "10.1.1.1:0"), ("outside.test", "203.0.113.7:0")];
        let fixed = fixed.map(|(name, address)| (name.parse().unwrap(), address.parse().unwrap()));
        let guard = Guard::new(vec!["wiki.inside.test".parse().unwrap()], fixed.into());
        assert!(guard.refuses_by_name("mail.inside.test").await);
        assert!(!guard.refuses_by_name("wiki.inside.test").await && !guard.refuses_by_name("outside.test").await);
    }
}
