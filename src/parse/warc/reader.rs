//! Cuts an archive into records. After damage it looks for the start of the next one.

use std::io::{self, Read};

use super::gzip::Members;
use super::window::Window;
use crate::web::{Headers, header_text};

const MAX_HEAD_BYTES: usize = 256 << 10;
/// Up to this size, a record's end is checked before any of it is passed.
const CHECKED_BYTES: u64 = 128 << 20;
const START: &[u8] = b"WARC/";

pub(crate) struct Record {
    pub(super) headers: Headers,
    pub(super) block: Vec<u8>,
    /// The block is longer than what was kept of it.
    pub(super) is_cut: bool,
}

pub(crate) type Damage = &'static str;

pub(crate) struct Records<R> {
    window: Window<Members<R>>,
    max_block: usize,
    is_arc: bool,
    gzip_damage_told: u64,
}

impl<R: Read> Records<R> {
    /// Each block is kept up to `max_body` and its HTTP headers.
    pub(crate) fn new(source: R, max_body: usize) -> Self {
        let mut window = Window::new(Members::new(source));
        let is_arc = window.peek(16).starts_with(b"filedesc://");
        Self { window, max_block: max_body + MAX_HEAD_BYTES, is_arc, gzip_damage_told: 0 }
    }

    /// Why the source could not be read to its end.
    pub(crate) fn failure(&mut self) -> Option<io::Error> {
        self.window.source.failure()
    }

    fn record(&mut self) -> Result<Record, Damage> {
        let ahead = self.window.peek(MAX_HEAD_BYTES);
        let ahead = &ahead[..ahead.len().min(MAX_HEAD_BYTES)];
        let (headers, start) =
            if self.is_arc { arc_head(ahead) } else { warc_head(ahead) }.ok_or("not a record's header")?;
        let length: u64 =
            headers.get("content-length").and_then(|text| text.parse().ok()).ok_or("no Content-Length")?;

        let end = start + length.min(CHECKED_BYTES) as usize;
        let ahead = self.window.peek(end + 16);
        // ARC has no mark at a record's end, and its writers often miscount.
        let end = if self.is_arc { end.min(ahead.len()) } else { end };
        let after = ahead.get(end..).ok_or("shorter than its Content-Length")?;
        let next = after[..after.len().min(16)].trim_ascii_start();
        let ends_there = after.starts_with(b"\r\n\r\n") || next.is_empty() || next.starts_with(START);
        if !ends_there && !self.is_arc && length <= CHECKED_BYTES {
            return Err("it does not end where its Content-Length says");
        }
        let mut next_records = memchr::memmem::find_iter(&ahead[start..end], b"\r\n\r\nWARC/");
        if length > CHECKED_BYTES && next_records.any(|at| is_version_line(&ahead[start + at + 4..])) {
            return Err("its Content-Length reaches into other records");
        }
        let block = ahead[start..end.min(start + self.max_block)].to_vec();
        self.window.skip(length.saturating_add(start as u64));
        if length > CHECKED_BYTES && !self.is_arc && !self.window.peek(4).starts_with(b"\r\n\r\n") {
            return Err("it does not end where its Content-Length says");
        }
        Ok(Record { headers, is_cut: (block.len() as u64) < length, block })
    }

    fn find_next_record(&mut self) {
        loop {
            self.window.skip(1);
            self.window.skip_to(if self.is_arc { b"\nhttp" } else { START });
            let ahead = self.window.peek(16);
            if self.is_arc || ahead.is_empty() || is_version_line(ahead) {
                return;
            }
        }
    }
}

impl<R: Read> Iterator for Records<R> {
    type Item = Result<Record, Damage>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.window.peek(1).first().is_some_and(u8::is_ascii_whitespace) {
            self.window.skip(1);
        }
        if self.gzip_damage_told < self.window.source.damaged {
            self.gzip_damage_told += 1;
            return Some(Err("its compressed bytes are damaged or cut"));
        }
        self.window.peek(1).first()?;
        Some(self.record().inspect_err(|_| self.find_next_record()))
    }
}

fn is_version_line(bytes: &[u8]) -> bool {
    let version = bytes.strip_prefix(START).and_then(|rest| rest.split(|byte| *byte == b'\n').next());
    version.is_some_and(|version| matches!(version.trim_ascii_end(), [b'0' | b'1', b'.', _] | [b'0', b'.', _, _]))
}

