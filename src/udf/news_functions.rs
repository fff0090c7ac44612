//! What an article says: its text without trimmings, its terms, and whether it has what a search asks for.

use std::sync::Arc;

use arrow::array::{Array, ArrayRef, BooleanArray, Float64Array, Int64Array, ListArray, StringArray};
use arrow::datatypes::DataType::{Boolean, Float64, Int64, Utf8};
use arrow::datatypes::Int64Type;
use datafusion::common::Result;

use super::blocks::{blocks_at, blocks_type};
use super::doc::Doc;
use super::{Function, each_row, ids_at, ids_type, text_at};
use crate::base::error::contain_panic;
use crate::text::{self, StoryUses};

pub(super) fn all() -> Vec<Function> {
    vec![
        Function::new(
            Doc::internal(
                "body_text(blocks)",
                "The text of the blocks, but for the title, the captions and the labels.",
            ),
            vec![blocks_type()],
            Utf8,
            body_text,
        ),
        Function::new(
            Doc::internal(
                "story_terms(title, text, language)",
                "The terms by which articles are grouped. Each is a hash times 65,536, plus its uses and how it is written.",
            ),
            vec![Utf8; 3],
            ids_type(),
            story_terms,
        )
        .called_once(),
        Function::new(
            Doc::internal(
                "shared_particulars(terms, other_terms)",
                "The share of the names and numbers in one article's lead that the other has, whichever way is more.",
            ),
            vec![ids_type(); 2],
            Float64,
            shared_particulars,
        ),
        Function::new(
            Doc::internal(
                "search_terms(title, text, language)",
                "The terms by which an article is found, packed as those of `story_terms` are.",
            ),
            vec![Utf8; 3],
            ids_type(),
            search_terms,
        )
        .called_once(),
        Function::new(
            Doc::internal("total_uses(terms)", "The sum of the uses in a list of packed terms."),
            vec![ids_type()],
            Int64,
            total_uses,
        ),
        Function::new(
            Doc::internal(
                "has_phrases(text, language, phrases)",
                "Whether the text has all of the phrases, which are one on a line.",
            ),
            vec![Utf8; 3],
            Boolean,
            has_phrases,
        ),
        Function::new(
            Doc::internal(
                "excerpt(text, language, words)",
                "The sentence of the text that has the most of these words.",
            ),
            vec![Utf8; 3],
            Utf8,
            excerpt,
        ),
    ]
}

/// The blocks but for the title, the captions and the labels.
fn body_text(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let join = |row: usize| {
        let body = blocks_at(&arguments[0], row).filter(|block| !matches!(block.kind, "title" | "caption" | "label"));
        arguments[0].is_valid(row).then(|| body.map(|block| block.text).collect::<Vec<_>>().join("\n\n"))
    };
    Ok(Arc::new((0..arguments[0].len()).map(join).collect::<StringArray>()))
}

fn story_terms(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    packed_terms(arguments, text::story_terms)
}

fn shared_particulars(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let share = |one: &[i64], other: &[i64]| {
        let particulars = Vec::from_iter(one.iter().map(StoryUses::unpack).filter(|(_, uses)| uses.is_a_particular()));
        let is_shared = |(term, _): &&(u32, _)| other.iter().any(|own| StoryUses::unpack(own).0 == *term);
        let shared = particulars.iter().filter(is_shared).count();
        if particulars.is_empty() { 1.0 } else { shared as f64 / particulars.len() as f64 }
    };
    let of_row = |row| {
        let [one, other] = [0, 1].map(|place| ids_at(&arguments[place], row));
        share(one, other).max(share(other, one))
    };
    Ok(Arc::new(Float64Array::from_iter_values((0..arguments[0].len()).map(of_row))))
}

fn search_terms(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    packed_terms(arguments, text::search_terms::counted)
}

fn total_uses(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let total = |row| ids_at(&arguments[0], row).iter().map(|packed| i64::from(*packed as u16)).sum();
    Ok(Arc::new(Int64Array::from_iter_values((0..arguments[0].len()).map(total))))
}

/// The arguments are a text, its language, and some words.
fn ask_each<T: Send>(arguments: &[ArrayRef], ask: fn(&str, Option<&str>, &str) -> T) -> Vec<Option<T>> {
    each_row(&arguments[0], |row| {
        let [text, language, words] = [0, 1, 2].map(|place| text_at(&arguments[place], row));
        contain_panic(|| Some(ask(text?, language, words?)))?
    })
}

fn has_phrases(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    Ok(Arc::new(BooleanArray::from(ask_each(arguments, text::search_terms::has_phrases))))
}

fn excerpt(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    Ok(Arc::new(StringArray::from(ask_each(arguments, text::search_terms::excerpt))))
}

/// Each number is a term's hash, times 65,536, plus its uses.
fn packed_terms<T: Into<i64> + Send>(
    arguments: &[ArrayRef],
    terms_of: impl Fn(&str, &str, Option<&str>) -> Vec<(T, u16)> + Sync,
) -> Result<ArrayRef> {
    let of_row = |row: usize| {
        let [title, text] = [0, 1].map(|place| text_at(&arguments[place], row).unwrap_or(""));
        let terms = contain_panic(|| terms_of(title, text, text_at(&arguments[2], row))).unwrap_or_default();
        Some(terms.into_iter().map(|(term, uses)| Some(term.into() << 16 | i64::from(uses))))
    };
    Ok(Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>(each_row(&arguments[0], of_row))))
}
