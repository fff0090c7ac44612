//! OpenSearch descriptions.

use url::Url;

use super::{decode, tree};
use crate::parse::engines::{Template, is_same_site};

/// A feed needs no pattern, so it comes first.
const TYPES: [&str; 4] = ["application/atom+xml", "application/rss+xml", "text/html", "application/xhtml+xml"];

/// The best way that it gives to ask its own site by GET.
pub(crate) fn template(url: &Url, content_type: Option<&str>, body: &[u8]) -> Option<Template> {
    let source = decode(body, content_type);
    let (document, _) = tree::parse(&source);
    let root = document.children.iter().find(|own| own.name == "opensearchdescription")?;
    let named = |name: &'static str| root.children.iter().filter(move |own| own.name == name);
    let usable = named("url").filter_map(|own| {
        let place = TYPES.iter().position(|kind| own.attribute("type").is_some_and(|own| own.starts_with(kind)))?;
        let is_get = own.attribute("method").is_none_or(|method| method.eq_ignore_ascii_case("get"));
        let is_for_results = own.attribute("rel").is_none_or(|rel| rel.contains("results"));
        let mut text = own.attribute("template").filter(|_| is_get && is_for_results)?.to_owned();
        // Firefox's way to write the query.
        for parameter in own.children.iter().filter(|own| own.name == "param") {
            let joint = if text.contains('?') { "&" } else { "?" };
            text.extend([joint, parameter.attribute("name")?, "=", parameter.attribute("value")?]);
        }
        Some((place, Template::new(Some(url), &text).ok().filter(|own| is_same_site(url, own.url()))?))
    });
    let charset = named("inputencoding").next().and_then(|own| source.get(own.inner.clone()));
    usable.min_by_key(|(place, _)| *place).map(|(_, template)| template.in_charset(charset))
}
