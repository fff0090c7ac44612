//! An element's attributes by name. scraper's own lookup first interns the name, which costs more than going through a few.

use scraper::node::Element;

pub(super) trait Attributes {
    fn attribute(&self, name: &str) -> Option<&str>;
}

impl Attributes for Element {
    fn attribute(&self, name: &str) -> Option<&str> {
        self.attrs.iter().find(|(own, _)| &*own.local == name && own.ns.is_empty()).map(|(_, value)| &**value)
    }
}
