//! A row of `pages` as a WARC 1.1 record.

use std::io::{self, Write};

use chrono::{DateTime, SecondsFormat, Utc};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha1::{Digest, Sha1};
use url::Url;

use super::EXACT_URL;
use crate::parse::page::{RECORD_TYPE, WET_TYPE};
use crate::web::fetch::{CHALLENGE, Fetch, SLOW_BODY};
use crate::web::{self, USER_AGENT};

/// Bodies are stored decoded, so these headers no longer describe them.
const OUTDATED: [&str; 3] = ["content-encoding", "transfer-encoding", "content-length"];
const NOT_MODIFIED: &str = "http://netpreserve.org/warc/1.1/revisit/server-not-modified";

pub(crate) fn opening_record() -> Vec<u8> {
    let block = format!("software: {USER_AGENT}\r\nformat: WARC File Format 1.1\r\n");
    record("warcinfo", Utc::now(), vec![("Content-Type", "application/warc-fields".into())], block.as_bytes())
}

/// `None` for a fetch that got no answer.
pub(crate) fn record_of(row: &Fetch) -> Option<Vec<u8>> {
    let (status, body) = (row.status?, row.body.as_deref().unwrap_or_default());
    let escaped = |byte: u8| match byte.is_ascii_graphic() && !b"<>".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let target: String = row.url.bytes().map(escaped).collect();
    let exact = (target != row.url).then(|| (EXACT_URL, serde_json::Value::from(row.url.as_str()).to_string()));
    let mut fields: Vec<(&str, String)> = [("WARC-Target-URI", target)].into_iter().chain(exact).collect();
    let cause = match row.error.as_deref() {
        None | Some(CHALLENGE) => "length",
        Some(SLOW_BODY) => "time",
        Some(_) => "disconnect",
    };
    fields.extend(row.truncated.then(|| ("WARC-Truncated", cause.into())));

    let content_type = row.headers.get("content-type").unwrap_or("application/octet-stream");
    let (kind, content_type, block) = match content_type {
        WET_TYPE => ("conversion", "text/plain", body.to_vec()),
        _ if content_type == RECORD_TYPE
            || (status == 200 && !Url::parse(&row.url).is_ok_and(|url| web::is_http(&url))) =>
        {
            ("resource", content_type, body.to_vec())
        }
        _ => {
            let kind = if status == 304 { "revisit" } else { "response" };
            (kind, "application/http; msgtype=response", [http_head(row, status, body.len()).as_bytes(), body].concat())
        }
    };
    fields.push(if kind == "revisit" {
        ("WARC-Profile", NOT_MODIFIED.into())
    } else {
        ("WARC-Payload-Digest", digest(body))
    });
    fields.push(("Content-Type", one_line(content_type)));
    Some(record(kind, DateTime::from_timestamp_micros(row.time)?, fields, &block))
}

fn http_head(row: &Fetch, status: u16, length: usize) -> String {
    let reason = reqwest::StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason());
    let mut head = format!("HTTP/1.1 {status} {}\r\n", reason.unwrap_or("Unknown"));
    for (name, value) in row.headers.iter().filter(|header| *header != ("content-length", &length.to_string())) {
        let prefix = if OUTDATED.contains(&name) { "x-original-" } else { "" };
        head.push_str(&format!("{prefix}{}: {}\r\n", one_line(name), one_line(value)));
    }
    format!("{head}content-length: {length}\r\n\r\n")
}

fn one_line(text: &str) -> String {
    text.replace(['\r', '\n'], " ")
}

fn record(kind: &str, time: DateTime<Utc>, fields: Vec<(&str, String)>, block: &[u8]) -> Vec<u8> {
    let own = [
        ("WARC-Type", kind.to_owned()),
        ("WARC-Record-ID", format!("<{}>", uuid::Uuid::new_v4().urn())),
        ("WARC-Date", time.to_rfc3339_opts(SecondsFormat::AutoSi, true)),
    ];
    let last = [("WARC-Block-Digest", digest(block)), ("Content-Length", block.len().to_string())];
    let head: String =
        own.into_iter().chain(fields).chain(last).map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    [b"WARC/1.1\r\n", head.as_bytes(), b"\r\n", block, b"\r\n\r\n"].concat()
}

fn digest(bytes: &[u8]) -> String {
    format!("sha1:{}", data_encoding::BASE32.encode(&Sha1::digest(bytes)))
}

/// A member for each record lets other tools seek to one.
pub(crate) fn gzipped(record: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(record)?;
    encoder.finish()
}
