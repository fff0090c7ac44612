//! Functions that read pages and texts.

use std::sync::Arc;

use arrow::array::{Array, ArrayRef, AsArray, StringArray, StructArray};
use arrow::datatypes::DataType::{self, Binary, Boolean, Float64, Int32, Int64, Utf8};
use arrow::datatypes::{Field, Float64Type, Int64Type};
use datafusion::common::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::{Function, fields, list_of};
use crate::engine::from_rows;
use crate::error::contain_panic;
use crate::text::Keyword;
use crate::web::Headers;
use crate::{pages, read, text, web};

pub(super) fn all() -> Vec<Function> {
    let reading = DataType::Struct(reading_fields().into());
    vec![
        Function::new("url_key", vec![Utf8], Utf8, url_key),
        Function::new("read_page", vec![Utf8, pages::headers_type(), Binary], reading, read_page).called_once(),
        Function::new("prose", vec![blocks_type()], Utf8, prose),
        Function::new("yake", vec![Utf8, Utf8, Int64], keywords_type(), yake).called_once(),
    ]
}

fn blocks_type() -> DataType {
    list_of(fields([("kind", Utf8), ("weight", Float64), ("text", Utf8)]))
}

fn keywords_type() -> DataType {
    list_of(fields([("keyword", Utf8), ("rank", Int32), ("score", Float64)]))
}

fn reading_fields() -> Vec<Field> {
    fields([
        ("problem", Utf8),
        ("title", Utf8),
        ("language", Utf8),
        ("published", pages::timestamp_type()),
        ("canonical_key", Utf8),
        ("text", Utf8),
        ("text_digest", Utf8),
        ("blocks", blocks_type()),
        ("links", list_of(fields([("url", Utf8), ("key", Utf8), ("anchor", Utf8), ("in_content", Boolean)]))),
        ("given_keywords", keywords_type()),
    ])
}

fn text_at(column: &ArrayRef, row: usize) -> Option<&str> {
    column.is_valid(row).then(|| column.as_string::<i32>().value(row))
}

fn url_key(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    Ok(Arc::new(arguments[0].as_string::<i32>().iter().map(|url| url.map(web::url_key)).collect::<StringArray>()))
}

/// Rows are shared out among the cores here, since one file of pages is often one partition.
fn read_page(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let (urls, headers, bodies) = (&arguments[0], arguments[1].as_list::<i32>(), arguments[2].as_binary::<i32>());
    let read_row = |row: usize| {
        let pairs = headers.value(row);
        let pairs = pairs.as_struct();
        let pair = |index| text_at(pairs.column(0), index).zip(text_at(pairs.column(1), index));
        let headers: Headers = (0..pairs.len()).filter_map(pair).collect();
        let body = if bodies.is_valid(row) { bodies.value(row) } else { &[] };
        read::read_page(text_at(urls, row).unwrap_or(""), &headers, body)
    };
    let readings: Vec<read::Reading> = (0..urls.len()).into_par_iter().with_max_len(1).map(read_row).collect();
    Ok(Arc::new(StructArray::from(from_rows(reading_fields(), &readings)?)))
}

fn prose(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let join = |blocks: ArrayRef| {
        let blocks = blocks.as_struct();
        let weights = blocks.column(1).as_primitive::<Float64Type>();
        let worded = (0..blocks.len()).filter(|&index| weights.value(index) > 0.0);
        worded.filter_map(|index| text_at(blocks.column(2), index)).collect::<Vec<_>>().join("\n\n")
    };
    Ok(Arc::new(arguments[0].as_list::<i32>().iter().map(|blocks| blocks.map(join)).collect::<StringArray>()))
}

/// Null for a null text, and for one on which yake-rust fails.
fn yake(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    #[derive(Serialize)]
    struct Row {
        keywords: Option<Vec<Keyword>>,
    }
    let limits = arguments[2].as_primitive::<Int64Type>();
    let keywords = |row: usize| {
        let (text, limit) = (text_at(&arguments[0], row)?, usize::try_from(limits.value(row)).unwrap_or(0));
        contain_panic(|| text::keywords(text, text_at(&arguments[1], row), limit))
    };
    let rows: Vec<Row> =
        (0..limits.len()).into_par_iter().with_max_len(1).map(|row| Row { keywords: keywords(row) }).collect();
    Ok(Arc::clone(from_rows(fields([("keywords", keywords_type())]), &rows)?.column(0)))
}
