//! Two hashes of a page's text, by which a crawler sees that a site makes pages up.

use url::{Position, Url};

use crate::web::fetch::Fingerprint;

/// A made-up page has little prose. Past this much, each long passage is hashed whole, which is far quicker.
const PROSE_BY_THE_WORD: usize = 1_500;
const LONG_PASSAGE: usize = 100;

pub(super) struct Fingerprinter {
    prose: usize,
    /// The hashes of the URL's own words, sorted. A made-up page often repeats them.
    url_words: Vec<u64>,
    wording: u64,
    exact: u64,
}

/// Whether a run of letters and digits looks like a session id, as `Base64Encoder` does not.
pub(crate) fn is_random(word: &[u8]) -> bool {
    let numbers = || word.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty());
    word.len() >= 8 && word.is_ascii() && (numbers().nth(1).is_some() || numbers().any(|digits| digits.len() >= 6))
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// Stored rows hold the result, so this must not change.
fn hash(word: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(word)
}

fn mix(state: &mut u64, word: u64) {
    *state = (state.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
}

impl Fingerprinter {
    pub(super) fn new(url: &Url) -> Self {
        let mut url_words: Vec<u64> = words(url[Position::BeforePath..].as_bytes()).map(hash).collect();
        url_words.sort_unstable();
        Self { prose: 0, url_words, wording: 0, exact: 0 }
    }

    pub(super) fn add_text(&mut self, text: &[u8]) {
        let text = text.trim_ascii();
        if text.len() >= LONG_PASSAGE {
            if self.prose >= PROSE_BY_THE_WORD {
                let whole = hash(text);
                return [&mut self.exact, &mut self.wording].into_iter().for_each(|state| mix(state, whole));
            }
            self.prose += text.len();
        }
        let has_digits = text.iter().fold(false, |any, byte| any | byte.is_ascii_digit());
        for word in words(text).filter(|word| !has_digits || !is_random(word)) {
            let own = hash(word);
            mix(&mut self.exact, own);
            if !(has_digits && word.iter().any(u8::is_ascii_digit)) && self.url_words.binary_search(&own).is_err() {
                mix(&mut self.wording, own);
            }
        }
    }

    /// Pages of pictures differ in their links alone.
    pub(super) fn add_link(&mut self, href: &str) {
        let path = href.split(['?', ';']).next().unwrap_or(href);
        words(path.as_bytes()).filter(|word| !is_random(word)).for_each(|word| mix(&mut self.exact, hash(word)));
    }

    pub(super) fn finish(&self) -> Fingerprint {
        Fingerprint { wording: (self.wording >> 32) as u32, exact: (self.exact >> 32) as u32 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_is_no_session_id() {
        let words = ["InvalidSearchFilterException", "X509Certificate", "a1", "9f3c07be", "s17029384"];
        assert_eq!(words.map(|word| is_random(word.as_bytes())), [false, false, false, true, true]);
    }
}
