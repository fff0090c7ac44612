//! What a page's sentences give: a bag for each passage, its stale words, and its pairs of words.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use arrow::array::{Array, ArrayRef, AsArray, BinaryViewBuilder, ListArray, ListBuilder, StructArray};
use arrow::datatypes::DataType::{self, BinaryView, Float64};
use arrow::datatypes::{Float64Type, Int64Type};
use datafusion::common::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bag::{self, Channel, FULL_EVIDENCE, Slot};
use super::doc::Doc;
use super::word_functions::sentences_type;
use super::{Function, each_row, ids_at, ids_type};

pub(super) fn all() -> Vec<Function> {
    let weighted = vec![sentences_type(), ids_type(), Float64, Float64, Float64, Float64];
    vec![
        Function::new(
            Doc::internal(
                "passage_bags(sentences, repeated, page_weight, heading_share, block_power, repeat_power)",
                "A list with a bag for each passage of a page. `sql/3_score/passage_bags.sql` gives the formula.",
            ),
            weighted,
            DataType::new_list(BinaryView, true),
            passage_bags,
        ),
        Function::new(
            Doc::internal(
                "stale_words(sentences, repeated)",
                "The words that a page has only in the sentences with these numbers.",
            ),
            vec![sentences_type(), ids_type()],
            ids_type(),
            stale_words,
        ),
        Function::new(
            Doc::internal(
                "page_pairs(sentences, keywords)",
                "The distinct pairs of words that share a passage or are both keywords. Each is two ids in one \
             number, the lower first.",
            ),
            vec![sentences_type(), ids_type()],
            ids_type(),
            page_pairs,
        ),
    ]
}

/// The sentences of one row, and which of them were said before.
struct Page<'a> {
    columns: &'a StructArray,
    sentences: Range<usize>,
    stale: FxHashSet<i64>,
}

impl<'a> Page<'a> {
    fn at(arguments: &'a [ArrayRef], row: usize) -> Self {
        let lists = arguments[0].as_list::<i32>();
        let sentences = lists.value_offsets()[row] as usize..lists.value_offsets()[row + 1] as usize;
        Self {
            columns: lists.values().as_struct(),
            sentences,
            stale: ids_at(&arguments[1], row).iter().copied().collect(),
        }
    }

    fn number(&self, column: &str, sentence: usize) -> i64 {
        self.columns[column].as_primitive::<Int64Type>().value(sentence)
    }

    fn is_fresh(&self, sentence: usize) -> bool {
        !self.stale.contains(&self.number("sentence", sentence))
    }

    fn ids(&self, column: &str, sentence: usize) -> &'a [i64] {
        ids_at(&self.columns[column], sentence)
    }

    fn passages(&self, heading_share: f64) -> Vec<Passage> {
        let sentences: Vec<usize> = self.sentences.clone().collect();
        let passage = |sentences: &[usize]| {
            let mut words = BTreeMap::<i64, Use>::new();
            for &sentence in sentences {
                for word in self.ids("words", sentence) {
                    let own = words.entry(*word).or_default();
                    (own.is_used, own.share) = (true, if self.is_fresh(sentence) { 1.0 } else { own.share });
                }
            }
            if sentences.iter().any(|&sentence| self.is_fresh(sentence)) {
                for word in self.ids("headings", sentences[0]) {
                    let own = words.entry(*word).or_default();
                    own.share = own.share.max(heading_share);
                }
            }
            Passage { weight: self.columns["weight"].as_primitive::<Float64Type>().value(sentences[0]), words }
        };
        sentences.chunk_by(|&a, &b| self.number("passage", a) == self.number("passage", b)).map(passage).collect()
    }
}

struct Passage {
    weight: f64,
    words: BTreeMap<i64, Use>,
}

#[derive(Default)]
struct Use {
    is_used: bool,
    /// 1 in a fresh sentence, less in the title or heading above, and else 0.
    share: f64,
}

/// `sql/3_score/passage_bags.sql` explains the arguments.
fn passage_bags(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let (mut lists, mut bag) = (ListBuilder::new(BinaryViewBuilder::new()), Vec::new());
    for row in 0..arguments[0].len() {
        let [page_weight, heading_share, block_power, repeat_power] =
            [2, 3, 4, 5].map(|place| arguments[place].as_primitive::<Float64Type>().value(row));
        let passages = Page::at(arguments, row).passages(heading_share);
        let mut repeats = FxHashMap::<i64, f64>::default();
        for (word, _) in passages.iter().flat_map(|passage| &passage.words).filter(|(_, own)| own.share > 0.0) {
            *repeats.entry(*word).or_default() += 1.0;
        }
        repeats.values_mut().for_each(|repeats| *repeats = repeats.powf(repeat_power));

        for passage in &passages {
            // A pair's evidence is the product of two of these.
            let full = FULL_EVIDENCE * (page_weight * passage.weight.powf(block_power)).sqrt();
            bag.clear();
            for (&word, own) in &passage.words {
                let evidence = full * own.share * repeats.get(&word).unwrap_or(&0.0);
                bag::push(&mut bag, Slot::new(word, Channel::Passages as usize)?, own.is_used.into());
                bag::push(&mut bag, Slot::new(word, Channel::PassageEvidence as usize)?, evidence.round() as u64);
            }
            lists.values().append_value(&bag);
        }
        lists.append(true);
    }
    Ok(Arc::new(lists.finish()))
}

/// The distinct pairs of words that share a passage or are both in a list: two ids in one number, the lower first.
fn page_pairs(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let of_row = |row: usize| {
        let (page, mut pairs) = (Page::at(arguments, row), FxHashSet::default());
        let sentences: Vec<usize> = page.sentences.clone().collect();
        let passages = sentences.chunk_by(|&a, &b| page.number("passage", a) == page.number("passage", b));
        let words_of = |passage: &[usize]| passage.iter().flat_map(|&own| page.ids("words", own)).copied().collect();
        for mut words in passages.map(words_of).chain([ids_at(&arguments[1], row).to_vec()]) {
            words.sort_unstable();
            words.dedup();
            for (place, first) in words.iter().enumerate() {
                pairs.extend(words[place + 1..].iter().map(|second| first << 32 | second));
            }
        }
        Some(pairs.into_iter().map(Some))
    };
    Ok(Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>(each_row(&arguments[0], of_row))))
}

/// The words that a page has only in sentences that were said before.
fn stale_words(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let of_row = |row: usize| {
        let page = Page::at(arguments, row);
        let words = |fresh: bool| {
            let sentences = page.sentences.clone().filter(|&sentence| page.is_fresh(sentence) == fresh);
            sentences.flat_map(|sentence| page.ids("words", sentence)).copied().collect::<Vec<i64>>()
        };
        let mut stale: std::collections::BTreeSet<i64> = words(false).into_iter().collect();
        if !stale.is_empty() {
            stale = &stale - &words(true).into_iter().collect();
        }
        Some(stale.into_iter().map(Some))
    };
    Ok(Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>((0..arguments[0].len()).map(of_row))))
}
