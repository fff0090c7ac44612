//! What a page says about itself, outside its visible text.

use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8};
use regex::Regex;
use scraper::{ElementRef, Html};
use url::Url;

use super::attributes::Attributes;
use super::has_token;
use super::linked_data::Work;
use crate::parse::dates;
use crate::parse::page::Directives;
use crate::text::clean;
use crate::web::{self, PRODUCT_TOKEN};

const PUBLISHED_NAMES: [&str; 9] = [
    "article:published_time",
    "datepublished",
    "citation_publication_date",
    "citation_date",
    "dc.date.issued",
    "dcterms.issued",
    "dc.date",
    "pubdate",
    "date",
];

static TITLE_SEPARATOR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r" (?:[-|–—·•»]|::) ").expect("a valid pattern"));
static DATE_IN_JSON_LD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""datePublished"\s*:\s*"([^"]+)""#).expect("a valid pattern"));

static PRODUCT_IN_JSON_LD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""@type"\s*:\s*"Product""#).expect("a valid pattern"));
static ARTICLE_IN_JSON_LD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""@type"\s*:\s*\[?\s*"\w*(?:Article|BlogPosting)""#).expect("a valid pattern"));
static DISCUSSION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"["/](?:DiscussionForumPosting|QAPage)\b"#).expect("a valid pattern"));
const FORUM_SOFTWARE: [&str; 6] = ["Discourse", "vBulletin", "phpBB", "MyBB", "SMF", "Flarum"];
static ADD_TO_CART: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)add to (?:cart|basket|bag)|in den warenkorb|ajouter au panier|в корзину|افزودن به سبد")
        .expect("a valid pattern")
});

#[derive(Default)]
pub(super) struct Metadata<'a> {
    /// All of `<title>`, with the site's name.
    pub(super) full_title: String,
    site_name: Option<&'a str>,
    base: Option<Url>,
    charset: Option<&'static Encoding>,
    pub(super) language: Option<&'a str>,
    pub(super) published: Option<dates::Date>,
    pub(super) canonical: Option<&'a str>,
    pub(super) description: Option<&'a str>,
    /// With its tags and its section.
    pub(super) keywords: Vec<&'a str>,
    pub(super) work: Work,
    pub(super) linked_data: Vec<&'a str>,
    named_author: Option<&'a str>,
    marked_author: Option<String>,
    shared_picture: Option<&'a str>,
    /// A review describes a product too, so only an undated page is taken at its word.
    describes_a_product: bool,
    has_a_product_for_sale: bool,
    pub(super) has_password_field: bool,
    /// Its schema.org type is a thread's, or a forum's software made it.
    pub(super) is_discussion: bool,
    /// Its schema.org type is an article's.
    pub(super) is_article: bool,
    pub(super) directives: Directives,
}

impl<'a> Metadata<'a> {
    pub(super) fn of(document: &'a Html, url: Option<&Url>, charset: &'static Encoding) -> Self {
        let mut found = Self { charset: Some(charset), ..Self::default() };
        let mut base_href = None;
        for node in document.root_element().descendent_elements() {
            let element = node.value();
            found.is_discussion |= element.attribute("itemtype").is_some_and(|kind| DISCUSSION.is_match(kind));
            match element.name() {
                "input" => found.has_password_field |= has_token(element.attribute("type"), "password"),
                "html" => found.language = element.attribute("lang").or(element.attribute("xml:lang")),
                // SVG pictures have titles too.
                "title" if found.full_title.is_empty() && element.name.ns.ends_with("xhtml") => {
                    found.full_title = clean(&node.text().collect::<String>());
                }
                "base" => base_href = base_href.or(element.attribute("href")),
                "link" if has_token(element.attribute("rel"), "canonical") => {
                    found.canonical = found.canonical.or(element.attribute("href"))
                }
                "meta" => found.add_meta(node),
                "time"
                    if has_token(element.attribute("itemprop"), "datePublished")
                        || element.attribute("pubdate").is_some() =>
                {
                    found.add_date(element.attribute("datetime"));
                }
                "script" if element.attribute("type") == Some("application/ld+json") => {
                    found.add_date(node.text().find_map(|json| Some(DATE_IN_JSON_LD.captures(json)?.get(1)?.as_str())));
                    found.describes_a_product |= node.text().any(|json| PRODUCT_IN_JSON_LD.is_match(json));
                    found.linked_data.extend(node.text());
                    found.is_discussion |= node.text().any(|json| DISCUSSION.is_match(json));
                    found.is_article |= node.text().any(|json| ARTICLE_IN_JSON_LD.is_match(json));
                    if found.work.author.is_none() && found.work.picture.is_none() && found.work.body.is_none() {
                        found.work = node.text().next().map(Work::of).unwrap_or_default();
                    }
                }
                "button" if node.text().any(|text| ADD_TO_CART.is_match(text)) => found.has_a_product_for_sale = true,
                "div" if element.attribute("itemtype").is_some_and(|kind| kind.ends_with("/Product")) => {
                    found.describes_a_product = true;
                }
                "a" | "span" if found.marked_author.is_none() => {
                    let is_author = ["rel", "itemprop"].iter().any(|name| has_token(element.attribute(name), "author"));
                    found.marked_author = is_author.then(|| node.text().collect());
                }
                _ => {}
            }
        }
        found.base = url.map(|url| base_href.and_then(|href| web::resolve(url, href)).unwrap_or_else(|| url.clone()));
        found
    }

