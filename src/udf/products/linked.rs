//! The table `page_bags`, held as the pages' own bags and their links.
//!
//! Written out, a page's bag repeats the words of all its neighbours, and is dozens of times as large. Nothing needs
//! it: a scan gives only its margins, and a product gathers the pages that a word's pages link to, and adds each once.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use arrow::array::{AsArray, RecordBatch};
use arrow::compute::cast;
use arrow::datatypes::{DataType, Float64Type, Int64Type, Schema, SchemaRef};
use datafusion::catalog::{Session, TableProvider};
use datafusion::common::{Result, exec_err};
use datafusion::logical_expr::{Expr, TableType};
use datafusion::physical_plan::ExecutionPlan;
use datafusion::prelude::DataFrame;
use futures::future::BoxFuture;
use futures::{TryStreamExt, stream};

use super::index::Index;
use super::slots::{OF_LINKS, Words};
use super::sums::Sums;
use super::{Rows, lanes};
use crate::udf::bag::{self, Amounts, FULL_EVIDENCE};
use crate::udf::fields;

/// With a page for this many words or fewer, most of a row is filled, and noting each word costs more than it saves.
const DENSE: usize = 16;

#[derive(Debug)]
pub(crate) struct LinkedBags(pub(super) Arc<Pages>);

#[derive(Debug)]
pub(super) struct Pages {
    pub(super) words: Words,
    own: Index,
    /// The same words again as their links lend them, in half the bytes: each is a word's number, and then a bit for evidence.
    lent: Vec<u32>,
    /// By page, where its words are in `lent`. In `own`, they are at the same places.
    spans: Vec<Range<u32>>,
    /// By page, and `starts` has each page's first.
    links: Vec<Link>,
    starts: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Link {
    other: u32,
    evidence: u32,
}

/// What a word's pages lend through their links, by the page at the other end.
#[derive(Default)]
pub(super) struct Reach {
    amounts: Vec<[u64; 2]>,
    used: Vec<u64>,
    own: Vec<(usize, [u64; 2])>,
    pages: Vec<usize>,
}

impl LinkedBags {
    /// From tables of `page` and `bag`, of `page`, `other` and `evidence`, and of `id`. Pages are numbered from 1 up.
    pub(crate) async fn load(own: DataFrame, links: DataFrame, words: DataFrame) -> Result<Self> {
        let words = Words::load(words).await?;
        let own = Index::build(own.select_columns(&["bag", "page"])?, &words).await?;
        own.memory.try_grow(own.entries.len() * size_of::<u32>())?;
        let lent = own.entries.iter().map(|entry| entry.slot << 1 | u32::from(entry.amounts[1] > 0)).collect();
        let (mut spans, mut start) = (Vec::new(), 1);
        for (place, pair) in (1..).zip(own.entries.windows(2)) {
            match pair[1].page() {
                Some(page) => {
                    spans.resize(spans.len().max(page + 1), 0..0);
                    (spans[page], start) = (start..place, place + 1);
                }
                None if pair[1].slot >> words.shift == 0 && pair[0].slot != pair[1].slot && pair[1].amounts[0] == 1 => {
                }
                None => return exec_err!("a page's own words may only have 1 in `pages`, and a small `page_evidence`"),
            }
        }
        let (links, mut starts) = (links.select_columns(&["page", "other", "evidence"])?, vec![0; spans.len() + 1]);
        each_link(links.clone(), &spans, |page, _| starts[page + 1] += 1).await?;
        (1..starts.len()).for_each(|page| starts[page] += starts[page - 1]);
        own.memory
            .try_grow(starts[spans.len()] * size_of::<Link>() + size_of_val(&spans[..]) + size_of_val(&starts[..]))?;
        let (mut all, mut free) = (vec![Link::default(); starts[spans.len()]], starts.clone());
        let place = |page: usize, link| {
            all[free[page]] = link;
            free[page] += 1;
        };
        each_link(links, &spans, place).await?;
        Ok(Self(Arc::new(Pages { words, own, lent, spans, links: all, starts })))
    }
}

/// Those between two pages that have bags. No other adds to any product.
async fn each_link(links: DataFrame, spans: &[Range<u32>], mut visit: impl FnMut(usize, Link)) -> Result<()> {
    let has_bag = |page: i64| spans.get(page as usize).is_some_and(|span| !span.is_empty());
    let mut batches = links.execute_stream().await?;
    while let Some(batch) = batches.try_next().await? {
        let column = |place, kind| cast(batch.column(place), &kind);
        let (pages, others, evidence) =
            (column(0, DataType::Int64)?, column(1, DataType::Int64)?, column(2, DataType::Float64)?);
        let [pages, others] = [&pages, &others].map(|own| own.as_primitive::<Int64Type>().values());
        for ((page, other), evidence) in pages.iter().zip(others).zip(evidence.as_primitive::<Float64Type>().values()) {
            if has_bag(*page) && has_bag(*other) {
                visit(
                    *page as usize,
                    Link { other: *other as u32, evidence: (evidence * FULL_EVIDENCE).round() as u32 },
                );
            }
        }
    }
    Ok(())
}

impl Pages {
    fn links_of(&self, page: usize) -> &[Link] {
        &self.links[self.starts[page]..self.starts[page + 1]]
    }

