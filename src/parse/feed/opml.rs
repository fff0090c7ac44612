//! The list of feeds that feed readers export.

use super::tree::{self, Element};

/// Each outline's address and name. None if the text is no OPML.
pub(crate) fn parse(text: &str) -> Option<Vec<(String, Option<String>)>> {
    let document = tree::parse(text).0;
    let mut outlines = Vec::new();
    gather(document.children.iter().find(|own| own.name == "opml")?, &mut outlines);
    Some(outlines)
}

fn gather(element: &Element, outlines: &mut Vec<(String, Option<String>)>) {
    let first = |names: &[&str]| names.iter().find_map(|name| super::worded(element.attribute(name)?));
    outlines.extend(first(&["xmlurl", "htmlurl", "url"]).map(|url| (url, first(&["title", "text"]))));
    element.children.iter().for_each(|child| gather(child, outlines));
}
