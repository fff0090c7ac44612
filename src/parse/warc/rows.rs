//! A record as a row of `pages`.

use super::EXACT_URL;
use super::reader::{Record, split_head};
use crate::parse::page::{self, WET_TYPE};
use crate::parse::{dates, office};
use crate::web;
use crate::web::fetch::{CUT_CONNECTION, Fetch, SLOW_BODY};

pub(crate) enum Entry {
    /// With the archive's digest of its body.
    Page {
        row: Fetch,
        digest: Option<String>,
    },
    Revisit(Revisit),
    /// A record about other records.
    Other,
}

/// A page whose body is an earlier record's.
pub(crate) struct Revisit {
    pub(crate) row: Fetch,
    pub(crate) digest: Option<String>,
    /// The URL and the time of that record, if it says.
    pub(crate) original: Option<(String, i64)>,
}

/// The error is the reason why it is skipped.
pub(crate) fn entry_of(
    Record { headers, block, is_cut }: Record,
    max_body: usize,
    max_document: usize,
) -> Result<Entry, &'static str> {
    let kind = headers.get("warc-type").ok_or("no WARC-Type")?.to_ascii_lowercase();
    match kind.as_str() {
        "response" | "resource" | "conversion" | "revisit" => {}
        "continuation" => return Err("the continuation of a record"),
        _ => return Ok(Entry::Other),
    }
    let target = headers.get("warc-target-uri").ok_or("no WARC-Target-URI")?.trim_matches(['<', '>']);
    // Browsertrix keeps each page's text and screenshots under `urn:text:` and the like, followed by its URL.
    let is_about_a_page = target.strip_prefix("urn:").and_then(|rest| rest.split_once(':'));
    if target.starts_with("metadata:") || is_about_a_page.is_some_and(|(_, url)| web::web_link(url).is_some()) {
        return Ok(Entry::Other);
    }
    let normal = web::web_link(target).and_then(|url| web::resolve(&url, target));
    let exact = headers.get(EXACT_URL).and_then(|json| serde_json::from_str(json).ok());
    let url = exact.or(normal.map(String::from)).unwrap_or_else(|| target.to_owned());
    let time = headers.get("warc-date").and_then(dates::parse).ok_or("no WARC-Date")?;

    let mut row = Fetch { url, time, ..Fetch::default() };
    let digest = headers.get("warc-payload-digest").map(str::to_owned);
    let body = match kind.as_str() {
        "revisit" => {
            let url = headers.get("warc-refers-to-target-uri").map(|url| url.trim_matches(['<', '>']).to_owned());
            let original = url.zip(headers.get("warc-refers-to-date").and_then(dates::parse));
            let is_same_page = original.as_ref().is_some_and(|(url, _)| web::url_key(url) == web::url_key(&row.url));
            row.status = Some(200);
            read_response(&block, &mut row);
            return match row.succeeded() {
                // Redirects all have the same empty body.
                false if row.redirect_to.is_some() => Ok(Entry::Page { row, digest: None }),
                true if !is_same_page => Ok(Entry::Revisit(Revisit { row, digest, original })),
                _ => Err("a revisit, which has no body"),
            };
        }
        "response" => read_response(&block, &mut row).ok_or("not an HTTP response")?,
        _ => {
            let given = headers.get("content-type");
            let is_wet = kind == "conversion" && given.is_none_or(|given| given.starts_with("text/plain"));
            let content_type = if is_wet { Some(WET_TYPE) } else { given };
            row.set_head(200, content_type.map(|value| ("content-type", value)).into_iter().collect());
            block
        }
    };
    let cause = headers.get("warc-truncated");
    row.truncated = is_cut || cause.is_some() || headers.get("warc-segment-number").is_some();
    let error =
        cause.filter(|cause| *cause != "length").map(|cause| if cause == "time" { SLOW_BODY } else { CUT_CONNECTION });
    row.error = row.error.take().or(error.map(str::to_owned));
    let is_document = office::is_one(row.headers.media_type().as_deref(), &body);
    row.set_body(body, if is_document { max_document } else { max_body });
    page::add_leads(&mut row);
    Ok(Entry::Page { row, digest })
}

fn read_response(block: &[u8], row: &mut Fetch) -> Option<Vec<u8>> {
    let mut rest = block;
    loop {
        let (first, headers, length) = split_head(rest).filter(|_| rest.starts_with(b"HTTP/"))?;
        let status = std::str::from_utf8(first.split(u8::is_ascii_whitespace).nth(1)?).ok()?.parse().ok()?;
        rest = &rest[length..];
        if status >= 200 || !rest.starts_with(b"HTTP/") {
            let is_chunked = headers.all("transfer-encoding").any(|value| value.to_lowercase().contains("chunked"));
            row.set_head(status, headers);
            // Some archives keep the header and store the body joined.
            return Some(is_chunked.then(|| joined(rest)).flatten().unwrap_or_else(|| rest.to_vec()));
        }
    }
}

/// `None` if the body does not start as chunks do.
fn joined(mut rest: &[u8]) -> Option<Vec<u8>> {
    let mut body: Option<Vec<u8>> = None;
    loop {
        let chunk = memchr::memchr(b'\n', rest).and_then(|end| {
            let size = std::str::from_utf8(&rest[..end]).ok()?.split(';').next()?.trim();
            Some((usize::from_str_radix(size, 16).ok()?, &rest[end + 1..]))
        });
        let Some((size, after)) = chunk else { return body };
        let (bytes, after) = after.split_at(size.min(after.len()));
        body.get_or_insert_default().extend_from_slice(bytes);
        rest = if size == 0 { &[] } else { after.trim_ascii_start() };
    }
}
