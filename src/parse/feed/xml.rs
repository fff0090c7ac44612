//! RSS and Atom, in all their versions.

use std::sync::LazyLock;

use regex::Regex;
use url::Url;

use super::tree::{self, Element};
use super::{Feed, Item, html_of_text, names_a_part, text_of_html, web_address, worded};
use crate::parse::dates;

/// RSS does not say whether a title is HTML. One with an end tag or an entity is, and `Vec<T>` is not.
static SIGN_OF_HTML: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"</[a-zA-Z]\w*>|<br\b|<img\b|&(?:#\w+|[a-zA-Z]\w+);").expect("a valid pattern"));
static ADDRESS_AND_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\S+@\S+ \((.+)\)$|^(.+?) [(<]\S+@\S+[)>]$").expect("a valid pattern"));

/// Parts of a namespace's address, and the prefix that this file uses for it.
const NAMESPACES: [(&str, &str); 11] = [
    ("purl.org/dc/elements", "dc"),
    ("purl.org/dc/terms", "dcterms"),
    ("/modules/content", "content"),
    ("search.yahoo.com/mrss", "media"),
    ("itunes.com", "itunes"),
    ("w3.org/2005/atom", ""),
    ("purl.org/atom", ""),
    ("purl.org/rss/1.0", ""),
    ("netscape.com", ""),
    ("userland.com", ""),
    ("w3.org/1999/xhtml", "xhtml"),
];

/// An element with what it inherits.
#[derive(Clone)]
struct Node<'a> {
    element: &'a Element,
    source: &'a str,
    base: Url,
    prefixes: Vec<(&'a str, &'static str)>,
}

impl<'a> Node<'a> {
    fn child(&self, element: &'a Element) -> Self {
        let base = element.attribute("xml:base").and_then(|base| self.base.join(base).ok());
        let mut prefixes = self.prefixes.clone();
        for (name, address) in &element.attributes {
            let known = NAMESPACES.iter().find(|(part, _)| address.to_lowercase().contains(part));
            prefixes.extend(name.strip_prefix("xmlns:").zip(known.map(|(_, usual)| *usual)));
        }
        Self { element, source: self.source, base: base.unwrap_or_else(|| self.base.clone()), prefixes }
    }

    fn is(&self, name: &str) -> bool {
        let (prefix, own) = (name.split_once(':').unwrap_or(("", name)), &self.element.prefix);
        prefix
            == (
                self.prefixes.iter().rfind(|(given, _)| given == own).map_or(own, |(_, usual)| usual),
                &self.element.name,
            )
    }

