//! One reading of a page, from its bytes alone: blocks of main content, language, date and links.

mod directives;
mod fingerprint;
mod html;
mod markdown;
mod outlinks;
mod placeholder;
mod plain;
mod price;
mod record;

use std::collections::{BTreeMap, HashMap};

use serde::{Serialize, Serializer};
use url::Url;

pub(crate) use fingerprint::is_random;
pub(crate) use html::{ResultPage, SearchResult, Series, is_parsable, print_block_features, read_results};
pub(crate) use markdown::markdown_to_html;
pub(crate) use outlinks::{NEEDS_SCRIPTS, Shortcoming, add_leads, mark_sign_in_redirect};
pub(crate) use plain::WET_TYPE;
pub(crate) use record::{RECORD_TYPE, Record};

use crate::base::display::shorten;
use crate::base::error::contain_panic;
use crate::parse::dates::Date;
use crate::parse::engines;
use crate::parse::office::{self, Refusal};
use crate::parse::template::{Layout, Shape};
use crate::text;
use crate::web::{self, Headers};
use directives::Directives;
use html::Genre;

/// Raise this when the same fetch would be read differently. Stores then read their pages again.
pub(crate) const VERSION: u32 = 8;
/// Of the page that `import` gives a picture which stands alone. It has the picture's URL, and no body.
pub(crate) const PICTURE_PAGE_TYPE: &str = "application/vnd.wordloom.picture";
/// Of one page.
const MAX_LINKS: usize = 100_000;
const MAX_AUTHOR_CHARS: usize = 200;
const FEW_TEASERS_BYTES: usize = 1_000;
const MENU_LABEL_WORDS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum BlockKind {
    Title,
    Heading,
    Paragraph,
    List,
    Quote,
    Caption,
    Table,
    Code,
    /// A link or a few words on a line of their own, which only a template keeps.
    Label,
}

impl BlockKind {
    /// How much a block says about the page's subject. Blocks of weight 0 give no keywords.
    fn weight(self) -> f64 {
        match self {
            Self::Title => 3.0,
            Self::Heading => 2.0,
            Self::Paragraph | Self::List | Self::Quote => 1.0,
            Self::Caption | Self::Table => 0.5,
            Self::Code | Self::Label => 0.0,
        }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Block {
    kind: BlockKind,
    weight: f64,
    text: String,
}

impl Block {
    fn new(kind: BlockKind, text: String) -> Self {
        Self { kind, weight: kind.weight(), text }
    }
}

/// The same for every block with this text.
pub(crate) fn block_key(text: &str) -> i64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes()) as i64
}

#[derive(Debug, Serialize)]
pub(crate) struct Link {
    url: String,
    key: String,
    anchor: String,
    in_content: bool,
}

impl Link {
    fn new(url: String, anchor: String, in_content: bool) -> Self {
        Self { key: web::url_key(&url), url, anchor, in_content }
    }
}

#[derive(Debug, Serialize)]
struct Picture {
    url: String,
    /// With its alt text.
    caption: String,
}

/// What tells a page's topic besides its blocks.
#[derive(Debug, Default, Serialize)]
struct Cues {
    description: String,
    keywords: String,
    emphasis: String,
    anchors: String,
}

/// A row of `records`.
#[derive(Debug, Serialize)]
struct Listed {
    place: usize,
    title: String,
    link: String,
    text: String,
    price: Option<f64>,
    currency: Option<String>,
}

/// Why a fetch is no document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Problem {
    NotText,
    ForRobots,
    NoIndex,
    NoContent,
    TooDeep,
    Unreadable,
    SoftNotFound,
    SignIn,
    BotCheck,
    /// It is empty until its scripts run.
    Shell,
    Document(Refusal),
}

impl Problem {
    /// Whether it stands in for a page that may well be there.
    fn is_placeholder(self) -> bool {
        matches!(self, Self::SoftNotFound | Self::SignIn | Self::BotCheck | Self::Shell)
    }

    fn reason(self) -> &'static str {
        match self {
            Self::NotText => "neither HTML nor text",
            Self::ForRobots => "a robots.txt",
            Self::NoIndex => "marked noindex",
            Self::NoContent => "no main content",
            Self::TooDeep => "HTML nested too deeply",
            Self::Unreadable => "could not be parsed",
            Self::SoftNotFound => "says that the page is not found",
            Self::SignIn => "a sign-in page",
            Self::BotCheck => "a bot check",
            Self::Shell => "no main content without JavaScript; crawl it with --render auto",
            Self::Document(refusal) => refusal.reason(),
        }
    }
}

