//! The template of a search form.

use std::sync::LazyLock;

use encoding_rs::Encoding;
use regex::Regex;
use scraper::{ElementRef, Html};
use url::{Url, form_urlencoded};

use super::template::{TERMS, Template};
use crate::web;

const USUAL_NAMES: [&str; 10] = ["q", "s", "k", "kw", "qs", "term", "terms", "word", "words", "phrase"];

static SEARCHES: LazyLock<Regex> = LazyLock::new(|| {
    let words = "(?:^|[^e]|[^r]e)search|query|keyword|find|look ?up|such|cherch|busca|busqu|cerca|pesquis|zoek|szuka|hled|sök|søk|поиск|найти|جستجو|بحث|搜索|検索|검색";
    Regex::new(words).expect("a valid pattern")
});

/// As in `addToCart`.
static HUMP: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(\p{Ll})(\p{Lu})").expect("a valid pattern"));

/// A choice of this name says what the form does. Any other only narrows the search, perhaps to comments.
const ACTION_NAMES: [&str; 6] = ["action", "act", "do", "op", "cmd", "task"];

/// A GET should change nothing, and on some sites it does.
#[rustfmt::skip]
const ACTS: &[&str] = &[
    "add", "buy", "cart", "checkout", "comment", "create", "csrf", "csrfmiddlewaretoken", "delete", "edit", "email",
    "login", "logout", "newsletter", "nonce", "otp", "passwd", "password", "redeem", "register", "remove", "rename",
    "reset", "save", "send", "signin", "signup", "subscribe", "token", "unsubscribe", "update", "vote", "wpnonce",
];

/// None unless it is sent by GET, has one text box, says that it searches, and shows no sign of doing more.
pub(super) fn template(markup: &str, base: &Url, charset: &'static Encoding) -> Option<Template> {
    let fragment = Html::parse_fragment(markup);
    let elements = || fragment.root_element().descendent_elements();
    let form = elements().find(|own| own.value().name() == "form")?;
    let is_get = |method: Option<&str>| method.is_none_or(|own| own.is_empty() || own.eq_ignore_ascii_case("get"));
    let charset = form.attr("accept-charset").and_then(|own| Encoding::for_label(own.as_bytes())).unwrap_or(charset);
    let mut action = web::resolve(base, form.attr("action").unwrap_or("")).filter(|_| is_get(form.attr("method")))?;
    let escape = |text: &str| String::from_iter(form_urlencoded::byte_serialize(&charset.encode(text).0));

    // What it says that it does. Its other controls only narrow that.
    let mut purpose = format!("{} {}", action.path(), action.query().unwrap_or(""));
    let (mut pairs, mut boxes, mut has_button) = (Vec::new(), Vec::new(), false);
    for control in elements() {
        let kind = match control.value().name() {
            "input" => control.attr("type").unwrap_or("text").to_ascii_lowercase(),
            "button" => control.attr("type").unwrap_or("submit").to_ascii_lowercase(),
            own @ ("select" | "textarea") => own.to_owned(),
            _ => continue,
        };
        let (name, value) = (control.attr("name").unwrap_or(""), control.attr("value").unwrap_or(""));
        let sent = match kind.as_str() {
            "password" | "file" | "email" | "tel" | "textarea" => return None,
            _ if control.attr("disabled").is_some() => continue,
            "text" | "search" | "" if !name.is_empty() => {
                purpose.extend([" ", name]);
                boxes.push(control);
                TERMS.to_owned()
            }
            // Enter presses the first button.
            "submit" if !std::mem::replace(&mut has_button, true) => {
                if !is_get(control.attr("formmethod")) || control.attr("formaction").is_some() {
                    return None;
                }
                purpose.extend([" ", name, " ", value, " "].into_iter().chain(control.text()));
                escape(value)
            }
            "hidden" => {
                purpose.extend([" ", name, " ", value]);
                escape(value)
            }
            "radio" | "checkbox" | "select" if kind == "select" || control.attr("checked").is_some() => {
                let value =
                    if kind == "select" { chosen(control) } else { control.attr("value").unwrap_or("on").to_owned() };
                purpose.extend(ACTION_NAMES.contains(&name).then(|| format!(" {value}")));
                escape(&value)
            }
            _ => continue,
        };
        pairs.extend((!name.is_empty()).then(|| format!("{}={sent}", escape(name))));
    }
    let [text_box] = boxes[..] else { return None };
    let purpose = HUMP.replace_all(&purpose, "$1 $2").to_lowercase();
    let labels = [form, text_box].into_iter().flat_map(|own| own.value().attrs().map(|(_, value)| value));
    let searches = USUAL_NAMES.contains(&text_box.attr("name")?)
        || SEARCHES.is_match(&purpose)
        || labels.map(str::to_lowercase).any(|label| SEARCHES.is_match(&label));
    if !searches || purpose.split(|c: char| !c.is_alphanumeric()).any(|word| ACTS.contains(&word)) {
        return None;
    }
    action.set_query(None);
    Some(Template::new(None, &format!("{action}?{}", pairs.join("&"))).ok()?.in_charset(Some(charset.name())))
}

fn chosen(select: ElementRef) -> String {
    let options = || select.descendent_elements().filter(|own| own.value().name() == "option");
    let option = options().find(|own| own.attr("selected").is_some()).or_else(|| options().next());
    let value = |own: ElementRef| own.attr("value").map_or_else(|| own.text().map(str::trim).collect(), str::to_owned);
    option.map(value).unwrap_or_default()
}
