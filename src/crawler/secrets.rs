//! The user's headers: which requests get them, and how they are kept out of the store.

use reqwest::header::HeaderMap;
use url::Url;

use crate::crawler::settings::HostHeader;
use crate::web::fetch::Fetch;
use crate::web::host_name;

const REDACTED: &str = "[redacted]";
/// A shorter value, such as a language, is no secret, and would be found in ordinary text.
const SHORTEST_SECRET: usize = 8;

/// Each header, and the schemes and ports of its host that get it.
pub(super) struct Secrets(Vec<(HostHeader, Vec<(String, u16)>)>);

impl Secrets {
    /// A header goes out in the clear only where the user seeded plain http, and to no port that they did not name.
    pub(super) fn new(headers: &[HostHeader], seeds: &[Url]) -> Self {
        let places = |header: &HostHeader| {
            let own = seeds.iter().filter(|seed| host_name(seed) == header.host);
            let seeded = own.filter_map(|seed| Some((seed.scheme().to_owned(), seed.port_or_known_default()?)));
            let secure = ("https".to_owned(), header.port.unwrap_or(443));
            seeded.chain([secure]).filter(|(_, port)| header.port.is_none_or(|own| own == *port)).collect()
        };
        Self(headers.iter().map(|header| (header.clone(), places(header))).collect())
    }

    pub(super) fn headers_for(&self, url: &Url) -> HeaderMap {
        let is_here =
            |(scheme, port): &(String, u16)| url.scheme() == scheme && url.port_or_known_default() == Some(*port);
        let own = self.0.iter().filter(|(header, places)| header.host == host_name(url) && places.iter().any(is_here));
        own.map(|(header, _)| (header.name.clone(), header.value.clone())).collect()
    }

    /// A server may repeat what it was sent, and its cookies are as good as the secret that earned them.
    pub(super) fn scrub(&self, url: &Url, row: &mut Fetch) {
        let sent = self.headers_for(url);
        if sent.is_empty() {
            return;
        }
        // A value such as `Bearer abc` or `a=b; c=d` may come back whole or in part.
        let parts = sent.values().flat_map(|value| {
            let inner = value.as_bytes().split(|byte| b"; ".contains(byte));
            let inner = inner.flat_map(|part| [part].into_iter().chain(part.splitn(2, |byte| *byte == b'=').nth(1)));
            [value.as_bytes()].into_iter().chain(inner)
        });
        let secrets: Vec<&[u8]> = parts.filter(|part| part.len() >= SHORTEST_SECRET).collect();
        let clean = |bytes: &[u8]| secrets.iter().fold(bytes.to_vec(), |bytes, secret| without(&bytes, secret));
        let clean_text = |text: &str| String::from_utf8_lossy(&clean(text.as_bytes())).into_owned();
        let header = |(name, value): (&str, &str)| {
            let is_secret = name == "set-cookie" || sent.contains_key(name);
            (name.to_owned(), if is_secret { REDACTED.to_owned() } else { clean_text(value) })
        };
        row.headers = row.headers.iter().map(header).collect();
        row.redirect_to = row.redirect_to.as_deref().map(clean_text);
        row.body = row.body.as_deref().map(clean);
    }
}

fn without(bytes: &[u8], secret: &[u8]) -> Vec<u8> {
    let (mut clean, mut start) = (Vec::with_capacity(bytes.len()), 0);
    for at in memchr::memmem::find_iter(bytes, secret) {
        clean.extend([&bytes[start..at], REDACTED.as_bytes()].concat());
        start = at + secret.len();
    }
    clean.extend_from_slice(&bytes[start..]);
    clean
}
