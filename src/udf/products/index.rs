//! Bags as a product holds them: in fewer bytes, and with a way from each word to the bags that have it.

use arrow::array::AsArray;
use arrow::compute::cast;
use arrow::datatypes::{DataType, Int64Type};
use datafusion::common::{Result, exec_datafusion_err, exec_err};
use datafusion::execution::memory_pool::{MemoryConsumer, MemoryReservation};
use datafusion::prelude::DataFrame;
use futures::TryStreamExt;

use super::slots::{OF_LINKS, PAIRS, Words};
use super::sums::Sums;
use crate::udf::{bag, bags};

const END: u32 = u32::MAX;

/// A word's count and evidence. Larger amounts take several entries. The one that ends a bag has its page instead.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) slot: u32,
    pub(super) amounts: [u16; 2],
}

impl Entry {
    fn end(page: u32) -> Self {
        Self { slot: END, amounts: [page as u16, (page >> 16) as u16] }
    }

    pub(super) fn page(self) -> Option<usize> {
        (self.slot == END).then(|| usize::from(self.amounts[0]) | usize::from(self.amounts[1]) << 16)
    }
}

#[derive(Debug)]
pub(super) struct Index {
    /// The bags, one after the other, and an end before the first.
    pub(super) entries: Vec<Entry>,
    /// By word, where it starts in each bag that has it as its own. `starts` has each word's first.
    members: Vec<u32>,
    starts: Vec<usize>,
    shift: u32,
    pub(super) memory: MemoryReservation,
}

impl Index {
    /// The first column has the bags. A second one has their pages.
    pub(super) async fn build(units: DataFrame, words: &Words) -> Result<Self> {
        let memory = MemoryConsumer::new("bag_products").register(units.task_ctx().memory_pool());
        let (numbers, mut blocks, mut batches) = (words.numbers(), Vec::new(), units.execute_stream().await?);
        while let Some(batch) = batches.try_next().await? {
            let column = cast(batch.column(0), &DataType::BinaryView)?;
            let pages = batch.columns().get(1).map(|pages| cast(pages, &DataType::Int64)).transpose()?;
            let mut entries = Vec::with_capacity(bags(&column).map(|whole| bag::items(whole).len() + 1).sum());
            for (row, whole) in bags(&column).enumerate() {
                for (id, amounts) in bag::words(whole) {
                    let Some(&Some(number)) = numbers.get(id as usize) else { continue };
                    for pair in 0..PAIRS {
                        let slot = number | (pair as u32) << words.shift;
                        push(&mut entries, slot, [amounts[pair], amounts[pair + PAIRS]])?;
                    }
                }
                entries.push(Entry::end(
                    pages.as_ref().map_or(0, |own| own.as_primitive::<Int64Type>().value(row) as u32),
                ));
            }
            memory.try_grow(size_of_val(entries.as_slice()))?;
            blocks.push(entries.as_slice().to_vec());
        }
        let length = 1 + blocks.iter().map(Vec::len).sum::<usize>();
        u32::try_from(length).map_err(|_| exec_datafusion_err!("too many bags for one product; lower --memory"))?;
        let mut entries = Vec::with_capacity(length);
        entries.push(Entry::end(0));
        blocks.into_iter().for_each(|block| entries.extend(block));

        let mut starts = vec![0; words.ids.len() + 1];
        each_member(&entries, words.shift, |word, _| starts[word + 1] += 1);
        (1..starts.len()).for_each(|word| starts[word] += starts[word - 1]);
        memory.try_grow(starts[words.ids.len()] * size_of::<u32>())?;
        let (mut members, mut free) = (vec![0; starts[words.ids.len()]], starts.clone());
        each_member(&entries, words.shift, |word, place| {
            members[free[word]] = place as u32;
            free[word] += 1;
        });
        Ok(Self { entries, members, starts, shift: words.shift, memory })
    }

    /// Adds a word's products with the later words of each bag that has it.
    /// `visit` is shown the page of each such bag, and the word's amounts on that page.
    pub(super) fn add_products(&self, word: usize, sums: &mut Sums, mut visit: impl FnMut(usize, [u64; 2])) {
        let mask = (1 << self.shift) - 1;
        for members in self.members[self.starts[word]..self.starts[word + 1]].chunks(16) {
            // Bags lie all over memory. Touched together, their cache misses overlap.
            let lines = members.iter().flat_map(|start| self.entries[*start as usize..].iter().step_by(8).take(3));
            std::hint::black_box(lines.fold(0, |all, entry| all ^ entry.slot));
            for start in members {
                let (mut rest, mut factors) = (&self.entries[*start as usize..], [[0; 2]; PAIRS + 1]);
                while let [own, later @ ..] = rest
                    && own.slot != END
                    && (own.slot & mask) as usize == word
                {
                    let factor = &mut factors[(own.slot >> self.shift) as usize % (PAIRS + 1)];
                    (*factor, rest) = ([0, 1].map(|side| factor[side] + u64::from(own.amounts[side])), later);
                }
                // Links start at a page's own words.
                factors[OF_LINKS] = factors[0];
                for entry in rest {
                    if let Some(page) = entry.page() {
                        visit(page, factors[0]);
                        break;
                    }
                    let factor = factors[(entry.slot >> self.shift) as usize % (PAIRS + 1)];
                    sums.add(
                        entry.slot as usize,
                        [0, 1].map(|side| factor[side].wrapping_mul(entry.amounts[side].into())),
                    );
                }
            }
        }
    }
}

fn push(entries: &mut Vec<Entry>, slot: u32, mut left: [u64; 2]) -> Result<()> {
    if left[0].max(left[1]) > u32::MAX.into() {
        return exec_err!("bag_products takes amounts up to {}", u32::MAX);
    }
    while left != [0, 0] {
        let amounts = left.map(|amount| amount.min(u16::MAX.into()) as u16);
        entries.push(Entry { slot, amounts });
        left = [0, 1].map(|side| left[side] - u64::from(amounts[side]));
    }
    Ok(())
}

/// A word that a page has only by its links gets nothing from a product with that page's bag.
fn each_member(entries: &[Entry], shift: u32, mut visit: impl FnMut(usize, usize)) {
    let (mut word, mut start, mut is_listed) = (END, 0, true);
    for (place, entry) in entries.iter().enumerate() {
        let own = if entry.slot == END { END } else { entry.slot & ((1 << shift) - 1) };
        if own != word {
            (word, start, is_listed) = (own, place, own == END);
        }
        if (entry.slot >> shift) as usize != OF_LINKS && !std::mem::replace(&mut is_listed, true) {
            visit(word as usize, start);
        }
    }
}
