//! The user's stop words, words to keep and aliases.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::scan::{Role, Rule, Rules, Scanner, Term, form_and_key};
use super::spelling::fold;

/// The entries as the user wrote them. Each may be a word or a phrase.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct WordRules {
    pub(crate) stop: BTreeSet<String>,
    pub(crate) keep: BTreeSet<String>,
    /// Each alias, and the word that it stands for.
    pub(crate) aliases: BTreeMap<String, String>,
}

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
                rules.add(Rule { keys, exactly, term });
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
