//! The documents that a search ranks, with what BM25 needs to know of them.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result};
use arrow::array::{ArrayRef, AsArray, RecordBatch, StringArray};
use arrow::compute::cast;
use arrow::datatypes::{DataType, FieldRef, Int64Type};
use datafusion::execution::memory_pool::MemoryReservation;
use datafusion::prelude::{DataFrame, col};
use futures::TryStreamExt;
use object_store::path::Path;
use rustc_hash::FxHashMap;

use super::segment::{Key, Location, OpenSegment, key_of};
use crate::engine::{self, Engine, Tuning, sql_file};
use crate::store::manifest::Index;
use crate::store::{Segment, Store};
use crate::text::{Code, Keys, Rules};

const K1: f32 = 1.2;
const B: f32 = 0.75;
/// A word of the title counts as this many of the text.
const TITLE_WEIGHT: u32 = 3;
/// So many of its tokens tell what a document is about.
const MOST_TOKENS_READ: u32 = 3_000;
const BYTES_PER_DOCUMENT: usize = 300;
/// The tables of types take about one, and the tokens with their places about six.
const BYTES_PER_TOKEN: [usize; 2] = [1, 7];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Use {
    /// It reads only the parts of the index that it needs.
    OneQuery,
    /// It keeps the index in memory, if that takes less than a quarter.
    ManyQueries,
}

/// Each document that has a term, with its BM25 for it.
pub(super) type Postings = Vec<(u32, f32)>;

/// A document's terms by their numbers, with its BM25 for each.
pub(super) type Bag = Vec<(u32, f32)>;

/// Those that may be added to a query. A term's number is its place here.
pub(super) struct Terms {
    pub(super) names: StringArray,
    pub(super) forms: StringArray,
    pub(super) idfs: Vec<f32>,
    pub(super) numbers: Arc<FxHashMap<Key, u32>>,
}

pub(crate) struct Collection {
    /// None for the articles of a news build.
    pub(super) index: Option<Index>,
    /// The store has pages that it lacks.
    pub(super) is_behind: bool,
    /// Its terms still have those of a site that was forgotten.
    pub(super) is_outdated: bool,
    /// For reading what was typed.
    pub(super) rules: Rules,
    /// By date and URL. A document's number is its place here.
    pub(super) documents: RecordBatch,
    pub(super) terms: Terms,
    pub(super) store: Store,
    pub(super) segments: Vec<OpenSegment>,
    /// For each document, its segment's place and its own.
    locations: Vec<(usize, Location)>,
    /// For each document, the uses at which a term gives half of its most.
    saturations: Vec<f32>,
    _memory: MemoryReservation,
}

impl Collection {
    pub(crate) async fn of_documents(job: &Engine, index: Index, usage: Use) -> Result<Self> {
        let (engine, file) = (job.fresh(Tuning::AsWritten), sql_file!("index/indexed_documents"));
        engine.add_stored_step(file, &index.folder()).await?;
        let documents = engine.context().table(file.name()).await?.with_column("time", col("published"))?;
        let language = index.language.as_deref();
        let own = Self::open(&engine, &index.folder(), documents, &index.segments, language, usage).await?;
        Ok(Self { is_behind: job.store().is_ahead_of(&index).await?, index: Some(index), ..own })
    }

