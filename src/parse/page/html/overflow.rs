//! A tree takes 300 bytes for each tag, so a page's tags past a limit give way to plain paragraphs. Its text stays.

use std::borrow::Cow;

use crate::parse::page::MAX_LINKS;
use crate::web::tags::{self, Piece};

const MAX_TAGS: usize = 300_000;
/// A paragraph ends with the first block that takes it past this.
const PARAGRAPH_BYTES: usize = 500;
const ENDS_OF_BLOCKS: [&[u8]; 9] = [b"p", b"div", b"li", b"tr", b"dt", b"br", b"pre", b"h2", b"h3"];
const INLINE: [&[u8]; 9] = [b"a", b"b", b"i", b"em", b"strong", b"span", b"code", b"sub", b"sup"];

/// For a page without its scripts and comments.
pub(super) fn flatten(source: &str) -> Cow<'_, str> {
    let Some(start) = memchr::memchr_iter(b'<', source.as_bytes()).nth(MAX_TAGS) else { return source.into() };
    let (mut flat, mut length, mut links) = (format!("{}</table><p>", &source[..start]), 0, 0);
    let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    let (mut is_in_link, mut is_in_script) = (false, false);
    tags::scan(&source.as_bytes()[start..], |piece| match piece {
        Piece::Text(_) if is_in_script => {}
        Piece::Text(text) => {
            length += text.len();
            flat.push_str(&escaped(&String::from_utf8_lossy(text)));
        }
        Piece::Open(tag) if tag.name == b"a" && links < MAX_LINKS / 2 => {
            (is_in_link, links) = (true, links + 1);
            flat.push_str(&format!("<a href=\"{}\">", escaped(tag.get("href").unwrap_or(""))));
        }
        Piece::Close(b"a") if std::mem::take(&mut is_in_link) => flat.push_str("</a>"),
        Piece::Open(tag) if length >= PARAGRAPH_BYTES && ENDS_OF_BLOCKS.contains(&tag.name.as_slice()) => {
            length = 0;
            flat.push_str("<p>");
        }
        Piece::Open(tag) => {
            is_in_script = tag.name == b"script" || tag.name == b"style";
            flat.extend((!INLINE.contains(&tag.name.as_slice())).then_some(' '));
        }
        Piece::Close(_) => is_in_script = false,
    });
    flat.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_table_keeps_its_text_and_links_in_few_tags() {
        let (head, row) = ("<td>".repeat(MAX_TAGS), "<tr><td>a &lt; b<td><a href='x?y&amp;z'>c</a><script>d</script>");
        assert!(matches!(flatten(&head), Cow::Borrowed(_)));
        let flat = flatten(&format!("{head}{}", row.repeat(100)))[head.len()..].to_owned();
        assert!(flat.starts_with("</table><p>  a &lt; b <a href=\"x?y&amp;z\">c</a>   a &lt; b"), "{flat}");
        assert_eq!(
            [flat.matches("a &lt; b").count(), flat.matches("<p>").count(), flat.matches('d').count()],
            [100, 2, 0]
        );
    }
}
