//! A bag is a sparse vector over word ids, with two counts for each word.
//!
//! It is a binary value, and not a list, because a join then copies a 16-byte view of it instead of
//! its items. Items are sorted by id, and each is three little-endian `u32`: id, pages, links.

use datafusion::common::{Result, exec_datafusion_err, exec_err};

const ITEM_BYTES: usize = 12;
/// Bounds the scratch array, which has a slot for every id.
const MAX_WORD_ID: u32 = 1 << 26;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Item {
    pub(super) word: u32,
    pub(super) pages: u32,
    pub(super) links: u32,
}

impl Item {
    #[inline]
    fn decode(bytes: &[u8; ITEM_BYTES]) -> Self {
        let field = |at: usize| u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]);
        Self { word: field(0), pages: field(4), links: field(8) }
    }

    fn encode(self, bag: &mut Vec<u8>) {
        for field in [self.word, self.pages, self.links] {
            bag.extend_from_slice(&field.to_le_bytes());
        }
    }
}

pub(super) fn items(bag: &[u8]) -> impl ExactSizeIterator<Item = Item> {
    bag.as_chunks().0.iter().map(Item::decode)
}

/// Where the items with an id above `word` start, in bytes.
pub(super) fn offset_above(bag: &[u8], word: i64) -> usize {
    bag.as_chunks().0.partition_point(|item| i64::from(Item::decode(item).word) <= word) * ITEM_BYTES
}

/// Adds bags in a dense array, as Gustavson's sparse product does.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    counts: Vec<[u64; 2]>,
    /// One bit for each id in use, so that reading the sum out does not visit every slot.
    used: Vec<u64>,
}

impl Scratch {
    #[inline]
    pub(super) fn add(&mut self, item: Item) -> Result<()> {
        let word = item.word as usize;
        if word >= self.counts.len() {
            self.grow(item.word)?;
        }
        let [pages, links] = &mut self.counts[word];
        *pages += u64::from(item.pages);
        *links += u64::from(item.links);
        self.used[word / 64] |= 1 << (word % 64);
        Ok(())
    }

    pub(super) fn add_bag(&mut self, bag: &[u8]) -> Result<()> {
        items(bag).try_for_each(|item| self.add(item))
    }

    #[cold]
    fn grow(&mut self, word: u32) -> Result<()> {
        if word >= MAX_WORD_ID {
            return exec_err!("a bag holds word ids below {MAX_WORD_ID}, and got {word}; raise --min-pages");
        }
        let slots = (word as usize + 1).next_power_of_two().max(64);
        self.counts.resize(slots, [0; 2]);
        self.used.resize(slots / 64, 0);
        Ok(())
    }

    /// Returns the sum, and is empty again.
    pub(super) fn take(&mut self) -> Result<Vec<u8>> {
        let size: u32 = self.used.iter().map(|bits| bits.count_ones()).sum();
        let mut bag = Vec::with_capacity(size as usize * ITEM_BYTES);
        let narrow =
            |count: u64| u32::try_from(count).map_err(|_| exec_datafusion_err!("a count in a bag passed {}", u32::MAX));
        for (block, bits) in self.used.iter_mut().enumerate() {
            while *bits != 0 {
                let word = block * 64 + bits.trailing_zeros() as usize;
                *bits &= *bits - 1;
                let [pages, links] = std::mem::take(&mut self.counts[word]);
                Item { word: word as u32, pages: narrow(pages)?, links: narrow(links)? }.encode(&mut bag);
            }
        }
        Ok(bag)
    }

    pub(super) fn size(&self) -> usize {
        size_of_val(self.counts.as_slice()) + size_of_val(self.used.as_slice())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn item(word: u32, pages: u32, links: u32) -> Item {
        Item { word, pages, links }
    }

    #[test]
    fn sums_come_out_sorted_and_can_be_cut() {
        let mut scratch = Scratch::default();
        [item(900, 1, 0), item(3, 0, 2), item(900, 1, 5)].into_iter().for_each(|item| scratch.add(item).unwrap());
        let bag = scratch.take().unwrap();
        assert_eq!(items(&bag).collect::<Vec<_>>(), [item(3, 0, 2), item(900, 2, 5)]);
        assert_eq!(items(&bag[offset_above(&bag, 3)..]).collect::<Vec<_>>(), [item(900, 2, 5)]);
        assert!(scratch.take().unwrap().is_empty());
    }

    #[test]
    fn overflow_is_an_error_and_not_a_wrong_count() {
        let mut scratch = Scratch::default();
        [item(1, 0, u32::MAX), item(1, 0, 1)].into_iter().for_each(|item| scratch.add(item).unwrap());
        assert!(scratch.take().is_err());
        assert!(scratch.add(item(u32::MAX, 1, 1)).is_err());
    }
}