    fn add_meta(&mut self, node: ElementRef<'a>) {
        let name = ["name", "property", "itemprop", "http-equiv"].iter().find_map(|key| node.value().attribute(key));
        let (Some(name), Some(content)) = (name, node.value().attribute("content")) else { return };
        match name.to_ascii_lowercase().as_str() {
            "robots" | PRODUCT_TOKEN => self.directives.add(content),
            "og:site_name" => self.site_name = Some(content.trim()),
            "description" | "og:description" => self.description = self.description.or(Some(content)),
            "keywords" | "news_keywords" | "article:tag" | "article:section" => self.keywords.push(content),
            "og:type" => self.has_a_product_for_sale |= content.ends_with("product"),
            "generator" => self.is_discussion |= FORUM_SOFTWARE.iter().any(|name| content.starts_with(name)),
            "author" | "article:author" | "dc.creator" | "citation_author" | "byl" if !content.contains("://") => {
                self.named_author = self.named_author.or(Some(content).filter(|name| !name.trim().is_empty()));
            }
            "og:image" | "og:image:url" | "twitter:image" | "twitter:image:src" => {
                self.shared_picture = self.shared_picture.or(Some(content).filter(|link| !link.trim().is_empty()));
            }
            name if PUBLISHED_NAMES.contains(&name) => self.add_date(Some(content)),
            _ => {}
        }
    }

    fn add_date(&mut self, text: Option<&str>) {
        self.published = self.published.or_else(|| dates::parse_on_the_web(text?));
    }

    pub(super) fn sells_a_product(&self) -> bool {
        self.has_a_product_for_sale || (self.describes_a_product && self.published.is_none())
    }

    pub(super) fn author(&self) -> Option<String> {
        let names =
            [self.work.author.as_deref(), self.named_author, self.marked_author.as_deref()].into_iter().flatten();
        let mut names = names
            .map(clean)
            .map(|name| ["By ", "by ", "BY "].iter().fold(name, |name, by| name.trim_start_matches(by).to_owned()));
        names.find(|name| name.contains(char::is_alphabetic) && !name.contains("://"))
    }

    /// The one that the page offers to whoever shares it.
    pub(super) fn picture(&self) -> Option<Url> {
        [self.shared_picture, self.work.picture.as_deref()].into_iter().flatten().find_map(|link| self.resolve(link))
    }

    /// Where a link leads. A jump within the page is no link.
    pub(super) fn resolve(&self, href: &str) -> Option<Url> {
        let href = Some(href.trim()).filter(|href| !href.is_empty() && !href.starts_with('#'))?;
        match &self.base {
            Some(base) => web::resolve_in(base, href, self.charset.unwrap_or(UTF_8)),
            None => web::resolve(&Url::parse(href).ok().filter(Url::has_host)?, href),
        }
    }

    /// The title without the site's name. The headline shows best where that starts.
    pub(super) fn page_title(&self, headline: Option<&str>) -> Option<String> {
        let title = match headline {
            Some(headline) if self.full_title.is_empty() || self.has_part(headline) => headline,
            _ => self.title_without_site(),
        };
        (!title.is_empty()).then(|| title.to_owned())
    }

    /// Whether the text is the title, or its start or end up to a separator.
    fn has_part(&self, text: &str) -> bool {
        let title = &self.full_title;
        title.eq_ignore_ascii_case(text)
            || TITLE_SEPARATOR.find_iter(title).any(|cut| &title[..cut.start()] == text || &title[cut.end()..] == text)
    }

    pub(super) fn title_without_site(&self) -> &str {
        let title = self.full_title.as_str();
        let site_first = TITLE_SEPARATOR.find(title).filter(|cut| Some(&title[..cut.start()]) == self.site_name);
        match (site_first, TITLE_SEPARATOR.find_iter(title).last()) {
            (Some(cut), _) => &title[cut.end()..],
            (None, Some(cut)) => &title[..cut.start()],
            (None, None) => title,
        }
    }
}
