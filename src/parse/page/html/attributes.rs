//! An element's attributes by name. scraper's own lookup first interns the name, which costs more than going through a few.

use std::borrow::Cow;

use scraper::node::Element;

pub(super) trait Attributes {
    fn attribute(&self, name: &str) -> Option<&str>;
}

impl Attributes for Element {
    fn attribute(&self, name: &str) -> Option<&str> {
        self.attrs.iter().find(|(own, _)| &*own.local == name && own.ns.is_empty()).map(|(_, value)| &**value)
    }
}

/// Its tag, and its first name that is no serial number.
pub(super) fn label(element: &Element) -> Cow<'_, str> {
    let (tag, is_plain) = (element.name(), |name: &&str| name.len() < 40 && !name.contains(char::is_numeric));
    let class = element.attribute("class").and_then(|names| names.split_ascii_whitespace().find(is_plain));
    // Elsewhere an id is mostly a heading's slug.
    let id = || element.attribute("id").filter(|id| matches!(tag, "div" | "table" | "td") && is_plain(id));
    match class {
        _ if matches!(tag, "html" | "body") => tag.into(),
        Some(class) => [tag, ".", class].concat().into(),
        None => id().map_or(tag.into(), |id| [tag, "#", id].concat().into()),
    }
}
