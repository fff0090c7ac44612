//! Response headers, in the order they came.

use reqwest::header::{HeaderName, IF_MODIFIED_SINCE, IF_NONE_MATCH};
use serde::{Deserialize, Serialize};

/// What makes the next request for a URL conditional.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Validators {
    etag: Option<Box<str>>,
    last_modified: Option<Box<str>>,
}

impl Validators {
    /// The request's headers.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = (HeaderName, &str)> {
        let both = [(IF_NONE_MATCH, &self.etag), (IF_MODIFIED_SINCE, &self.last_modified)];
        both.into_iter().filter_map(|(name, value)| Some((name, value.as_deref()?)))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Headers(Vec<(String, String)>);

impl Headers {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub(crate) fn all(&self, name: &'static str) -> impl Iterator<Item = &str> {
        self.iter().filter(move |(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub(crate) fn get(&self, name: &'static str) -> Option<&str> {
        self.all(name).next()
    }

    pub(crate) fn validators(&self) -> Validators {
        Validators { etag: self.get("etag").map(Box::from), last_modified: self.get("last-modified").map(Box::from) }
    }

    /// The target of `Link: <…>; rel=canonical`.
    pub(crate) fn canonical(&self) -> Option<&str> {
        let links = self.all("link").flat_map(|value| value.split('<')).filter_map(|link| link.split_once('>'));
        let is_canonical =
            |parameters: &str| parameters.to_lowercase().replace([' ', '"'], "").contains("rel=canonical");
        links.filter(|(_, parameters)| is_canonical(parameters)).map(|(target, _)| target).next()
    }

    /// `Content-Type` in lower case, without its parameters.
    pub(crate) fn media_type(&self) -> Option<String> {
        let media_type = self.get("content-type")?.split([';', ',']).next()?.trim();
        media_type.contains('/').then(|| media_type.to_ascii_lowercase())
    }
}

/// Header bytes are UTF-8 in practice, or else Latin-1 by the standard.
pub(crate) fn header_text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect())
}

impl<N: Into<String>, V: Into<String>> FromIterator<(N, V)> for Headers {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}