impl Serialize for Problem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.reason())
    }
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct ParsedPage {
    problem: Option<Problem>,
    is_placeholder: bool,
    title: Option<String>,
    language: Option<String>,
    published: Option<Date>,
    precision: Option<&'static str>,
    author: Option<String>,
    picture: Option<String>,
    /// A line of JSON Lines is always an article.
    genre: Option<Genre>,
    records: Vec<Listed>,
    engines: Vec<engines::Found>,
    /// Packed, and in hexadecimal as Arrow's decoder wants it.
    layout: Option<String>,
    family: Option<i64>,
    cues: Cues,
    /// The short texts that its content sets apart, one on each line.
    marks: String,
    pictures: Vec<Picture>,
    /// Blocks that a template may bring back.
    spares: Vec<Block>,
    is_record: bool,
    /// The keys of the blocks that an article's text leaves out.
    trimmings: Vec<i64>,
    canonical_key: Option<String>,
    text: String,
    /// Equal for exact duplicates.
    text_digest: Option<String>,
    blocks: Vec<Block>,
    links: Vec<Link>,
    given_keywords: Option<Vec<String>>,
    /// A record's other columns.
    fields: BTreeMap<String, String>,
}

impl ParsedPage {
    fn with_problem(problem: Problem) -> Self {
        Self { problem: Some(problem), is_placeholder: problem.is_placeholder(), ..Self::default() }
    }

    /// Why it could not be read this time, though it may be the next.
    pub(crate) fn passing_problem(&self) -> Option<&'static str> {
        self.problem.filter(|own| matches!(own, Problem::Document(refusal) if refusal.may_pass())).map(Problem::reason)
    }

    pub(crate) fn text_bytes(&self) -> usize {
        self.text.len()
    }

    pub(crate) fn is_listing(&self) -> bool {
        self.genre == Some(Genre::Listing)
    }

    /// As a listing has that is too short to be known for one.
    pub(crate) fn has_a_few_teasers(&self) -> bool {
        let is_headline = |link: &Link| {
            link.anchor.chars().count() >= html::HEADLINE_LETTERS
                && self.blocks.iter().any(|own| own.text == link.anchor)
        };
        self.published.is_none() && self.text.len() < FEW_TEASERS_BYTES && self.links.iter().any(is_headline)
    }

    /// Where its records lead.
    pub(crate) fn entries(&self) -> impl Iterator<Item = &str> {
        self.records.iter().map(|record| record.link.as_str())
    }

    pub(crate) fn links_in_menus(&self) -> impl Iterator<Item = &str> {
        let is_label = |link: &&Link| !link.in_content && link.anchor.split(' ').count() <= MENU_LABEL_WORDS;
        self.links.iter().filter(is_label).map(|link| link.url.as_str())
    }

    pub(crate) fn into_pictures(self) -> Vec<String> {
        self.pictures.into_iter().map(|picture| picture.url).collect()
    }
}

/// What each format's reader finds.
#[derive(Default)]
struct Content {
    title: Option<String>,
    declared_language: Option<String>,
    published: Option<Date>,
    author: Option<String>,
    picture: Option<Url>,
    trimmings: Vec<i64>,
    genre: Genre,
    records: Vec<Listed>,
    cues: Cues,
    marks: String,
    pictures: Vec<Picture>,
    layout: Option<Layout>,
    spares: Vec<Block>,
    canonical: Option<Url>,
    directives: Directives,
    has_script: bool,
    blocks: Vec<Block>,
    links: Vec<Link>,
    keywords: Option<Vec<String>>,
    fields: BTreeMap<String, String>,
}

enum Format {
    Html,
    Markdown,
    Plain,
    Record,
    Document,
    Picture,
}

fn format_of(headers: &Headers, body: &[u8]) -> Option<Format> {
    let head = &body[..body.len().min(512)];
    let is_binary = head.contains(&0) && encoding_rs::Encoding::for_bom(body).is_none();
    match headers.media_type().as_deref() {
        own if office::is_one(own, body) => Some(Format::Document),
        _ if is_binary => None,
        Some("text/html" | "application/xhtml+xml") => Some(Format::Html),
        Some("text/plain") => Some(Format::Plain),
        Some("text/markdown") => Some(Format::Markdown),
        Some(RECORD_TYPE) => Some(Format::Record),
        Some(PICTURE_PAGE_TYPE) => Some(Format::Picture),
        None | Some("application/octet-stream") => {
            let head = web::decode(head, None).to_ascii_lowercase();
            ["<!doctype html", "<html", "<head", "<body", "<p>"]
                .iter()
                .any(|tag| head.contains(tag))
                .then_some(Format::Html)
        }
        Some(_) => None,
    }
}

