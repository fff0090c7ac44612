//! Which elements a reader sees, at once or after a click on a tab or a question.

use rustc_hash::FxHashSet;
use scraper::ElementRef;
use scraper::node::Element;

use super::attributes::Attributes;

#[rustfmt::skip]
const UNSEEN_CLASSES: &[&str] = &[
    "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "headerlink", "google-symbols",
];
/// An icon font draws a word such as `check_circle` as a picture.
const ICON_FONTS: [&str; 2] = ["material-icons", "material-symbols"];
/// Parts of the classes of what a click unfolds.
#[rustfmt::skip]
const FOLDED: &[&str] = &[
    "accordion", "collaps", "expand", "tab-pane", "tabpanel", "tab-content", "tabs-panel", "faq", "answer", "toggle-content",
    "spoiler", "read-more", "readmore", "description", "slide-content",
];
const CHIPS: [&str; 7] = ["badge", "chip", "pill", "tag", "label", "block", "flex"];

#[derive(Default)]
pub(super) struct Visibility<'a> {
    /// The ids of the elements that a tab or a question opens.
    opened: FxHashSet<&'a str>,
}

impl<'a> Visibility<'a> {
    pub(super) fn note(&mut self, element: &'a Element) {
        if element.attribute("role") == Some("tab") {
            self.opened.extend(element.attribute("aria-controls"));
        }
    }

    #[rustfmt::skip]
    pub(super) fn is_unseen(&mut self, node: ElementRef<'a>) -> bool {
        let element = node.value();
        match element.name() {
            "button" | "label" if !is_question(node) => return true,
            "button" => self.opened.extend(element.attribute("aria-controls")),
            "audio" | "canvas" | "datalist" | "head" | "iframe" | "mat-icon" | "math" | "md-icon" | "noembed" | "noframes"
                | "noscript" | "object" | "rp" | "rt" | "script" | "select" | "style" | "svg" | "textarea" | "template"
                | "title" | "video" => return true,
            _ => {}
        }
        element.attrs().any(|(name, value)| match name {
            "hidden" => value != "until-found" && !self.is_folded(element),
            "class" => value.split_ascii_whitespace().any(is_unseen_class),
            "style" => has_style(value, &["display:none", "visibility:hidden"]) && !self.is_folded(element),
            _ => false,
        })
    }

    fn is_folded(&self, element: &Element) -> bool {
        let class = element.attribute("class").unwrap_or("").to_ascii_lowercase();
        element.attribute("role") == Some("tabpanel")
            || element.attribute("id").is_some_and(|id| self.opened.contains(id))
            || FOLDED.iter().any(|part| class.contains(part))
    }
}

fn is_unseen_class(class: &str) -> bool {
    UNSEEN_CLASSES.contains(&class)
        || class.ends_with("editsection")
        || ICON_FONTS.iter().any(|own| class.starts_with(own))
}

fn has_style(style: &str, rules: &[&str]) -> bool {
    let style = style.to_ascii_lowercase().replace(' ', "");
    rules.iter().any(|rule| style.contains(rule))
}

/// A button that is a heading, or that asks something, unfolds a part of the text.
fn is_question(button: ElementRef) -> bool {
    let parent = button.parent().and_then(ElementRef::wrap).map(|own| own.value().name());
    let is_heading = matches!(parent, Some("h2" | "h3" | "h4" | "h5" | "h6" | "dt"));
    let asks = |text: &str| text.trim_end().ends_with(['?', '？', '؟']) && text.split_whitespace().count() > 2;
    button.value().name() == "button"
        && (is_heading && button.prev_sibling().is_none_or(is_blank) || button.text().take(20).any(asks))
}

fn is_blank(node: ego_tree::NodeRef<scraper::Node>) -> bool {
    node.value().as_text().is_some_and(|text| text.trim().is_empty())
}

/// Whether a style sheet puts space around an inline element, where its HTML may have none.
pub(super) fn is_set_apart(element: &Element) -> bool {
    let is_chip =
        |class: &str| class.split(['-', '_', ' ']).any(|word| CHIPS.contains(&word)) && !class.contains("inline-block");
    element.attribute("class").is_some_and(is_chip)
        || element.attribute("style").is_some_and(|style| has_style(style, &["display:block", "display:flex"]))
}
