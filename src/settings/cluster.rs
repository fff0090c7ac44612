//! The options of a cluster's processes, and of the jobs that use one.

use std::net::IpAddr;
use std::num::NonZeroUsize;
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

#[derive(Debug, clap::Args)]
pub(crate) struct SchedulerOptions {
    /// For drivers and executors; 0 takes any free one
    #[arg(long, value_name = "N", default_value = "50050")]
    pub(crate) port: u16,
    /// The address to listen on; 0.0.0.0 is all of this machine's
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    pub(crate) bind: IpAddr,
    /// The name by which executors reach this machine [default: the one of --bind]
    #[arg(long, value_name = "HOST", required_if_eq_any([("bind", "0.0.0.0"), ("bind", "::")]))]
    pub(crate) advertise: Option<String>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct ExecutorOptions {
    /// The scheduler to work for
    #[arg(long, value_name = "HOST:PORT")]
    pub(crate) scheduler: Address,
    /// For the rows that other executors and drivers fetch [default: any free one]
    #[arg(long, value_name = "N", default_value = "0", hide_default_value = true)]
    pub(crate) port: u16,
    /// For the scheduler's orders [default: any free one]
    #[arg(long, value_name = "N", default_value = "0", hide_default_value = true)]
    pub(crate) control_port: u16,
    /// The address to listen on; 0.0.0.0 is all of this machine's
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    pub(crate) bind: IpAddr,
    /// The name by which the others reach this machine [default: the address that it calls from]
    #[arg(long, value_name = "HOST")]
    pub(crate) advertise: Option<String>,
    /// Tasks to run at once [default: the machine's cores, with 250MB each at least]
    #[arg(long, value_name = "N")]
    pub(crate) cores: Option<NonZeroUsize>,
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
