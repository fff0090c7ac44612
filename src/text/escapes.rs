//! Entities and LaTeX's accents in what should be plain text.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let accent = r#"\\(["'`^~])(?:\{([a-zA-Z])\}|([a-zA-Z]))"#;
    let pattern = format!(r"&(?:amp;)?#?[a-zA-Z0-9]{{2,10}};|</?(?:[a-z]+:)?(?:sub|inf)>|\{{{accent}\}}|{accent}");
    Regex::new(&pattern).expect("valid")
});

/// With the characters that entities and LaTeX's accents stand for. A subscript joins its word: `CO2`.
pub(super) fn decoded(text: &str) -> Cow<'_, str> {
    if memchr::memchr3(b'&', b'<', b'\\', text.as_bytes()).is_none() {
        return text.into();
    }
    ESCAPE.replace_all(text, |found: &Captures| {
        let mut parts = found.iter().skip(1).flatten().map(|part| part.as_str());
        match (parts.next(), parts.next()) {
            // An escaped quotation mark is followed by a whole word, and has none before it.
            (Some("\"" | "'"), _) if is_quotation(text, found) => found[0].to_owned(),
            (Some(accent), Some(letter)) => {
                let marks = ['\u{308}', '\u{301}', '\u{300}', '\u{302}', '\u{303}'];
                format!("{letter}{}", marks["\"'`^~".find(accent).unwrap_or(0)])
            }
            _ if found[0].starts_with('<') => String::new(),
            _ if found[0].len() > "&amp;".len() => characters(&found[0].replacen("&amp;", "&", 1)),
            _ => characters(&found[0]),
        }
    })
}

fn is_quotation(text: &str, found: &Captures) -> bool {
    !found[0].contains('{') && !text[..found.get_match().start()].ends_with(char::is_alphabetic)
}

fn characters(entity: &str) -> String {
    let text = |token| if let html5gum::Token::String(text) = token { Some(text) } else { None };
    let pieces = html5gum::Tokenizer::new(entity).flatten().filter_map(text);
    pieces.map(|piece| String::from_utf8_lossy(&piece).into_owned()).collect()
}
