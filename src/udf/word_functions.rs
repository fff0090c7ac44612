//! Functions that find the graph's words in a page's sentences.

use std::collections::HashMap;
use std::sync::Arc;

use arrow::array::{Array, ArrayRef, AsArray, ListBuilder, StringBuilder};
use arrow::datatypes::DataType::{self, Float64, Int64, Utf8};
use arrow::datatypes::Field;
use datafusion::common::{Result, exec_datafusion_err};
use serde::Serialize;

use super::blocks::{blocks_at, blocks_type};
use super::doc::Doc;
use super::parsed_lines::ParsedLines;
use super::{Function, each_row, fields, list_of, lists_from_rows, text_at};
use crate::base::error::contain_panic;
use crate::text::{self, Lexicon, PassageReader, Rules, WordRules};

pub(super) fn all() -> Vec<Function> {
    let page = vec![blocks_type(), Utf8, DataType::new_list(Utf8, true), Utf8];
    vec![
        Function::new(
            Doc::internal("phrase_parts(phrase)", "The shorter runs of words that a phrase contains."),
            vec![Utf8],
            DataType::new_list(Utf8, true),
            phrase_parts,
        ),
        Function::new(
            Doc::internal(
                "sentences(blocks, language, lexicon[, rules])",
                "A list of a page's sentences. Each has its number, its `passage`, its block's `weight`, a `digest` \
             of its text, and the ids of its `words` and of its `headings`' words.",
            ),
            page.clone(),
            list_of(sentence_fields()),
            sentences,
        )
        .with_settings(2)
        .called_once(),
        Function::new(
            Doc::internal(
                "passages(blocks, language, lexicon[, rules])",
                "A list of a page's passages, each with its `text` and the ids of its `words`.",
            ),
            page,
            list_of(passage_fields()),
            passages,
        )
        .with_settings(2)
        .called_once(),
    ]
}

pub(super) fn sentences_type() -> DataType {
    list_of(sentence_fields())
}

fn sentence_fields() -> Vec<Field> {
    let ids = super::ids_type();
    fields([
        ("sentence", Int64),
        ("passage", Int64),
        ("weight", Float64),
        ("digest", Int64),
        ("words", ids.clone()),
        ("headings", ids),
    ])
}

fn passage_fields() -> Vec<Field> {
    fields([("passage", Int64), ("text", Utf8), ("words", DataType::new_list(Int64, true))])
}

/// The user's word rules, given as JSON, for each language of a batch.
pub(super) fn rules_by_language<'a>(
    languages: &'a ArrayRef,
    json: &ArrayRef,
) -> Result<HashMap<Option<&'a str>, Rules>> {
    let rules: WordRules = serde_json::from_str(text_at(json, 0).unwrap_or("{}"))
        .map_err(|error| exec_datafusion_err!("the word rules are not like {{\"stop\": [\"word\"]}}: {error}"))?;
    let mut compiled = HashMap::new();
    for language in languages.as_string::<i32>() {
        compiled.entry(language).or_insert_with(|| rules.for_language(language));
    }
    Ok(compiled)
}

fn phrase_parts(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let mut lists = ListBuilder::new(StringBuilder::new());
    for phrase in arguments[0].as_string::<i32>() {
        lists.append_option(phrase.map(|phrase| text::parts_of(phrase).into_iter().map(Some)));
    }
    Ok(Arc::new(lists.finish()))
}

static LEXICON: ParsedLines<Lexicon> = ParsedLines::new(Lexicon::parse);

/// Reads each page with `read`, which gets the page's row.
fn each_page<T: Serialize + Send>(
    arguments: &[ArrayRef],
    item: Vec<Field>,
    read: impl Fn(PassageReader, usize) -> Vec<T> + Sync,
) -> Result<ArrayRef> {
    let (lexicon, rules) = (LEXICON.of(&arguments[2]), rules_by_language(&arguments[1], &arguments[3])?);
    let pages = each_row(&arguments[0], |row| {
        let language = text_at(&arguments[1], row);
        let read = || read(PassageReader::new(&rules[&language], &lexicon), row);
        arguments[0].is_valid(row).then(|| contain_panic(read).unwrap_or_default())
    });
    lists_from_rows(item, pages)
}

/// A passage's first sentence also has the words of the title and of the heading above it.
fn sentences(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    #[derive(Serialize)]
    struct Row {
        sentence: usize,
        passage: i64,
        weight: f64,
        digest: i64,
        words: Vec<i64>,
        headings: Vec<i64>,
    }
    each_page(arguments, sentence_fields(), |mut reader, row| {
        let (mut rows, mut title, mut heading) = (Vec::<Row>::new(), Vec::new(), Vec::new());
        for block in blocks_at(&arguments[0], row).filter(|block| block.weight > 0.0) {
            if block.kind == "heading" {
                heading.clear();
            }
            let first = rows.len();
            reader.read(block.text, |text::Sentence { passage, digest, words, .. }| {
                let opens_passage = rows.last().is_none_or(|last| last.passage != passage);
                let headings = if opens_passage { [title.as_slice(), &heading].concat() } else { Vec::new() };
                if !words.is_empty() {
                    rows.push(Row { sentence: rows.len(), passage, weight: block.weight, digest, words, headings });
                }
            });
            let words = rows[first..].iter().flat_map(|row| row.words.iter().copied());
            match block.kind {
                "title" => title.extend(words.take(MAX_HEADING_WORDS)),
                "heading" => heading.extend(words.take(MAX_HEADING_WORDS)),
                _ => {}
            }
        }
        rows
    })
}

/// A longer heading is a paragraph in disguise.
const MAX_HEADING_WORDS: usize = 12;

fn passages(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    #[derive(Serialize)]
    struct Row {
        passage: i64,
        text: String,
        words: Vec<i64>,
    }
    each_page(arguments, passage_fields(), |mut reader, row| {
        let mut rows: Vec<Row> = Vec::new();
        for block in blocks_at(&arguments[0], row).filter(|block| block.weight > 0.0) {
            reader.read(block.text, |text::Sentence { passage, text, words, .. }| match rows.last_mut() {
                Some(last) if last.passage == passage => {
                    last.text.push_str(text);
                    last.words.extend(words);
                }
                _ => rows.push(Row { passage, text: text.to_owned(), words }),
            });
        }
        rows
    })
}
