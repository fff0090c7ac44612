//! Finds the words whose neighbours fall into groups that the same page seldom uses with them.
//!
//! It holds one range of words and one shard of pages at a time. A word's senses do not depend on the ranges.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
use arrow::array::{ArrayRef, AsArray, Float64Array, Int64Array, RecordBatch};
use arrow::compute::cast;
use arrow::datatypes::{DataType, Float64Type, Int64Type};
use rayon::prelude::*;
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::shard::{self, Row, Shard};
use crate::algo::split::split;
use crate::engine::{self, Engine};
use crate::tables::RELATED_PER_WORD;

/// How many neighbours are grouped.
const CANDIDATES: usize = 200;
/// A place among the candidates fits in a byte, and none has this one.
const NONE: u8 = u8::MAX;
/// A word in more passages than this is judged by a sample of its pages.
const SAMPLE: u64 = 4_000;
/// A guess at `Word::company`, for planning the ranges.
const BYTES_PER_PASSAGE: usize = 8;
/// Each range reads all shards again.
const LEAST_RANGE_BYTES: usize = 1 << 20;
const PURPOSE: &str = "senses";

#[derive(Clone, Copy)]
struct Neighbour {
    id: u32,
    score: f64,
}

impl Neighbour {
    /// As in `related`, since ids follow the words' order.
    fn order(&self, other: &Self) -> Ordering {
        other.score.total_cmp(&self.score).then(self.id.cmp(&other.id))
    }
}

#[derive(Default)]
struct Word {
    passages: u64,
    /// The best first.
    candidates: Vec<Neighbour>,
    /// For each page, the places among `candidates` of those that share a passage with the word, and then `NONE`.
    company: Vec<u8>,
}

struct Member {
    id: i64,
    sense: i64,
    rank: i64,
    other: Neighbour,
}

/// Gives the rows of `homonyms`.
pub(super) async fn find(engine: &Engine) -> Result<RecordBatch> {
    let (passages, mut members) = (passages_by_id(engine).await?, Vec::new());
    let found = engine.reserve(PURPOSE, 0)?;
    for ids in ranges(&passages, engine.budget().part().max(LEAST_RANGE_BYTES)) {
        let _memory = engine.reserve(PURPOSE, passages[ids.clone()].iter().map(|own| bytes(*own)).sum())?;
        let mut words: Vec<Word> =
            passages[ids.clone()].iter().map(|&passages| Word { passages, ..Word::default() }).collect();
        add_candidates(engine, ids.start, &mut words).await?;
        for_each_shard(engine, |rows| {
            let _memory = engine.reserve(PURPOSE, Shard::bytes(rows))?;
            add_company(rows, ids.start, &mut words, passages.len());
            Ok(())
        })
        .await?;
        members.par_extend(words.into_par_iter().zip(ids).flat_map_iter(|(word, id)| word.senses(id)));
        found.try_resize(2 * members.len() * size_of::<Member>())?;
    }
    let column =
        |cell: fn(&Member) -> i64| Arc::new(Int64Array::from_iter_values(members.iter().map(cell))) as ArrayRef;
    Ok(RecordBatch::try_from_iter([
        ("id", column(|own| own.id)),
        ("sense", column(|own| own.sense)),
        ("rank", column(|own| own.rank)),
        ("other", column(|own| own.other.id.into())),
        ("score", Arc::new(Float64Array::from_iter_values(members.iter().map(|own| own.other.score)))),
    ])?)
}

async fn passages_by_id(engine: &Engine) -> Result<Vec<u64>> {
    #[derive(Deserialize)]
    struct Counted {
        id: usize,
        passages: u64,
    }
    let mut passages = Vec::new();
    let words = engine.context().table("vocabulary").await?.select_columns(&["id", "passages"])?;
    engine::for_each_row(words, |word: Counted| {
        passages.resize(passages.len().max(word.id + 1), 0);
        passages[word.id] = word.passages;
    })
    .await?;
    Ok(passages)
}

/// What a word in this many passages takes. The ids of pruned words have none.
fn bytes(passages: u64) -> usize {
    let candidates = if passages > 0 { 2 * CANDIDATES * size_of::<Neighbour>() } else { 0 };
    size_of::<Word>() + candidates + passages.min(SAMPLE) as usize * BYTES_PER_PASSAGE
}

fn ranges(passages: &[u64], room: usize) -> Vec<Range<usize>> {
    let (mut ranges, mut start, mut taken) = (Vec::new(), 0, 0);
    for (id, own) in passages.iter().enumerate() {
        taken += bytes(*own);
        if taken >= room || id + 1 == passages.len() {
            ranges.push(start..id + 1);
            (start, taken) = (id + 1, 0);
        }
    }
    ranges
}

/// `words` start at the id `first`.
async fn add_candidates(engine: &Engine, first: usize, words: &mut [Word]) -> Result<()> {
    let add = |batch: &RecordBatch| {
        let [ids, others] = ["id", "other"].map(|name| batch[name].as_primitive::<Int64Type>().values());
        for ((id, other), &score) in ids.iter().zip(others).zip(batch["score"].as_primitive::<Float64Type>().values()) {
            for (id, other) in [(*id, *other), (*other, *id)] {
                if let Some(word) = (id as usize).checked_sub(first).and_then(|place| words.get_mut(place)) {
                    word.offer(Neighbour { id: other as u32, score });
                }
            }
        }
    };
    engine.scan_step("sense_candidates", add).await?;
    words.par_iter_mut().for_each(|word| {
        word.keep_best();
        word.candidates.sort_unstable_by(Neighbour::order);
        word.candidates.shrink_to_fit();
    });
    Ok(())
}

