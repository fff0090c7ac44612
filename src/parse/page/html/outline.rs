//! Flattens a document into runs of text, the regions that hold them, and its links.

use std::ops::Range;

use ego_tree::iter::Edge;
use scraper::node::Element;
use scraper::{ElementRef, Html, Node};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::attributes::{Attributes, label};
use super::boilerplate;
use super::visibility::{self, Visibility};
use crate::parse::dates;
use crate::parse::page::{BlockKind, price};
use crate::text::clean;

/// A cell this long is a layout table's, and holds ordinary text.
const LONGEST_DATA_CELL: usize = 300;

/// The text between two block boundaries.
pub(super) struct Run {
    pub(super) region: usize,
    pub(super) kind: BlockKind,
    pub(super) text: String,
    pub(super) letters: usize,
    pub(super) linked_letters: usize,
    pub(super) links: usize,
    /// Of its first `<time datetime>`.
    pub(super) time: Option<dates::Date>,
}

/// A block-level element. Regions are in document order, so a parent comes before its children.
pub(super) struct Region<'a> {
    pub(super) element: &'a Element,
    pub(super) parent: usize,
    pub(super) children: Vec<usize>,
    pub(super) runs: Range<usize>,
    kind: BlockKind,
}

pub(super) struct Anchor<'a> {
    pub(super) href: &'a str,
    pub(super) text: String,
    /// `None` for a link that readers do not see.
    pub(super) run: Option<usize>,
}

pub(super) struct Image<'a> {
    pub(super) element: &'a Element,
    pub(super) region: usize,
    /// The one that it is in, or else the next, which may be past the last.
    pub(super) run: usize,
}

#[derive(Default)]
pub(super) struct Outline<'a> {
    pub(super) images: Vec<Image<'a>>,
    /// Bold and italic texts, each with its run.
    pub(super) emphasis: Vec<(usize, String)>,
    /// Likewise for code within a line.
    pub(super) code: Vec<(usize, String)>,
    /// The first is the whole document, and its own parent.
    pub(super) regions: Vec<Region<'a>>,
    pub(super) runs: Vec<Run>,
    pub(super) anchors: Vec<Anchor<'a>>,
}

/// What has to be undone when an element closes.
enum Opened {
    Inline,
    Unseen,
    Region,
    Link,
    /// A style sheet sets it apart from what is beside it.
    Chip,
    Span,
    Emphasis,
    Code,
}

struct Builder<'a> {
    outline: Outline<'a>,
    visibility: Visibility<'a>,
    /// A link or a span has just closed.
    is_after_element: bool,
    region: usize,
    unseen_depth: usize,
    anchor: Option<usize>,
    is_emphasised: bool,
    is_code: bool,
    after_line_break: bool,
    time: Option<dates::Date>,
    text: String,
    letters: usize,
    linked_letters: usize,
    links: usize,
}

impl<'a> Outline<'a> {
    /// Walks without recursion, since a page decides how deep it is.
    pub(super) fn of(document: &'a Html) -> Self {
        let mut builder = Builder {
            outline: Self::default(),
            visibility: Visibility::default(),
            is_after_element: false,
            is_emphasised: false,
            is_code: false,
            region: 0,
            unseen_depth: 0,
            anchor: None,
            after_line_break: false,
            time: None,
            text: String::new(),
            letters: 0,
            linked_letters: 0,
            links: 0,
        };
        let mut opened = Vec::new();
        for edge in document.root_element().traverse() {
            match edge {
                Edge::Open(node) => match node.value() {
                    Node::Element(_) => opened.extend(ElementRef::wrap(node).map(|own| builder.open(own))),
                    Node::Text(text) => builder.add_text(text),
                    _ => {}
                },
                Edge::Close(node) if node.value().is_element() => builder.close(opened.pop()),
                Edge::Close(_) => {}
            }
        }
        builder.outline
    }

    /// For each region, a hash of its label and those of the regions around it.
    pub(super) fn paths(&self) -> Vec<u64> {
        let mut paths: Vec<u64> = Vec::with_capacity(self.regions.len());
        for Region { element, parent, .. } in &self.regions {
            // Items differ in their own classes, as in `odd` and `even`, more often than the boxes around them do.
            let name = if matches!(element.name(), "li" | "tr") { element.name().into() } else { label(element) };
            paths.push(xxh3_64_with_seed(name.as_bytes(), paths.get(*parent).copied().unwrap_or(0)));
        }
        paths
    }
}

