//! Words and strings: spelling, language, keywords and passages.

mod calendar;
mod completion;
mod escapes;
mod features;
mod format1;
mod index_terms;
mod inflection;
mod keyphrases;
mod keywords;
mod language;
pub(crate) mod lemmas;
pub(crate) mod minhash;
mod passages;
mod phrases;
mod rules;
mod running_words;
mod scan;
mod script;
pub(crate) mod search_terms;
mod speller;
mod spelling;
mod stop_words;
mod story_terms;
pub(crate) mod synonyms;
mod term;
mod token_stream;
mod tokens;
mod type_counts;
mod word_language;
mod word_rules;
mod yake;

pub(crate) use calendar::is_of_the_calendar;
pub(crate) use completion::completions;
pub(crate) use features::for_each_feature;
pub(crate) use index_terms::{parts_and_whole, without_accents};
pub(crate) use keywords::{Candidate, candidates, given_candidates};
pub(crate) use language::{detect_language, language_code, language_name};
pub(crate) use passages::{Lexicon, PassageReader, Sentence};
pub(crate) use phrases::parts_of;
pub(crate) use rules::{Keys, Rules};
pub(crate) use script::is_han_or_kana;
pub(crate) use speller::Speller;
pub(crate) use spelling::{clean, fold, western_digit};
pub(crate) use story_terms::{StoryUses, story_terms};
pub(crate) use token_stream::{Code, Text, TextSize, TokenStream, Type, typed_words};
pub(crate) use tokens::prepare_segmenter;
pub(crate) use type_counts::TypeCounts;
pub(crate) use word_rules::WordRules;

/// The words of one of our lists in `data/`.
fn data_words(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}

/// In such a list, `a{b,c}` is `ab` and `ac`.
fn expand(pattern: &str) -> Vec<String> {
    let group = pattern.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?)));
    let Some((head, (choices, tail))) = group else { return vec![pattern.to_owned()] };
    choices.split(',').flat_map(|choice| expand(&format!("{head}{choice}{tail}"))).collect()
}
