//! The user's word lists as a scan applies them, and the kind of keys.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::spelling::fold;
use super::stop_words::{lists_of, lists_with};
use super::term::{Term, Token};
use super::tokens::Gap;
use super::word_language::Languages;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Keys {
    /// Inflections share one.
    #[default]
    Folded,
    Unfolded,
    /// As the snapshots, models and search indexes of format 1 have them.
    Format1,
}

pub(super) struct Rule {
    pub(super) stems: Vec<String>,
    /// Of an entry of one word. Other words may share its stem, as `Bär` does with `Bar`.
    pub(super) key: Option<String>,
    /// A word to keep matches only as it is written: `US` is not `us`, nor `windows` a `window`.
    pub(super) exactly: Option<String>,
    pub(super) term: Term,
}

/// The rules for the pages of one language.
pub(crate) struct Rules {
    pub(super) keys: Keys,
    pub(super) languages: Languages,
    /// By the stem of their first word.
    pub(super) entries: FxHashMap<String, Vec<Rule>>,
    pub(super) kept: FxHashSet<String>,
}

impl Rules {
    /// With none of the user's.
    pub(crate) fn plain(language: Option<&str>, keys: Keys) -> Self {
        Self {
            keys,
            languages: Languages::of_page(language),
            entries: FxHashMap::default(),
            kept: FxHashSet::default(),
        }
    }

    /// Whether the language's list of function words has this form.
    pub(crate) fn lists(&self, form: &str) -> bool {
        lists_with(form) & lists_of(self.languages.of_word(form)) != 0
    }

    pub(super) fn fold(&self, word: &str) -> String {
        fold(word, Some(self.languages.page))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// No other form may have a kept word for its key.
    pub(super) fn keeps(&self, word: &str) -> bool {
        self.kept.contains(word)
    }

    /// The term for the first of these tokens, and how many it covers. Of equals, the first rule wins.
    pub(super) fn longest_match(&self, text: &str, tokens: &[Token], terms: &[Term]) -> Option<(&Term, usize)> {
        let matches = |rule: &&Rule| {
            let Some(words) = tokens.get(..rule.stems.len()) else { return false };
            let written = &text[words[0].span.start..words[words.len() - 1].span.end];
            let has_stems = words.iter().zip(&rule.stems).all(|(word, stem)| terms[word.term].stem() == stem);
            has_stems
                && rule.key.as_ref().is_none_or(|key| terms[words[0].term].key == *key)
                && match &rule.exactly {
                    Some(entry) if entry.contains(char::is_uppercase) => written == entry,
                    Some(entry) => written.to_lowercase() == *entry,
                    None => words[1..].iter().all(|word| word.gap != Gap::SentenceEnd),
                }
        };
        let rules = self.entries.get(terms[tokens.first()?.term].stem())?;
        let rule = rules.iter().rev().filter(matches).max_by_key(|rule| rule.stems.len())?;
        Some((&rule.term, rule.stems.len()))
    }
}
