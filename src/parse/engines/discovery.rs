//! Finds the engines that a page names. Every page passes here, so only the few tags that matter are parsed.

use std::sync::LazyLock;

use encoding_rs::Encoding;
use memchr::{memchr, memmem};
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

static OPENING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i-u)<(?:!--|(?:script|link|base|form)[\s>])").expect("a valid pattern"));
static END_OF_FORM: LazyLock<Regex> = LazyLock::new(|| Regex::new("(?i-u)</form").expect("a valid pattern"));
static END_OF_SCRIPT: LazyLock<Regex> = LazyLock::new(|| Regex::new("(?i-u)</script").expect("a valid pattern"));
static POSTS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"(?i-u)\smethod=["']?post"#).expect("a valid pattern"));

#[derive(Debug, Serialize)]
pub(crate) struct Found {
    found_by: &'static str,
    /// A template, or for `opensearch` the URL of the description that has one.
    target: String,
    charset: &'static str,
}

pub(crate) fn of_page(source: &str, url: &str, charset: &'static Encoding) -> Vec<Found> {
    let Some(page) = web::web_link(url) else { return Vec::new() };
    let (mut base, mut found, mut rest, mut forms_left) = (None, Vec::new(), source, MOST_FORMS);
    let of_template = |found_by, template: Template| {
        is_same_site(&page, template.url()).then(|| Found {
            found_by,
            target: template.text(),
            charset: template.charset(),
        })
    };
    while let Some(opening) = OPENING.find(rest).filter(|_| found.len() < MOST_ENGINES) {
        rest = &rest[opening.start()..];
        let bytes = rest.as_bytes();
        let tag = || &rest[..memchr(b'>', bytes).map_or(rest.len(), |end| end + 1)];
        let up_to = |end: &Regex| &rest[..end.find(rest).map_or(rest.len(), |end| end.start())];
        let here = base.as_ref().unwrap_or(&page);
        let passed = match bytes.get(1).map(u8::to_ascii_lowercase) {
            Some(b'!') => memmem::find(bytes, b"-->").unwrap_or(rest.len()),
            Some(b's') => {
                let script = up_to(&END_OF_SCRIPT);
                let json =
                    script.split_once('>').filter(|(tag, own)| tag.contains("ld+json") && own.contains("SearchAction"));
                if let Some(root) = json.and_then(|(_, own)| serde_json::from_str(&own.replace(['\n', '\t'], " ")).ok())
                {
                    found.extend(search_action(&root, here).and_then(|own| of_template("searchaction", own)));
                }
                script.len()
            }
            Some(b'l') => {
                let link = tag().contains("opensearchdescription").then(|| target_of(tag(), here)).flatten();
                let link = link.filter(|link| is_same_site(&page, link));
                found.extend(link.map(|link| Found { found_by: "opensearch", target: link.into(), charset: "UTF-8" }));
                tag().len()
            }
            Some(b'b') if base.is_none() => {
                base = target_of(tag(), &page);
                tag().len()
            }
            Some(b'f') => {
                if forms_left > 0 && !POSTS.is_match(tag()) {
                    forms_left -= 1;
                    let markup = Some(up_to(&END_OF_FORM)).filter(|own| own.len() <= LONGEST_FORM);
                    let template = markup.and_then(|markup| forms::template(markup, here, charset));
                    found.extend(template.and_then(|own| of_template("form", own)));
                }
                tag().len()
            }
            _ => 1,
        };
        rest = &rest[passed..];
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

#[cfg(test)]
mod tests {
    use super::*;

    fn targets(source: &str) -> Vec<String> {
        of_page(source, "http://a.test/docs/", encoding_rs::UTF_8).into_iter().map(|own| own.target).collect()
    }

    #[test]
    fn a_form_is_filled_as_a_browser_would() {
        let form = "<base href=/x/><FORM action='find?old=1'><input type=hidden name=in value='a&amp;b'><input name=w>\
            <input type=radio name=op value=or><input type=radio name=op value=and checked><input type=checkbox name=c>\
            <select name=n><option>10<option selected>20</select><button name=go value=1></button><button name=b></FORM>";
        assert_eq!(targets(form), ["http://a.test/x/find?in=a%26b&w={searchTerms}&op=and&n=20&go=1"]);
    }

    #[test]
    fn descriptions_and_search_actions_are_found() {
        let page = r#"<link rel=search type="application/opensearchdescription+xml" href=/o.xml>
            <script type="application/ld+json">{"@graph": [{"potentialAction": {"@type": "SearchAction",
            "target": {"urlTemplate": "https://www.a.test/?s={w}"}, "query-input": "required name=w"}}]}</script>"#;
        assert_eq!(targets(page), ["http://a.test/o.xml", "https://www.a.test/?s={searchTerms}"]);
    }

    #[test]
    fn no_form_that_may_do_more_than_search_is_used() {
        for form in [
            "<form method = POST><input name=q>",
            "<form><input name=q><input type=password name=p>",
            "<form><input name=q><input name=other>",
            "<form><input name=q><button formmethod=post>",
            "<form action=/cart/add><input name=q>",
            "<form><input name=q><input type=hidden name=do value=delete>",
            "<form><input name=q><input type=hidden name=csrf_token value=1>",
            "<form><input name=q><button>Subscribe</button>",
            "<form action=/research><input name=nickname>",
            "<form action=http://b.test/><input name=q>",
            "<form action=http://10.0.0.1/><input name=q>",
            "<!-- <form><input name=q></form> -->",
            "<script>'<form><input name=q></form>'</script>",
        ] {
            assert_eq!(targets(form), [""; 0], "{form}");
        }
    }
}
