//! The user's stop words, words to keep and aliases.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::scan::{Role, Scanner, Term, Token, form_and_key};
use super::spelling::fold;
use super::tokens::Gap;

/// The entries as the user wrote them. Each may be a word or a phrase.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct WordRules {
    pub(crate) stop: BTreeSet<String>,
    pub(crate) keep: BTreeSet<String>,
    /// Each alias, and the word that it stands for.
    pub(crate) aliases: BTreeMap<String, String>,
}

struct Rule {
    keys: Vec<String>,
    /// A word to keep matches only as it is written: `US` is not `us`, nor `windows` a `window`.
    exactly: Option<String>,
    term: Term,
}

/// The rules for the pages of one language, by the key of their first word.
#[derive(Default)]
pub(crate) struct Rules(FxHashMap<String, Vec<Rule>>);

impl WordRules {
    pub(crate) fn for_language(&self, language: Option<&str>) -> Rules {
        let mut rules = Rules::default();
        let mut add = |entry: &str, exactly: bool, key: String, role: Role, chosen: Option<String>| {
            let none = Rules::default();
            let mut scanner = Scanner::new(language, &none);
            let (text, tokens) = scanner.scan(entry);
            let keys: Vec<String> = tokens.iter().map(|token| scanner.terms[token.term].key.clone()).collect();
            if let Some((first, last)) = tokens.first().zip(tokens.last()) {
                let exactly = exactly.then(|| text[first.span.start..last.span.end].to_owned());
                // In lower case, `CAT` would share its form with every cat.
                let form = exactly.clone().unwrap_or_else(|| fold(entry, language));
                let term = Term { form, key, role, chosen };
                rules.0.entry(keys[0].clone()).or_default().push(Rule { keys, exactly, term });
            }
        };
        for word in &self.keep {
            add(word, true, fold(word, language), Role::Content, Some(fold(word, language)));
        }
        for (alias, word) in &self.aliases {
            let is_kept = self.keep.iter().any(|kept| fold(kept, language) == fold(word, language));
            let key = if is_kept { fold(word, language) } else { form_and_key(word, language).1 };
            for entry in [alias, word] {
                let is_capitals = !entry.contains(char::is_lowercase) && entry.contains(char::is_uppercase);
                add(entry, is_capitals, key.clone(), Role::Content, Some(fold(word, language)));
            }
        }
        for word in &self.stop {
            add(word, false, fold(word, language), Role::Function, None);
        }
        rules
    }
}

impl Rules {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The term for the first of these tokens, and how many it covers. Of equals, the first rule wins.
    pub(super) fn longest_match(&self, text: &str, tokens: &[Token], terms: &[Term]) -> Option<(Term, usize)> {
        let matches = |rule: &&Rule| {
            let Some(words) = tokens.get(..rule.keys.len()) else { return false };
            let written = &text[words[0].span.start..words[words.len() - 1].span.end];
            let has_keys = words.iter().zip(&rule.keys).all(|(word, key)| terms[word.term].key == *key);
            has_keys
                && match &rule.exactly {
                    Some(entry) if entry.contains(char::is_uppercase) => written == entry,
                    Some(entry) => written.to_lowercase() == *entry,
                    None => words[1..].iter().all(|word| word.gap != Gap::SentenceEnd),
                }
        };
        let rules = self.0.get(&terms[tokens.first()?.term].key)?;
        let rule = rules.iter().rev().filter(matches).max_by_key(|rule| rule.keys.len())?;
        Some((rule.term.clone(), rule.keys.len()))
    }
}
