//! The values of `--resolve` and `--header`.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use anyhow::Result;
use reqwest::header::{HeaderName, HeaderValue};
use url::Url;

use crate::base::error::wrong_call;
use crate::crawler::settings::HostHeader;
use crate::web::{HostPattern, host_name};

/// Without a port of its own, the address takes the URL's.
#[derive(Clone, Debug)]
pub(super) struct FixedAddress(pub(super) HostPattern, pub(super) SocketAddr);

impl FromStr for FixedAddress {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = || format!("`{text}` is not a host and its address; write one like example.org=192.0.2.1");
        let (host, address) = text.split_once('=').ok_or_else(wrong)?;
        let address = address.parse().or_else(|_| address.parse::<IpAddr>().map(|ip| SocketAddr::new(ip, 0)));
        Ok(Self(host.parse()?, address.map_err(|_| wrong())?))
    }
}

impl HostHeader {
    /// No message quotes the text, since people put the secret itself in it.
    pub(super) fn load(text: &str) -> Result<Self> {
        let parts = text.split_once('=').and_then(|(place, variable)| {
            let (host, name) = place.rsplit_once(':')?;
            let url = Url::parse(&format!("none://{}", host.trim())).ok().filter(|url| url.path().is_empty())?;
            let host =
                Url::parse(&format!("http://{}", url.host_str()?)).ok().filter(|_| !host.contains(['*', '@']))?;
            Some((host_name(&host).to_owned(), url.port(), name.trim().parse::<HeaderName>().ok()?, variable))
        });
        let (host, port, name, variable) = parts.ok_or_else(|| {
            wrong_call("write a header as HOST:NAME=VARIABLE, like example.org:Authorization=API_TOKEN")
        })?;
        let problem = |what: &str| wrong_call(format!("the variable for the header `{name}` of {host} {what}"));
        let value = std::env::vars_os().find(|(own, value)| own == variable.trim() && !value.is_empty());
        let (_, value) = value.ok_or_else(|| problem("is not set. Give its name after `=`, and export the value"))?;
        let value = HeaderValue::from_bytes(value.as_encoded_bytes().trim_ascii());
        let mut value = value.map_err(|_| problem("is not one line of text; correct it"))?;
        value.set_sensitive(true);
        Ok(Self { host, port, name, value })
    }
}
