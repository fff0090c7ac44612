//! Response headers, in the order they came.

use std::time::Duration;

use chrono::{DateTime, NaiveDateTime};
use reqwest::header::{HeaderMap, HeaderName, IF_MODIFIED_SINCE, IF_NONE_MATCH};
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
    pub(crate) fn of_response(headers: &HeaderMap) -> Self {
        headers.iter().map(|(name, value)| (name.as_str(), header_text(value.as_bytes()))).collect()
    }

    /// The pause that they ask for, by the server's own clock if it tells that, or else from `now` in seconds.
    pub(crate) fn retry_after(&self, now: i64) -> Option<Duration> {
        let (value, now) = (self.get("retry-after")?.trim(), self.get("date").and_then(http_date).unwrap_or(now));
        let seconds = value.parse().ok().or_else(|| u64::try_from(http_date(value)? - now).ok())?;
        Some(Duration::from_secs(seconds.min(7 * 86_400)))
    }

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

/// Seconds since 1970, from any of HTTP's three forms.
fn http_date(text: &str) -> Option<i64> {
    let older = |format: &&str| Some(NaiveDateTime::parse_from_str(text, format).ok()?.and_utc().timestamp());
    let older = || ["%A, %d-%b-%y %T GMT", "%a, %d-%b-%Y %T GMT", "%a %b %e %T %Y"].iter().find_map(older);
    DateTime::parse_from_rfc2822(text).ok().map(|time| time.timestamp()).or_else(older)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_may_end_at_a_date_in_any_form() {
        for end in ["90", "Sun, 03 Nov 2024 08:01:30 GMT", "Sunday, 03-Nov-24 08:01:30 GMT", "Sun Nov  3 08:01:30 2024"]
        {
            let headers = Headers::from_iter([("Date", "Sun, 03 Nov 2024 08:00:00 GMT"), ("Retry-After", end)]);
            assert_eq!(headers.retry_after(0), Some(Duration::from_secs(90)), "{end}");
        }
    }
}
