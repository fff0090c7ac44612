//! A feed's items as rows of `items`. Each is a record, as JSON Lines give them, which the one extractor reads.

use std::collections::{HashMap, HashSet};

use scraper::Html;
use serde_json::json;
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use crate::base::display::shorten;
use crate::parse::dates::Precision;
use crate::parse::feed::{Feed, Item};
use crate::parse::page::RECORD_TYPE;
use crate::text::story_terms;
use crate::web::fetch::{Fetch, Kind, SOURCE_HEADER};
use crate::web::url_key;

/// The names of a row's headers. `sql/` knows some of them too.
pub(crate) const SOURCE: &str = SOURCE_HEADER;
pub(super) const ID: &str = "id";
pub(super) const FEED: &str = "feed";
const HAS_PAGE: &str = "has-page";
/// In microseconds. As headers, they can be had without parsing the item.
const PUBLISHED: &str = "published";
const UPDATED: &str = "updated";
/// Of the first of those two that it has.
const PRECISION: &str = "precision";
/// The poll before did not find it, so it appeared about when it was found.
const IS_FRESH: &str = "is-fresh";
/// The `Words` of its title and of its text, with a slash between them. A poll reads no stored item's body.
const WORDS: &str = "words";
/// What its feed linked to, where that is not its URL.
const LINK: &str = "link";

const CHARS_READ: usize = 240;
/// A summary of fewer, such as "Read more", may be every item's.
const LEAST_WORDS_OF_A_TEXT: usize = 4;
const MARKUP_READ: usize = 2_000;

/// Short hashes of a text's first words.
#[derive(Clone)]
pub(super) struct Words(Box<[[u8; 2]]>);

impl Words {
    /// Always by the rules of English: a language that is told from a few words would change with an edit.
    fn of(text: &str, least: usize) -> Self {
        let terms = story_terms("", &shorten(text, CHARS_READ), Some("en"));
        let hashes = terms.iter().map(|(hash, _)| (*hash as u16).to_be_bytes());
        Self(hashes.filter(|_| terms.len() >= least).collect())
    }

    /// The share of the fewer that the other has too. None if either has no words.
    pub(super) fn overlap(&self, other: &Self) -> Option<f32> {
        let (shared, fewer) =
            (self.0.iter().filter(|own| other.0.contains(own)).count(), self.0.len().min(other.0.len()));
        (fewer > 0).then(|| shared as f32 / fewer as f32)
    }
}

pub(super) fn words(row: &Fetch) -> Option<[Words; 2]> {
    let read = |digits| Some(Words(hex::decode(digits).ok()?.as_chunks().0.into()));
    let (title, text) = row.headers.get(WORDS)?.split_once('/')?;
    Some([read(title)?, read(text)?])
}

fn words_header(item: &Item) -> String {
    let markup = Html::parse_fragment(&shorten(item.html.as_deref().unwrap_or(""), MARKUP_READ));
    let text = Vec::from_iter(markup.root_element().text()).join(" ");
    let words = [Words::of(item.title.as_deref().unwrap_or(""), 1), Words::of(&text, LEAST_WORDS_OF_A_TEXT)];
    words.map(|own| hex::encode(own.0.as_flattened())).join("/")
}

pub(super) fn link(row: &Fetch) -> &str {
    row.headers.get(LINK).unwrap_or(&row.url)
}

/// In microseconds.
pub(super) fn published(row: &Fetch) -> Option<i64> {
    row.headers.get(PUBLISHED)?.parse().ok()
}

pub(super) fn has_a_time(row: &Fetch) -> bool {
    row.headers.get(PRECISION) == Some(Precision::Time.name())
}

/// The last that is known to have happened to it, in microseconds.
pub(super) fn last_time(row: &Fetch) -> i64 {
    let given = published(row).max(row.headers.get(UPDATED).and_then(|own| own.parse().ok()));
    given.map_or(row.time, |given| given.min(row.time))
}

/// For an item whose URL is an older one's. The page that is stored there is not its own, so its feed's text has to do.
pub(super) fn without_page(row: Fetch) -> Option<Fetch> {
    let feed_url = row.headers.get(FEED)?.parse().ok()?;
    let url = made_up_url(&feed_url, &format!("{} {:?} {:?}", row.url, row.headers.get(WORDS), published(&row)));
    let headers = row.headers.iter().filter(|(name, _)| *name != HAS_PAGE).chain([(LINK, row.url.as_str())]).collect();
    Some(Fetch { url, headers, ..row })
}

pub(super) fn has_page(row: &Fetch) -> bool {
    row.headers.get(HAS_PAGE).is_some()
}

/// The newest first. Items with nothing in them are left out. They `are_fresh` if the last poll read the whole feed.
pub(super) fn rows(source: &str, feed_url: &Url, feed: &Feed, are_fresh: bool) -> Vec<Fetch> {
    let mut items: Vec<&Item> =
        feed.items.iter().filter(|own| own.url.is_some() || own.title.is_some() || own.html.is_some()).collect();
    items.sort_by_key(|item| std::cmp::Reverse(item.published.or(item.updated).map(|date| date.time)));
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
        let content = || format!("{:?} {:?} {:?}", item.title, item.html, item.published.map(|date| date.time));
        let url = page.map_or_else(|| made_up_url(feed_url, &id.map_or_else(content, str::to_owned)), str::to_owned);
        let words = words_header(item);
        let [published, updated] = [item.published, item.updated].map(|date| date.map(|date| date.time.to_string()));
        let record = json!({
            "url": url, "title": item.title, "html": item.html.as_ref().map(|html| format!("<main>{html}</main>")),
            "author": item.author, "picture": item.picture, "language": feed.language,
        });
        let given = [
            (ID, id),
            (HAS_PAGE, page.map(|_| "true")),
            (PUBLISHED, published.as_deref()),
            (UPDATED, updated.as_deref()),
            (PRECISION, item.published.or(item.updated).map(|date| date.precision.name())),
            (IS_FRESH, are_fresh.then_some("true")),
            (WORDS, Some(&words)),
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
fn made_up_url(feed_url: &Url, name: &str) -> String {
    let name = format!("{feed_url} {name}");
    // A private feed's query is its key, and this URL gets shown.
    let mut url = feed_url.clone();
    url.set_query(Some(&format!("item={:016x}", xxh3_64(name.as_bytes()))));
    url.into()
}

/// Such a URL leads to no page.
pub(crate) fn is_made_up(url: &Url) -> bool {
    let digits = url.query().and_then(|query| query.strip_prefix("item="));
    digits.is_some_and(|own| own.len() == 16 && own.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
