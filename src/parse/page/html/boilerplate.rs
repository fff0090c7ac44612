//! Signs that an element or a text is a site's boilerplate. No rule here is for a particular site.

use std::cell::RefCell;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;
use scraper::node::Element;
use xxhash_rust::xxh3::xxh3_64;

use super::attributes::Attributes;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Suspicion {
    /// Sites also give these names to wrappers of the content, so size and headline may overrule it.
    Likely,
    /// Boilerplate even where it is longer than the content.
    Certain,
}

#[rustfmt::skip]
const CERTAIN_NAMES: &[&str] = &[
    "breadcrumb", "breadcrumbs", "comments", "commentlist", "consent", "cookiebanner", "cookiebar",
    "cookieconsent", "cookienotice", "disqus", "footer", "gdpr", "navbar", "navfooter", "navheader", "onetrust",
];

#[rustfmt::skip]
const LIKELY_NAMES: &[&str] = &[
    "ad", "ads", "advert", "advertisement", "aside", "author", "banner", "bio", "bottom", "byline", "comment", "cookie",
    "cookies", "copyright", "credit", "cta", "donate", "foot", "header", "legal", "login", "masthead", "menu", "menubar",
    "meta", "modal", "nav", "navigation", "newsletter", "overlay", "pager", "pagination", "popular", "popup", "promo",
    "recommended", "related", "share", "sharing", "side", "sidebar", "signup", "skip", "social", "sponsor", "sponsored",
    "subscribe", "subscription", "tags", "toc", "toolbar", "top", "topbar", "trending",
];

/// After these, a class name tells a state or a subject: `has-sidebar`, `tag-cookies`, `border-top`.
#[rustfmt::skip]
pub(super) const QUALIFIERS: &[&str] = &[
    "align", "and", "border", "category", "has", "is", "margin", "no", "padding", "tag", "with", "without",
];

const NAMES_REMEMBERED: usize = 3_000;

static CONSENT_NOTICE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?ix)
        \b(?: we(?:\ and\ our\ [\w\ ]{1,20})? | (?:this|our)\ (?:web\ ?)?site )\ (?:also\ |may\ )?(?:uses?|stores?|sets?)\ .{0,60}?cookies
        | \bour\ use\ of\ cookies
        | \b(?:verwende|nutz)(?:n|t|en)\ cookies | \butilis(?:ons|e)\ des\ cookies | \butiliza(?:mos)?\ cookies
        | использу(?:ем|ет)\ (?:файлы\ )?cookie";
    Regex::new(pattern).expect("a valid pattern")
});

static SMALL_PRINT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?ix)
        © | ^copyright\ (?:\(c\)|\d{4}) | all\ rights\ reserved | ^powered\ by\b
        | (?:^|[|·•]\s*) (?: privacy\ (?:policy|notice) | terms\ (?:of|and|&)\ \w+ | cookie\ (?:settings|policy) ) \s*(?:$|[|·•])";
    Regex::new(pattern).expect("a valid pattern")
});

pub(super) fn is_dialog(element: &Element) -> bool {
    let names = ["role", "class", "id"].into_iter().filter_map(|name| element.attribute(name)).chain([element.name()]);
    let is_one =
        |name: String| ["dialog", "cookie", "consent", "gdpr", "onetrust"].iter().any(|own| name.contains(own));
    names.map(str::to_ascii_lowercase).any(is_one)
}

pub(super) fn is_main_landmark(element: &Element) -> bool {
    element.name() == "main" || element.attribute("role") == Some("main")
}

pub(super) fn suspicion(element: &Element) -> Option<Suspicion> {
    let by_tag = match element.name() {
        "html" | "body" | "main" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "pre" => return None,
        "nav" | "footer" | "dialog" | "menu" | "search" => Some(Suspicion::Certain),
        // Footnotes and admonitions are written as asides.
        "aside" if element.attribute("class").is_some_and(|class| class.contains("note")) => None,
        "aside" | "header" | "form" => Some(Suspicion::Likely),
        custom if custom.contains('-') => by_name(custom),
        _ => None,
    };
    let by_role = match element.attribute("role") {
        Some("navigation" | "contentinfo" | "dialog" | "alertdialog" | "search" | "menu" | "menubar") => {
            Some(Suspicion::Certain)
        }
        Some("banner" | "complementary") => Some(Suspicion::Likely),
        _ => None,
    };
    // Elsewhere an id is mostly a heading's slug, and names the subject.
    let id = element.attribute("id").filter(|_| matches!(element.name(), "div" | "ul" | "table" | "td"));
    let classes = element.attribute("class").unwrap_or("");
    let id = id.filter(|_| !classes.contains("sect"));
    classes.split_ascii_whitespace().chain(id).map(by_name).max().flatten().max(by_tag).max(by_role)
}

/// A site uses its few hundred names again and again.
fn by_name(name: &str) -> Option<Suspicion> {
    thread_local! {
        static KNOWN: RefCell<FxHashMap<u64, Option<Suspicion>>> = RefCell::default();
    }
    KNOWN.with_borrow_mut(|known| {
        if known.len() == NAMES_REMEMBERED {
            known.clear();
        }
        *known.entry(xxh3_64(name.as_bytes())).or_insert_with(|| by_words(name))
    })
}

/// `mainMenu` and `main_menu-2` as `main menu`.
pub(super) fn spaced(name: &str) -> String {
    let mut spaced = String::with_capacity(name.len() + 4);
    let mut after_lower_case = false;
    for c in name.chars() {
        if c.is_ascii_uppercase() && after_lower_case {
            spaced.push(' ');
        }
        after_lower_case = c.is_ascii_lowercase();
        spaced.push(if c.is_ascii_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
    }
    spaced
}

fn by_words(name: &str) -> Option<Suspicion> {
    let spaced = spaced(name);
    let words = || spaced.split_ascii_whitespace().take_while(|word| !QUALIFIERS.contains(word));
    let has_any = |names: &[&str]| words().any(|word| names.contains(&word));
    // A quoted post is part of the story, though its box is called social.
    if has_any(&["embed"]) && has_any(&["social"]) {
        return None;
    }
    // A page builder calls every outermost section `top`.
    if has_any(&["top", "bottom"]) && has_any(&["section", "column"]) && words().count() > 2 && !has_any(CERTAIN_NAMES)
    {
        return None;
    }
    let is_cookie_notice =
        has_any(&["cookie", "cookies", "cmp"]) && has_any(&["banner", "bar", "dialog", "modal", "notice", "popup"]);
    if has_any(CERTAIN_NAMES) || is_cookie_notice {
        Some(Suspicion::Certain)
    } else {
        (has_any(LIKELY_NAMES) || spaced.ends_with("sidebar")).then_some(Suspicion::Likely)
    }
}

pub(super) fn is_consent_notice(text: &str) -> bool {
    text.contains("ookie") && CONSENT_NOTICE.is_match(text)
}

pub(super) fn is_small_print(text: &str) -> bool {
    text.len() < 300 && SMALL_PRINT.is_match(text)
}
