//! A segment as a search reads it: from a term to its types, and from a place to its document.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use arrow::array::{Array, AsArray, StringArray};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::store::{Segment, Store};
use crate::text::{parts_and_whole, without_accents};

/// A term's hash.
pub(super) type Key = u64;

/// The terms of each of its parts, and those of the whole if it has several. Each language may have its own.
pub(super) type Word = (Vec<Vec<Key>>, Vec<Key>);

/// So many places share an entry of the guide.
const GUIDE_STEP: u32 = 64;
/// More than a word has.
const MOST_PARTS: u64 = 256;

pub(super) fn key_of(term: &str) -> Key {
    xxh3_64(term.as_bytes())
}

/// Not by another seed: for a word of three letters, that gives the hash of another such word.
fn key_of_form(form: &str) -> Key {
    !key_of(&without_accents(form))
}

/// Where a document's tokens are. Those of its pictures' descriptions begin at `first`, and its title and its text follow.
#[derive(Clone)]
pub(super) struct Location {
    pub(super) document: u32,
    pub(super) first: u32,
    pub(super) title: u32,
    pub(super) text: Range<u32>,
}

pub(super) struct OpenSegment {
    pub(super) segment: Segment,
    pub(super) written: StringArray,
    pub(super) terms: StringArray,
    /// The key of each type's form and terms, with that type. It is sorted.
    lookup: Vec<(Key, u32)>,
    /// The numbers that the collection gives to the terms of each type's parts, and where each type's begin.
    numbers: Vec<u32>,
    number_starts: Vec<u32>,
    /// In order. Replaced documents leave gaps.
    locations: Vec<Location>,
    /// For each step of places, the first location that ends after its start.
    guide: Vec<u32>,
}

impl OpenSegment {
    pub(super) async fn open(
        store: Store,
        segment: Segment,
        mut locations: Vec<Location>,
        known: Arc<FxHashMap<Key, u32>>,
    ) -> Result<Self> {
        let types = segment.types(&store, &["form", "written", "terms"], None).await?;
        let [forms, written, terms] = ["form", "written", "terms"].map(|name| types[name].as_string::<i32>().clone());
        let (mut lookup, mut numbers, mut number_starts) = (Vec::with_capacity(2 * forms.len()), Vec::new(), vec![0]);
        for own in 0..forms.len() {
            let (parts, whole) = parts_and_whole(terms.value(own));
            for key in parts.map(key_of) {
                lookup.push((key, own as u32));
                numbers.extend(known.get(&key));
            }
            let others = whole.map(key_of).into_iter().chain([key_of_form(forms.value(own))]);
            lookup.extend(others.map(|key| (key, own as u32)));
            number_starts.push(numbers.len() as u32);
        }
        lookup.sort_unstable();
        lookup.dedup();
        locations.sort_unstable_by_key(|own| own.first);
        let first_after = |step| locations.partition_point(|own| own.text.end <= step * GUIDE_STEP) as u32;
        let guide = (0..=segment.tokens / GUIDE_STEP).map(first_after).collect();
        Ok(Self { segment, written, terms, lookup, numbers, number_starts, locations, guide })
    }

    pub(super) fn types_with(&self, key: Key) -> impl Iterator<Item = u32> {
        let rest = &self.lookup[self.lookup.partition_point(|own| own.0 < key)..];
        rest.iter().take_while(move |own| own.0 == key).map(|own| own.1)
    }

    /// Those that it has in the languages in which it is used here.
    pub(super) fn terms_of_form(&self, form: &str) -> impl Iterator<Item = &str> {
        self.types_with(key_of_form(form)).map(|own| self.terms.value(own as usize))
    }

    pub(super) fn terms_containing<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let of_type = |byte: usize| self.terms.value_offsets().partition_point(|start| *start as usize <= byte) - 1;
        let types = memchr::memmem::find_iter(self.terms.value_data(), text).map(of_type);
        types.flat_map(|own| self.terms.value(own).split(' ')).filter(move |term| term.contains(text))
    }

    /// Sorted, those that have any of these terms.
    pub(super) fn types_of<'a>(&self, keys: impl IntoIterator<Item = &'a Key>) -> Vec<u32> {
        let mut types = Vec::from_iter(keys.into_iter().flat_map(|key| self.types_with(*key)));
        types.sort_unstable();
        types.dedup();
        types
    }

    pub(super) fn term_numbers(&self, of_type: usize) -> &[u32] {
        &self.numbers[self.number_starts[of_type] as usize..self.number_starts[of_type + 1] as usize]
    }

    /// None in a document that no longer counts.
    pub(super) fn location(&self, place: u32) -> Option<&Location> {
        let first = *self.guide.get((place / GUIDE_STEP) as usize)? as usize;
        self.locations[first..].iter().find(|own| own.text.end > place).filter(|own| own.first <= place)
    }

    /// The documents that have these words in a row.
    pub(super) async fn with_phrase(&self, store: &Store, words: &[Word]) -> Result<Vec<u32>> {
        let mut ends = None;
        for (parts, whole) in words {
            let mut by_whole = self.advance(store, ends.as_deref(), whole).await?;
            for part in parts {
                ends = Some(self.advance(store, ends.as_deref(), part).await?);
            }
            by_whole.extend(ends.into_iter().flatten());
            by_whole.sort();
            ends = Some(by_whole);
        }
        let location = |end: u64| self.location(((end - 1) / MOST_PARTS) as u32);
        Ok(ends.into_iter().flatten().filter_map(location).map(|own| own.document).collect())
    }

    /// Where the uses of these terms end that begin at one of `ends`, or else anywhere.
    /// Both count in parts of a token, so that "covid 19" matches within `COVID-19`.
    async fn advance(&self, store: &Store, ends: Option<&[u64]>, keys: &[Key]) -> Result<Vec<u64>> {
        let (types, mut next) = (self.types_of(keys), Vec::new());
        if types.is_empty() || ends.is_some_and(<[u64]>::is_empty) {
            return Ok(next);
        }
        let places = self.segment.places_of_each(store, &types).await?;
        for (number, own) in types.iter().enumerate() {
            let (parts, whole) = parts_and_whole(self.terms.value(*own as usize));
            let mut stretches = Vec::from_iter(parts.zip(0..MOST_PARTS).map(|(term, part)| (term, part, part + 1)));
            stretches.last_mut().into_iter().for_each(|last| last.2 = MOST_PARTS);
            stretches.extend(whole.map(|term| (term, 0, MOST_PARTS)));
            for (_, from, to) in stretches.into_iter().filter(|(term, ..)| keys.contains(&key_of(term))) {
                let tokens = places.of(number).map(|place| u64::from(place >> 1) * MOST_PARTS);
                let follows = |token: &u64| ends.is_none_or(|ends| ends.binary_search(&(token + from)).is_ok());
                next.extend(tokens.filter(follows).map(|token| token + to));
            }
        }
        // This sort finds the runs that are in order.
        next.sort();
        Ok(next)
    }
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::*;

    #[test]
    fn no_short_form_has_the_key_of_a_term() {
        let longer = |word: String| ('a'..='z').map(move |letter| format!("{word}{letter}"));
        let words = Vec::from_iter(longer(String::new()).flat_map(longer).flat_map(longer));
        let keys = FxHashSet::from_iter(words.iter().flat_map(|word| [key_of(word), key_of_form(word)]));
        assert_eq!(keys.len(), 2 * words.len());
    }
}
