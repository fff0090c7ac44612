//! XML as a tree, however it is damaged.

use std::ops::Range;
use std::sync::LazyLock;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use regex::{Captures, Regex};

/// Deeper elements are only text to their ancestors.
const MAX_DEPTH: usize = 64;
const MAX_ERRORS: usize = 1_000;
const VOID: [&str; 5] = ["br", "hr", "img", "source", "wbr"];

static COMMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?s)<!--.*?-->").expect("a valid pattern"));
/// To HTML, `<iframe/>` only opens an element, which then has all the rest in it.
static EMPTY_ELEMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<(\w+)(\s[^<>]*|)/>").expect("a valid pattern"));

#[derive(Debug, Default)]
pub(super) struct Element {
    /// In lower case, as are the attributes' names.
    pub(super) prefix: String,
    pub(super) name: String,
    pub(super) attributes: Vec<(String, String)>,
    pub(super) children: Vec<Element>,
    /// Where its content stands in the source.
    pub(super) inner: Range<usize>,
}

impl Element {
    fn open(tag: &BytesStart, start: usize) -> Self {
        let lower = |bytes: &[u8]| String::from_utf8_lossy(bytes).to_lowercase();
        let mut attributes = tag.html_attributes();
        let attributes = attributes.with_checks(false).flatten();
        let attributes = attributes.map(|own| (lower(own.key.0), unescape(&String::from_utf8_lossy(&own.value))));
        let (name, prefix) = tag.name().decompose();
        let prefix = prefix.map(|prefix| lower(prefix.as_ref())).unwrap_or_default();
        Self {
            prefix,
            name: lower(name.as_ref()),
            attributes: attributes.collect(),
            children: Vec::new(),
            inner: start..start,
        }
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }
}

/// The document, whose children are its top elements, and whether its end is missing.
pub(super) fn parse(source: &str) -> (Element, bool) {
    let reader_at = |offset: usize| {
        let mut reader = Reader::from_str(&source[offset..]);
        let config = reader.config_mut();
        (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) = (false, true, true);
        reader
    };
    let (mut open, mut offset, mut errors) = (vec![Element::default()], 0, 0);
    let close_from = |open: &mut Vec<Element>, depth: usize, end: usize| {
        while open.len() > depth.max(1)
            && let Some(mut element) = open.pop()
        {
            element.inner.end = end;
            open.last_mut().into_iter().zip([element]).for_each(|(parent, element)| parent.children.push(element));
        }
    };
    let mut reader = reader_at(0);
    loop {
        let before = offset + reader.buffer_position() as usize;
        let event = reader.read_event();
        let after = offset + reader.buffer_position() as usize;
        match event {
            Ok(Event::Start(tag) | Event::Empty(tag)) if open.len() > MAX_DEPTH && !is_item(&tag) => {}
            Ok(Event::Start(tag)) => {
                let element = Element::open(&tag, after);
                // An item whose end is missing ends where the next begins.
                if let Some(depth) = open.iter().position(|own| is_item(&tag) && own.name == element.name) {
                    close_from(&mut open, depth, before);
                }
                open.push(element);
            }
            Ok(Event::Empty(tag)) => {
                let depth = open.len();
                open.push(Element::open(&tag, after));
                close_from(&mut open, depth, after);
            }
            Ok(Event::End(tag)) => {
                let name = String::from_utf8_lossy(tag.local_name().as_ref()).to_lowercase();
                if let Some(depth) = open.iter().rposition(|own| own.name == name) {
                    close_from(&mut open, depth, before);
                }
            }
            Ok(Event::Eof) => break,
            Ok(_) => {}
            Err(_) => match source.get(before..).and_then(|rest| rest.match_indices('<').find(|(at, _)| *at > 0)) {
                Some((next, _)) if errors < MAX_ERRORS => {
                    (offset, errors) = (before + next, errors + 1);
                    reader = reader_at(offset);
                }
                _ => break,
            },
        }
    }
    let is_cut = open.len() > 1;
    // Half an item may have half a link.
    open.truncate(open.iter().position(|own| ["item", "entry"].contains(&&*own.name)).unwrap_or(open.len()));
    close_from(&mut open, 1, source.len());
    (open.pop().unwrap_or_default(), is_cut)
}

fn is_item(tag: &BytesStart) -> bool {
    matches!(tag.name().as_ref(), b"item" | b"entry")
}

/// The content of an element as text: entities are resolved, and CDATA is taken as it is.
pub(super) fn text_of(content: &str) -> String {
    outside_cdata(content, |text| unescape(&COMMENT.replace_all(text, "")))
}

/// The content of an element that has markup of its own.
pub(super) fn markup_of(content: &str) -> String {
    let closed = |tag: &Captures| match VOID.contains(&tag[1].to_ascii_lowercase().as_str()) {
        true => tag[0].to_owned(),
        false => format!("<{0}{1}></{0}>", &tag[1], &tag[2]),
    };
    outside_cdata(content, |text| EMPTY_ELEMENT.replace_all(text, closed).into_owned())
}

fn outside_cdata(content: &str, read: impl Fn(&str) -> String) -> String {
    let mut sections = content.split("<![CDATA[");
    let first = read(sections.next().unwrap_or(""));
    sections.fold(first, |text, section| {
        let (literal, rest) = section.split_once("]]>").unwrap_or((section, ""));
        text + literal + &read(rest)
    })
}

/// Feeds use HTML's entities without declaring them, and leave ampersands bare.
fn unescape(text: &str) -> String {
    let mut pieces = text.split('&');
    let first = pieces.next().unwrap_or("").to_owned();
    pieces.fold(first, |text, piece| {
        let is_name = |name: &str| name.len() < 32 && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '#');
        match piece.split_once(';').filter(|(name, _)| is_name(name)) {
            Some((name, rest)) => match quick_xml::escape::resolve_xml_entity(name) {
                Some(character) => text + character + rest,
                None => text + &super::text_of_html(&format!("&{name};")) + rest,
            },
            None => text + "&" + piece,
        }
    })
}
