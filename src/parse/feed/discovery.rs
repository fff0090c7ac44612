//! The feeds that a page names.

use scraper::Html;
use url::Url;

use crate::base::error::contain_panic;
use crate::web::tags::has_token;
use crate::web::{self, domain_of};

const FEED_TYPES: [&str; 4] =
    ["application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml"];
const FEED_NAMES: [&str; 9] =
    ["feed", "rss", "atom", "feed.xml", "rss.xml", "atom.xml", "feed.json", "feed.rss", "feed.atom"];

/// The likeliest first: those that its head declares, then its own site's links that look like feeds.
pub(crate) fn feeds_of(url: &Url, html: &str) -> Vec<Url> {
    let parsed = crate::parse::page::is_parsable(html).then(|| contain_panic(|| Html::parse_document(html)));
    let Some(document) = parsed.flatten() else { return Vec::new() };
    let elements =
        || document.root_element().descendent_elements().filter_map(|own| Some((own.value(), own.attr("href")?)));
    let base = elements().find(|(own, _)| own.name() == "base").and_then(|(_, href)| web::resolve(url, href));
    let mut found = Vec::new();
    for (element, href) in elements() {
        let Some(target) = web::resolve(base.as_ref().unwrap_or(url), href) else { continue };
        let kind = element.attr("type").unwrap_or("").trim().to_lowercase();
        let is_declared = FEED_TYPES.contains(&kind.as_str())
            && (element.name() == "a" || has_token(element.attr("rel"), "alternate"));
        let name = target.path().trim_end_matches('/').rsplit('/').next().unwrap_or("").to_lowercase();
        let looks_like_one =
            element.name() == "a" && FEED_NAMES.contains(&name.as_str()) && domain_of(&target) == domain_of(url);
        let is_of_comments =
            format!("{} {}", element.attr("title").unwrap_or(""), target.path()).to_lowercase().contains("comments");
        if (is_declared || looks_like_one) && !is_of_comments && target != *url {
            found.push((!is_declared, target));
        }
    }
    found.sort_by_key(|(is_guess, _)| *is_guess);
    found.into_iter().map(|(_, target)| target).collect()
}
