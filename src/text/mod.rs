//! Words and strings: spelling, language, keywords and passages.

mod features;
mod inflection;
mod keywords;
mod language;
pub(crate) mod minhash;
mod passages;
mod phrases;
mod scan;
mod script;
pub(crate) mod search_terms;
mod spelling;
mod stop_words;
mod story_terms;
mod tokens;
mod word_language;
mod word_rules;
mod yake;

pub(crate) use features::for_each_feature;
pub(crate) use keywords::{candidates, given_candidates};
pub(crate) use language::detect_language;
pub(crate) use passages::{Lexicon, PassageReader, Sentence};
pub(crate) use phrases::parts_of;
pub(crate) use scan::{Rules, form_and_key};
pub(crate) use spelling::{clean, fold, western_digit};
pub(crate) use story_terms::story_terms;
pub(crate) use tokens::prepare_segmenter;
pub(crate) use word_rules::WordRules;
pub(crate) use yake::prepare_yake;

/// The words of one of our lists in `data/`.
fn data_words(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}
