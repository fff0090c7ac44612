//! Sitemaps and their indexes: XML, plain text, or a feed; gzipped or not.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::decompress::decompress;

/// The protocol's limit, before and after decompression.
pub(crate) const MAX_BYTES: usize = 50 << 20;

/// Where a site that names none usually has it.
pub(crate) const USUAL_PATH: &str = "/sitemap.xml";

/// A sitemap's `depth` if we only looked for it there. It is no failure when there is none.
pub(crate) const GUESSED_DEPTH: u32 = 1;

/// Five times the protocol's limit.
const MAX_ENTRIES: usize = 250_000;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Sitemap {
    /// Its entries are sitemaps, and not pages.
    pub(crate) is_index: bool,
    /// As written, so perhaps relative.
    pub(crate) entries: Vec<String>,
}

/// Whether a body that was asked for as a page is plainly a sitemap.
pub(crate) fn is_one(body: &[u8]) -> bool {
    let head = decompress(body[..body.len().min(4_096)].to_vec(), "gzip", 2_048).bytes;
    let head = super::decode(&head, None).to_ascii_lowercase();
    let has_root = ["<urlset", ":urlset", "<sitemapindex", ":sitemapindex"].iter().any(|tag| head.contains(tag));
    // The last line may be cut.
    let is_part = |line: &str| "https://".starts_with(line) || "http://".starts_with(line);
    let is_list = head.lines().any(|line| is_url(line.trim()))
        && head.lines().map(str::trim).all(|line| is_part(line) || (is_url(line) && !line.contains(' ')));
    is_list || (has_root && !head.contains("<html"))
}

fn is_url(line: &str) -> bool {
    line.starts_with("http://") || line.starts_with("https://")
}

/// A damaged file gives the entries before the damage.
pub(crate) fn parse(body: &[u8]) -> Sitemap {
    let mut sitemap = parse_all(body);
    sitemap.entries.truncate(MAX_ENTRIES);
    sitemap
}

fn parse_all(body: &[u8]) -> Sitemap {
    let bytes = decompress(body.to_vec(), "gzip, gzip", MAX_BYTES).bytes;
    let text = super::decode(&bytes, None);
    if text.trim_start().starts_with('<') {
        return from_xml(&text);
    }
    Sitemap {
        is_index: false,
        entries: text.lines().map(str::trim).filter(|line| is_url(line)).map(str::to_owned).collect(),
    }
}

fn from_xml(text: &str) -> Sitemap {
    let mut reader = Reader::from_str(text);
    (reader.config_mut().check_end_names, reader.config_mut().allow_dangling_amp) = (false, true);
    reader.config_mut().expand_empty_elements = true;
    let (mut sitemap, mut open, mut text_start) = (Sitemap::default(), Vec::<Vec<u8>>::new(), 0);
    let mut entry = None;
    loop {
        let position = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(tag)) => {
                let name = tag.local_name().as_ref().to_ascii_lowercase();
                sitemap.is_index |= open.is_empty() && name == b"sitemapindex";
                if name == b"link" && open.last().is_some_and(|parent| parent == b"entry") {
                    entry = entry.or_else(|| atom_link(&tag));
                }
                text_start = reader.buffer_position() as usize;
                open.push(name);
            }
            Ok(Event::End(_)) => {
                let name = open.pop().unwrap_or_default();
                let own_text = || text.get(text_start..position).and_then(unescaped);
                // The parent tells a page's `loc` from a picture's.
                match (open.last().map_or(&[][..], Vec::as_slice), name.as_slice()) {
                    (b"url" | b"sitemap", b"loc") | (b"item", b"link") => entry = entry.or_else(own_text),
                    (b"sitemapindex", b"sitemap") => sitemap.entries.extend(entry.take().or_else(own_text)),
                    (_, b"url" | b"item" | b"entry") => sitemap.entries.extend(entry.take()),
                    _ => {}
                }
            }
            Ok(Event::Eof) | Err(_) => break,
            Ok(_) => {}
        }
    }
    sitemap.entries.extend(entry);
    sitemap
}

fn atom_link(tag: &BytesStart) -> Option<String> {
    let attribute = |name: &str| Some(String::from_utf8_lossy(&tag.try_get_attribute(name).ok()??.value).into_owned());
    attribute("rel").is_none_or(|rel| rel == "alternate").then(|| unescaped(&attribute("href")?))?
}

/// Many sitemaps leave `&` as it is.
fn unescaped(raw: &str) -> Option<String> {
    let raw = raw.trim();
    let text = match raw.strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>")) {
        Some(literal) => literal.trim().to_owned(),
        None => quick_xml::escape::unescape(raw).map_or_else(|_| raw.replace("&amp;", "&"), Into::into),
    };
    (!text.is_empty() && !text.contains('<')).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_are_listed_however_they_are_written_and_pictures_are_not() {
        let xml = "\u{feff}\n<s:urlset><s:url><i:image><i:loc>/a.png</i:loc></i:image><s:loc> /a?x&amp;y </s:loc></s:url>\
            <url><loc><![CDATA[/b?x&y]]></loc></url><url><loc>/c?x&y</loc></url><url><loc>/d</loc><lastm";
        assert_eq!(parse(xml.as_bytes()).entries, ["/a?x&y", "/b?x&y", "/c?x&y", "/d"]);
        assert!(is_one(xml.as_bytes()) && !is_one(b"<html><p>Write <urlset> first."));
    }

    #[test]
    fn an_index_a_list_and_a_feed_are_sitemaps() {
        let index = parse(b"<sitemapindex><sitemap><loc>/1</loc></sitemap><sitemap>/2</sitemap></sitemapindex>");
        assert_eq!(index, Sitemap { is_index: true, entries: vec!["/1".into(), "/2".into()] });
        assert_eq!(parse(b"http://h/a\r\n\r\nnot found").entries, ["http://h/a"]);
        assert!(is_one(b"http://h/a\r\n\r\nhttps://h/b\nhtt") && !is_one(b"http://h/a is a page"));
        let feed = b"<feed><link href='/'/><entry><link rel='edit' href='/e'/><link href='/a'/></entry></feed>";
        assert_eq!(parse(feed).entries, ["/a"]);
    }
}
