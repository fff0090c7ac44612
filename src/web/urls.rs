//! Resolves links, and decides when two URLs name one page.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use url::Url;

const TRACKING_PARAMETERS: [&str; 8] = ["gclid", "fbclid", "msclkid", "dclid", "yclid", "mc_cid", "mc_eid", "_ga"];
const SESSION_PARAMETERS: [&str; 9] =
    ["jsessionid", "phpsessid", "aspsessionid", "sessionid", "session_id", "sessid", "oscsid", "cfid", "cftoken"];
/// These also name a story or a sitting, whose ids are short.
const PERHAPS_SESSIONS: [&str; 3] = ["sid", "session", "sess"];
const SHORTEST_SESSION_ID: usize = 16;

/// Each relative link repeats its base, so a long one would make a small page huge.
const MAX_LINK_BYTES: usize = 4_096;

pub(crate) fn host_of(url: &str) -> Option<String> {
    Url::parse(url).ok()?.host_str().map(str::to_owned)
}

/// None for what a browser must not be sent to: an imported record's id may be anything.
pub(crate) fn web_link(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(is_http)
}

pub(crate) fn is_http(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// `url_key` in eight bytes.
pub(crate) fn url_hash(url: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(url_key(url).as_bytes())
}

/// Where a link leads, if that is a page: no fragment, no password, no `javascript:` or `mailto:`.
pub(crate) fn resolve(base: &Url, link: &str) -> Option<Url> {
    resolve_in(base, link, UTF_8)
}

/// As a browser does, it writes the query in the charset of the link's page.
pub(crate) fn resolve_in(base: &Url, link: &str, charset: &'static Encoding) -> Option<Url> {
    let encode: &dyn Fn(&str) -> Cow<'_, [u8]> = &|text| charset.encode(text).0;
    let options = Url::options().base_url(Some(base)).encoding_override((charset != UTF_8).then_some(encode));
    let mut url = options.parse(link.trim()).ok()?;
    let is_page = is_http(&url) || (url.scheme() == base.scheme() && !url.cannot_be_a_base());
    url.set_fragment(None);
    // These fail only for a URL that can have no user.
    let _ = (url.set_username(""), url.set_password(None));
    (is_page && url.as_str().len() <= MAX_LINK_BYTES).then_some(url)
}

/// The same string for every spelling of one page. It is for comparing, never for fetching.
pub(crate) fn url_key(text: &str) -> String {
    let Some(url) = Url::parse(text).ok().filter(|url| !url.cannot_be_a_base()) else { return text.to_owned() };
    let mut key = format!("{}://{}", url.scheme(), url.host_str().unwrap_or("").trim_end_matches('.'));
    if let Some(port) = url.port() {
        key.push_str(&format!(":{port}"));
    }
    // ASP.NET puts its session in a folder: `/(S(id))/page`.
    let is_session = |segment: &&str| segment.starts_with("(S(") && segment.ends_with("))");
    let path = normalise_escapes(url.path());
    let folders = path.matches('/').count();
    for (_, segment) in (1..).zip(path.split('/').skip(1)).filter(|(place, own)| *place == folders || !is_session(own))
    {
        let mut parts = segment.split(';');
        let name = parts.next().unwrap_or("");
        key.push('/');
        key.push_str(name);
        // Bare, `.` and `..` would be resolved if the key were parsed again.
        for parameter in parts.filter(|parameter| !is_noise(parameter) || matches!(name, "." | "..")) {
            key.push(';');
            key.push_str(parameter);
        }
    }
    let query = normalise_escapes(url.query().unwrap_or(""));
    let kept: Vec<&str> = query.split('&').filter(|pair| !pair.is_empty() && !is_noise(pair)).collect();
    if !kept.is_empty() {
        key.push('?');
        key.push_str(&kept.join("&"));
    }
    key
}

fn is_noise(pair: &str) -> bool {
    let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
    let name = name.to_ascii_lowercase();
    name.starts_with("utm_")
        || TRACKING_PARAMETERS.contains(&name.as_str())
        || SESSION_PARAMETERS.contains(&name.as_str())
        || (PERHAPS_SESSIONS.contains(&name.as_str()) && value.len() >= SHORTEST_SESSION_ID)
}

/// Writes each byte one way: `%7e` as `~`, `é` as `%C3%A9`. `/` and `%2F` differ, and stay so.
pub(crate) fn normalise_escapes(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~!(),:@".contains(&byte);
    let is_syntax = |byte: u8| b"/?&=;+*$".contains(&byte);
    let (bytes, mut at, mut normal) = (text.as_bytes(), 0, String::with_capacity(text.len()));
    while let Some(&raw) = bytes.get(at) {
        let digit = |offset: usize| bytes.get(at + offset).and_then(|&byte| char::from(byte).to_digit(16));
        let escaped =
            if raw == b'%' { digit(1).zip(digit(2)).map(|(high, low)| (high * 16 + low) as u8) } else { None };
        let byte = escaped.unwrap_or(raw);
        if is_plain(byte) || (escaped.is_none() && is_syntax(byte)) {
            normal.push(char::from(byte));
        } else {
            normal.push_str(&format!("%{byte:02X}"));
        }
        at += if escaped.is_some() { 3 } else { 1 };
    }
    normal
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn spellings_of_one_page_share_a_key() {
        for (a, b) in [
            ("http://Example.org:80/a#part", "http://example.org/a"),
            ("http://example.org/a?utm_source=x&id=1&gclid=2", "http://example.org/a?id=1"),
            ("http://example.org/a;jsessionid=9F?PHPSESSID=1", "http://example.org/a"),
            ("http://bücher.example/caf%c3%a9", "http://xn--bcher-kva.example/café"),
            ("http://example.org/%7Eme/A_%28b%29%27s", "http://example.org/~me/A_(b)'s"),
        ] {
            assert_eq!(url_key(a), url_key(b));
        }
    }

    #[test]
    fn different_pages_keep_different_keys() {
        for (a, b) in
            [("/a%2Fb", "/a/b"), ("/p?print", "/p"), ("/guide", "/guide/"), ("/?sid=1", "/?sid=2"), ("/A", "/a")]
        {
            assert_ne!(url_key(&format!("http://h{a}")), url_key(&format!("http://h{b}")));
        }
    }

    #[test]
    fn only_links_to_pages_resolve() {
        let base = Url::parse("https://example.org/a/b.html").unwrap();
        assert_eq!(resolve(&base, " x.html#top ").unwrap().as_str(), "https://example.org/a/x.html");
        assert_eq!(resolve(&base, "http://me:secret@other.org").unwrap().as_str(), "http://other.org/");
        for link in ["javascript:alert(1)", "mailto:a@b.c", "file:///etc/passwd", "http://"] {
            assert_eq!(resolve(&base, link), None);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn a_key_is_its_own_key(tail in "([a/?&=;.#é ']|%|%2e|%2F|%25|41|utm_x|jsessionid){0,12}") {
            let key = url_key(&format!("http://example.org/{tail}"));
            prop_assert_eq!(url_key(&key), key);
        }
    }
}
