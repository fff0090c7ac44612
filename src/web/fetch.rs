//! One fetch, imported page or feed item: a row of `pages`, `robots`, `sitemaps`, `feeds`, `items` or `images`.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::{Headers, decompress, resolve, url_key};

/// The `error` of a page that asks for proof of a human, or says that the site is down. `sql/1_extract/responses.sql` knows it too.
pub(crate) const CHALLENGE: &str = "a challenge or error page";
pub(crate) const CUT_CONNECTION: &str = "connection cut in the body";
pub(crate) const SLOW_BODY: &str = "timed out in the body";

/// The header in which an item names the source that it came from.
pub(crate) const SOURCE_HEADER: &str = "source";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    #[default]
    Page,
    Robots,
    Sitemap,
    SitemapIndex,
    /// A source of news: its feed or its home page.
    Feed,
    Item,
    Image,
}

impl Kind {
    pub(crate) const ALL: [Self; 7] =
        [Self::Page, Self::Robots, Self::Sitemap, Self::SitemapIndex, Self::Feed, Self::Item, Self::Image];
    /// One for each table.
    pub(crate) const TABLES: [Self; 6] = [Self::Page, Self::Robots, Self::Sitemap, Self::Feed, Self::Item, Self::Image];
    /// The tables that a crawl's frontier follows from.
    pub(crate) const CRAWLED: [Self; 3] = [Self::Page, Self::Robots, Self::Sitemap];

    pub(crate) fn name(self) -> &'static str {
        ["page", "robots", "sitemap", "sitemap index", "feed", "item", "image"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    /// Of the text without numbers and without the words of its own URL.
    pub(crate) wording: u32,
    /// Of the text and the links, without what looks like a session id.
    pub(crate) exact: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Fetch {
    pub(crate) url: String,
    pub(crate) kind: Kind,
    /// Microseconds since 1970.
    pub(crate) time: i64,
    pub(crate) status: Option<u16>,
    pub(crate) error: Option<String>,
    pub(crate) headers: Headers,
    pub(crate) body: Option<Vec<u8>>,
    pub(crate) redirect_to: Option<String>,
    pub(crate) truncated: bool,
    pub(crate) depth: Option<u32>,
    pub(crate) outlinks: Vec<String>,
    pub(crate) fingerprint: Option<Fingerprint>,
}

impl Fetch {
    /// A fetch that starts now. No two get the same time, so "the newest" is never a tie.
    pub(crate) fn begin(url: impl Into<String>) -> Self {
        static LAST: AtomicI64 = AtomicI64::new(0);
        let now = chrono::Utc::now().timestamp_micros();
        let later = |last: i64| now.max(last + 1);
        let last = LAST.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |last| Some(later(last)));
        Self { url: url.into(), time: later(last.unwrap_or(0)), ..Self::default() }
    }

    /// Takes an answer's status and headers, and the redirect that they make.
    pub(crate) fn set_head(&mut self, status: u16, headers: Headers) {
        if matches!(status, 301..=303 | 307 | 308) {
            let target = headers.get("location").and_then(|target| resolve(&self.url.parse().ok()?, target));
            self.redirect_to = target.map(String::from);
            self.error = self.redirect_to.is_none().then(|| "redirect with no http or https target".to_owned());
        }
        (self.status, self.headers) = (Some(status), headers);
    }

    /// Takes a body as it was sent, of which more than `max_body` bytes mean that there was more.
    pub(crate) fn set_body(&mut self, sent: Vec<u8>, max_body: usize) {
        let is_cut = sent.len() > max_body || self.truncated;
        let decoded = decompress::decompress(sent, self.headers.get("content-encoding").unwrap_or(""), max_body);
        if decoded.damaged && !is_cut {
            self.error.get_or_insert_with(|| "compressed body is damaged".to_owned());
        }
        (self.truncated, self.body) = (is_cut || decoded.over_cap || decoded.damaged, Some(decoded.bytes));
    }

    pub(crate) fn succeeded(&self) -> bool {
        matches!(self.status, Some(200..300))
    }

    /// Whether it says what is at its URL, as a row of `sql/1_extract/responses.sql` does.
    pub(crate) fn is_answer(&self) -> bool {
        match &self.redirect_to {
            Some(target) => url_key(target) != url_key(&self.url),
            None => matches!(self.status, Some(200..300 | 404 | 410)) && self.error.as_deref() != Some(CHALLENGE),
        }
    }

    /// What is wrong with a fetch that failed.
    pub(crate) fn problem(&self) -> String {
        self.error.clone().unwrap_or_else(|| format!("HTTP {}", self.status.unwrap_or_default()))
    }

    pub(crate) fn age(&self) -> Duration {
        Duration::from_micros(chrono::Utc::now().timestamp_micros().saturating_sub(self.time).max(0) as u64)
    }

    /// The pause that a busy host asks for, from the time of the fetch.
    pub(crate) fn retry_after(&self) -> Option<Duration> {
        self.headers.retry_after(self.time / 1_000_000).filter(|_| self.status >= Some(400))
    }

    pub(crate) fn digest(&self) -> Option<String> {
        self.body.as_deref().map(digest)
    }
}

pub(crate) fn digest(bytes: &[u8]) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(bytes)))
}
