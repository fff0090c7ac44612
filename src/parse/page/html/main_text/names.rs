//! What the tags, classes and ids of a box say that it is, and what a heading says of the blocks below it.

use std::sync::LazyLock;

use regex::RegexSet;
use rustc_hash::FxHashMap;
use scraper::node::Element;

use crate::parse::page::html::attributes::Attributes;
use crate::parse::page::html::boilerplate::{QUALIFIERS, spaced};

/// Each line is one feature of the model, so a change needs it trained again.
pub(super) const GROUPS: [&str; 26] = [
    "nav navigation navbar menu menubar megamenu submenu dropdown drawer",
    "footer foot contentinfo copyright legal",
    "header masthead topbar announcement banner",
    "aside sidebar side rail complementary",
    "main content contents",
    "article entry prose markdown richtext rich rte wysiwyg editor",
    "post message reply answer question topic thread cooked postbody",
    "comment comments",
    "body text description desc summary excerpt overview intro",
    "product products item items card cards tile grid collection results result listing",
    "related recommended recommendations similar recent popular trending upsell cross more",
    "review reviews rating ratings testimonial testimonials",
    "filter filters facet facets refinement refinements sort toolbar pagination pager",
    "modal dialog popup overlay lightbox tooltip popover toast offcanvas",
    "cookie cookies consent gdpr privacy",
    "form search login signup newsletter subscribe input field",
    "share social actions action controls button buttons btn cta",
    "author user username avatar profile signature byline meta date time stats",
    "faq accordion details tab tabs tabpanel collapse panel",
    "spec specs specification specifications feature features attributes table",
    "hero section",
    "carousel slider slide swiper slick gallery",
    "cart bag checkout shipping delivery promo ad ads advertisement",
    "hidden hide none mobile invisible",
    "price prices pricing",
    "breadcrumb breadcrumbs toc tags",
];

static BY_WORD: LazyLock<FxHashMap<&str, u32>> = LazyLock::new(|| {
    GROUPS.iter().zip(0..).flat_map(|(words, group)| words.split(' ').map(move |word| (word, 1 << group))).collect()
});

pub(super) static HEADINGS: LazyLock<RegexSet> = LazyLock::new(|| {
    let patterns = [
        "related|similar|also (like|bought|viewed)|recently|recommend|more (from|like)|popular|latest|explore|read next|other ",
        "review|comment|testimonial|customers? say|rating",
        "faq|question|description|detail|feature|spec|overview|about|how |why |what ",
        "subscribe|newsletter|sign up|contact|follow|get (in touch|started)|ready to|join ",
    ];
    RegexSet::new(patterns).expect("valid patterns")
});

/// A page uses few names, and each of them often.
#[derive(Default)]
pub(super) struct Names<'a>(FxHashMap<&'a str, u32>);

impl<'a> Names<'a> {
    /// A bit for each group.
    pub(super) fn groups_of(&mut self, element: &'a Element) -> u32 {
        if matches!(element.name(), "html" | "body") {
            return 0;
        }
        let given = ["class", "id", "role", "itemprop"].into_iter().filter_map(|name| element.attribute(name));
        let of_name = |name: &str| {
            let spaced = spaced(name);
            let words = spaced.split_ascii_whitespace().take_while(|word| !QUALIFIERS.contains(word));
            words.filter_map(|word| BY_WORD.get(word)).fold(0, |all, group| all | group)
        };
        let names = given.flat_map(str::split_ascii_whitespace).chain([element.name()]);
        names.fold(0, |all, name| all | *self.0.entry(name).or_insert_with(|| of_name(name)))
    }
}
