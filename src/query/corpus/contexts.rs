//! The text around hits: to sort them by, and to show.

use std::ops::Range;

use anyhow::Result;
use arrow::array::{AsArray, RecordBatch};

use super::places::{HITS_AT_ONCE, Hit};
use super::settings::LineOrder;
use crate::tables::segments::Reader;
use crate::text::Code;

/// Lines are sorted by this many words, from the match outward.
const SORTED_WORDS: u32 = 3;
/// A longer run without a space is no word, and may be cut.
const LONGEST_WORD: usize = 24;

/// One column of some of a segment's types.
struct Spellings {
    numbers: Vec<u32>,
    rows: RecordBatch,
}

impl Spellings {
    async fn read(reader: &Reader, column: &str, mut numbers: Vec<u32>) -> Result<Self> {
        numbers.sort_unstable();
        numbers.dedup();
        Ok(Self { rows: reader.segment.types(&reader.store, &[column], Some(&numbers)).await?, numbers })
    }

    fn of(&self, number: u32) -> &str {
        self.rows.column(0).as_string::<i32>().value(self.numbers.partition_point(|own| *own < number))
    }
}

/// For each hit, a text that sorts as its line does.
pub(super) async fn sort_keys(reader: &Reader, hits: &[Hit], length: u32, order: LineOrder) -> Result<Vec<String>> {
    let places = |hit: &Hit| {
        let Range { start, end } = hit.widened(reader, length, [SORTED_WORDS; 2]);
        match order {
            LineOrder::Left => start..hit.place,
            LineOrder::Right => hit.place + length..end,
            LineOrder::Match | LineOrder::Date => hit.place..end,
        }
    };
    let ranges = Vec::from_iter(hits.iter().map(places));
    let codes = reader.segment.codes(&reader.store, &ranges).await?;
    let types = |range: &Range<u32>| codes.at(range.clone()).iter().map(|code| code.of_type() as u32);
    let forms = Spellings::read(reader, "form", ranges.iter().flat_map(types).collect()).await?;
    let key = |range| {
        let mut words = Vec::from_iter(types(range).map(|own| forms.of(own)));
        if order == LineOrder::Left {
            words.reverse();
        }
        words.join(" ").to_lowercase()
    };
    Ok(ranges.iter().map(key).collect())
}

/// For each hit, what is to its left, its own text, and what is to its right.
pub(super) async fn lines(reader: &Reader, hits: &[Hit], length: u32, width: u32) -> Result<Vec<[String; 3]>> {
    let (Reader { store, segment, .. }, mut lines) = (reader, Vec::new());
    for hits in hits.chunks(HITS_AT_ONCE / (1 + width as usize / 64)) {
        // A token has a character at least.
        let ranges = Vec::from_iter(hits.iter().map(|hit| hit.widened(reader, length, [width + 1; 2])));
        let (codes, gaps) = (segment.codes(store, &ranges).await?, segment.gaps(store, &ranges).await?);
        let tokens = |range: Range<u32>| codes.at(range.clone()).iter().copied().zip(gaps.at(range).iter().copied());
        let used = ranges.iter().cloned().flat_map(tokens).flat_map(|(code, gap)| [code.of_type() as u32, gap]);
        let written = Spellings::read(reader, "written", used.collect()).await?;
        let pieces = |range: Range<u32>| {
            let word = |code: Code| if code == Code::BREAK { " " } else { written.of(code.of_type() as u32) };
            Vec::from_iter(tokens(range).flat_map(|(code, gap)| [word(code), written.of(gap)]))
        };
        for (hit, range) in hits.iter().zip(&ranges) {
            let (before, rest) = (pieces(range.start..hit.place), pieces(hit.place..range.end));
            // The gap after the match belongs to the right.
            let (own, after) = rest.split_at((2 * length as usize - 1).min(rest.len()));
            let [left, own, right] = [&before[..], own, after].map(|pieces| with_single_spaces(&pieces.concat()));
            lines.push([ending(&left, width as usize), own, opening(&right, width as usize)]);
        }
    }
    Ok(lines)
}

fn with_single_spaces(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// At most this many characters, in whole words.
fn opening(text: &str, width: usize) -> String {
    let mut kept: Vec<char> = text.chars().take(width + 1).collect();
    if kept.len() > width {
        let space = kept.iter().rposition(|own| *own == ' ').filter(|space| width - space <= LONGEST_WORD);
        let is_spaced = kept[width].len_utf8() < 3 || !kept[width].is_alphabetic();
        kept.truncate(space.filter(|_| is_spaced).unwrap_or(width));
    }
    kept.into_iter().collect()
}

fn ending(text: &str, width: usize) -> String {
    opening(&String::from_iter(text.chars().rev().take(width + 1)), width).chars().rev().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_context_is_cut_between_words_if_its_script_has_spaces() {
        assert_eq!(
            [8, 9, 10, 20].map(|width| opening("the price of oil", width)),
            ["the", "the price", "the price", "the price of oil"]
        );
        assert_eq!([5, 6, 7].map(|width| ending("the price of oil", width)), ["oil", "of oil", "of oil"]);
        assert_eq!(opening("a 東京の天気は晴れです", 6), "a 東京の天");
    }
}