    /// Adds a word's products with all later words, on its pages and across their links.
    pub(super) fn add_products(&self, word: usize, sums: &mut Sums, reach: &mut Reach) {
        let Reach { amounts, used, own, pages } = reach;
        amounts.resize(self.spans.len(), [0; 2]);
        used.resize(self.spans.len().div_ceil(64), 0);
        self.own.add_products(word, sums, |page, factors| own.push((page, factors)));
        if own.is_empty() || self.links.is_empty() {
            return own.clear();
        }
        for (page, [count, evidence]) in own.drain(..) {
            for link in self.links_of(page) {
                let (other, sum) = (link.other as usize, &mut amounts[link.other as usize]);
                *sum = [sum[0] + count, sum[1] + evidence * u64::from(link.evidence)];
                used[other / 64] |= 1 << (other % 64);
            }
        }
        for (block, bits) in used.iter_mut().enumerate() {
            while *bits != 0 {
                pages.push(block * 64 + bits.trailing_zeros() as usize);
                *bits &= *bits - 1;
            }
        }
        let is_dense = pages.len() * DENSE >= self.words.ids.len() - word;
        let (lent, noted) = sums.of_pair(OF_LINKS);
        for pages in pages.chunks(16) {
            // Touched together, their cache misses overlap.
            let lines = pages.iter().flat_map(|page| self.lent_by(*page).iter().rev().step_by(16).take(3));
            std::hint::black_box(lines.fold(0, |all, word| all ^ word));
            for &page in pages {
                let factors = std::mem::take(&mut amounts[page]);
                match is_dense {
                    true => self.lend(page, word + 1, factors, lent, |_| {}),
                    false => self.lend(page, word + 1, factors, lent, |word| noted[word / 64] |= 1 << (word % 64)),
                }
            }
        }
        if is_dense {
            noted[word / 64..self.words.ids.len().div_ceil(64)].fill(u64::MAX);
        }
        pages.clear();
    }

    fn lent_by(&self, page: usize) -> &[u32] {
        &self.lent[self.spans[page].start as usize..self.spans[page].end as usize]
    }

    /// Adds a page's words from the `first` on.
    #[inline]
    fn lend(&self, page: usize, first: usize, factors: [u64; 2], sums: &mut [[u64; 2]], mut note: impl FnMut(usize)) {
        let by_evidence = [[factors[0], 0], factors];
        for item in self.lent_by(page).iter().rev().map(|item| *item as usize).take_while(|item| *item >= first << 1) {
            let (sum, amounts) = (&mut sums[item >> 1], &by_evidence[item & 1]);
            *sum = [sum[0].wrapping_add(amounts[0]), sum[1].wrapping_add(amounts[1])];
            note(item >> 1);
        }
    }

    fn next_margins(&self, next_page: &AtomicUsize, places: &mut [u32]) -> Result<Option<RecordBatch>> {
        let mut rows = Rows::default();
        while !rows.is_full() {
            let page = next_page.fetch_add(1, Ordering::Relaxed);
            if page >= self.spans.len() {
                break;
            }
            self.add_margins(page, places, &mut rows.bags)?;
            rows.end(page as i64)?;
        }
        rows.finish(schema(), [])
    }

    /// `places` is all 0, before and after. Meanwhile it has the place of each of the page's own words, from 1.
    fn add_margins(&self, page: usize, places: &mut [u32], margins: &mut Vec<u8>) -> Result<()> {
        let entries = &self.own.entries[self.spans[page].start as usize..self.spans[page].end as usize];
        (1..).zip(entries).for_each(|(place, entry)| places[entry.slot as usize] = place);
        // Of the words that are only lent, the total is enough. It goes to place 0.
        let mut lent = vec![[0_u64; 2]; entries.len() + 1];
        for link in self.links_of(page) {
            for item in self.lent_by(link.other as usize) {
                let sum = &mut lent[places[*item as usize >> 1] as usize];
                *sum = [sum[0] + 1, sum[1] + u64::from((item & 1) * link.evidence)];
            }
        }
        entries.iter().for_each(|entry| places[entry.slot as usize] = 0);

        let in_channels =
            |own: [u16; 2], lent: [u64; 2]| -> Amounts { [own[0].into(), lent[0], 0, own[1].into(), lent[1], 0] };
        let words = entries.iter().zip(&lent[1..]).map(|(own, lent)| (own.slot, in_channels(own.amounts, *lent)));
        let add = |totals: Amounts, (_, own): (u32, Amounts)| std::array::from_fn(|at| totals[at] + own[at]);
        let totals = words.clone().fold(in_channels([0; 2], lent[0]), add);
        for (number, own) in words {
            bag::push_margins(margins, self.words.ids[number as usize].into(), &own, &totals)?;
        }
        Ok(())
    }
}

fn schema() -> SchemaRef {
    Arc::new(Schema::new(fields([("page", DataType::Int64), ("margins", DataType::BinaryView)])))
}

impl TableProvider for LinkedBags {
    fn schema(&self) -> SchemaRef {
        schema()
    }

    fn table_type(&self) -> TableType {
        TableType::Temporary
    }

    fn scan<'a: 'f, 'b: 'f, 'c: 'f, 'd: 'f, 'f>(
        &'a self,
        session: &'b dyn Session,
        projection: Option<&'c Vec<usize>>,
        _: &'d [Expr],
        _: Option<usize>,
    ) -> BoxFuture<'f, Result<Arc<dyn ExecutionPlan>>> {
        let shared = (Arc::clone(&self.0), Arc::new(AtomicUsize::new(0)));
        lanes(session, projection, schema(), move || {
            let places = vec![0; shared.0.words.ids.len()];
            stream::try_unfold((shared.clone(), places), async |((pages, next), mut places)| {
                let batch = pages.next_margins(&next, &mut places)?;
                tokio::task::yield_now().await;
                Ok(batch.map(|batch| (batch, ((pages, next), places))))
            })
        })
    }
}
