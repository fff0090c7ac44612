//! A bag is a sparse vector: whole numbers, each for one word in one of six channels.
//!
//! It is a binary value, and not a list, because a join then copies a 16-byte view of it instead of its
//! items. An item is a little-endian `u32` for word and channel, and a `u64`. Items are sorted.

use datafusion::common::{Result, exec_datafusion_err};

pub(super) const ITEM_BYTES: usize = 12;
const CHANNEL_BITS: u32 = 3;
/// Bounds the scratch array, which has a slot for every id.
const MAX_WORD_ID: u32 = 1 << 26;

/// Evidence is counted in whole numbers, so that its sums do not depend on their order. This stands for 1.
pub(super) const FULL_EVIDENCE: f64 = 256.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Channel {
    Pages,
    Links,
    Passages,
    PageEvidence,
    LinkEvidence,
    PassageEvidence,
}

pub(super) const CHANNELS: usize = 6;
pub(super) type Amounts = [u64; CHANNELS];

impl Channel {
    pub(super) const NAMES: [&str; CHANNELS] =
        ["pages", "links", "passages", "page_evidence", "link_evidence", "passage_evidence"];
    /// The channels before this one are exact counts.
    pub(super) const FIRST_EVIDENCE: usize = Self::PageEvidence as usize;
}

/// Word and channel, in the order of a bag's items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot(pub(super) u32);

impl Slot {
    pub(super) fn new(word: i64, channel: usize) -> Result<Self> {
        let id = u32::try_from(word).ok().filter(|id| *id < MAX_WORD_ID).ok_or_else(|| {
            exec_datafusion_err!("a bag holds word ids from 0 to {MAX_WORD_ID}, and got {word}; raise --min-pages")
        })?;
        Ok(Self::of(id, channel))
    }

    /// For an id that is known to be in range.
    pub(super) fn of(id: u32, channel: usize) -> Self {
        Self(id << CHANNEL_BITS | channel as u32)
    }

    pub(super) fn word(self) -> i64 {
        (self.0 >> CHANNEL_BITS).into()
    }

    pub(super) fn channel(self) -> usize {
        // Bytes that are no bag give nonsense, but no panic.
        ((self.0 % (1 << CHANNEL_BITS)) as usize).min(CHANNELS - 1)
    }
}

#[inline]
fn decode(bytes: &[u8; ITEM_BYTES]) -> (Slot, u64) {
    let [a, b, c, d, amount @ ..] = *bytes;
    (Slot(u32::from_le_bytes([a, b, c, d])), u64::from_le_bytes(amount))
}

#[inline]
pub(super) fn encode(slot: Slot, amount: u64) -> [u8; ITEM_BYTES] {
    let mut bytes = [0; ITEM_BYTES];
    bytes[..4].copy_from_slice(&slot.0.to_le_bytes());
    bytes[4..].copy_from_slice(&amount.to_le_bytes());
    bytes
}

/// Without the stray bytes at the end of a value that is no bag.
pub(super) fn whole_items(bag: &[u8]) -> &[u8] {
    bag.as_chunks::<ITEM_BYTES>().0.as_flattened()
}

/// Items must come in order. An amount of 0 is left out.
#[inline]
pub(super) fn push(bag: &mut Vec<u8>, slot: Slot, amount: u64) {
    if amount > 0 {
        bag.extend_from_slice(&encode(slot, amount));
    }
}

pub(super) fn items(bag: &[u8]) -> impl ExactSizeIterator<Item = (Slot, u64)> {
    bag.as_chunks().0.iter().map(decode)
}

/// Each word with its amounts.
pub(super) fn words(bag: &[u8]) -> impl Iterator<Item = (i64, Amounts)> {
    bag.as_chunks().0.chunk_by(|a, b| decode(a).0.word() == decode(b).0.word()).map(|run| {
        let mut amounts = Amounts::default();
        run.iter().map(decode).for_each(|(slot, amount)| amounts[slot.channel()] = amount);
        (decode(&run[0]).0.word(), amounts)
    })
}

pub(super) fn count_words(bag: &[u8]) -> usize {
    let words = || items(bag).map(|(slot, _)| slot.word());
    words().take(1).count() + words().zip(words().skip(1)).filter(|(a, b)| a != b).count()
}

