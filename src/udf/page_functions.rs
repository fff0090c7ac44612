//! Functions that read pages, and that find what pages have in common.

use std::sync::Arc;

use arrow::array::{Array, ArrayRef, AsArray, BinaryArray, Float64Array, ListArray, StringArray, StructArray};
use arrow::datatypes::DataType::{self, Binary, Boolean, Float64, Int64, Utf8};
use arrow::datatypes::{Field, Int64Type};
use datafusion::common::{Result, exec_err};

use super::blocks::blocks_type;
use super::doc::Doc;
use super::{Function, each_row, fields, list_of, text_at};
use crate::engine::from_rows;
use crate::parse::{feed, page};
use crate::store::fetches;
use crate::text::minhash;
use crate::web::Headers;

pub(super) fn all() -> Vec<Function> {
    let reading = DataType::Struct(reading_fields().into());
    vec![
        Function::new(
            Doc::public(
                "read_page(url, headers, body)",
                "Parses a page into a struct with `problem`, `title`, `language`, `published`, `author`, `picture`, \
             `text`, `blocks` and `links`.",
            ),
            vec![Utf8, fetches::headers_type(), Binary],
            reading,
            read_page,
        )
        .called_once(),
        Function::new(
            Doc::public(
                "read_feed(url, headers, body)",
                "Parses a feed into a struct with `title`, `language`, `is_damaged` and `items`. It is null for what \
             is no feed.",
            ),
            vec![Utf8, fetches::headers_type(), Binary],
            DataType::Struct(feed_fields().into()),
            read_feed,
        )
        .called_once(),
        Function::new(
            Doc::public("header(headers, name)", "The first value of that header."),
            vec![fetches::headers_type(), Utf8],
            Utf8,
            header,
        ),
        Function::new(
            Doc::public("minhash(text)", "A MinHash signature of the text's shingles, for `resemblance`."),
            vec![Utf8],
            Binary,
            signature,
        ),
        Function::new(
            Doc::internal(
                "minhash_bands(signature[, hashes])",
                "A hash of each band of a signature. Texts that are alike probably share one.",
            ),
            vec![Binary, Int64],
            DataType::new_list(Int64, true),
            bands,
        )
        .with_settings(1),
        Function::new(
            Doc::public("resemblance(a, b)", "The share of shingles that the texts of two signatures have in common."),
            vec![Binary, Binary],
            Float64,
            resemblance,
        ),
    ]
}

fn reading_fields() -> Vec<Field> {
    let texts = ["title", "link", "text", "currency"].map(|name| (name, Utf8));
    fields([
        ("problem", Utf8),
        ("is_placeholder", Boolean),
        ("title", Utf8),
        ("language", Utf8),
        ("published", fetches::timestamp_type()),
        ("precision", Utf8),
        ("author", Utf8),
        ("picture", Utf8),
        ("genre", Utf8),
        ("records", list_of([fields([("place", Int64), ("price", Float64)]), fields(texts)].concat())),
        ("engines", list_of(fields(["found_by", "target", "charset"].map(|name| (name, Utf8))))),
        ("layout", Binary),
        ("family", Int64),
        (
            "cues",
            DataType::Struct(
                fields(["description", "keywords", "emphasis", "anchors"].map(|name| (name, Utf8))).into(),
            ),
        ),
        ("pictures", list_of(fields([("url", Utf8), ("caption", Utf8)]))),
        ("spares", blocks_type()),
        ("marks", Utf8),
        ("is_record", Boolean),
        ("trimmings", super::ids_type()),
        ("canonical_key", Utf8),
        ("text", Utf8),
        ("text_digest", Utf8),
        ("blocks", blocks_type()),
        ("links", list_of(fields([("url", Utf8), ("key", Utf8), ("anchor", Utf8), ("in_content", Boolean)]))),
        ("given_keywords", DataType::new_list(Utf8, true)),
        ("fields", super::string_map_type()),
    ])
}

fn read_page(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let (urls, bodies) = (&arguments[0], arguments[2].as_binary::<i32>());
    let readings = each_row(urls, |row| {
        let body = if bodies.is_valid(row) { bodies.value(row) } else { &[] };
        page::read_page(text_at(urls, row).unwrap_or(""), &headers_at(&arguments[1], row), body)
    });
    if let Some((row, problem)) = readings.iter().enumerate().find_map(|(row, own)| Some((row, own.passing_problem()?)))
    {
        return exec_err!("cannot read {}: {problem}", text_at(urls, row).unwrap_or(""));
    }
    Ok(Arc::new(StructArray::from(from_rows(reading_fields(), &readings)?)))
}

fn headers_at(column: &ArrayRef, row: usize) -> Headers {
    let pairs = column.as_list::<i32>().value(row);
    let pairs = pairs.as_struct();
    (0..pairs.len()).filter_map(|index| text_at(pairs.column(0), index).zip(text_at(pairs.column(1), index))).collect()
}

fn header(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let value = |(row, name): (usize, Option<&str>)| {
        let (headers, name) = (headers_at(&arguments[0], row), name?);
        headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.to_owned())
    };
    Ok(Arc::new(arguments[1].as_string::<i32>().iter().enumerate().map(value).collect::<StringArray>()))
}

fn feed_fields() -> Vec<Field> {
    let texts = ["id", "url", "title", "html", "author", "picture"].map(|name| (name, Utf8));
    let item = [fields(texts), fields(["published", "updated"].map(|name| (name, fetches::timestamp_type())))].concat();
    fields([("title", Utf8), ("language", Utf8), ("items", list_of(item)), ("is_damaged", Boolean)])
}

/// Null for what is no feed.
fn read_feed(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    #[derive(serde::Serialize)]
    struct Row {
        feed: Option<feed::Feed>,
    }
    let read = |row: usize| {
        let (url, headers) = (text_at(&arguments[0], row)?.parse().ok()?, headers_at(&arguments[1], row));
        let bodies = Some(arguments[2].as_binary::<i32>()).filter(|bodies| bodies.is_valid(row))?;
        feed::parse(&url, headers.get("content-type"), bodies.value(row))
    };
    let rows = each_row(&arguments[0], |row| Row { feed: read(row) });
    Ok(Arc::clone(from_rows(fields([("feed", DataType::Struct(feed_fields().into()))]), &rows)?.column(0)))
}

fn signature(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let signatures = each_row(&arguments[0], |row| minhash::signature(text_at(&arguments[0], row)?));
    Ok(Arc::new(signatures.into_iter().collect::<BinaryArray>()))
}

fn bands(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let hashes = arguments[1]
        .as_primitive::<Int64Type>()
        .iter()
        .flatten()
        .next()
        .map_or(minhash::BAND_HASHES, |own| own as usize);
    let lists =
        arguments[0].as_binary::<i32>().iter().map(|signature| Some(minhash::bands(signature?, hashes).map(Some)));
    Ok(Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>(lists)))
}

fn resemblance(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let pairs = arguments[0].as_binary::<i32>().iter().zip(arguments[1].as_binary::<i32>());
    Ok(Arc::new(pairs.map(|(a, b)| Some(minhash::resemblance(a?, b?))).collect::<Float64Array>()))
}
