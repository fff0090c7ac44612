//! JSON Feed, versions 1 and 1.1.

use serde_json::Value;
use url::Url;

use super::{Feed, Item, html_of_text, names_a_part, web_address, worded};
use crate::parse::dates;

pub(super) fn parse(url: &Url, text: &str) -> Option<Feed> {
    // Line breaks inside strings are a common slip, and elsewhere they mean nothing.
    let feed: Value =
        serde_json::from_str(text).or_else(|_| serde_json::from_str(&text.replace(['\n', '\r', '\t'], " "))).ok()?;
    let words = |value: &Value| value.as_str().and_then(worded);
    let author = |own: &Value| words(&own["authors"][0]["name"]).or_else(|| words(&own["author"]["name"]));
    let item = |item: &Value| {
        let first = |names: [&str; 2]| {
            names.into_iter().find_map(|name| item[name].as_str().filter(|text| !text.trim().is_empty()))
        };
        let html = item["content_html"].as_str().filter(|html| !html.trim().is_empty()).map(str::to_owned);
        Item {
            id: words(&item["id"]).or_else(|| item["id"].as_number().map(ToString::to_string)),
            url: first(["url", "external_url"]).and_then(|link| web_address(url, link)),
            is_part: first(["url", "external_url"]).is_some_and(names_a_part),
            title: words(&item["title"]),
            html: html.or_else(|| first(["content_text", "summary"]).map(html_of_text)),
            author: author(item).or_else(|| author(&feed)),
            published: item["date_published"].as_str().and_then(dates::parse_on_the_web),
            updated: item["date_modified"].as_str().and_then(dates::parse_on_the_web),
            picture: first(["image", "banner_image"]).and_then(|link| web_address(url, link)),
        }
    };
    feed["version"].as_str().filter(|version| version.contains("jsonfeed.org"))?;
    let items = feed["items"].as_array().into_iter().flatten().filter(|item| item.is_object()).map(item).collect();
    Some(Feed { title: words(&feed["title"]), language: words(&feed["language"]), items, is_damaged: false })
}