/// What a word with these amounts multiplies each channel of its bag by. Links start at a page's own words.
pub(super) fn factors(own: &Amounts) -> Amounts {
    use Channel::*;
    let mut factors = *own;
    factors[Links as usize] = own[Pages as usize];
    factors[LinkEvidence as usize] = own[PageEvidence as usize];
    factors
}

/// Appends a word's products with all other words of a bag that has these totals.
pub(super) fn push_margins(bag: &mut Vec<u8>, word: i64, own: &Amounts, totals: &Amounts) -> Result<()> {
    for (channel, factor) in factors(own).into_iter().enumerate() {
        push(bag, Slot::new(word, channel)?, factor.saturating_mul(totals[channel] - own[channel]));
    }
    Ok(())
}

/// Adds bags in a dense array.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    amounts: Vec<Amounts>,
    /// One bit for each id in use, so that reading the sum out does not visit every slot.
    used: Vec<u64>,
    /// The entries of `used` that are not 0.
    used_blocks: Vec<usize>,
    /// Room for the items of one of them.
    block_items: Vec<[u8; ITEM_BYTES]>,
}

impl Scratch {
    pub(super) fn add(&mut self, bag: &[u8]) -> Result<()> {
        self.add_items(items(bag))
    }

    pub(super) fn add_items(&mut self, items: impl Iterator<Item = (Slot, u64)>) -> Result<()> {
        for (slot, amount) in items {
            let (word, channel) = (slot.word() as usize, slot.channel());
            if word >= self.amounts.len() {
                self.grow(slot.word())?;
            }
            let sum = &mut self.amounts[word][channel];
            *sum = sum.wrapping_add(amount);
            let used = &mut self.used[word / 64];
            if *used == 0 {
                self.used_blocks.push(word / 64);
            }
            *used |= 1 << (word % 64);
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, word: i64) -> Result<()> {
        let slots = (Slot::new(word, 0)?.word() as usize + 1).next_power_of_two().max(64);
        self.amounts.resize(slots, Amounts::default());
        self.used.resize(slots / 64, 0);
        self.block_items.resize(64 * CHANNELS, [0; ITEM_BYTES]);
        Ok(())
    }

    /// Appends the sum to a buffer, and is empty again.
    pub(super) fn take_into(&mut self, bag: &mut Vec<u8>) {
        self.used_blocks.sort_unstable();
        for block in self.used_blocks.drain(..) {
            let mut bits = std::mem::take(&mut self.used[block]);
            // Every channel is written, and only a filled one is stepped over. A branch would be mispredicted.
            let mut filled = 0;
            while bits != 0 {
                let word = block * 64 + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                for (channel, amount) in (0..).zip(std::mem::take(&mut self.amounts[word])) {
                    self.block_items[filled] = encode(Slot((word as u32) << CHANNEL_BITS | channel), amount);
                    filled += usize::from(amount > 0);
                }
            }
            bag.extend_from_slice(self.block_items[..filled].as_flattened());
        }
    }

    pub(super) fn take(&mut self) -> Vec<u8> {
        let mut bag = Vec::new();
        self.take_into(&mut bag);
        bag
    }

    pub(super) fn size(&self) -> usize {
        size_of_val(self.amounts.as_slice()) + size_of_val(self.used.as_slice())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bag(items: &[(i64, Channel, u64)]) -> Vec<u8> {
        let mut bag = Vec::new();
        items
            .iter()
            .for_each(|&(word, channel, amount)| push(&mut bag, Slot::new(word, channel as usize).unwrap(), amount));
        bag
    }

    #[test]
    fn sums_come_out_sorted() {
        let mut scratch = Scratch::default();
        scratch.add(&bag(&[(900, Channel::Pages, 1)])).unwrap();
        scratch.add(&bag(&[(3, Channel::Links, 2), (900, Channel::Links, 5)])).unwrap();
        let sum = scratch.take();
        assert_eq!(words(&sum).collect::<Vec<_>>(), [(3, [0, 2, 0, 0, 0, 0]), (900, [1, 5, 0, 0, 0, 0])]);
        assert_eq!(count_words(&sum), 2);
        assert!(scratch.take().is_empty());
    }

    #[test]
    fn bytes_that_are_no_bag_cannot_take_all_memory() {
        assert!(Scratch::default().add(&[0xff; ITEM_BYTES]).is_err());
    }
}
