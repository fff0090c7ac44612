//! How often words are used, in all or in each group of documents.

use std::sync::Arc;

use anyhow::Result;
use arrow::array::RecordBatch;
use arrow::datatypes::DataType::{Int64, Utf8};
use futures::TryStreamExt;
use serde::Serialize;

use super::listing::{self, Listing};
use super::part::{Corpus, Part};
use super::pattern::Pattern;
use super::places::{self, Searcher};
use super::settings::FrequencySettings;
use super::tally::{self, Counted};
use crate::base::report::count;
use crate::engine::{self, sql_file};
use crate::tables::segments::Reader;
use crate::tables::{By, Group};

const GROUP_COLUMN: usize = 1;

pub(super) async fn list(corpus: &mut Corpus, settings: &FrequencySettings) -> Result<Listing> {
    let filter = settings.filter.as_deref();
    let (part, groups) = match &settings.by {
        Some(by) => corpus.grouped(filter, by).await.map(|(part, groups)| (part, Some(groups)))?,
        None => (corpus.part(filter).await?, None),
    };
    add_parts(corpus, &part, groups.as_ref().map_or(&[], |(_, groups)| groups))?;
    let (rows, total) = if settings.words.is_empty() {
        tally::add(corpus, &part, Counted { content_words: settings.content_words, with_terms: false }).await?;
        corpus.engine.add_step(sql_file!("queries/corpus/word_list"), &[]).await?;
        listing::page_of(&corpus.engine, "word_list", settings.paging).await?
    } else {
        let patterns = corpus.patterns(&settings.words, settings.matching).await?;
        add_counts(corpus, &part, patterns.into()).await?;
        let rows = engine::one_batch(corpus.engine.query(sql_file!("queries/corpus/frequency"), &[]).await?).await?;
        let total = rows.num_rows();
        (rows, total)
    };
    let within = groups.as_ref().map(|(_, groups)| format!(", in {}", count(groups.len() as u64, "group")));
    let summary = format!("Counted {}{}.", part.size(), within.unwrap_or_default());
    let rows = with_group_column(rows, groups.as_ref().map(|(by, _)| by))?;
    let page = if settings.words.is_empty() { 0..rows.num_rows() } else { settings.paging.of(total) };
    Ok(Listing { rows: rows.slice(page.start, page.len()), groups, ..Listing::new(rows, total, summary) })
}

fn add_parts(corpus: &Corpus, part: &Part, groups: &[Group]) -> Result<()> {
    #[derive(Serialize)]
    struct Row<'a> {
        part: usize,
        name: Option<&'a str>,
        words: u64,
    }
    let name = |part: usize| groups.get(part).and_then(|group| group.name.as_deref());
    let rows = Vec::from_iter(part.sizes.iter().enumerate().map(|(part, size)| Row {
        part,
        name: name(part),
        words: size.words,
    }));
    let columns = engine::fields([("part", Int64), ("name", Utf8), ("words", Int64)]);
    corpus.engine.add_batch("parts", engine::from_rows(columns, &rows)?)
}

#[derive(Clone, Serialize)]
struct Count {
    asked: usize,
    word: String,
    part: usize,
    uses: usize,
    documents: usize,
}

/// Adds `counts`, with a row for each pattern and group.
async fn add_counts(corpus: &Corpus, part: &Part, patterns: Arc<[Pattern]>) -> Result<()> {
    let groups = part.sizes.len();
    let none = |(asked, own): (usize, &Pattern)| {
        let word = own.label.clone();
        (0..groups).map(move |part| Count { asked, word: word.clone(), part, uses: 0, documents: 0 })
    };
    let _memory = corpus.engine.reserve("the counts", patterns.len() * groups * 4 * size_of::<Count>())?;
    let mut counts = Vec::from_iter(patterns.iter().enumerate().flat_map(none));
    let work = part.readers.iter().map(|reader| documents_with(reader.clone(), Arc::clone(&patterns)));
    let mut found = corpus.engine.on_all_cores(work.collect());
    while let Some(documents) = found.try_next().await? {
        for (asked, group, uses) in documents {
            let own = &mut counts[asked * groups + group as usize];
            (own.uses, own.documents) = (own.uses + uses, own.documents + 1);
        }
    }
    let columns = [("asked", Int64), ("word", Utf8), ("part", Int64), ("uses", Int64), ("documents", Int64)];
    corpus.engine.add_batch("counts", engine::from_rows(engine::fields(columns), &counts)?)
}

/// For each pattern and each document that has it: the pattern's number, the document's group, and the uses.
async fn documents_with(reader: Reader, patterns: Arc<[Pattern]>) -> Result<Vec<(usize, u32, usize)>> {
    let (searcher, mut found) = (Searcher::open(reader, &patterns).await?, Vec::new());
    for (asked, pattern) in patterns.iter().enumerate() {
        let hits = searcher.hits(pattern).await?;
        found.extend(places::by_document(&searcher.reader, &hits).map(|(span, uses)| (asked, span.group, uses)));
    }
    Ok(found)
}

/// It has the name of what the documents are grouped by, unless another column has that.
fn with_group_column(mut rows: RecordBatch, by: Option<&By>) -> Result<RecordBatch> {
    let names = rows.remove_column(GROUP_COLUMN);
    let Some(by) = by else { return Ok(rows) };
    let (schema, name) = (rows.schema(), if rows.column_by_name(by.name()).is_some() { "group" } else { by.name() });
    let mut columns =
        Vec::from_iter(schema.fields().iter().map(|own| own.name().as_str()).zip(rows.columns().to_vec()));
    columns.insert(GROUP_COLUMN, (name, names));
    Ok(RecordBatch::try_from_iter(columns)?)
}