    fn all(&self, name: &'static str) -> impl Iterator<Item = Node<'a>> {
        let named = self.element.children.iter().filter(move |child| name.ends_with(&child.name));
        named.map(|child| self.child(child)).filter(move |child| child.is(name))
    }

    /// What `read` makes of the first of these children that has anything.
    fn first<T>(&self, names: &[&'static str], read: impl Fn(&Self) -> Option<T>) -> Option<T> {
        names.iter().flat_map(|name| self.all(name)).find_map(|child| read(&child))
    }

    fn inner(&self) -> &str {
        self.source.get(self.element.inner.clone()).unwrap_or("")
    }

    fn text(&self) -> Option<String> {
        worded(&tree::text_of(self.inner()))
    }

    /// Its content, and whether that is HTML if anything says so.
    fn content(&self) -> (String, Option<bool>) {
        let kind = self.element.attribute("type").map(str::to_lowercase);
        let is_html = kind.as_ref().map(|kind| kind.contains("html"));
        let is_binary = kind.as_deref() == Some("application/octet-stream");
        let is_inline = kind.is_some_and(|kind| kind.contains("xhtml"))
            && self.element.attribute("mode").is_none_or(|mode| mode == "xml");
        match tree::text_of(self.inner()) {
            text if is_binary || self.element.attribute("mode") == Some("base64") => {
                let bytes = data_encoding::BASE64.decode(text.split_whitespace().collect::<String>().as_bytes());
                (String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned(), is_html)
            }
            _ if is_inline || !self.element.children.is_empty() => (tree::markup_of(self.inner()), Some(true)),
            text => (text, is_html),
        }
    }

    fn title(&self) -> Option<String> {
        let (content, is_html) = self.content();
        worded(&if is_html.unwrap_or_else(|| SIGN_OF_HTML.is_match(&content)) {
            text_of_html(&content)
        } else {
            content
        })
    }

    fn html(&self) -> Option<String> {
        let (content, is_html) = self.content();
        let is_html = is_html.unwrap_or_else(|| content.contains("<p>") || SIGN_OF_HTML.is_match(&content));
        (!content.trim().is_empty())
            .then(|| if is_html { content.trim().to_owned() } else { html_of_text(content.trim()) })
    }

    fn written_address(&self) -> Option<String> {
        let written = ["href", "url"].iter().find_map(|name| self.element.attribute(name)).map(str::to_owned);
        written.or_else(|| self.text())
    }

    fn address(&self) -> Option<String> {
        web_address(&self.base, &self.written_address()?)
    }

    fn person(&self) -> Option<String> {
        if !self.element.children.is_empty() {
            return self.first(&["name", "email"], Node::title);
        }
        let text = self.text()?;
        let name = ADDRESS_AND_NAME.captures(&text).and_then(|found| found.get(1).or(found.get(2)));
        Some(name.map_or(text.as_str(), |name| name.as_str()).to_owned())
    }

    fn author(&self) -> Option<String> {
        self.first(&["dc:creator", "dc:author", "author", "itunes:author"], Node::person)
    }

    fn picture(&self) -> Option<String> {
        let of_picture = |node: &Node| {
            let says = |name: &str| node.element.attribute(name).is_some_and(|kind| kind.starts_with("image"));
            node.address().filter(|_| says("type") || says("medium"))
        };
        self.first(&["media:content", "enclosure", "link"], of_picture)
            .or_else(|| self.first(&["media:thumbnail", "itunes:image"], Node::address))
            .or_else(|| self.first(&["media:group"], Node::picture))
    }

    fn media_description(&self) -> Option<String> {
        let own = self.first(&["media:description", "itunes:summary"], Node::html);
        own.or_else(|| self.first(&["media:group"], Node::media_description))
    }

    fn item(&self, feeds_author: Option<&str>) -> Item {
        let own_id = self.first(&["id", "guid"], Node::text);
        let page = |link: &Node| {
            let is_page = link.element.attribute("type").is_none_or(|kind| kind.contains("html"));
            link.address().filter(|_| is_page && link.element.attribute("rel").is_none_or(|rel| rel == "alternate"))
        };
        let permalink = |guid: &Node| {
            let is_link = guid.element.attribute("ispermalink").is_none_or(|says| says.eq_ignore_ascii_case("true"));
            guid.address().filter(|_| is_link && guid.text().is_some_and(|id| id.starts_with("http")))
        };
        let date = |names: &[&'static str]| self.first(names, |date| dates::parse_on_the_web(&date.text()?));
        let content = [
            "content:encoded",
            "content",
            "xhtml:body",
            "body",
            "fullitem",
            "description",
            "summary",
            "dc:description",
        ];
        Item {
            id: own_id.or_else(|| self.element.attribute("rdf:about").and_then(worded)),
            url: self.first(&["link"], page).or_else(|| self.first(&["guid", "id"], permalink)),
            is_part: self
                .first(&["link"], |link| page(link).and(link.written_address()))
                .is_some_and(|own| names_a_part(&own)),
            title: self.first(&["title", "dc:title", "media:title"], Node::title),
            html: self.first(&content, Node::html).or_else(|| self.media_description()),

            author: self.author().or_else(|| feeds_author.map(str::to_owned)),
            published: date(&[
                "published",
                "issued",
                "pubdate",
                "dcterms:issued",
                "dc:date",
                "created",
                "dcterms:created",
            ]),
            updated: date(&["updated", "modified", "dcterms:modified"]),
            picture: self.picture(),
        }
    }
}

pub(super) fn parse(url: &Url, source: &str) -> Option<Feed> {
    let (document, is_damaged) = tree::parse(source);
    let document = Node { element: &document, source, base: url.clone(), prefixes: Vec::new() };
    // A warning from the server's script may stand before the feed.
    let root = document
        .element
        .children
        .iter()
        .find(|own| ["rss", "feed", "rdf", "channel", "entry"].contains(&&*own.name))?;
    let root = document.child(root);
    let channel = root.all("channel").next().unwrap_or_else(|| root.clone());
    let mut items: Vec<Node> = channel.all("item").chain(channel.all("entry")).collect();
    if items.is_empty() {
        items = root.all("item").chain(document.all("entry")).collect();
    }
    let language = channel.first(&["language", "dc:language"], Node::text);
    // In Atom, the feed's author is every entry's.
    let author = channel.author().filter(|_| channel.is("feed"));
    Some(Feed {
        title: channel.first(&["title", "dc:title"], Node::title).filter(|_| !root.is("entry")),
        language: language
            .or_else(|| root.element.attribute("xml:lang").and_then(worded))
            .map(|tag| tag.replace('_', "-")),
        items: items.iter().take(super::MAX_ITEMS).map(|item| item.item(author.as_deref())).collect(),
        is_damaged,
    })
}
