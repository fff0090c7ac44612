//! The index, and the part of its documents that a question is about.

use std::collections::BTreeMap;

use anyhow::Result;
use arrow::array::AsArray;
use arrow::compute::cast;
use arrow::datatypes::DataType;
use futures::TryStreamExt;
use rustc_hash::FxHashMap;

use crate::base::error::wrong_call;
use crate::base::report::count;
use crate::engine::{Engine, SqlFile, Tuning, sql_file};
use crate::store::manifest::{Extraction, Index};
use crate::tables::segments::{Reader, Spans};
use crate::tables::selection::Condition;
use crate::tables::{By, Catalog, Group, Table};
use crate::text::{Keys, Rules};

const DOCUMENTS: SqlFile = sql_file!("index/indexed_documents");

pub(super) struct Corpus {
    /// It has `indexed_documents` and `index_forms`.
    pub(super) engine: Engine,
    pub(super) index: Index,
    /// For reading what was typed.
    pub(super) rules: Rules,
    pub(super) notes: Vec<String>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub(super) documents: u64,
    pub(super) words: u64,
}

impl std::fmt::Display for Size {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} in {}", count(self.words, "word"), count(self.documents, "document"))
    }
}

/// Some documents, in one group or more.
pub(super) struct Part {
    pub(super) readers: Vec<Reader>,
    pub(super) sizes: Vec<Size>,
}

impl Part {
    pub(super) fn new(readers: Vec<Reader>, groups: usize) -> Self {
        let mut sizes = vec![Size::default(); groups];
        for span in readers.iter().flat_map(|own| own.spans.iter()) {
            let size = &mut sizes[span.group as usize];
            *size = Size { documents: size.documents + 1, words: size.words + u64::from(span.words) };
        }
        Self { readers, sizes }
    }

    pub(super) fn size(&self) -> Size {
        let sum = |of: fn(&Size) -> u64| self.sizes.iter().map(of).sum();
        Size { documents: sum(|own| own.documents), words: sum(|own| own.words) }
    }
}

impl Corpus {
    pub(super) async fn open(job: &Engine) -> Result<Self> {
        let (index, mut notes) = (job.store().index().await?, Vec::new());
        if job.store().is_ahead_of(&index).await? {
            notes.push("Some pages are not counted yet. Run `wordloom extract` or `wordloom graph`.".to_owned());
        }
        let engine = job.fresh(Tuning::AsWritten);
        for file in [DOCUMENTS, sql_file!("index/index_forms")] {
            engine.add_stored_step(file, &index.folder()).await?;
        }
        Ok(Self { engine, rules: Rules::plain(index.language.as_deref(), Keys::Folded), index, notes })
    }

    pub(super) async fn extraction(&self) -> Result<Extraction> {
        self.engine.store().extraction(&self.index.extraction).await
    }

    pub(super) async fn part(&self, filter: Option<&str>) -> Result<Part> {
        Ok(Part::new(self.spans(filter.map(Condition::of_where)).await?.readers(self.engine.store()), 1))
    }

    /// All in the first group.
    pub(super) async fn spans(&self, condition: Option<Condition<'_>>) -> Result<Spans<'_>> {
        let documents = match condition {
            None => self.engine.context().table(DOCUMENTS.name()).await?.select_columns(&Spans::COLUMNS)?,
            Some(_) => self.selection(condition).await?.query(sql_file!("queries/corpus/selected_spans"), &[]).await?,
        };
        let mut spans = Spans::new(&self.index.segments);
        documents.collect().await?.iter().try_for_each(|rows| spans.add(rows, |_| 0))?;
        require_any(spans, condition)
    }

    /// With `by` as the store spells it, and its groups in order.
    pub(super) async fn grouped(&self, filter: Option<&str>, by: &By) -> Result<(Part, (By, Vec<Group>))> {
        let condition = filter.map(Condition::of_where);
        let engine = self.selection(condition).await?;
        let (by, mut spans) = (by.add_grouped(&engine).await?, Spans::new(&self.index.segments));
        let (mut numbers, mut groups) = (FxHashMap::<String, u32>::default(), Vec::new());
        let mut batches = engine.query(sql_file!("queries/corpus/grouped_spans"), &[]).await?.execute_stream().await?;
        while let Some(rows) = batches.try_next().await? {
            let labels = cast(&rows["label"], &DataType::Utf8)?;
            spans.add(&rows, |row| {
                let label = labels.as_string::<i32>().value(row);
                numbers.get(label).copied().unwrap_or_else(|| {
                    groups.push(by.group(Some(label).filter(|own| !own.is_empty())));
                    *numbers.entry(label.to_owned()).or_insert(groups.len() as u32 - 1)
                })
            })?;
        }
        let distinct = BTreeMap::from_iter(groups.iter().map(|group| (group.order(), group.clone())));
        let orders = Vec::from_iter(distinct.keys());
        let places = Vec::from_iter(groups.iter().map(|own| orders.binary_search(&&own.order()).unwrap_or(0) as u32));
        spans.iter_mut().for_each(|span| span.group = places[span.group as usize]);
        let part = Part::new(require_any(spans, condition)?.readers(engine.store()), distinct.len());
        Ok((part, (by, distinct.into_values().collect())))
    }

    /// A session with `selected` and `indexed_documents`.
    async fn selection(&self, condition: Option<Condition<'_>>) -> Result<Engine> {
        let (engine, extraction) =
            (self.engine.fork(Tuning::Usual, &[DOCUMENTS.name()]).await?, self.extraction().await?);
        Catalog::of_extraction(&engine, &extraction).add(Table::Documents).await?;
        engine.add_selected(&extraction, condition, chrono::Utc::now()).await?;
        Ok(engine)
    }
}

fn require_any<'a>(mut spans: Spans<'a>, condition: Option<Condition>) -> Result<Spans<'a>> {
    let is_empty = spans.iter_mut().next().is_none();
    match condition.filter(|_| is_empty) {
        Some(Condition { flag, sql }) => {
            let hint = match sql.contains("published") {
                true => "`published` has a time of day too, so for one day write day = '2026-03-01'",
                false => "Text and the names of fields must match in their letter case too",
            };
            Err(wrong_call(format!("{flag} leaves no document that is not a duplicate. {hint}.")))
        }
        None => Ok(spans),
    }
}
