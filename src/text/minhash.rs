//! A text's signature, from which the share of shingles that two texts have in common can be told.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::script::is_unspaced;

const SHINGLE_WORDS: usize = 4;
/// Texts that share 80% of their shingles agree on a whole band 998 times in 1,000.
const BANDS: usize = 20;
pub(crate) const BAND_HASHES: usize = 6;
const HASHES: usize = BANDS * BAND_HASHES;
const HASH_BYTES: usize = size_of::<u32>();
/// Among fewer words, one other word is another statement.
const FEWEST_WORDS: usize = 20;

pub(crate) fn signature(text: &str) -> Option<Vec<u8>> {
    let mut words = Vec::new();
    // In a script without spaces, each character is a word.
    for word in
        text.to_lowercase().split(|c: char| !c.is_alphanumeric()).flat_map(|run| run.split_inclusive(is_unspaced))
    {
        words.push(xxh3_64(word.as_bytes()));
    }
    if words.len() < FEWEST_WORDS {
        return None;
    }
    let factors: [u32; HASHES] = std::array::from_fn(|index| xxh3_64(&[index as u8]) as u32 | 1);
    let mut least = [i32::MAX; HASHES];
    for shingle in words.windows(SHINGLE_WORDS) {
        let mixed =
            shingle.iter().fold(0_u64, |hash, word| (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        for (least, factor) in least.iter_mut().zip(factors) {
            *least = (*least).min(((mixed >> 32) as u32).wrapping_mul(factor) as i32);
        }
    }
    Some(least.iter().flat_map(|hash| hash.to_le_bytes()).collect())
}

/// Texts that share none of these are not worth comparing. Bands of fewer hashes find texts that share less.
pub(crate) fn bands(signature: &[u8], hashes: usize) -> impl Iterator<Item = i64> {
    signature
        .chunks(hashes.clamp(1, HASHES) * HASH_BYTES)
        .zip(0..)
        .map(|(band, number)| xxh3_64_with_seed(band, number) as i64)
}

/// An estimate of the Jaccard similarity of two texts' shingles.
pub(crate) fn resemblance(a: &[u8], b: &[u8]) -> f64 {
    a.chunks(HASH_BYTES).zip(b.chunks(HASH_BYTES)).filter(|(a, b)| a == b).count() as f64 / HASHES as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resemblance_follows_the_share_of_common_shingles() {
        let of = |words: std::ops::Range<u32>| signature(&words.map(|word| format!("w{word} ")).collect::<String>());
        let whole = of(0..1_000).unwrap();
        for (shift, share) in [(0, 1.0), (50, 0.9), (333, 0.5), (1_000, 0.0)] {
            let other = of(shift..1_000 + shift).unwrap();
            assert!((resemblance(&whole, &other) - share).abs() < 0.1, "{shift}");
        }
        assert!(bands(&whole, BAND_HASHES).zip(bands(&of(50..1_050).unwrap(), BAND_HASHES)).any(|(a, b)| a == b));
        assert_eq!(of(0..5), None);
    }
}
