//! One row of a product, added up in a dense array.

use super::slots::{PAIRS, Words};
use crate::udf::bag::{self, CHANNELS, ITEM_BYTES, Slot};

pub(super) struct Sums {
    /// A count and its evidence, by slot. A pair of channels lies apart from the others, so that it fits the cache.
    amounts: Vec<[u64; 2]>,
    /// One bit for each slot that may be in use, so that reading the row out does not visit every slot.
    used: Vec<u64>,
    shift: u32,
}

impl Sums {
    pub(super) fn new(words: &Words) -> Self {
        let slots = PAIRS << words.shift;
        Self { amounts: vec![[0; 2]; slots], used: vec![0; slots / 64], shift: words.shift }
    }

    #[inline]
    pub(super) fn add(&mut self, slot: usize, amounts: [u64; 2]) {
        let sum = &mut self.amounts[slot];
        *sum = [0, 1].map(|side| sum[side].wrapping_add(amounts[side]));
        self.used[slot / 64] |= 1 << (slot % 64);
    }

    /// The sums of one pair of channels by word, and their bits, for a caller who sets those in its own way.
    pub(super) fn of_pair(&mut self, pair: usize) -> (&mut [[u64; 2]], &mut [u64]) {
        let (start, end) = (pair << self.shift, (pair + 1) << self.shift);
        (&mut self.amounts[start..end], &mut self.used[start / 64..end / 64])
    }

    /// Appends the row to a buffer as a bag, and is empty again. No word before the `first` is in use.
    /// Returns the number of its words.
    pub(super) fn take_into(&mut self, words: &Words, first: usize, bag: &mut Vec<u8>) -> usize {
        let mut found = 0;
        let (blocks, mut items) = ((1 << self.shift) / 64, [[0; ITEM_BYTES]; 64 * CHANNELS]);
        for (block, ids) in words.ids.chunks(64).enumerate().skip(first / 64) {
            let mut bits =
                (0..PAIRS).fold(0, |bits, pair| bits | std::mem::take(&mut self.used[pair * blocks + block]));
            bits &= u64::MAX >> (64 - ids.len());
            // Every channel is written, and only a filled one is stepped over. A branch would be mispredicted.
            let mut filled = 0;
            while bits != 0 {
                let place = bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let sums: [[u64; 2]; PAIRS] = std::array::from_fn(|pair| {
                    std::mem::take(&mut self.amounts[(pair << self.shift) + block * 64 + place])
                });
                found += usize::from(sums.as_flattened().iter().fold(0, |all, amount| all | amount) > 0);
                for channel in 0..CHANNELS {
                    let amount = sums[channel % PAIRS][channel / PAIRS];
                    items[filled] = bag::encode(Slot::of(ids[place], channel), amount);
                    filled += usize::from(amount > 0);
                }
            }
            bag.extend_from_slice(items[..filled].as_flattened());
        }
        found
    }
}
