//! Which URLs belong to a crawl, by the user's settings alone.

use std::collections::HashSet;

use regex::Regex;
use url::Url;

use crate::base::shard::Shard;
use crate::crawler::settings::{CrawlSettings, ScopeKind};
use crate::parse::office;
use crate::web::{self, domain_of, host_name, is_http, is_loopback};

#[derive(Clone, Debug)]
pub(super) struct Visit {
    pub(super) url: Url,
    /// For a sitemap, the indexes above it.
    pub(super) depth: u32,
    pub(super) is_sitemap: bool,
    /// In this run.
    pub(super) failures: u8,
    /// It got its tries back once, as its site was down. It may be what brings the site down.
    pub(super) was_refunded: bool,
}

const MAX_URL_BYTES: usize = 2_048;

#[rustfmt::skip]
const NEVER_PAGES: &[&str] = &[
    "7z", "apk", "avi", "avif", "bmp", "bz2", "css", "deb", "dmg", "docx", "epub", "exe", "flac", "gif", "gz", "ico",
    "iso", "jar", "jpeg", "jpg", "mkv", "mov", "mp3", "mp4", "msi", "ogg", "pdf", "png", "pptx", "rar", "rpm", "svg",
    "tar", "tgz", "tiff", "ttf", "wav", "webm", "webp", "whl", "woff", "woff2", "xlsx", "xz", "zip",
];

pub(super) enum Verdict {
    Fetch,
    Skip(&'static str),
    /// Not worth a line of the summary.
    Ignore,
}

pub(crate) struct Scope {
    kind: ScopeKind,
    /// The seeds' hosts, or their domains.
    homes: HashSet<String>,
    include: Vec<Regex>,
    exclude: Vec<Regex>,
    shard: Shard,
    is_demo: bool,
    /// A sitemap may be on any host; but a copy of a site on this machine names the real site's.
    is_local: bool,
    reads_sitemaps: bool,
    wants_pages: bool,
    pub(super) max_depth: u32,
}

impl Scope {
    pub(crate) fn new(settings: &CrawlSettings, seeds: &[Url]) -> Self {
        Self {
            kind: settings.scope,
            homes: seeds.iter().map(|seed| home(settings.scope, seed)).collect(),
            include: settings.include.clone(),
            exclude: settings.exclude.clone(),
            shard: settings.shard,
            is_demo: settings.demo,
            is_local: seeds.iter().all(is_loopback),
            reads_sitemaps: settings.reads_sitemaps && settings.max_depth > 0,
            wants_pages: !settings.fetches_images,
            max_depth: settings.max_depth,
        }
    }

    /// Whether this shard is the one to fetch the URL, or to say why not.
    pub(super) fn is_own(&self, url: &Url) -> bool {
        self.shard == Shard::WHOLE || self.shard.owns(domain_of(url))
    }

    pub(crate) fn contains(&self, url: &Url) -> bool {
        is_http(url) && (self.kind == ScopeKind::Web || self.homes.contains(&home(self.kind, url)))
    }

    /// The sitemaps of every host on the web would drown the links.
    pub(super) fn reads_sitemaps_of(&self, url: &Url) -> bool {
        self.reads_sitemaps && self.homes.contains(&home(self.kind, url))
    }

    /// A seed, and where it redirects to, needs no `--include`.
    pub(super) fn judge(&self, Visit { url, depth, is_sitemap, .. }: &Visit) -> Verdict {
        let name = url.path().rsplit('/').next().unwrap_or("");
        // A wiki's `File:Map.png` is a page about a picture.
        let extension = name.rsplit_once('.').filter(|_| !name.contains(':')).map(|(_, end)| end.to_ascii_lowercase());
        let matches = |patterns: &[Regex]| patterns.iter().any(|pattern| pattern.is_match(url.as_str()));
        let is_link = *depth > 0 && !is_sitemap;
        Verdict::Skip(match () {
            // The demo's hosts exist only inside its own crawl, and must never be looked up.
            () if web::is_demo(url) && !self.is_demo => return Verdict::Ignore,
            () if !(self.contains(url) || (*is_sitemap && (is_loopback(url) || !self.is_local))) => "out of scope",
            () if url.as_str().len() > MAX_URL_BYTES => "URL too long",
            () if matches(&self.exclude) => "matches --exclude",
            () if is_link && !self.include.is_empty() && !matches(&self.include) => "matches no --include",
            () if is_link && self.wants_pages && extension.is_some_and(|end| is_never_a_page(&end)) => {
                "not HTML, by its extension"
            }
            () => return Verdict::Fetch,
        })
    }
}

fn is_never_a_page(extension: &str) -> bool {
    NEVER_PAGES.contains(&extension) && office::media_type_of(extension).is_none()
}

fn home(kind: ScopeKind, url: &Url) -> String {
    let host = host_name(url);
    match kind {
        ScopeKind::Domain => domain_of(url).to_owned(),
        // A site moves between http and https, and to and from `www.`, without becoming another.
        _ => format!("{}:{}", host.strip_prefix("www.").unwrap_or(host), url.port().unwrap_or(0)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inside(scope: ScopeKind, seed: &str, url: &str) -> bool {
        let settings = CrawlSettings { scope, ..CrawlSettings::for_tests() };
        Scope::new(&settings, &[seed.parse().unwrap()]).contains(&url.parse().unwrap())
    }

    #[test]
    fn each_scope_is_wider_than_the_last() {
        let reach = |url| {
            [ScopeKind::Host, ScopeKind::Domain, ScopeKind::Web].map(|kind| inside(kind, "http://shop.co.uk/", url))
        };
        assert_eq!(reach("https://www.shop.co.uk/a"), [true, true, true]);
        assert_eq!(reach("http://shop.co.uk:8080/"), [false, true, true]);
        assert_eq!(reach("http://blog.shop.co.uk/"), [false, true, true]);
        assert_eq!(reach("http://other.co.uk/"), [false, false, true]);
        assert_eq!(reach("ftp://shop.co.uk/"), [false, false, false]);
    }

    #[test]
    fn addresses_have_no_registered_domain() {
        assert!(!inside(ScopeKind::Domain, "http://127.0.0.1/", "http://127.1.0.1/"));
    }
}
