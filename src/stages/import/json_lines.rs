//! Imports JSON Lines, one page for each line. A bad line costs only itself.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::place::Place;
use super::{Import, new_row};
use crate::parse::page::{RECORD_TYPE, Record};
use crate::web;

pub(super) async fn import(import: &mut Import<'_>, source: &Place) -> Result<()> {
    let place = |line: u64| format!("{source}, line {line}");
    let mut reader = match source.open(&mut import.remote).await {
        Ok(file) => BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file)),
        Err(error) => {
            import.fail(&error, source);
            return Ok(());
        }
    };
    let has_only_returns = reader.fill_buf().is_ok_and(|start| start.contains(&b'\r') && !start.contains(&b'\n'));
    let (interrupted, end) = (import.remote.interrupted.clone(), if has_only_returns { b'\r' } else { b'\n' });
    for number in (1..).take_while(|_| !interrupted.is_cancelled()) {
        let bytes = match next_line(&mut reader, end, import.settings.max_body) {
            Ok(Line::End) => break,
            Ok(Line::Whole(bytes)) => bytes,
            Ok(Line::TooLong) => {
                import.skipped.add("longer than --max-body", &place(number));
                continue;
            }
            Err(error) => {
                import.fail(&error.into(), source);
                break;
            }
        };
        let text = web::decode(&bytes, None);
        // An array with an object on each line reads the same.
        let line = text.trim().trim_start_matches('[').trim_end_matches([',', ']']).trim();
        if line.is_empty() || line.starts_with('#') || line.starts_with("//") {
            continue;
        }
        let record = match Record::parse(line.as_bytes()) {
            Ok(record) => record,
            Err(reason) => {
                import.skipped.add(reason, &place(number));
                continue;
            }
        };
        let mut row = new_row(&record.url(import.settings.base_url.as_ref()), RECORD_TYPE);
        if record.has_unreadable_date() {
            import.flawed.add("without `published`, which is no date like 2024-05-03", &place(number));
        }
        row.outlinks = record.links(&row.url).map(|(target, _)| target).collect();
        row.body = Some(line.into());
        import.add(row, &place(number)).await?;
    }
    Ok(())
}

enum Line {
    Whole(Vec<u8>),
    TooLong,
    End,
}

fn next_line(reader: &mut impl BufRead, end: u8, max_bytes: usize) -> io::Result<Line> {
    let mut bytes = Vec::new();
    if reader.by_ref().take(max_bytes as u64 + 1).read_until(end, &mut bytes)? == 0 {
        Ok(Line::End)
    } else if bytes.len() > max_bytes && !bytes.ends_with(&[end]) {
        reader.skip_until(end).map(|_| Line::TooLong)
    } else {
        Ok(Line::Whole(bytes))
    }
}
