//! What every HTTP client of ours has: our name, and the patience of curl with servers as they are.

use hyper_util::client::proxy::matcher::Matcher;
use reqwest::{Client, ClientBuilder, Response};
use url::Url;

use super::guard::proxy_variables;
use super::hosts::is_loopback;

pub(crate) const SOCKS_PROXY: &str = "ALL_PROXY or the like names a SOCKS proxy, and wordloom needs an HTTP one; change it, or list the host in NO_PROXY";

pub(crate) fn builder() -> ClientBuilder {
    Client::builder()
        .user_agent(super::USER_AGENT)
        .http1_allow_obsolete_multiline_headers_in_responses(true)
        .http1_allow_spaces_after_header_name_in_responses(true)
        .http1_ignore_invalid_headers_in_responses(true)
        .http2_max_header_list_size(512 << 10)
}

/// Whether a body that ended in this error is whole. One that has no length ends when its connection does, and many servers
/// close TLS without a word.
pub(crate) fn is_normal_end(response: &Response, error: &reqwest::Error) -> bool {
    let has_length = ["content-length", "transfer-encoding"].iter().any(|name| response.headers().contains_key(*name));
    let mut causes = std::iter::successors(std::error::Error::source(error), |cause| cause.source());
    let is_closed = causes.any(|cause| {
        cause.downcast_ref::<std::io::Error>().is_some_and(|own| own.kind() == std::io::ErrorKind::UnexpectedEof)
    });
    is_closed && !has_length && response.version() <= reqwest::Version::HTTP_11
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Route {
    Direct,
    Proxy,
    /// We cannot take it, and must not go round it.
    Socks,
}

/// Those that the environment names.
#[derive(Default)]
pub(crate) struct Proxies(Option<Matcher>);

impl Proxies {
    pub(crate) fn from_environment() -> Self {
        Self((!proxy_variables().is_empty()).then(Matcher::from_env))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn route(&self, url: &Url) -> Route {
        let proxy = self.0.as_ref().and_then(|matcher| matcher.intercept(&url.as_str().parse().ok()?));
        match proxy.map(|own| own.uri().scheme_str().is_some_and(|scheme| scheme.starts_with("socks"))) {
            Some(false) => Route::Proxy,
            Some(true) if !is_loopback(url) => Route::Socks,
            _ => Route::Direct,
        }
    }
}
