//! Finds the engines that a page names. Every page passes here, so only the few tags that matter are parsed.

use std::sync::LazyLock;

use encoding_rs::Encoding;
use memchr::memchr;
use regex::Regex;
use scraper::Html;
use serde::Serialize;
use serde_json::Value;
use url::Url;

use super::forms;
use super::template::{TERMS, Template, is_same_site};
use crate::web;

const MOST_FORMS: usize = 8;
const MOST_ENGINES: usize = 8;
/// A longer form wraps its whole page.
const LONGEST_FORM: usize = 30_000;
const LONGEST_URL: usize = 1_000;

static END_OF_FORM: LazyLock<Regex> = LazyLock::new(|| Regex::new("(?i-u)</form").expect("a valid pattern"));
static END_OF_SCRIPT: LazyLock<Regex> = LazyLock::new(|| Regex::new("(?i-u)</script").expect("a valid pattern"));
static POSTS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"(?i-u)\smethod=["']?post"#).expect("a valid pattern"));

#[derive(Debug, Serialize)]
pub(crate) struct Found {
    found_by: &'static str,
    /// A template, or for `opensearch` the URL of the description that has one.
    pub(crate) target: String,
    charset: &'static str,
}

/// `tags` are where the page's `form`, `link`, `base` and `script` tags begin.
pub(crate) fn of_page(source: &str, tags: &[usize], url: &str, charset: &'static Encoding) -> Vec<Found> {
    let Some(page) = web::web_link(url) else { return Vec::new() };
    let (mut base, mut found, mut forms_left) = (None, Vec::new(), MOST_FORMS);
    let of_template = |found_by, template: Template| {
        let is_own = is_same_site(&page, template.url());
        is_own.then(|| Found { found_by, target: template.text(), charset: template.charset() })
    };
    for rest in tags.iter().filter_map(|start| source.get(*start..)) {
        let tag = &rest[..memchr(b'>', rest.as_bytes()).map_or(rest.len(), |end| end + 1)];
        let up_to = |end: &Regex| &rest[..end.find(rest).map_or(rest.len(), |end| end.start())];
        let here = base.as_ref().unwrap_or(&page);
        match tag.as_bytes().get(1).map(u8::to_ascii_lowercase) {
            _ if found.len() == MOST_ENGINES => break,
            Some(b's') if tag.contains("ld+json") => {
                let json = up_to(&END_OF_SCRIPT).get(tag.len()..).filter(|own| own.contains("SearchAction"));
                let root = json.and_then(|own| serde_json::from_str(&own.replace(['\n', '\t'], " ")).ok());
                let template = root.and_then(|root| search_action(&root, here));
                found.extend(template.and_then(|own| of_template("searchaction", own)));
            }
            Some(b'l') if tag.contains("opensearchdescription") => {
                let link = target_of(tag, here).filter(|link| is_same_site(&page, link));
                found.extend(link.map(|link| Found { found_by: "opensearch", target: link.into(), charset: "UTF-8" }));
            }
            Some(b'b') if base.is_none() => base = target_of(tag, &page),
            Some(b'f') if forms_left > 0 && !POSTS.is_match(tag) => {
                forms_left -= 1;
                let markup = Some(up_to(&END_OF_FORM)).filter(|own| own.len() <= LONGEST_FORM);
                let template = markup.and_then(|markup| forms::template(markup, here, charset));
                found.extend(template.and_then(|own| of_template("form", own)));
            }
            _ => {}
        }
    }
    found.retain(|own| own.target.len() <= LONGEST_URL);
    found
}

fn target_of(tag: &str, base: &Url) -> Option<Url> {
    let fragment = Html::parse_fragment(Some(tag).filter(|tag| tag.len() <= 2 * LONGEST_URL)?);
    web::resolve(base, fragment.root_element().descendent_elements().find_map(|own| own.attr("href"))?)
}

/// serde_json limits the depth.
fn search_action(node: &Value, base: &Url) -> Option<Template> {
    match node {
        Value::Array(nodes) => nodes.iter().find_map(|own| search_action(own, base)),
        _ if node["@type"] == "SearchAction" => {
            let input = &node["query-input"];
            let named = input.as_str().and_then(|own| own.split(' ').find_map(|part| part.strip_prefix("name=")));
            let name = named.or(input["valueName"].as_str()).unwrap_or("search_term_string");
            let targets = node["target"].as_array().map_or(std::slice::from_ref(&node["target"]), Vec::as_slice);
            let is_get = |own: &&Value| own["httpMethod"].as_str().is_none_or(|own| own.eq_ignore_ascii_case("get"));
            let texts = targets.iter().filter(is_get).filter_map(|own| own.as_str().or(own["urlTemplate"].as_str()));
            texts
                .into_iter()
                .find_map(|text| Template::new(Some(base), &text.replace(&format!("{{{name}}}"), TERMS)).ok())
        }
        Value::Object(fields) => fields.values().find_map(|own| search_action(own, base)),
        _ => None,
    }
}
