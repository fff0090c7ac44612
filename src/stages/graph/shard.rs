//! The words of each passage on some pages, turned round from `word_index`, which has the passages of each word.

use crate::algo::varint;

/// A place is its page, and then this many bits for its passage, as in `sql/3_score/mentions.sql`.
const PASSAGE_BITS: u32 = 12;

/// A word's id, and its packed places.
pub(super) type Row = (u32, Box<[u8]>);

/// Each page with a passage on it, in order.
pub(super) fn places(packed: &[u8]) -> impl Iterator<Item = (usize, usize)> {
    varint::read(packed).scan(0, |place, gap| {
        *place += gap as usize;
        Some((*place >> PASSAGE_BITS, *place % (1 << PASSAGE_BITS)))
    })
}

pub(super) struct Shard {
    first_page: usize,
    /// For each page, where in `words` each of its passages starts, and where the last ends.
    starts: Vec<Vec<usize>>,
    words: Vec<u32>,
}

impl Shard {
    /// With the rows themselves. A place takes a byte at least.
    pub(super) fn bytes(rows: &[Row]) -> usize {
        rows.iter().map(|(_, packed)| size_of::<Row>() + packed.len() * (1 + size_of::<u32>())).sum()
    }

    pub(super) fn of(rows: &[Row]) -> Self {
        let first_page = rows.iter().filter_map(|(_, packed)| places(packed).next()).min().map_or(0, |place| place.0);
        let mut starts: Vec<Vec<usize>> = Vec::new();
        for (page, passage) in rows.iter().flat_map(|(_, packed)| places(packed)) {
            starts.resize(starts.len().max(page - first_page + 1), Vec::new());
            let own = &mut starts[page - first_page];
            own.resize(own.len().max(passage + 2), 0);
            own[passage] += 1;
        }
        // Counts become ends, and each passage is then filled from its end.
        let mut total = 0;
        for count in starts.iter_mut().flatten() {
            total += *count;
            *count = total;
        }
        let mut words = vec![0; total];
        for (word, packed) in rows {
            for (page, passage) in places(packed) {
                let start = &mut starts[page - first_page][passage];
                *start -= 1;
                words[*start] = *word;
            }
        }
        Self { first_page, starts, words }
    }

    /// For a place that one of its rows has.
    pub(super) fn words(&self, page: usize, passage: usize) -> &[u32] {
        let starts = &self.starts[page - self.first_page];
        &self.words[starts[passage]..starts[passage + 1]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passage_has_the_words_that_name_it() {
        let row = |word: u32, gaps: &[u64]| {
            let mut packed = Vec::new();
            gaps.iter().for_each(|gap| varint::push(&mut packed, *gap));
            (word, packed.into())
        };
        let shard = Shard::of(&[row(7, &[5_000 << 12, 2, 2 << 12]), row(9, &[(5_000 << 12) + 2])]);
        assert_eq!(shard.words(5_000, 0), [7]);
        assert_eq!(shard.words(5_000, 2), [9, 7]);
        assert_eq!(shard.words(5_002, 2), [7]);
    }
}