pub(crate) fn read_page(url: &str, headers: &Headers, body: &[u8]) -> ParsedPage {
    // A page that is only a search box is no document, and still names an engine.
    let mut engines = Vec::new();
    let reading = contain_panic(|| {
        let text = || web::decode(body, headers.get("content-type"));
        let mut content = match format_of(headers, body).ok_or(Problem::NotText)? {
            Format::Plain if url.ends_with("/robots.txt") => return Err(Problem::ForRobots),
            Format::Plain if headers.get("content-type") == Some(WET_TYPE) => plain::read_lines(&text()),
            Format::Html => {
                let charset = web::encoding_of_html(body, headers.get("content-type"));
                let source = charset.decode_with_bom_removal(body).0;
                let mut tags = Vec::new();
                let content = html::read(&source, url, charset, &mut tags);
                if !matches!(content, Err(Problem::TooDeep)) {
                    engines = engines::of_page(&source, &tags, url, charset);
                }
                content?
            }
            Format::Markdown => markdown::read(&text(), url)?,
            Format::Document => markdown::read_document(body, url)?,
            Format::Plain => plain::read(&text()),
            Format::Record => record::read(body, url)?,
            Format::Picture => Content {
                pictures: vec![Picture { url: url.to_owned(), caption: String::new() }],
                ..Content::default()
            },
        };
        let named_in_header = || web::resolve(&url.parse().ok()?, headers.canonical()?);
        content.canonical = content.canonical.or_else(named_in_header);
        Ok(content.into_reading(headers))
    });
    ParsedPage { engines, ..reading.unwrap_or(Err(Problem::Unreadable)).unwrap_or_else(ParsedPage::with_problem) }
}

impl Content {
    fn into_reading(mut self, headers: &Headers) -> ParsedPage {
        let (links, genre) = (distinct(self.links), Some(self.genre));
        let text = self.blocks.iter().map(|block| block.text.as_str()).collect::<Vec<_>>().join("\n\n");
        let is_empty = !text.contains(char::is_alphanumeric) && self.keywords.is_none() && self.pictures.is_empty();
        if self.directives.noindex || Directives::of(headers).noindex {
            return ParsedPage { links, genre, ..ParsedPage::with_problem(Problem::NoIndex) };
        } else if is_empty {
            let problem = if self.has_script { Problem::Shell } else { Problem::NoContent };
            return ParsedPage { links, genre, records: self.records, ..ParsedPage::with_problem(problem) };
        }
        if let Some(title) = &self.title
            && self.blocks.iter().all(|block| block.kind != BlockKind::Title)
        {
            self.blocks.insert(0, Block::new(BlockKind::Title, title.clone()));
        }
        let declared = self.declared_language.as_deref().or(headers.get("content-language"));
        let worded = self.blocks.iter().filter(|block| block.weight > 0.0).map(|block| block.text.as_str());
        let language = text::detect_language(&worded.collect::<Vec<_>>().join(" "), declared);
        ParsedPage {
            problem: None,
            is_placeholder: false,
            title: self.title,
            published: self.published,
            precision: self.published.map(|date| date.precision.name()),
            author: self.author.map(|author| shorten(&author, MAX_AUTHOR_CHARS)),
            picture: self.picture.map(String::from),
            genre,
            records: self.records,
            engines: Vec::new(),
            layout: self.layout.as_ref().map(|layout| hex::encode(layout.pack())),
            family: self.layout.map(|layout| Shape::of(&layout).family()),
            spares: self.spares,
            cues: self.cues,
            marks: self.marks,
            pictures: self.pictures,
            trimmings: self.trimmings,
            is_record: headers.media_type().as_deref() == Some(RECORD_TYPE),
            canonical_key: self.canonical.map(|url| web::url_key(url.as_str())),
            text_digest: (!text.is_empty()).then(|| crate::web::fetch::digest(text.as_bytes())),
            text,
            blocks: self.blocks,
            links,
            given_keywords: self.keywords,
            fields: self.fields,
            language,
        }
    }
}

/// One link for each target. A link in the content beats one in a menu, and any anchor beats none.
fn distinct(links: Vec<Link>) -> Vec<Link> {
    let mut places: HashMap<String, usize> = HashMap::new();
    let mut kept: Vec<Link> = Vec::new();
    let merit = |link: &Link| (link.in_content, link.anchor.contains(char::is_alphanumeric));
    for link in links {
        match places.get(&link.key) {
            Some(&place) if merit(&link) > merit(&kept[place]) => kept[place] = link,
            Some(_) => {}
            None => {
                places.insert(link.key.clone(), kept.len());
                kept.push(link);
            }
        }
    }
    kept
}

#[cfg(test)]
mod engines_tests;
#[cfg(test)]
mod kinds_tests;
#[cfg(test)]
mod tests;