impl<'a> Builder<'a> {
    fn open(&mut self, node: ElementRef<'a>) -> Opened {
        let (element, name) = (node.value(), node.value().name());
        self.visibility.note(element);
        let is_root = matches!(name, "html" | "body");
        let is_unseen = self.unseen_depth > 0 || (!is_root && self.visibility.is_unseen(node));
        if let Some(href) = element.attribute("href").filter(|_| matches!(name, "a" | "area")) {
            // A shop's tiles may be links that only a style sheet sets apart.
            if self.links == 1 && self.letters == self.linked_letters && price::find(self.text.trim()).is_some() {
                self.end_run();
            }
            let run = (!is_unseen).then_some(self.outline.runs.len());
            self.outline.anchors.push(Anchor { href, text: String::new(), run });
            if !is_unseen {
                if self.is_after_element && !self.is_in_code() {
                    self.text.push(' ');
                }
                self.anchor = Some(self.outline.anchors.len() - 1);
                self.links += 1;
                return Opened::Link;
            }
        }
        if is_unseen {
            self.unseen_depth += 1;
            return Opened::Unseen;
        }
        match name {
            "br" if self.after_line_break => self.end_run(),
            "br" => {
                self.add_text("\n");
                self.after_line_break = true;
            }
            "b" | "strong" | "i" | "em" | "mark" | "dfn" if !self.is_emphasised => {
                self.is_emphasised = true;
                return Opened::Emphasis;
            }
            "code" | "tt"
                if !self.is_code
                    && self.outline.regions.get(self.region).is_some_and(|own| own.kind != BlockKind::Code) =>
            {
                self.is_code = true;
                return Opened::Code;
            }
            "img" => {
                self.outline.images.push(Image { element, region: self.region, run: self.outline.runs.len() });
                self.text.push(' ');
                if let (Some(anchor), Some(alt)) = (self.anchor, element.attribute("alt")) {
                    self.outline.anchors[anchor].text.extend([" ", alt, " "]);
                }
            }
            "time" => self.time = self.time.or_else(|| dates::parse_on_the_web(element.attribute("datetime")?)),
            "span" | "sup" | "small" if self.text.ends_with(char::is_numeric) && holds_cents(element) => {
                self.add_text(".")
            }
            // A footnote's number must not become part of the word before it.
            "sup" => self.text.push(' '),
            "span" if self.text.ends_with(char::is_alphabetic) && is_note_mark(element) => self.text.push(' '),
            _ if is_block(name) || (name.contains('-') && boilerplate::suspicion(element).is_some()) => {
                self.open_region(element);
                return Opened::Region;
            }
            "span" | "label" | "button" | "small" if !self.is_in_code() && visibility::is_set_apart(element) => {
                self.add_text(" ");
                return Opened::Chip;
            }
            "span" => return Opened::Span,
            _ => {}
        }
        Opened::Inline
    }

    fn is_in_code(&self) -> bool {
        self.is_code || self.outline.regions.get(self.region).is_some_and(|own| own.kind == BlockKind::Code)
    }

    fn open_region(&mut self, element: &'a Element) {
        self.end_run();
        let (index, first_run) = (self.outline.regions.len(), self.outline.runs.len());
        let mut inherited = BlockKind::Paragraph;
        if let Some(parent) = self.outline.regions.get_mut(self.region) {
            parent.children.push(index);
            inherited = parent.kind;
        }
        let kind = kind_of(element, inherited);
        self.outline.regions.push(Region {
            element,
            parent: self.region,
            children: Vec::new(),
            runs: first_run..first_run,
            kind,
        });
        self.region = index;
    }

    fn close(&mut self, opened: Option<Opened>) {
        match opened {
            Some(Opened::Unseen) => self.unseen_depth -= 1,
            Some(Opened::Link) => {
                (self.anchor, self.is_after_element) = (None, self.text.ends_with(char::is_alphabetic))
            }
            Some(Opened::Span) => self.is_after_element = self.text.ends_with(char::is_lowercase),
            Some(Opened::Chip) => self.add_text(" "),
            Some(Opened::Emphasis) => self.is_emphasised = false,
            Some(Opened::Code) => self.is_code = false,
            Some(Opened::Region) => {
                self.end_run();
                let region = &mut self.outline.regions[self.region];
                region.runs.end = self.outline.runs.len();
                self.region = region.parent;
            }
            Some(Opened::Inline) | None => {}
        }
    }

