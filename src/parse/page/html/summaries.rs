//! How a page sums itself up in its metadata, and how much of that a block repeats.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::linked_data;
use super::metadata::Metadata;
use super::outline::Run;

/// A shorter description is a slogan.
const LEAST_SHINGLES: usize = 15;

/// A hash of each three words in a row.
fn shingles(text: &str) -> Vec<u64> {
    let lower = text.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let hashes = Vec::from_iter(words.map(|word| xxh3_64(word.as_bytes())));
    hashes.windows(3).map(|own| own[0] ^ own[1].rotate_left(1) ^ own[2].rotate_left(2)).collect()
}

/// For each run, how many of its letters are from a summary.
pub(super) fn repeated_letters(runs: &[Run], metadata: &Metadata) -> Vec<usize> {
    let linked = metadata.linked_data.iter().flat_map(|json| linked_data::descriptions(json));
    let texts = linked.map(|(text, _)| text).chain(metadata.description.map(str::to_owned));
    let known = FxHashSet::from_iter(texts.flat_map(|text| shingles(&text)));
    let repeated = |run: &Run| {
        let own = if run.letters < 15 || known.is_empty() { Vec::new() } else { shingles(&run.text) };
        run.letters * own.iter().filter(|shingle| known.contains(shingle)).count() / own.len().max(1)
    };
    runs.iter().map(repeated).collect()
}

/// A shop's script may draw the description, which then is only in the JSON-LD.
pub(super) fn unseen_description(runs: &[Run], metadata: &Metadata) -> Option<String> {
    let mut all = metadata
        .linked_data
        .iter()
        .filter(|_| metadata.sells_a_product())
        .flat_map(|json| linked_data::descriptions(json));
    let (description, _) = all.find(|(_, is_product)| *is_product)?;
    let (own, seen) = (shingles(&description), FxHashSet::from_iter(runs.iter().flat_map(|run| shingles(&run.text))));
    let shared = own.iter().filter(|shingle| seen.contains(shingle)).count();
    (own.len() >= LEAST_SHINGLES && 4 * shared < own.len()).then_some(description)
}
