//! Finds the words of scripts that have no spaces, by dictionary.

use std::sync::LazyLock;

use icu_segmenter::options::WordBreakInvariantOptions;
use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};
use jieba_rs::Jieba;

use crate::text::script::is_han_or_kana;

const TRADITIONAL_MARKERS: [char; 12] = ['這', '個', '們', '為', '來', '說', '會', '時', '對', '與', '於', '體'];

static JIEBA: LazyLock<Jieba> = LazyLock::new(Jieba::new);
static ICU: LazyLock<WordSegmenterBorrowed<'static>> =
    LazyLock::new(|| WordSegmenter::new_dictionary(WordBreakInvariantOptions::default()));

/// Loads the dictionary that the first Chinese character would otherwise wait for.
pub(crate) fn prepare_segmenter() {
    LazyLock::force(&JIEBA);
}

pub(in crate::text) struct Segmenter {
    /// Jieba knows the vocabulary of simplified Chinese far better than ICU does.
    is_simplified: bool,
}

impl Segmenter {
    /// `han` is the language of the text's Chinese characters.
    pub(in crate::text) fn of(text: &str, han: &str) -> Self {
        Self { is_simplified: han == "zh" && !text.is_ascii() && !text.contains(TRADITIONAL_MARKERS) }
    }

    pub(in crate::text) fn word_ends(&self, run: &str) -> Vec<usize> {
        match self.is_simplified && run.starts_with(is_han_or_kana) {
            true => JIEBA.cut(run, true).iter().map(|word| word.byte_end).collect(),
            false => ICU.segment_str(run).skip(1).collect(),
        }
    }
}