    fn add_text(&mut self, text: &str) {
        if self.unseen_depth > 0 {
            return;
        }
        let letters = text.chars().filter(|c| c.is_alphanumeric()).count();
        self.after_line_break &= text.trim().is_empty();
        self.letters += letters;
        // A footnote's number may be a link with no `<sup>`.
        let opens_a_link = self.anchor.is_some_and(|anchor| self.outline.anchors[anchor].text.is_empty());
        if opens_a_link && self.text.ends_with(char::is_alphabetic) && text.bytes().all(|byte| byte.is_ascii_digit()) {
            self.text.push(' ');
        }
        // No word has a capital just where an element ends.
        if std::mem::take(&mut self.is_after_element)
            && text.starts_with(char::is_uppercase)
            && self.text.ends_with(char::is_lowercase)
            && !self.is_in_code()
        {
            self.text.push(' ');
        }
        self.text.push_str(text);
        if self.is_code && letters > 0 {
            self.outline.code.push((self.outline.runs.len(), text.to_owned()));
        }
        if self.is_emphasised && letters > 0 {
            self.outline.emphasis.push((self.outline.runs.len(), text.to_owned()));
        }
        if let Some(anchor) = self.anchor {
            self.linked_letters += letters;
            self.outline.anchors[anchor].text.push_str(text);
        }
    }

    fn end_run(&mut self) {
        self.after_line_break = false;
        if let Some(anchor) = self.anchor {
            self.outline.anchors[anchor].text.push(' ');
        }
        if self.links > 0 || !self.text.trim().is_empty() {
            let kind = match self.outline.regions[self.region].kind {
                BlockKind::Table if self.letters > LONGEST_DATA_CELL => BlockKind::Paragraph,
                kind => kind,
            };
            let text = if kind == BlockKind::Code { self.text.trim().to_owned() } else { clean(&self.text) };
            let Self { region, letters, linked_letters, links, time, .. } = *self;
            self.outline.runs.push(Run { region, kind, text, letters, linked_letters, links, time });
        }
        self.text.clear();
        (self.letters, self.linked_letters, self.links, self.time) = (0, 0, 0, None);
    }
}

fn is_note_mark(element: &Element) -> bool {
    let names = ["class", "role"].into_iter().filter_map(|name| element.attribute(name));
    names
        .flat_map(str::split_whitespace)
        .any(|name| name.contains("note") || name.starts_with("fn") || name.starts_with("sup"))
}

fn holds_cents(element: &Element) -> bool {
    element.attribute("class").is_some_and(|class| ["fraction", "cents"].iter().any(|name| class.contains(name)))
}

#[rustfmt::skip]
fn is_block(name: &str) -> bool {
    matches!(
        name,
        "address" | "article" | "aside" | "blockquote" | "body" | "caption" | "center" | "dd" | "details" | "dialog"
            | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure" | "footer" | "form" | "h1" | "h2" | "h3"
            | "h4" | "h5" | "h6" | "header" | "hgroup" | "hr" | "html" | "legend" | "li" | "main" | "menu" | "nav"
            | "ol" | "p" | "pre" | "search" | "section" | "summary" | "table" | "tbody" | "td" | "tfoot" | "th"
            | "thead" | "tr" | "ul"
    )
}

fn kind_of(element: &Element, inherited: BlockKind) -> BlockKind {
    match element.name() {
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "summary" => BlockKind::Heading,
        "pre" => BlockKind::Code,
        "figcaption" | "caption" => BlockKind::Caption,
        "blockquote" => BlockKind::Quote,
        "li" | "dt" => BlockKind::List,
        "td" | "th" => BlockKind::Table,
        _ if element.attribute("class").is_some_and(|class| class.contains("caption")) => BlockKind::Caption,
        "dd" | "article" | "section" | "main" => BlockKind::Paragraph,
        "p" if inherited == BlockKind::Heading => BlockKind::Paragraph,
        _ => inherited,
    }
}
