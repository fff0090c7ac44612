//! A row of an imported table. It is stored as a JSON object, and read like any other page.

use std::collections::BTreeMap;

use serde_json::Value;
use url::Url;

use super::{Block, BlockKind, Content, Link, Problem, html, plain};
use crate::parse::dates::{self, CellDate, Date};
use crate::parse::table::{Cells, text_of};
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
    published: Option<String>,
    author: Option<String>,
    description: Option<String>,
    picture: Option<String>,
    /// Targets and anchors.
    links: Vec<(String, String)>,
    keywords: Option<Vec<String>>,
    /// All the others.
    fields: BTreeMap<String, String>,
}

fn scalar(value: &Value) -> Option<String> {
    let text = text_of(value).filter(|_| value.is_string() || value.is_number())?;
    Some(value.as_str().map_or(text, |own| own.trim().to_owned()))
}

/// A list's items are paragraphs.
fn prose(value: &Value) -> Option<String> {
    match value {
        Value::Array(parts) => Some(Vec::from_iter(parts.iter().filter_map(prose)).join("\n\n")),
        other => scalar(other),
    }
    .filter(|text| !text.is_empty())
}

/// In one cell of a CSV, a list is JSON, or as Python prints it, or has separators.
fn list(value: &Value) -> Option<Vec<Value>> {
    let Some(text) = scalar(value) else { return value.as_array().cloned() };
    let inner = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let separator = [";", "|", "\n", ", ", ","].into_iter().find(|own| text.contains(own)).unwrap_or("\n");
    let items = || inner.unwrap_or(&text).split(separator).map(|item| item.trim().trim_matches(['\'', '"']));
    serde_json::from_str(&text).ok().or_else(|| Some(items().filter(|item| !item.is_empty()).map(Into::into).collect()))
}

impl Record {
    /// Whether a field of this name becomes a column of a table, and so is not one of `fields`.
    pub(crate) fn is_column(name: &str) -> bool {
        let columns = ["url", "title", "text", "html", "language", "published", "links", "keywords"];
        columns.iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    pub(crate) fn parse(line: &[u8]) -> Result<Self, &'static str> {
        let cells: Cells = serde_json::from_slice(line).map_err(|_| "not a JSON object")?;
        let field = |name: &str| {
            cells.iter().find(|(key, value)| key.eq_ignore_ascii_case(name) && !value.is_null()).map(|(_, value)| value)
        };
        let string = |name: &str| field(name).and_then(scalar);
        let link = |value: &Value| match value {
            Value::Object(link) => {
                Some((scalar(link.get("url")?)?, link.get("anchor").and_then(scalar).unwrap_or_default()))
            }
            other => Some((scalar(other)?, String::new())),
        };
        let listed =
            |name: &str, problem| field(name).filter(|own| text_of(own).is_some()).map(|own| list(own).ok_or(problem));
        let links = listed("links", "`links` is not a list").transpose()?.unwrap_or_default();
        let keywords = listed("keywords", "`keywords` is not a list").transpose()?.unwrap_or_default();
        let (url, nested) = (string("url"), cells.get("fields").and_then(Value::as_object));
        let is_other = |(name, _): &(&String, &Value)| match name.to_lowercase().as_str() {
            "id" => url.is_some(),
            "fields" => nested.is_none(),
            name => !Self::is_column(name),
        };
        let others = cells.iter().filter(is_other).chain(nested.into_iter().flatten());
        let record = Self {
            fields: others.filter_map(|(name, value)| Some((name.clone(), text_of(value)?))).collect(),
            id: url.or_else(|| string("id")).ok_or("no `url` or `id`")?,
            title: string("title").map(|title| clean(&title)),
            text: field("text").and_then(prose),
            html: string("html"),
            language: string("language"),
            author: string("author").map(|author| clean(&author)),
            description: string("description"),
            picture: string("picture"),
            published: string("published"),
            links: links.iter().map(link).collect::<Option<_>>().ok_or("an item of `links` is no URL or id")?,
            keywords: Some(Vec::from_iter(keywords.iter().filter_map(scalar))).filter(|words| !words.is_empty()),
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

    /// What will be missing from its document, though the record has it.
    pub(crate) fn flaw(&self, now: i64) -> Option<&'static str> {
        match self.published() {
            None if self.published.is_some() => Some("without `published`, which is no date like 2024-05-03"),
            Some(date) if date.time > now + dates::MOST_AHEAD => Some("without `published`, which is in the future"),
            _ => None,
        }
    }

    fn published(&self) -> Option<Date> {
        CellDate::date(self.published.as_ref()?)
    }
}

/// A URL is normalised, and any other identifier is kept as it is.
fn address(id: &str, base: Option<&Url>) -> String {
    let absolute = Url::parse(id).ok().filter(|url| !url.cannot_be_a_base());
    absolute.as_ref().or(base).and_then(|base| web::resolve(base, id)).map_or_else(|| id.to_owned(), String::from)
}

pub(super) fn read(line: &[u8], url: &str) -> Result<Content, Problem> {
    let record = Record::parse(line).map_err(|_| Problem::Unreadable)?;
    let mut content =
        match record.html.as_deref().map(|html| html::read(html, url, encoding_rs::UTF_8, &mut Vec::new())) {
            Some(Err(problem)) if record.text.is_none() => return Err(problem),
            read => read.and_then(Result::ok).unwrap_or_default(),
        };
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
    (content.keywords, content.fields) = (record.keywords, record.fields);
    // Whoever made the record has chosen to have it indexed.
    (content.genre, content.directives) = (html::Genre::Article, Default::default());
    Ok(content)
}
