//! Words and strings: spelling, language, keywords, and the text files that users write.

mod display;
mod features;
mod inflection;
mod keywords;
mod language;
pub(crate) mod minhash;
pub(crate) mod pair_file;
mod passages;
mod phrases;
mod scan;
mod script;
pub(crate) mod search_terms;
mod spelling;
mod stop_words;
mod story_terms;
mod suggest;
mod tokens;
pub(crate) mod user_file;
mod word_rules;
mod yake;

pub(crate) use display::{printable, shorten};
pub(crate) use features::for_each_feature;
pub(crate) use keywords::{candidates, given_candidates};
pub(crate) use language::detect_language;
pub(crate) use passages::{Lexicon, PassageReader, Sentence};
pub(crate) use phrases::parts_of;
pub(crate) use scan::form_and_key;
pub(crate) use spelling::{clean, fold, western_digit};
pub(crate) use story_terms::story_terms;
pub(crate) use suggest::did_you_mean;
pub(crate) use tokens::prepare_segmenter;
pub(crate) use word_rules::{Rules, WordRules};

/// The words of one of our lists in `data/`.
fn data_words(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}
pub(crate) use yake::prepare_yake;
