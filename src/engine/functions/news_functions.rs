//! What an article says: its text without trimmings, and its terms.

use std::sync::Arc;

use arrow::array::{Array, ArrayRef, ListArray, StringArray};
use arrow::datatypes::DataType::Utf8;
use arrow::datatypes::Int64Type;
use datafusion::common::Result;

use super::blocks::{blocks_at, blocks_type};
use super::{Function, each_row, ids_type, text_at};
use crate::error::contain_panic;
use crate::text;

pub(super) fn all() -> Vec<Function> {
    vec![
        Function::new("body_text", vec![blocks_type()], Utf8, body_text),
        Function::new("story_terms", vec![Utf8; 3], ids_type(), story_terms).called_once(),
    ]
}

/// The blocks but for the title and the captions.
fn body_text(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let join = |row: usize| {
        let body = blocks_at(&arguments[0], row).filter(|block| !matches!(block.kind, "title" | "caption"));
        arguments[0].is_valid(row).then(|| body.map(|block| block.text).collect::<Vec<_>>().join("\n\n"))
    };
    Ok(Arc::new((0..arguments[0].len()).map(join).collect::<StringArray>()))
}

/// Each number is a term's hash, times 65,536, plus its uses.
fn story_terms(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let of_row = |row: usize| {
        let [title, text] = [0, 1].map(|place| text_at(&arguments[place], row).unwrap_or(""));
        let terms = contain_panic(|| text::story_terms(title, text, text_at(&arguments[2], row))).unwrap_or_default();
        Some(terms.into_iter().map(|(term, uses)| Some(i64::from(term) << 16 | i64::from(uses))))
    };
    Ok(Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>(each_row(&arguments[0], of_row))))
}
