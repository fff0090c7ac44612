//! A page's parts as weighted counts of words, and those as a TF-IDF vector.

use rustc_hash::FxHashMap;

use super::page::Part;
use crate::store::manifest::{PartKind, Scheme, Weighting};
use crate::text::{Keys, for_each_feature};

/// By position, the body's first word counts this much more than a late one, and half of that is gone after so many words.
const LEAD_BONUS: f32 = 4.0;
const LEAD_WORDS: f32 = 50.0;
const BM25_K1: f32 = 2.0;
const BM25_B: f32 = 0.75;

pub(super) struct Counts {
    /// In the order in which they first come, so that sums do not depend on a hash table's.
    pub(super) features: Vec<(i64, f32)>,
    pub(super) length: f32,
}

pub(super) fn count(parts: &[Part], weighting: &Weighting, keys: Keys) -> Counts {
    let capacity = parts.iter().map(|part| part.text.len() / 8).sum::<usize>().min(1 << 14);
    let mut places = FxHashMap::<i64, usize>::with_capacity_and_hasher(capacity, Default::default());
    let mut features: Vec<(i64, f32)> = Vec::with_capacity(capacity);
    for part in parts {
        let bonus = if part.kind == PartKind::Body && weighting.has(Scheme::Position) { LEAD_BONUS } else { 0.0 };
        let mut before = 0.0;
        for_each_feature(&part.text, keys, |_, feature| {
            let place = *places.entry(feature).or_insert_with(|| {
                features.push((feature, 0.0));
                features.len() - 1
            });
            features[place].1 += part.weight * (1.0 + bonus * LEAD_WORDS / (LEAD_WORDS + before));
            before += 1.0;
        });
    }
    Counts { length: features.iter().map(|(_, count)| count).sum(), features }
}

/// Of length 1 with the words that the model lacks, which are then left out. `look_up` gives a word's row and idf.
pub(super) fn vector(
    counts: &Counts,
    weighting: &Weighting,
    [usual_length, unknown_idf]: [f32; 2],
    look_up: impl Fn(i64) -> Option<(u32, f32)>,
) -> Vec<(u32, f32)> {
    let half = weighting.has(Scheme::Bm25).then(|| BM25_K1 * (1.0 - BM25_B + BM25_B * counts.length / usual_length));
    let (mut vector, mut squares) = (Vec::with_capacity(counts.features.len()), 0.0);
    for &(feature, count) in &counts.features {
        let damped = match half {
            Some(half) => count / (count + half),
            None if count > 1.0 => 1.0 + count.ln(),
            None => count,
        };
        let known = look_up(feature);
        let value = damped * known.map_or(unknown_idf, |(_, idf)| idf);
        squares += value * value;
        vector.extend(known.map(|(row, _)| (row, value)));
    }
    let length = f32::sqrt(squares).max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|(_, value)| *value /= length);
    vector
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn early_words_count_more_and_unknown_ones_shorten_the_vector() {
        let part = |kind, text: &str, weight| Part { kind, text: text.to_owned(), weight };
        let (parts, weighting) =
            ([part(PartKind::Title, "Tides", 3.0), part(PartKind::Body, "moon tide", 1.0)], Weighting::default());
        let counts = count(&parts, &weighting, Keys::Folded);
        assert_eq!([counts.features[0].1.round(), counts.features[1].1], [8.0, 5.0]);
        let known =
            vector(&counts, &weighting, [9.0, 1.0], |feature| (feature == counts.features[0].0).then_some((7, 1.0)));
        assert!(matches!(known[..], [(7, 0.7..0.8)]), "{known:?}");
    }
}