    /// `folder` has their `index_terms`.
    pub(super) async fn open(
        engine: &Engine,
        folder: &Path,
        documents: DataFrame,
        segments: &[Segment],
        language: Option<&str>,
        usage: Use,
    ) -> Result<Self> {
        let total = |of: fn(&Segment) -> usize| segments.iter().map(of).sum::<usize>();
        let [least, most] = BYTES_PER_TOKEN.map(|bytes| {
            bytes * total(|own| own.tokens as usize) + BYTES_PER_DOCUMENT * total(|own| own.documents as usize)
        });
        let holds_all = usage == Use::ManyQueries && most < engine.budget().memory / 4;
        let _memory = engine.reserve("the search index", if holds_all { most } else { least })?;
        let store = if holds_all { engine.store().holding_segments(segments).await? } else { engine.store().clone() };

        let documents = in_memory(documents.sort_by(vec![col("document")])?).await?;
        let terms = Terms::load(engine, folder, documents.num_rows()).await?;
        let (locations, saturations) = (locations_of(&documents, segments)?, saturations_of(&documents));
        let mut by_segment = vec![Vec::new(); segments.len()];
        locations.iter().for_each(|(segment, own)| by_segment[*segment].push(own.clone()));
        let open = |(segment, own): (&Segment, _)| {
            OpenSegment::open(store.clone(), segment.clone(), own, Arc::clone(&terms.numbers))
        };
        let segments = engine.on_all_cores(segments.iter().zip(by_segment).map(open).collect()).try_collect().await?;
        let is_outdated = store.is_outdated(folder).await?;
        let (index, is_behind, rules) = (None, false, Rules::plain(language, Keys::Folded));
        Ok(Self {
            index,
            is_behind,
            is_outdated,
            rules,
            documents,
            terms,
            store,
            segments,
            locations,
            saturations,
            _memory,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.documents.num_rows()
    }

    pub(super) fn texts(&self, column: &str) -> &StringArray {
        self.documents[column].as_string()
    }

    /// By its `document` in the stored tables.
    pub(super) fn number_of(&self, document: i64) -> Option<usize> {
        self.documents["document"].as_primitive::<Int64Type>().values().binary_search(&document).ok()
    }

    /// For each list of terms, which count as one.
    pub(super) async fn postings(&self, alternatives: &[&[Key]]) -> Result<Vec<Postings>> {
        let (mut all, mut uses) = (vec![Postings::new(); alternatives.len()], vec![0; self.len()]);
        for own in &self.segments {
            let types = own.types_of(alternatives.iter().copied().flatten());
            if types.is_empty() {
                continue;
            }
            let places = own.segment.places_of_each(&self.store, &types).await?;
            for (keys, postings) in alternatives.iter().zip(&mut all) {
                let first = postings.len();
                for number in own.types_of(*keys).iter().filter_map(|one| types.binary_search(one).ok()) {
                    for place in places.of(number).map(|place| place >> 1) {
                        let Some(location @ Location { document, .. }) = own.location(place) else { continue };
                        if uses[*document as usize] == 0 {
                            postings.push((*document, 0.0));
                        }
                        uses[*document as usize] += weight_at(place, location);
                    }
                }
                for (document, score) in &mut postings[first..] {
                    *score = self.saturated(*document, std::mem::take(&mut uses[*document as usize]));
                }
            }
        }
        for postings in &mut all {
            let idf = idf(postings.len(), self.len());
            postings.iter_mut().for_each(|(_, score)| *score *= idf);
        }
        Ok(all)
    }

    fn saturated(&self, document: u32, uses: u32) -> f32 {
        uses as f32 * (K1 + 1.0) / (uses as f32 + self.saturations[document as usize])
    }

    pub(super) async fn bags(&self, documents: &[u32]) -> Result<Vec<Bag>> {
        let (mut bags, mut uses) = (vec![Bag::new(); documents.len()], vec![0; self.terms.idfs.len()]);
        let beginning = |own: &Location| own.first..own.text.end.min(own.first + MOST_TOKENS_READ);
        for (own, wanted) in self.by_segment(documents) {
            let ranges = Vec::from_iter(wanted.iter().map(|(_, location)| beginning(location)));
            let codes = own.segment.codes(&self.store, &ranges).await?;
            for ((place, location), range) in wanted.into_iter().zip(ranges) {
                let bag = &mut bags[place];
                for (code, at) in codes.at(range.clone()).iter().zip(range).filter(|(code, _)| **code != Code::BREAK) {
                    for term in own.term_numbers(code.of_type()) {
                        if uses[*term as usize] == 0 {
                            bag.push((*term, self.terms.idfs[*term as usize]));
                        }
                        uses[*term as usize] += weight_at(at, location);
                    }
                }
                for (term, score) in bag {
                    *score *= self.saturated(location.document, std::mem::take(&mut uses[*term as usize]));
                }
            }
        }
        Ok(bags)
    }

    /// Each segment that has some of these documents, with their places in the list and their locations.
    pub(super) fn by_segment(&self, documents: &[u32]) -> Vec<(&OpenSegment, Vec<(usize, &Location)>)> {
        let mut groups = Vec::from_iter(self.segments.iter().map(|own| (own, Vec::new())));
        for (place, document) in documents.iter().enumerate() {
            let (segment, location) = &self.locations[*document as usize];
            groups[*segment].1.push((place, location));
        }
        groups.retain(|(_, wanted)| !wanted.is_empty());
        groups
    }
}

impl Terms {
    async fn load(engine: &Engine, folder: &Path, total: usize) -> Result<Self> {
        let file = sql_file!("index/index_terms");
        engine.add_stored_step(file, folder).await?;
        let rows = in_memory(engine.context().table(file.name()).await?.sort_by(vec![col("term")])?).await?;
        let [names, forms] = ["term", "form"].map(|name| rows[name].as_string::<i32>().clone());
        let holders = rows["documents"].as_primitive::<Int64Type>().values();
        let idfs = holders.iter().map(|own| idf((*own as usize).min(total), total)).collect();
        let numbers = Arc::new(names.iter().flatten().map(key_of).zip(0..).collect());
        Ok(Self { names, forms, idfs, numbers })
    }
}

fn weight_at(place: u32, location: &Location) -> u32 {
    if (location.title..location.text.start).contains(&place) { TITLE_WEIGHT } else { 1 }
}

fn idf(holders: usize, documents: usize) -> f32 {
    (1.0 + (documents as f32 - holders as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

/// As one batch, with plain strings.
async fn in_memory(rows: DataFrame) -> Result<RecordBatch> {
    let all = engine::one_batch(rows).await?;
    let plain = |(field, column): (&FieldRef, &ArrayRef)| {
        let is_text = matches!(column.data_type(), DataType::Utf8View | DataType::LargeUtf8);
        Ok((field.name().clone(), if is_text { cast(column, &DataType::Utf8)? } else { Arc::clone(column) }))
    };
    let columns = all.schema_ref().fields().iter().zip(all.columns()).map(plain).collect::<Result<Vec<_>>>()?;
    Ok(RecordBatch::try_from_iter(columns)?)
}

fn numbers<'a, const N: usize>(documents: &'a RecordBatch, columns: [&str; N]) -> [&'a [i64]; N] {
    columns.map(|name| &documents[name].as_primitive::<Int64Type>().values()[..])
}

/// Articles have none, nor has the index of an earlier release.
fn description_tokens(documents: &RecordBatch) -> impl Fn(usize) -> i64 {
    let column = documents.column_by_name("description_tokens").map(|own| own.as_primitive::<Int64Type>());
    move |row| column.map_or(0, |own| own.value(row))
}

fn locations_of(documents: &RecordBatch, segments: &[Segment]) -> Result<Vec<(usize, Location)>> {
    let [segment, start, title, tokens] = numbers(documents, ["segment", "start", "title_tokens", "tokens"]);
    let described = description_tokens(documents);
    let location = |row: usize| {
        let place = segments.binary_search_by_key(&segment[row], |own| own.number).ok();
        let text: Range<u32> = start[row] as u32..(start[row] + tokens[row]) as u32;
        let title = text.start - title[row] as u32;
        let location = Location { document: row as u32, first: title - described(row) as u32, title, text };
        Ok((place.context("the index lacks a segment. Run `wordloom check --repair`")?, location))
    };
    (0..documents.num_rows()).map(location).collect()
}

fn saturations_of(documents: &RecordBatch) -> Vec<f32> {
    let [title_tokens, words] = numbers(documents, ["title_tokens", "words"]);
    let described = description_tokens(documents);
    let length = |row: usize| described(row) + i64::from(TITLE_WEIGHT) * (title_tokens[row] - 1) + words[row];
    let lengths = || (0..documents.num_rows()).map(length);
    let usual = (lengths().sum::<i64>() as f32 / documents.num_rows() as f32).max(1.0);
    lengths().map(|length| K1 * (1.0 - B + B * length as f32 / usual)).collect()
}
