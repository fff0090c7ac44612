//! Goes through the index's segments on all cores, each with those of its documents that count.

use std::sync::Arc;

use anyhow::{Context, Result};
use arrow::array::{AsArray, RecordBatch};
use arrow::datatypes::Int64Type;
use futures::{Stream, StreamExt, stream};

use crate::engine::Engine;
use crate::store::{Segment, Span, Store};

/// A segment as one query sees it.
#[derive(Clone)]
pub(crate) struct Reader {
    pub(crate) store: Store,
    pub(crate) segment: Segment,
    /// In order.
    pub(crate) spans: Arc<[Span]>,
}

/// Gathers rows of `indexed_documents`.
pub(crate) struct Spans<'a> {
    segments: &'a [Segment],
    spans: Vec<Vec<Span>>,
}

impl<'a> Spans<'a> {
    pub(crate) const COLUMNS: [&'static str; 5] = ["segment", "start", "tokens", "words", "document"];

    pub(crate) fn new(segments: &'a [Segment]) -> Self {
        Self { segments, spans: vec![Vec::new(); segments.len()] }
    }

    /// `group_of` is given a row's place in the batch.
    pub(crate) fn add(&mut self, rows: &RecordBatch, mut group_of: impl FnMut(usize) -> u32) -> Result<()> {
        let [segment, start, tokens, words, document] =
            Self::COLUMNS.map(|name| rows[name].as_primitive::<Int64Type>().values());
        for row in 0..rows.num_rows() {
            let place = self.segments.binary_search_by_key(&segment[row], |own| own.number).ok();
            self.spans[place.context("the index lacks a segment. Run `wordloom check --repair`")?].push(Span {
                places: start[row] as u32..(start[row] + tokens[row]) as u32,
                words: words[row] as u32,
                document: document[row] as u32,
                group: group_of(row),
            });
        }
        Ok(())
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        self.spans.iter_mut().flatten()
    }

    pub(crate) fn retain(&mut self, is_kept: impl Fn(&Span) -> bool) {
        self.spans.iter_mut().for_each(|own| own.retain(&is_kept));
    }

    /// One for each segment that has any.
    pub(crate) fn readers(self, store: &Store) -> Vec<Reader> {
        let reader = |(segment, mut spans): (&Segment, Vec<Span>)| {
            spans.sort_unstable_by_key(|span| span.places.start);
            Reader { store: store.clone(), segment: segment.clone(), spans: spans.into() }
        };
        self.segments.iter().zip(self.spans).filter(|(_, spans)| !spans.is_empty()).map(reader).collect()
    }
}

impl Engine {
    /// The results come in the order of the work.
    pub(crate) fn on_all_cores<T: Send + 'static, F: Future<Output = Result<T>> + Send + 'static>(
        &self,
        work: Vec<F>,
    ) -> impl Stream<Item = Result<T>> + Unpin + use<T, F> {
        let cores = self.budget().cores.min(rayon::current_num_threads());
        stream::iter(work).map(tokio::spawn).buffered(cores).map(|ended| ended?)
    }
}
