//! A document as Markdown: a PDF by pdf-inspector, and the others by anydoc.

use anydoc::{ConvertError, Format};
use pdf_inspector::{MarkdownOptions, PdfError, PdfOptions};
use regex::bytes::Regex;

use super::{Document, Refusal, pdf_pages, properties};

pub(super) fn of(bytes: &[u8]) -> Result<Document, Refusal> {
    if Format::from_bytes(bytes) == Some(Format::Pdf) {
        return of_pdf(bytes);
    }
    let markdown = anydoc::to_markdown_bytes(bytes, None).map_err(|error| match error {
        ConvertError::Encrypted => Refusal::Locked,
        ConvertError::ResourceLimit { .. } => Refusal::OverLimit,
        // A locked DOCX is no ZIP file, but one of Office's older containers.
        _ if bytes.starts_with(&[0xd0, 0xcf, 0x11, 0xe0]) => Refusal::Locked,
        _ => Refusal::Damaged,
    })?;
    Ok(Document { markdown, ..properties::of_package(bytes).unwrap_or_default() })
}

fn of_pdf(bytes: &[u8]) -> Result<Document, Refusal> {
    let options = PdfOptions { markdown: markdown_options(), ..PdfOptions::default() };
    let found = pdf_inspector::process_pdf_mem_with_options(bytes, options).map_err(|error| match error {
        PdfError::Encrypted => Refusal::Locked,
        _ => Refusal::Damaged,
    })?;
    let has_words =
        |text: &String| text.lines().any(|line| !line.starts_with("<!--") && line.contains(char::is_alphabetic));
    let is_mostly_scanned = 2 * found.pages_needing_ocr.len() > found.page_count as usize;
    let typeset = found.markdown.filter(has_words);
    let recognised =
        (typeset.is_none() || is_mostly_scanned).then(|| recognised_text(bytes, found.page_count)).flatten();
    let recognised =
        recognised.filter(|text| has_words(text) && text.len() > 2 * typeset.as_ref().map_or(0, String::len));
    Ok(Document {
        markdown: pdf_pages::joined(&recognised.or(typeset).ok_or(Refusal::Scanned)?),
        title: found.title.and_then(properties::title),
        author: found.author.filter(|name| !name.trim().is_empty()),
        language: None,
        links: annotated_links(bytes).unwrap_or_default(),
        created: found.creation_date.as_deref().and_then(properties::pdf_date),
    })
}

/// What a click leads to, which the text need not show.
fn annotated_links(bytes: &[u8]) -> Option<Vec<String>> {
    let document = lopdf::Document::load_mem(bytes).ok()?;
    let target = |annotation: &lopdf::Dictionary| {
        let action = annotation.get_deref(b"A", &document).ok()?.as_dict().ok()?;
        Some(String::from_utf8_lossy(action.get_deref(b"URI", &document).ok()?.as_str().ok()?).into_owned())
    };
    let annotations = document.page_iter().flat_map(|page| document.get_page_annotations(page).unwrap_or_default());
    Some(annotations.filter_map(target).collect())
}

/// OCR leaves its text invisible behind the picture, where pdf-inspector does not look. So it reads a copy in which that shows.
fn recognised_text(bytes: &[u8], pages: u32) -> Option<String> {
    let (mut document, invisible) = (lopdf::Document::load_mem(bytes).ok()?, Regex::new(r"(?-u)\b3\s+Tr\b").ok()?);
    for stream in document.objects.values_mut().filter_map(|object| object.as_stream_mut().ok()) {
        if stream.dict.get(b"Subtype").and_then(lopdf::Object::as_name).is_ok_and(|kind| kind == b"Image") {
            stream.set_plain_content(Vec::new());
        } else if let Some(content) = stream.get_plain_content().ok().filter(|own| invisible.is_match(own)) {
            stream.set_plain_content(invisible.replace_all(&content, b"0 Tr").into_owned());
        }
    }
    let mut copy = Vec::new();
    document.save_to(&mut copy).ok()?;
    let items = pdf_inspector::extract_text_with_positions_mem(&copy).ok()?;
    let text = pdf_inspector::to_markdown_from_items_with_rects_and_page_count(items, markdown_options(), &[], pages);
    // A font that names no letters gives only marks.
    (3 * text.chars().filter(|c| c.is_alphabetic()).count() > text.chars().count()).then_some(text)
}

fn markdown_options() -> MarkdownOptions {
    MarkdownOptions {
        detect_underline: false,
        format_urls: false,
        include_links: false,
        include_page_numbers: true,
        ..MarkdownOptions::default()
    }
}
