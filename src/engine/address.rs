//! Where a cluster's scheduler listens.

use std::str::FromStr;

/// `HOST:PORT`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Address {
    pub(crate) host: String,
    pub(crate) port: u16,
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bare = text.trim().trim_end_matches('/');
        let bare = ["http://", "df://"].iter().find_map(|scheme| bare.strip_prefix(scheme)).unwrap_or(bare);
        let parse = |(host, port): (&str, &str)| {
            Some(Self {
                host: url::Host::parse(host).ok()?.to_string(),
                port: port.parse().ok().filter(|port| *port > 0)?,
            })
        };
        let wrong = || format!("`{text}` is not a host and a port; write one like 127.0.0.1:50050");
        bare.rsplit_once(':').and_then(parse).ok_or_else(wrong)
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.host, self.port)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_a_host_and_a_port() {
        for (text, shown) in [("Node-1:80", "node-1:80"), (" df://[::1]:50050/", "[::1]:50050")] {
            assert_eq!(text.parse::<Address>().unwrap().to_string(), shown);
        }
        for wrong in ["node", ":80", "node:0", "node:port", "user@node:80"] {
            assert!(wrong.parse::<Address>().is_err(), "{wrong}");
        }
    }
}
