//! Functions that read pages, and that find what pages have in common.

use std::sync::Arc;

use arrow::array::{Array, ArrayRef, AsArray, BinaryArray, Float64Array, ListArray, StructArray};
use arrow::datatypes::DataType::{self, Binary, Boolean, Float64, Int64, Utf8};
use arrow::datatypes::{Field, Int64Type};
use datafusion::common::Result;

use super::blocks::blocks_type;
use super::{Function, each_row, fields, list_of, text_at};
use crate::engine::from_rows;
use crate::text::minhash;
use crate::web::Headers;
use crate::{pages, read};

pub(super) fn all() -> Vec<Function> {
    let reading = DataType::Struct(reading_fields().into());
    vec![
        Function::new("read_page", vec![Utf8, pages::headers_type(), Binary], reading, read_page).called_once(),
        Function::new("minhash", vec![Utf8], Binary, signature),
        Function::new("minhash_bands", vec![Binary], DataType::new_list(Int64, true), bands),
        Function::new("resemblance", vec![Binary, Binary], Float64, resemblance),
    ]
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
        ("given_keywords", DataType::new_list(Utf8, true)),
    ])
}

fn read_page(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let (urls, headers, bodies) = (&arguments[0], arguments[1].as_list::<i32>(), arguments[2].as_binary::<i32>());
    let readings = each_row(urls, |row| {
        let pairs = headers.value(row);
        let pairs = pairs.as_struct();
        let pair = |index| text_at(pairs.column(0), index).zip(text_at(pairs.column(1), index));
        let headers: Headers = (0..pairs.len()).filter_map(pair).collect();
        let body = if bodies.is_valid(row) { bodies.value(row) } else { &[] };
        read::read_page(text_at(urls, row).unwrap_or(""), &headers, body)
    });
    Ok(Arc::new(StructArray::from(from_rows(reading_fields(), &readings)?)))
}

fn signature(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let signatures = each_row(&arguments[0], |row| minhash::signature(text_at(&arguments[0], row)?));
    Ok(Arc::new(signatures.into_iter().collect::<BinaryArray>()))
}

fn bands(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let lists = arguments[0].as_binary::<i32>().iter().map(|signature| Some(minhash::bands(signature?).map(Some)));
    Ok(Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>(lists)))
}

fn resemblance(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let pairs = arguments[0].as_binary::<i32>().iter().zip(arguments[1].as_binary::<i32>());
    Ok(Arc::new(pairs.map(|(a, b)| Some(minhash::resemblance(a?, b?))).collect::<Float64Array>()))
}
