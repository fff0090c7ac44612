//! Two hashes of a page's text, by which a crawler sees that a site makes pages up.

use url::{Position, Url};

use crate::pages::Fingerprint;

pub(super) struct Fingerprinter {
    /// The hashes of the URL's own words, sorted. A made-up page often repeats them.
    url_words: Vec<u64>,
    wording: u64,
    exact: u64,
}

/// Whether a run of letters and digits looks like a session id.
pub(crate) fn is_random(word: &[u8]) -> bool {
    word.is_ascii() && (word.len() >= 24 || (word.len() >= 8 && word.iter().any(u8::is_ascii_digit)))
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// Stored rows hold the result, so this must not change.
fn hash(word: &[u8], before: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(word, before)
}

fn mix(state: &mut u64, word: u64) {
    *state = (state.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
}

impl Fingerprinter {
    pub(super) fn new(url: &Url) -> Self {
        let mut url_words: Vec<u64> = words(url[Position::BeforePath..].as_bytes()).map(|word| hash(word, 0)).collect();
        url_words.sort_unstable();
        Self { url_words, wording: 0, exact: 0 }
    }

    pub(super) fn add_text(&mut self, text: &[u8]) {
        for word in words(text).filter(|word| !is_random(word)) {
            let own = hash(word, 0);
            mix(&mut self.exact, own);
            if !word.iter().any(u8::is_ascii_digit) && self.url_words.binary_search(&own).is_err() {
                mix(&mut self.wording, own);
            }
        }
    }

    /// Pages of pictures differ in their links alone.
    pub(super) fn add_link(&mut self, href: &str) {
        let path = href.split(['?', ';']).next().unwrap_or(href);
        words(path.as_bytes()).filter(|word| !is_random(word)).for_each(|word| mix(&mut self.exact, hash(word, 0)));
    }

    pub(super) fn finish(&self) -> Fingerprint {
        Fingerprint { wording: (self.wording >> 32) as u32, exact: (self.exact >> 32) as u32 }
    }
}