/// A first line, the headers up to a blank one, and where the rest begins.
pub(super) fn split_head(bytes: &[u8]) -> Option<(&[u8], Headers, usize)> {
    let mut lines = bytes.split_inclusive(|byte| *byte == b'\n');
    let first = lines.next()?;
    let (mut headers, mut length) = (Vec::<(String, String)>::new(), first.len());
    for line in lines {
        length += line.len();
        let text = header_text(line);
        match (text.split_once(':'), headers.last_mut()) {
            _ if text.trim_end_matches(['\r', '\n']).is_empty() => break,
            (_, Some((_, value))) if text.starts_with([' ', '\t']) => value.extend([" ", text.trim()]),
            (Some((name, value)), _) => headers.push((name.trim().to_ascii_lowercase(), value.trim().to_owned())),
            _ => {}
        }
    }
    Some((first, headers.into_iter().collect(), length))
}

fn warc_head(bytes: &[u8]) -> Option<(Headers, usize)> {
    let (_, headers, length) = split_head(bytes).filter(|_| is_version_line(bytes))?;
    // A header that was cut runs on into the next record's.
    let runs_on = memchr::memmem::find_iter(&bytes[1..length], START).any(|at| is_version_line(&bytes[at + 1..]));
    (!runs_on).then_some((headers, length))
}

/// One line: the URL, an address, the date, and other fields up to the length.
fn arc_head(bytes: &[u8]) -> Option<(Headers, usize)> {
    let line = bytes.split_inclusive(|byte| *byte == b'\n').next()?;
    let text = header_text(line);
    let fields: Vec<&str> = text.split_whitespace().collect();
    let time = |field: &str| chrono::NaiveDateTime::parse_from_str(field, "%Y%m%d%H%M%S").ok();
    let (place, time) = (2..fields.len()).rev().find_map(|place| Some((place, time(fields[place])?)))?;
    let headers = [
        ("warc-type", if text.starts_with("filedesc:") { "warcinfo" } else { "response" }.to_owned()),
        ("warc-target-uri", fields[..place - 1].join(" ")),
        ("warc-date", time.and_utc().to_rfc3339()),
        ("content-length", (*fields.last()?).to_owned()),
    ];
    Some((headers.into_iter().collect(), line.len()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::parse::warc::gzipped;

    fn record(number: usize) -> Vec<u8> {
        let block = format!("This is record {number}, which mentions WARC/1.0 files.");
        format!("WARC/1.0\r\nWARC-Type: resource\r\nContent-Length: {}\r\n\r\n{block}\r\n\r\n", block.len())
            .into_bytes()
    }

    fn numbers(archive: &[u8]) -> Vec<u8> {
        Records::new(archive, 1_000)
            .flatten()
            .filter_map(|record| Some(record.block.get(15)?.wrapping_sub(b'0')))
            .collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), cases: 500, failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn damage_to_one_record_costs_no_other(is_gzip: bool, cuts: bool, place in 3..200_usize, byte: u8) {
            let mut parts: Vec<Vec<u8>> = (0..4).map(|n| if is_gzip { gzipped(&record(n)).unwrap() } else { record(n) }).collect();
            let place = place % parts[1].len();
            if cuts { parts[1].truncate(place) } else { parts[1][place] = byte }
            let found = numbers(&parts.concat());
            prop_assert!(found.starts_with(&[0]) && found.ends_with(&[2, 3]) && found.len() <= 4, "{found:?}");
        }
    }

    #[test]
    fn a_file_that_is_one_cut_gzip_member_gives_its_whole_records() {
        let whole = gzipped(&(0..4).flat_map(record).collect::<Vec<u8>>()).unwrap();
        assert_eq!(numbers(&whole), [0, 1, 2, 3]);
        assert_eq!(numbers(&whole[..whole.len() - 10]), [0, 1, 2]);
    }

    #[test]
    fn a_length_beyond_the_end_of_the_file_costs_only_its_record() {
        let wrong = b"WARC/1.0\r\nContent-Length: 18446744073709551615\r\n\r\nx\r\n\r\n".to_vec();
        assert_eq!(numbers(&[wrong, record(1)].concat()), [1]);
    }
}
