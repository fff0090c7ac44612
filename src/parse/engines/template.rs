//! OpenSearch's URL templates.

use std::str::FromStr;

use encoding_rs::{Encoding, UTF_8};
use url::{Position, Url, form_urlencoded};

use crate::web::{self, domain_of};

pub(crate) const TERMS: &str = "{searchTerms}";
/// Stands for the terms while a template is parsed as a URL, which would escape its braces.
const MARK: &str = "wordloomsearchterms";

/// An http or https URL with `{searchTerms}` in its path or query.
#[derive(Clone, Debug)]
pub(crate) struct Template {
    marked: Url,
    charset: &'static Encoding,
}

/// No message quotes the text, which may hold a key.
impl FromStr for Template {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::new(None, text)
    }
}

impl Template {
    pub(crate) fn new(base: Option<&Url>, text: &str) -> Result<Self, String> {
        let mut pieces = text.trim().split('{');
        let mut filled = pieces.next().unwrap_or("").to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once('}').ok_or("the template has a `{` without a `}`; close it")?;
            filled += match name.trim_end_matches('?') {
                "searchTerms" => MARK,
                "startIndex" | "startPage" => "1",
                "count" => "20",
                "inputEncoding" | "outputEncoding" => "UTF-8",
                _ if name.ends_with('?') => "",
                "language" => "*",
                _ => return Err(format!("the template has a parameter besides {TERMS}; write a value in its place")),
            };
            filled += rest;
        }
        let url = Url::options().base_url(base).parse(&filled).ok().filter(web::is_http);
        let mut marked = url.ok_or(format!("the template is no URL; write one like https://example.org/?q={TERMS}"))?;
        marked.set_fragment(None);
        if !marked.username().is_empty() || marked.password().is_some() {
            return Err("the template has a user or a password; send it by `headers` in the job file".to_owned());
        } else if marked[..Position::BeforePath].contains(MARK) || !marked.as_str().contains(MARK) {
            return Err(format!("the template needs {TERMS} in its path or query, where the words go"));
        }
        Ok(Self { marked, charset: UTF_8 })
    }

    /// The engine wants its terms in this charset.
    pub(crate) fn in_charset(self, label: Option<&str>) -> Self {
        Self { charset: label.and_then(|label| Encoding::for_label(label.as_bytes())).unwrap_or(UTF_8), ..self }
    }

    pub(crate) fn charset(&self) -> &'static str {
        self.charset.name()
    }

    pub(crate) fn text(&self) -> String {
        self.marked.as_str().replace(MARK, TERMS)
    }

    /// For its host and its path.
    pub(crate) fn url(&self) -> &Url {
        &self.marked
    }

    /// Its host and port, and with `has_path` its path. Never its query, which may hold a key.
    pub(crate) fn name(&self, has_path: bool) -> String {
        let end = if has_path { Position::AfterPath } else { Position::BeforePath };
        self.marked[Position::BeforeHost..end].replace(MARK, TERMS)
    }

    pub(crate) fn fill(&self, query: &str) -> String {
        let terms = String::from_iter(form_urlencoded::byte_serialize(&self.charset.encode(query).0));
        // In a path, `+` is no space.
        let filled = self.marked.as_str().replace(MARK, &terms.replace('+', "%20"));
        Url::parse(&filled).map_or(filled, String::from)
    }

    /// Whether a link is another search here, such as the next page or another spelling.
    pub(crate) fn is_a_search(&self, link: &Url) -> bool {
        let own = &self.marked;
        if let Some((start, _)) = own.path().split_once(MARK) {
            return start.len() > 1 && link.host() == own.host() && link.path().starts_with(start);
        }
        let has = |(name, value): (_, std::borrow::Cow<str>)| {
            link.query_pairs().any(|pair| pair.0 == name && (value.contains(MARK) || pair.1 == value))
        };
        link.host() == own.host() && link.path() == own.path() && own.query_pairs().all(has)
    }
}

/// A page may name only its own site's engine, or any page could have our queries sent anywhere.
pub(crate) fn is_same_site(page: &Url, target: &Url) -> bool {
    web::is_http(target) && domain_of(page) == domain_of(target)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_terms_are_escaped_in_the_engines_charset() {
        let template: Template = "http://a.test/{searchTerms}/?p={startPage?}&x={geo:box?}#top".parse().unwrap();
        assert_eq!(template.fill("é &/#"), "http://a.test/%C3%A9%20%26%2F%23/?p=1&x=");
        assert_eq!(template.in_charset(Some("latin1")).fill("é"), "http://a.test/%E9/?p=1&x=");
    }

    #[test]
    fn the_terms_cannot_choose_the_host() {
        let wrong = "http://{searchTerms}.test/ http://a.test/ http://a.test/#{searchTerms} file:///{searchTerms} \
            http://u:p@a.test/{searchTerms} http://a.test/{searchTerms}/{key} http://a.test/{searchTerms";
        wrong.split(' ').for_each(|text| assert!(text.parse::<Template>().is_err(), "{text}"));
    }
}
