//! Functions that find two names for one thing.

use std::collections::BTreeSet;
use std::sync::Arc;

use arrow::array::{ArrayRef, AsArray, BooleanArray};
use arrow::datatypes::DataType::{self, Boolean, Utf8};
use arrow::datatypes::Field;
use datafusion::common::{Result, exec_datafusion_err};
use serde::Serialize;

use super::blocks::{blocks_at, blocks_type};
use super::doc::Doc;
use super::parsed_lines::ParsedLines;
use super::{Function, each_row, fields, list_of, lists_from_rows, text_at};
use crate::text::synonyms::{self, Names};
use crate::text::{WordRules, fold};

pub(super) fn all() -> Vec<Function> {
    vec![
        Function::new(
            Doc::internal(
                "defined_abbreviations(blocks, language)",
                "A list of each `abbreviation` that a page defines in brackets, with its `meaning`.",
            ),
            vec![blocks_type(), Utf8],
            list_of(definition_fields()),
            defined_abbreviations,
        )
        .called_once(),
        Function::new(
            Doc::internal(
                "is_same_meaning(one, other)",
                "Whether two meanings of an abbreviation differ only in spelling, endings and function words.",
            ),
            vec![Utf8, Utf8],
            Boolean,
            is_same_meaning,
        ),
        Function::new(
            Doc::internal(
                "other_spellings(form)",
                "A list of each plainer `spelling` that a form may have, with the `change` that leads to it.",
            ),
            vec![Utf8],
            list_of(variant_fields()),
            other_spellings,
        )
        .called_once(),
        Function::new(
            Doc::internal(
                "listed_aliases(rules, language)",
                "A list of each `alias` in the user's rules, with its `word` and whether it `is_capitals`.",
            ),
            vec![Utf8, Utf8],
            list_of(alias_fields()),
            listed_aliases,
        ),
        Function::new(
            Doc::internal(
                "used_names(blocks, names)",
                "A list of each `name` that a page's prose uses, with whether it somewhere `is_plain`, `has_capitals` \
                 after its first letter, and `is_spelling` rather than a name in code.",
            ),
            vec![blocks_type(), DataType::new_list(Utf8, true)],
            list_of(use_fields()),
            used_names,
        )
        .with_settings(1)
        .called_once(),
        Function::new(
            Doc::internal("is_function_word(word, language)", "Whether the language's list of function words has it."),
            vec![Utf8, Utf8],
            Boolean,
            is_function_word,
        ),
    ]
}

fn definition_fields() -> Vec<Field> {
    fields([("abbreviation", Utf8), ("meaning", Utf8)])
}

fn variant_fields() -> Vec<Field> {
    fields([("spelling", Utf8), ("change", Utf8)])
}

fn alias_fields() -> Vec<Field> {
    fields([("alias", Utf8), ("word", Utf8), ("is_capitals", Boolean)])
}

fn use_fields() -> Vec<Field> {
    fields([("name", Utf8), ("is_plain", Boolean), ("has_capitals", Boolean), ("is_spelling", Boolean)])
}

fn prose_at(column: &ArrayRef, row: usize) -> impl Iterator<Item = &str> {
    blocks_at(column, row).filter(|block| block.weight > 0.0).map(|block| block.text)
}

fn defined_abbreviations(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let pages = each_row(&arguments[0], |row| {
        let definitions = |text| synonyms::definitions(text, text_at(&arguments[1], row));
        Some(BTreeSet::from_iter(prose_at(&arguments[0], row).flat_map(definitions)))
    });
    lists_from_rows(definition_fields(), pages)
}

fn is_same_meaning(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let pairs = arguments[0].as_string::<i32>().iter().zip(arguments[1].as_string::<i32>());
    Ok(Arc::new(BooleanArray::from_iter(pairs.map(|(one, other)| Some(synonyms::is_same_meaning(one?, other?))))))
}

fn other_spellings(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let forms = arguments[0].as_string::<i32>().iter();
    lists_from_rows(variant_fields(), forms.map(|form| form.map(synonyms::other_spellings)))
}

fn listed_aliases(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    #[derive(Serialize)]
    struct Row {
        alias: String,
        word: String,
        is_capitals: bool,
    }
    let list = |row: usize| {
        let rules: WordRules = serde_json::from_str(text_at(&arguments[0], row).unwrap_or("{}"))
            .map_err(|error| exec_datafusion_err!("the word rules are not like {{\"aliases\": {{}}}}: {error}"))?;
        let language = text_at(&arguments[1], row);
        Ok(Some(Vec::from_iter(rules.aliases.iter().map(|(alias, word)| Row {
            alias: fold(alias, language),
            word: fold(word, language),
            is_capitals: alias.contains(char::is_uppercase) && !alias.contains(char::is_lowercase),
        }))))
    };
    lists_from_rows(alias_fields(), (0..arguments[0].len()).map(list).collect::<Result<Vec<_>>>()?)
}

fn used_names(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    static NAMES: ParsedLines<Names> = ParsedLines::new(Names::parse);
    let names = NAMES.of(&arguments[1]);
    lists_from_rows(use_fields(), each_row(&arguments[0], |row| Some(names.uses(prose_at(&arguments[0], row)))))
}

fn is_function_word(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let pairs = arguments[0].as_string::<i32>().iter().zip(arguments[1].as_string::<i32>());
    Ok(Arc::new(BooleanArray::from_iter(
        pairs.map(|(word, language)| Some(synonyms::is_function_word(word?, language))),
    )))
}
