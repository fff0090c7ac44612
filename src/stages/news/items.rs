//! A feed's items as rows of `items`. Each is a record, as JSON Lines give them, which the one extractor reads.

use std::collections::{HashMap, HashSet};

use serde_json::json;
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use crate::parse::feed::{Feed, Item};
use crate::parse::page::RECORD_TYPE;
use crate::web::fetch::{Fetch, Kind, SOURCE_HEADER};
use crate::web::url_key;

/// The names of a row's headers. `sql/views/items.sql` and `sql/1_extract/feed_dates.sql` know them too.
pub(crate) const SOURCE: &str = SOURCE_HEADER;
pub(super) const ID: &str = "id";
const FEED: &str = "feed";
const HAS_PAGE: &str = "has-page";
/// In microseconds. As headers, they can be had without parsing the item.
const PUBLISHED: &str = "published";
const UPDATED: &str = "updated";

pub(super) fn has_page(row: &Fetch) -> bool {
    row.headers.get(HAS_PAGE).is_some()
}

/// The newest first. Items with nothing in them are left out.
pub(super) fn rows(source: &str, feed_url: &Url, feed: &Feed) -> Vec<Fetch> {
    let mut items: Vec<&Item> =
        feed.items.iter().filter(|own| own.url.is_some() || own.title.is_some() || own.html.is_some()).collect();
    items.sort_by_key(|item| std::cmp::Reverse(item.published.or(item.updated)));
    // Some feeds give all of their items one id, or one link.
    let mut bearers = HashMap::<String, Vec<&Item>>::new();
    let names = |item: &Item| [item.id.as_ref().map(|id| format!("id {id}")), item.url.as_deref().map(url_key)];
    for item in &items {
        names(item).into_iter().flatten().for_each(|name| bearers.entry(name).or_default().push(item));
    }
    let is_repeat = |a: &Item, b: &Item| a.title == b.title && (a.html == b.html || (a.id.is_some() && a.id == b.id));
    let owned: HashSet<&String> = bearers
        .iter()
        .filter(|(_, own)| own.iter().all(|item| is_repeat(own[0], item)))
        .map(|(name, _)| name)
        .collect();
    let is_own = |name: &Option<String>| name.as_ref().is_some_and(|name| owned.contains(name));

    let row = |item: &&Item| {
        let [has_id, has_link] = names(item).each_ref().map(is_own);
        let id = item.id.as_deref().filter(|_| has_id);
        let page = item
            .url
            .as_deref()
            .filter(|_| !(item.is_part && item.html.is_some()))
            .filter(|url| has_link && [feed_url.as_str(), source].iter().all(|own| url_key(own) != url_key(url)));
        let url = page.map_or_else(|| made_up_url(feed_url, id, item), str::to_owned);
        let [published, updated] = [item.published, item.updated].map(|date| date.map(|micros| micros.to_string()));
        let record = json!({
            "url": url, "title": item.title, "html": item.html.as_ref().map(|html| format!("<main>{html}</main>")),
            "author": item.author, "picture": item.picture, "language": feed.language,
        });
        let given = [
            (ID, id),
            (HAS_PAGE, page.map(|_| "true")),
            (PUBLISHED, published.as_deref()),
            (UPDATED, updated.as_deref()),
        ]
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)));
        let headers =
            [("content-type", RECORD_TYPE), (SOURCE, source), (FEED, feed_url.as_str())].into_iter().chain(given);
        Fetch {
            kind: Kind::Item,
            status: Some(200),
            headers: headers.collect(),
            body: Some(record.to_string().into()),
            ..Fetch::begin(url)
        }
    };
    items.iter().map(row).collect()
}

/// For an item that has no page of its own. It is on the feed's host, so `forget` finds it.
fn made_up_url(feed_url: &Url, id: Option<&str>, item: &Item) -> String {
    let content = || format!("{:?} {:?} {:?}", item.title, item.html, item.published);
    let name = format!("{feed_url} {}", id.map_or_else(content, str::to_owned));
    // A private feed's query is its key, and this URL gets shown.
    let mut url = feed_url.clone();
    url.set_query(Some(&format!("item={:016x}", xxh3_64(name.as_bytes()))));
    url.into()
}
