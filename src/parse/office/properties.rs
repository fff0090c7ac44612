//! What a document says of itself: its title, author, language and date.

use std::io::{Cursor, Read};

use regex::Regex;
use zip::ZipArchive;

use super::Document;
use crate::parse::dates;
use crate::text::clean;

const MAX_BYTES: u64 = 1 << 20;

/// DOCX, ODT and EPUB all keep Dublin Core, each in a file of its own.
pub(super) fn of_package(bytes: &[u8]) -> Option<Document> {
    let mut package = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let place = (0..package.len()).find(|&place| {
        let name = package.by_index(place).ok().and_then(|file| file.enclosed_name());
        name.is_some_and(|own| {
            own.ends_with("docProps/core.xml") || own.ends_with("meta.xml") || own.extension() == Some("opf".as_ref())
        })
    })?;
    let mut xml = String::new();
    package.by_index(place).ok()?.take(MAX_BYTES).read_to_string(&mut xml).ok()?;
    let element = |names: &[&str]| {
        names.iter().find_map(|name| {
            let found = Regex::new(&format!(r"<\w+:{name}(?: [^>]*)?>([^<]+)</")).ok()?.captures(&xml)?;
            Some(clean(&quick_xml::escape::unescape(&found[1]).ok()?)).filter(|text| !text.is_empty())
        })
    };
    Some(Document {
        title: element(&["title"]).and_then(title),
        author: element(&["initial-creator", "creator"]),
        language: element(&["language"]),
        created: element(&["created", "creation-date", "date"]).and_then(|text| dates::parse(&text)),
        ..Document::default()
    })
}

/// Programs put a file's name there, or `Untitled`.
pub(super) fn title(written: String) -> Option<String> {
    let (title, lower) = (clean(&written), written.trim().to_lowercase());
    let has_extension = lower
        .rsplit_once('.')
        .is_some_and(|(_, end)| (2..=4).contains(&end.len()) && end.bytes().all(|byte| byte.is_ascii_lowercase()));
    let is_made_up = ["untitled", "microsoft word", "document", "slide 1"].iter().any(|own| {
        lower.strip_prefix(own).is_some_and(|rest| !rest.replace("document", "").contains(char::is_alphabetic))
    });
    (title.contains(char::is_alphabetic) && !has_extension && !is_made_up && !lower.starts_with("microsoft word -"))
        .then_some(title)
}

/// As in `D:20240115103000+01'00'`, of which any end may be missing.
pub(super) fn pdf_date(text: &str) -> Option<i64> {
    let text = text.trim().trim_start_matches("D:");
    let (digits, zone) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let whole = format!("{digits}{}", "00000101000000".get(digits.len().max(4)..)?);
    let zone = if zone.starts_with(['+', '-']) { zone.replace('\'', "") } else { "+0000".to_owned() };
    let time = chrono::DateTime::parse_from_str(&format!("{whole}{zone}"), "%Y%m%d%H%M%S%#z").ok()?;
    Some(time.timestamp_micros()).filter(|time| *time != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pdfs_date_may_lack_its_end() {
        assert_eq!(pdf_date("D:20240115103000+01'00'"), dates::parse("2024-01-15 09:30"));
        assert_eq!(
            [pdf_date("D:202401"), pdf_date("20240101000000Z"), pdf_date("soon")],
            [dates::parse("2024"), dates::parse("2024"), None]
        );
    }

    #[test]
    fn a_files_name_is_no_title() {
        for written in ["Microsoft Word - report", "paper.dvi", "Untitled document", " ", "Document1"] {
            assert_eq!(title(written.into()), None, "{written}");
        }
        assert_eq!(title("Document  retrieval".into()).as_deref(), Some("Document retrieval"));
    }
}
