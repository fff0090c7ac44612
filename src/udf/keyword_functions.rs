//! Functions that find a page's candidates for keywords and keyphrases.

use arrow::array::{Array, ArrayRef, AsArray};
use arrow::datatypes::DataType::{self, Boolean, Float64, Int64, Utf8};
use arrow::datatypes::{Field, Int64Type};
use datafusion::common::Result;

use super::blocks::{blocks_at, blocks_type};
use super::doc::Doc;
use super::word_functions::rules_by_language;
use super::{Function, each_row, fields, list_of, lists_from_rows, text_at};
use crate::base::error::contain_panic;
use crate::text::{self, Candidate, Rules};

pub(super) fn all() -> Vec<Function> {
    let words = DataType::new_list(Utf8, true);
    vec![
        Function::new(
            Doc::public(
                "yake(text, language, n[, rules])",
                "A list of candidates for n keywords, with `form`, `key`, `place` (0 is the best) and `score`.",
            ),
            vec![Utf8, Utf8, Int64, Utf8],
            list_of(keyword_fields()),
            yake,
        )
        .with_settings(1)
        .called_once(),
        Function::new(
            Doc::internal(
                "as_keywords(words, language[, rules])",
                "The keywords that a record gives, as a list like that of `yake`.",
            ),
            vec![words.clone(), Utf8, Utf8],
            list_of(keyword_fields()),
            as_keywords,
        )
        .with_settings(1),
        Function::new(
            Doc::internal(
                "page_candidates(blocks, marks, keywords, language, n[, rules])",
                "A list like that of `yake`, with what terms, lemmas and keyphrases need too. \
                 A record's own keywords take the place of its blocks.",
            ),
            vec![blocks_type(), Utf8, words, Utf8, Int64, Utf8],
            list_of(candidate_fields()),
            page_candidates,
        )
        .with_settings(1)
        .called_once(),
    ]
}

fn keyword_fields() -> Vec<Field> {
    fields([
        ("form", Utf8),
        ("key", Utf8),
        ("chosen", Utf8),
        ("place", Int64),
        ("score", Float64),
        ("uses", Int64),
        ("capitals", Int64),
        ("first_key", Utf8),
        ("last_key", Utf8),
        ("lacks_stop_list", Boolean),
    ])
}

fn candidate_fields() -> Vec<Field> {
    let more = fields([
        ("language", Utf8),
        ("share", Float64),
        ("lowers", Int64),
        ("whole", Int64),
        ("in_prose", Int64),
        ("sections", Int64),
        ("repeating_sections", Int64),
        ("is_marked", Boolean),
        ("salience", Float64),
        ("quota", Int64),
    ]);
    [keyword_fields(), more].concat()
}

fn limit_at(column: &ArrayRef, row: usize) -> u32 {
    column.as_primitive::<Int64Type>().value(row).clamp(0, u32::MAX.into()) as u32
}

fn given_at(column: &ArrayRef, row: usize, limit: u32, rules: &Rules) -> Option<Vec<Candidate>> {
    let words = column.is_valid(row).then(|| column.as_list::<i32>().value(row))?;
    Some(text::given_candidates(words.as_string::<i32>().iter().flatten(), limit, rules))
}

/// Null for a null text, and for one on which yake-rust fails. Only a word's commonest form has a place and a score.
fn yake(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let rules = rules_by_language(&arguments[1], &arguments[3])?;
    let found = each_row(&arguments[0], |row| {
        let (text, rules) = (text_at(&arguments[0], row)?, &rules[&text_at(&arguments[1], row)]);
        let limit = limit_at(&arguments[2], row) as usize;
        let mut found = contain_panic(|| text::candidates(text.split("\n\n"), [].into_iter(), limit, rules))?;
        found.retain(|own| own.place.is_some());
        for forms in found.chunk_by_mut(|one, next| one.place == next.place) {
            forms[1..].iter_mut().for_each(|own| (own.place, own.score) = (None, None));
        }
        Some(found)
    });
    lists_from_rows(keyword_fields(), found)
}

fn as_keywords(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let rules = rules_by_language(&arguments[1], &arguments[2])?;
    let given = |row| given_at(&arguments[0], row, u32::MAX, &rules[&text_at(&arguments[1], row)]);
    lists_from_rows(keyword_fields(), (0..arguments[0].len()).map(given))
}

fn page_candidates(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let [blocks, marks, given, languages, limits, rules] = [0, 1, 2, 3, 4, 5].map(|place| &arguments[place]);
    let rules = rules_by_language(languages, rules)?;
    let found = each_row(blocks, |row| {
        let (limit, rules) = (limit_at(limits, row), &rules[&text_at(languages, row)]);
        given_at(given, row, limit, rules).or_else(|| {
            let prose = || blocks_at(blocks, row).filter(|block| block.weight > 0.0);
            let headings = prose().filter(|block| matches!(block.kind, "title" | "heading")).map(|block| block.text);
            let marks = headings.chain(text_at(marks, row).unwrap_or("").lines());
            contain_panic(|| text::candidates(prose().map(|block| block.text), marks, limit as usize, rules))
        })
    });
    lists_from_rows(candidate_fields(), found)
}
