//! Functions over a page's blocks.

use std::sync::Arc;

use arrow::array::{Array, ArrayRef, AsArray, ListArray, StringArray, UInt32Array};
use arrow::buffer::OffsetBuffer;
use arrow::compute::take;
use arrow::datatypes::DataType::{self, Boolean, Float64, Int64, Utf8};
use arrow::datatypes::{Field, Float64Type};
use datafusion::common::Result;
use serde::Serialize;

use super::doc::Doc;
use super::{Function, fields, list_of, lists_from_rows, text_at};
use crate::parse::page::block_key;

/// A shorter block may be a name or a label, which pages have in common by right.
const LONG_BLOCK_BYTES: usize = 50;

pub(super) fn all() -> Vec<Function> {
    let keys = DataType::new_list(Int64, true);
    vec![
        Function::new(
            Doc::public("prose(blocks)", "The text of the blocks whose weight is above 0."),
            vec![blocks_type()],
            Utf8,
            prose,
        ),
        Function::new(
            Doc::internal(
                "block_keys(blocks)",
                "A list with the `key` of each distinct text among the blocks, and whether it `is_long`.",
            ),
            vec![blocks_type()],
            list_of(key_fields()),
            block_keys,
        ),
        Function::new(
            Doc::internal("without_blocks(blocks, keys)", "The blocks, but for those with one of these keys."),
            vec![blocks_type(), keys.clone()],
            blocks_type(),
            without_blocks,
        ),
        Function::new(
            Doc::internal("without_paragraphs(text, keys)", "The text, but for the paragraphs with one of these keys."),
            vec![Utf8, keys],
            Utf8,
            without_paragraphs,
        ),
    ]
}

pub(super) fn blocks_type() -> DataType {
    list_of(fields([("kind", Utf8), ("weight", Float64), ("text", Utf8)]))
}

fn key_fields() -> Vec<Field> {
    fields([("key", Int64), ("is_long", Boolean)])
}

pub(super) struct Block<'a> {
    /// Its place among the blocks of all rows.
    pub(super) index: usize,
    pub(super) kind: &'a str,
    pub(super) weight: f64,
    pub(super) text: &'a str,
}

pub(super) fn blocks_at(column: &ArrayRef, row: usize) -> impl Iterator<Item = Block<'_>> {
    let lists = column.as_list::<i32>();
    let (all, offsets) = (lists.values().as_struct(), lists.value_offsets());
    let indices = offsets[row] as usize..offsets[row + 1] as usize;
    indices.filter(move |_| lists.is_valid(row)).map(|index| Block {
        index,
        kind: text_at(all.column(0), index).unwrap_or(""),
        weight: all.column(1).as_primitive::<Float64Type>().value(index),
        text: text_at(all.column(2), index).unwrap_or(""),
    })
}

fn keys_at(column: &ArrayRef, row: usize) -> Vec<i64> {
    let mut keys = super::ids_at(column, row).to_vec();
    keys.sort_unstable();
    keys
}

fn prose(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let join = |row: usize| {
        let worded = blocks_at(&arguments[0], row).filter(|block| block.weight > 0.0);
        arguments[0].is_valid(row).then(|| worded.map(|block| block.text).collect::<Vec<_>>().join("\n\n"))
    };
    Ok(Arc::new((0..arguments[0].len()).map(join).collect::<StringArray>()))
}

/// Once for each text.
fn block_keys(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    #[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
    struct Key {
        key: i64,
        is_long: bool,
    }
    let keys = |row: usize| {
        let worded = blocks_at(&arguments[0], row).filter(|block| block.weight > 0.0);
        let key = |block: Block| Key { key: block_key(block.text), is_long: block.text.len() >= LONG_BLOCK_BYTES };
        Some(worded.map(key).collect::<std::collections::BTreeSet<Key>>())
    };
    lists_from_rows(key_fields(), (0..arguments[0].len()).map(keys))
}

fn without_blocks(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    if arguments[1].null_count() == arguments[1].len() {
        return Ok(Arc::clone(&arguments[0]));
    }
    let (mut kept, mut lengths) = (Vec::new(), Vec::new());
    for row in 0..arguments[0].len() {
        let (keys, before) = (keys_at(&arguments[1], row), kept.len());
        let is_kept = |block: &Block| keys.is_empty() || keys.binary_search(&block_key(block.text)).is_err();
        kept.extend(blocks_at(&arguments[0], row).filter(is_kept).map(|block| block.index as u32));
        lengths.push(kept.len() - before);
    }
    let (field, _, blocks, nulls) = arguments[0].as_list::<i32>().clone().into_parts();
    let blocks = take(&blocks, &UInt32Array::from(kept), None)?;
    Ok(Arc::new(ListArray::try_new(field, OffsetBuffer::from_lengths(lengths), blocks, nulls)?))
}

fn without_paragraphs(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    if arguments[1].null_count() == arguments[1].len() {
        return Ok(Arc::clone(&arguments[0]));
    }
    let rest = |row: usize| {
        let keys = keys_at(&arguments[1], row);
        let paragraphs = text_at(&arguments[0], row)?.split("\n\n");
        Some(paragraphs.filter(|text| keys.binary_search(&block_key(text)).is_err()).collect::<Vec<_>>().join("\n\n"))
    };
    Ok(Arc::new((0..arguments[0].len()).map(rest).collect::<StringArray>()))
}
