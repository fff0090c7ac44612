//! A line of JSON Lines. It is stored as it came, and read like any other page.

use serde_json::{Map, Value};
use url::Url;

use super::{Block, BlockKind, Content, Link, Problem, html, plain};
use crate::parse::dates;
use crate::text::clean;
use crate::web;

pub(crate) const RECORD_TYPE: &str = "application/vnd.wordloom.record+json";

/// The fields of a line that we read. Errors are reasons for the import's summary.
pub(crate) struct Record {
    /// A URL, or any other identifier, such as a paper's number.
    id: String,
    title: Option<String>,
    text: Option<String>,
    html: Option<String>,
    language: Option<String>,
    published: Option<Value>,
    author: Option<String>,
    description: Option<String>,
    picture: Option<String>,
    /// Targets and anchors.
    links: Vec<(String, String)>,
    keywords: Option<Vec<String>>,
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.trim().is_empty() => Some(text.trim().to_owned()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

impl Record {
    pub(crate) fn parse(line: &[u8]) -> Result<Self, &'static str> {
        let fields: Map<String, Value> = serde_json::from_slice(line).map_err(|_| "not a JSON object")?;
        let field = |name: &str| {
            fields
                .iter()
                .find(|(key, value)| key.eq_ignore_ascii_case(name) && !value.is_null())
                .map(|(_, value)| value)
        };
        let string = |name: &str| field(name).and_then(scalar);
        let link = |value: &Value| match value {
            Value::Object(link) => {
                Some((scalar(link.get("url")?)?, link.get("anchor").and_then(scalar).unwrap_or_default()))
            }
            other => Some((scalar(other)?, String::new())),
        };
        let record = Self {
            id: string("url").or_else(|| string("id")).ok_or("no `url` or `id`")?,
            title: string("title").map(|title| clean(&title)),
            text: string("text"),
            html: string("html"),
            language: string("language"),
            author: string("author").map(|author| clean(&author)),
            description: string("description"),
            picture: string("picture"),
            published: field("published").filter(|value| scalar(value).is_some()).cloned(),
            links: match field("links") {
                None => Vec::new(),
                Some(Value::Array(links)) => {
                    links.iter().map(link).collect::<Option<_>>().ok_or("an item of `links` is no URL or id")?
                }
                Some(_) => return Err("`links` is not a list"),
            },
            keywords: match field("keywords") {
                None => None,
                Some(Value::Array(words)) => {
                    Some(words.iter().filter_map(scalar).collect::<Vec<_>>()).filter(|words| !words.is_empty())
                }
                Some(_) => return Err("`keywords` is not a list"),
            },
        };
        if record.title.is_none() && record.text.is_none() && record.html.is_none() && record.keywords.is_none() {
            return Err("no `text`, `html`, `title` or `keywords`");
        }
        Ok(record)
    }

    pub(crate) fn url(&self, base: Option<&Url>) -> String {
        address(&self.id, base)
    }

    pub(crate) fn links(&self, own_url: &str) -> impl Iterator<Item = (String, &str)> {
        let base = Url::parse(own_url).ok();
        self.links.iter().map(move |(target, anchor)| (address(target, base.as_ref()), anchor.as_str()))
    }

    pub(crate) fn has_unreadable_date(&self) -> bool {
        self.published.is_some() && self.published().is_none()
    }

    fn published(&self) -> Option<i64> {
        match self.published.as_ref()? {
            // Years, then seconds since 1970, then milliseconds as pandas writes them.
            Value::Number(number) => match number.as_f64()? as i64 {
                year @ 0..10_000 => dates::parse(&year.to_string()),
                seconds @ 100_000_000..10_000_000_000 => Some(seconds * 1_000_000),
                millis @ 10_000_000_000..10_000_000_000_000 => Some(millis * 1_000),
                _ => None,
            },
            // A record may well be medieval, so a year is Iranian only where nothing else can be meant.
            other => other.as_str().and_then(|text| dates::parse(text).or_else(|| dates::find_in_text(text))),
        }
    }
}

/// A URL is normalised, and any other identifier is kept as it is.
fn address(id: &str, base: Option<&Url>) -> String {
    let absolute = Url::parse(id).ok().filter(|url| !url.cannot_be_a_base());
    absolute.as_ref().or(base).and_then(|base| web::resolve(base, id)).map_or_else(|| id.to_owned(), String::from)
}

pub(super) fn read(line: &[u8], url: &str) -> Result<Content, Problem> {
    let record = Record::parse(line).map_err(|_| Problem::Unreadable)?;
    let mut content = record.html.as_deref().map(|html| html::read(html, url)).transpose()?.unwrap_or_default();
    if let Some(text) = &record.text {
        content.blocks = plain::read(text).blocks;
        (content.trimmings, content.layout, content.spares) = Default::default();
    }
    if let Some(title) = record.title.as_ref().filter(|_| content.blocks.is_empty() && record.keywords.is_none()) {
        content.blocks.push(Block::new(BlockKind::Title, title.clone()));
        content.layout = None;
    }
    content
        .marks
        .extend(record.links(url).filter(|(_, anchor)| !anchor.is_empty()).flat_map(|(_, anchor)| ["\n", anchor]));
    content.links.extend(record.links(url).map(|(target, anchor)| Link::new(target, clean(anchor), true)));
    content.published = record.published().or(content.published);
    content.author = record.author.or(content.author);
    content.picture = record.picture.and_then(|link| link.parse().ok()).filter(web::is_http).or(content.picture);
    content.title = record.title.or(content.title);
    content.declared_language = record.language.or(content.declared_language);
    content.cues.keywords = record.keywords.as_ref().map_or(content.cues.keywords, |given| given.join(", "));
    content.cues.description = record.description.unwrap_or(content.cues.description);
    content.keywords = record.keywords;
    // Whoever made the record has chosen to have it indexed.
    (content.genre, content.directives) = (html::Genre::Article, Default::default());
    Ok(content)
}
