//! Decodes a body by its true charset: byte-order mark, then header, then `<meta>`, then detection.

use std::borrow::Cow;
use std::sync::LazyLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use regex::bytes::Regex;

use super::tags::{self, Piece};

/// The standard says 1,024 bytes, but browsers look further and pages rely on it.
const META_WINDOWS: [usize; 2] = [1 << 10, 32 << 10];
const DETECTION_WINDOW: usize = 256 << 10;

static CHARSET: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i-u)(?:charset|encoding)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;,"']+))"#).expect("a valid pattern")
});

/// For what is not HTML. A `<meta>` tag in it is only something that it quotes.
pub(crate) fn decode<'a>(body: &'a [u8], content_type: Option<&str>) -> Cow<'a, str> {
    encoding_of(body, content_type, from_declaration).decode_with_bom_removal(body).0
}

pub(crate) fn decode_html<'a>(body: &'a [u8], content_type: Option<&str>) -> Cow<'a, str> {
    encoding_of_html(body, content_type).decode_with_bom_removal(body).0
}

pub(crate) fn encoding_of_html(body: &[u8], content_type: Option<&str>) -> &'static Encoding {
    encoding_of(body, content_type, from_meta)
}

fn encoding_of(
    body: &[u8],
    content_type: Option<&str>,
    own: fn(&[u8]) -> Option<&'static Encoding>,
) -> &'static Encoding {
    let declared = || content_type.and_then(|value| named_in(value.as_bytes())).or_else(|| own(body));
    match (Encoding::for_bom(body), declared()) {
        (Some((marked, _)), _) => marked,
        (None, Some(declared)) if declared == UTF_8 && !is_mostly_utf8(body) => {
            own(body).filter(|meta| *meta != UTF_8).unwrap_or_else(|| detect(body))
        }
        // Servers add Latin-1 by default, and real Latin-1 is next to never valid UTF-8. A page in ASCII keeps it, for its forms.
        (None, Some(declared)) if declared == WINDOWS_1252 && !body.is_ascii() && std::str::from_utf8(body).is_ok() => {
            UTF_8
        }
        (None, Some(declared)) => declared,
        (None, None) if is_mostly_utf8(body) => UTF_8,
        (None, None) => detect(body),
    }
}

fn labelled(label: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label)
}

fn named_in(text: &[u8]) -> Option<&'static Encoding> {
    labelled(CHARSET.captures(text)?.iter().skip(1).flatten().next()?.as_bytes())
}

/// What a page says of its own charset, by a byte-order mark, a `<meta>` tag or an XML declaration.
pub(crate) fn declared_charset(body: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_bom(body).map(|(marked, _)| marked).or_else(|| from_meta(body))
}

fn from_meta(body: &[u8]) -> Option<&'static Encoding> {
    let in_start = |length: usize| {
        let mut found = None;
        tags::prescan(&body[..body.len().min(length)], |piece| match piece {
            Piece::Open(tag) if tag.name == b"meta" && found.is_none() => {
                let is_header = tag.get("http-equiv").is_some_and(|name| name.eq_ignore_ascii_case("content-type"));
                let in_header = || named_in(tag.get("content").filter(|_| is_header)?.as_bytes());
                found = tag.get("charset").and_then(|label| labelled(label.as_bytes())).or_else(in_header);
            }
            _ => {}
        });
        found
    };
    // A tag that was legible as ASCII is not in UTF-16, whatever it says.
    META_WINDOWS.into_iter().find_map(in_start).map(Encoding::output_encoding).or_else(|| from_declaration(body))
}

fn from_declaration(body: &[u8]) -> Option<&'static Encoding> {
    let declaration = body.trim_ascii_start().strip_prefix(b"<?xml")?.split(|byte| *byte == b'>').next()?;
    named_in(declaration).map(Encoding::output_encoding)
}

/// One stray byte, or a character cut by the size limit, does not make a page another charset.
fn is_mostly_utf8(body: &[u8]) -> bool {
    match std::str::from_utf8(body) {
        Err(error) if error.error_len().is_some() => {
            let (mut good, mut bad) = (0, 0);
            for chunk in body.utf8_chunks() {
                good += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
                bad += usize::from(!chunk.invalid().is_empty());
            }
            good >= 2 * bad
        }
        _ => true,
    }
}

fn detect(body: &[u8]) -> &'static Encoding {
    let start = Encoding::ascii_valid_up_to(body).saturating_sub(64);
    let end = body.len().min(start + DETECTION_WINDOW);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&body[start..end], end == body.len());
    detector.guess(None, Utf8Detection::Deny)
}

/// A file as an editor saved it, with `\n` line ends.
pub(crate) fn decode_file(bytes: &[u8]) -> String {
    decode(bytes, None).replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use encoding_rs::{KOI8_R, WINDOWS_1251};

    use super::*;

    const RUSSIAN: &str = "Волга впадает в Каспийское море, и это самая длинная река Европы.";

    #[test]
    fn the_mark_beats_the_header_and_is_not_text() {
        assert_eq!(decode("\u{feff}café".as_bytes(), Some("text/html; charset=koi8-r")), "café");
    }

    #[test]
    fn the_header_beats_the_meta_tag() {
        let page = format!("<meta charset=koi8-r>{RUSSIAN}");
        assert_eq!(decode_html(&WINDOWS_1251.encode(&page).0, Some("text/html; charset=\"windows-1251\"")), page);
    }

    #[test]
    fn a_meta_tag_is_found_in_any_attribute_order_but_not_in_a_comment() {
        let page = "<!-- <meta charset=big5> --><meta content=\"text/html; charset=koi8-r\" http-equiv=content-type>да";
        assert_eq!(decode_html(&KOI8_R.encode(page).0, Some("text/html")), page);
    }

    #[test]
    fn a_false_or_missing_declaration_gives_way_to_detection() {
        let french = "Le café était déjà fermé à côté de l’église.";
        assert_eq!(decode(&WINDOWS_1252.encode(french).0, Some("text/html; charset=utf-8")), french);
        assert_eq!(decode(french.as_bytes(), Some("text/html; charset=iso-8859-1")), french);
        assert_eq!(decode(&WINDOWS_1251.encode(RUSSIAN).0, None), RUSSIAN);
    }

    #[test]
    fn a_meta_tag_that_a_feed_or_a_record_quotes_says_nothing() {
        let quoting = format!("<item><![CDATA[<b><meta charset=windows-1251>{RUSSIAN}]]></item>");
        assert_eq!(decode(quoting.as_bytes(), None), quoting);
    }

    #[test]
    fn a_cut_character_leaves_the_rest_alone() {
        assert!(decode(&RUSSIAN.as_bytes()[..9], None).starts_with("Волг"));
    }
}