async fn for_each_shard(engine: &Engine, mut visit: impl FnMut(&[Row]) -> Result<()>) -> Result<()> {
    let (mut current, mut rows, mut outcome) = (0, Vec::new(), Ok(()));
    let mut add = |batch: &RecordBatch| {
        let [shards, ids] = ["shard", "id"].map(|name| batch[name].as_primitive::<Int64Type>().values());
        let places = cast(&batch["places"], &DataType::BinaryView)?;
        for ((&shard, &id), packed) in shards.iter().zip(ids).zip(places.as_binary_view()) {
            if shard != current {
                ensure!(shard > current, "the rows of `shard_places` are out of order");
                visit(&std::mem::take(&mut rows))?;
                current = shard;
            }
            rows.push((id as u32, packed.unwrap_or_default().into()));
        }
        Ok(())
    };
    let until_failure = |batch: &RecordBatch| {
        if outcome.is_ok() {
            outcome = add(batch);
        }
    };
    engine.scan_step("shard_places", until_failure).await?;
    outcome.and_then(|()| visit(&rows))
}

/// `rows` are sorted by id, and all ids are below `ids`.
fn add_company(rows: &[Row], first: usize, words: &mut [Word], ids: usize) {
    let (shard, words_per_job) = (Shard::of(rows), words.len().div_ceil(16 * rayon::current_num_threads()));
    words.par_iter_mut().enumerate().with_min_len(words_per_job).for_each_init(
        || vec![NONE; ids],
        |places, (number, word)| {
            if let Ok(row) = rows.binary_search_by_key(&(first + number), |(id, _)| *id as usize) {
                word.candidates.iter().zip(0..).for_each(|(other, place)| places[other.id as usize] = place);
                word.add_pages(&shard, &rows[row].1, places);
                word.candidates.iter().for_each(|other| places[other.id as usize] = NONE);
            }
        },
    );
}

impl Word {
    fn offer(&mut self, neighbour: Neighbour) {
        if self.candidates.len() == 2 * CANDIDATES {
            self.keep_best();
        }
        self.candidates.push(neighbour);
    }

    fn keep_best(&mut self) {
        if self.candidates.len() > CANDIDATES {
            self.candidates.select_nth_unstable_by(CANDIDATES, Neighbour::order);
            self.candidates.truncate(CANDIDATES);
        }
    }

    /// `places` has each id's place among the candidates.
    fn add_pages(&mut self, shard: &Shard, packed: &[u8], places: &[u8]) {
        let (mut passages, mut found) = (shard::places(packed).peekable(), [NONE; 1 << u8::BITS]);
        while let Some(&(page, _)) = passages.peek() {
            let is_sampled = xxh3_64(&(page as u64).to_le_bytes()) % self.passages.max(1) < SAMPLE;
            let (mut count, mut is_new) = (0, [true; 1 << u8::BITS]);
            is_new[usize::from(NONE)] = false;
            while let Some((_, passage)) = passages.next_if(|place| place.0 == page) {
                // Whether a word is a new candidate cannot be foreseen, so this takes no branch on it.
                for other in if is_sampled { shard.words(page, passage) } else { &[] } {
                    let place = places[*other as usize];
                    found[count] = place;
                    count += usize::from(std::mem::take(&mut is_new[usize::from(place)]));
                }
            }
            if count > 0 {
                found[count] = NONE;
                self.company.extend_from_slice(&found[..=count]);
            }
        }
    }

    /// Nothing, if it has only one.
    fn senses(self, id: usize) -> Vec<Member> {
        let groups = split(self.candidates.len(), self.company.split(|place| *place == NONE));
        if groups.len() < 2 {
            return Vec::new();
        }
        let mut members = Vec::new();
        for (sense, places) in (1..).zip(groups) {
            let member =
                |(rank, place): (i64, usize)| Member { id: id as i64, sense, rank, other: self.candidates[place] };
            members.extend((1..=i64::from(RELATED_PER_WORD)).zip(places).map(member));
        }
        members
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algo::varint;

    #[test]
    fn a_word_keeps_its_best_candidates_and_of_equals_the_first() {
        let mut word = Word::default();
        (0..1_000).rev().for_each(|id| word.offer(Neighbour { id, score: f64::from(id % 2) }));
        word.keep_best();
        word.candidates.sort_by(Neighbour::order);
        assert!(word.candidates.iter().map(|own| own.id).eq((1..400).step_by(2)));
    }

    #[test]
    fn every_id_is_in_one_range() {
        assert_eq!(ranges(&[0, 9, 9, 0, 9, 9, 9], 2 * bytes(9)), [0..3, 3..6, 6..7]);
    }

    #[test]
    fn a_very_common_word_is_judged_by_a_sample_of_its_pages() {
        let mut packed = Vec::new();
        (0..4_000).for_each(|_| varint::push(&mut packed, 1 << 12));
        let rows = [0, 1].map(|id| (id, packed.clone().into_boxed_slice()));
        let pages = |passages: u64| {
            let mut words = [Word { passages, candidates: vec![Neighbour { id: 0, score: 1.0 }], company: Vec::new() }];
            add_company(&rows, 1, &mut words, 2);
            assert!(words[0].company.chunks(2).all(|page| page == [0, NONE]));
            words[0].company.len() / 2
        };
        assert_eq!(pages(SAMPLE), 4_000);
        assert!((350..450).contains(&pages(10 * SAMPLE)));
    }
}
