//! RSS, Atom and JSON feeds, and where a page says that its feeds are.
//!
//! Feed crates give up on a whole feed for one bad byte or tag, and drop the dates that they do not know.
//! This reader keeps every item that it can make out.

mod discovery;
mod json;
pub(crate) mod opensearch;
pub(crate) mod opml;
mod tree;
mod xml;

use scraper::Html;
use serde::Serialize;
use url::Url;

pub(crate) use discovery::feeds_of;

use crate::base::display::shorten;
use crate::base::error::contain_panic;
use crate::parse::dates::Date;
use crate::text::clean;
use crate::web;

const MAX_ITEMS: usize = 10_000;
/// With its markup, on which the parser can take quadratic time.
const LONGEST_TITLE: usize = 4_000;

#[derive(Debug, Default, Serialize)]
pub(crate) struct Feed {
    pub(crate) title: Option<String>,
    pub(crate) language: Option<String>,
    pub(crate) items: Vec<Item>,
    /// Reading stopped before the end, so items may be missing.
    pub(crate) is_damaged: bool,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Item {
    pub(crate) id: Option<String>,
    /// Its page on the web.
    pub(crate) url: Option<String>,
    pub(crate) title: Option<String>,
    /// Its link names a part of that page, as an entry of a changelog does.
    #[serde(skip)]
    pub(crate) is_part: bool,
    /// Its content, or else its summary.
    pub(crate) html: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) published: Option<Date>,
    pub(crate) updated: Option<Date>,
    pub(crate) picture: Option<String>,
}

impl Item {
    /// The start of its content, as text.
    pub(crate) fn summary(&self) -> String {
        clean(&text_of_html(&self.html.as_deref().unwrap_or("").replace("</p>", " </p>")))
    }
}

/// None if the body is no feed. Its type is not asked, since servers give feeds every type there is.
pub(crate) fn parse(url: &Url, content_type: Option<&str>, body: &[u8]) -> Option<Feed> {
    let read = || {
        let text = decode(body, content_type);
        if text.trim_start().starts_with('{') { json::parse(url, &text) } else { xml::parse(url, &text) }
    };
    let mut feed = contain_panic(read)??;
    feed.items.truncate(MAX_ITEMS);
    let dates = feed.items.iter_mut().filter_map(|item| item.published.as_mut().or(item.updated.as_mut()));
    Date::take_midnights_for_days(dates.collect());
    Some(feed)
}

/// XML may be in UTF-16 without a mark, and XML forbids the control characters that stray into feeds.
fn decode(body: &[u8], content_type: Option<&str>) -> String {
    let text = match body {
        [0, b'<', 0, 1..=255, ..] => encoding_rs::UTF_16BE.decode(body).0,
        [b'<', 0, 1..=255, 0, ..] => encoding_rs::UTF_16LE.decode(body).0,
        _ => web::decode(body, content_type),
    };
    // Text that was once Windows-1252 has its quotes and dashes among the controls.
    let mended = |c: char| match c {
        '\u{80}'..='\u{9f}' => encoding_rs::WINDOWS_1252.decode_without_bom_handling(&[c as u8]).0.chars().next(),
        _ => Some(c),
    };
    text.chars().filter_map(mended).filter(|c| !c.is_control() || c.is_whitespace()).collect()
}

fn worded(text: &str) -> Option<String> {
    Some(clean(text)).filter(|text| !text.is_empty())
}

fn text_of_html(html: &str) -> String {
    let fragment = Html::parse_fragment(&shorten(html, LONGEST_TITLE));
    let is_shown = |node: &ego_tree::NodeRef<scraper::Node>| {
        !node
            .parent()
            .and_then(|parent| parent.value().as_element())
            .is_some_and(|own| matches!(own.name(), "script" | "style"))
    };
    fragment.root_element().descendants().filter(is_shown).filter_map(|node| Some(&**node.value().as_text()?)).collect()
}

fn html_of_text(text: &str) -> String {
    text.split("\n\n").map(|paragraph| format!("<p>{}</p>", quick_xml::escape::partial_escape(paragraph))).collect()
}

/// Other fragments count clicks, or only skip a teaser.
fn names_a_part(link: &str) -> bool {
    let fragment = link.trim().split_once('#').map_or("", |(_, fragment)| fragment).to_lowercase();
    let is_other =
        ["more", "read", "rss", "feed", "top", "main", "content", "comments", "respond", "utm", "xtor", "!", "/"];
    !fragment.is_empty() && !fragment.contains('=') && !is_other.iter().any(|start| fragment.starts_with(start))
}

fn web_address(base: &Url, link: &str) -> Option<String> {
    let link = Some(link.trim()).filter(|link| !link.is_empty())?;
    web::resolve(base, link).map(String::from)
}

#[cfg(test)]
mod tests;
