//! The user's stop words, words to keep and aliases.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::rules::{Keys, Rule, Rules};
use super::scan::{Scanner, form_and_keys};
use super::spelling::fold;
use super::term::{Role, Term};

/// The entries as the user wrote them. Each may be a word or a phrase.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct WordRules {
    pub(crate) stop: BTreeSet<String>,
    pub(crate) keep: BTreeSet<String>,
    /// Each alias, and the word that it stands for.
    pub(crate) aliases: BTreeMap<String, String>,
    pub(crate) keys: Keys,
}

impl WordRules {
    pub(crate) fn for_language(&self, language: Option<&str>) -> Rules {
        let kept = || self.keep.iter().map(|word| fold(word, language)).collect();
        let (plain, mut rules) = (Rules { kept: kept(), ..Rules::plain(language, self.keys) }, FxHashMap::default());
        let mut add = |entry: &str, exactly: bool, key: String, role: Role, chosen: Option<String>| {
            let mut scanner = Scanner::new(&plain);
            let (text, tokens) = scanner.scan(entry);
            let stems: Vec<String> = tokens.iter().map(|token| scanner.terms[token.term].stem().to_owned()).collect();
            if let Some((first, last)) = tokens.first().zip(tokens.last()) {
                let exactly = exactly.then(|| text[first.span.start..last.span.end].to_owned());
                // In lower case, `CAT` would share its form with every cat.
                let form = exactly.clone().unwrap_or_else(|| fold(entry, language));
                let mut term = Term::new(form, key, scanner.terms[first.term].language, role);
                term.chosen = chosen;
                let key = (tokens.len() == 1).then(|| scanner.terms[first.term].key.clone());
                rules.entry(stems[0].clone()).or_insert_with(Vec::new).push(Rule { stems, key, exactly, term });
            }
        };
        for word in &self.keep {
            add(word, true, fold(word, language), Role::Content, Some(fold(word, language)));
        }
        for (alias, word) in &self.aliases {
            let (chosen, [_, key, _]) = (fold(word, language), form_and_keys(word, &plain));
            let key = if plain.keeps(&chosen) { chosen.clone() } else { key };
            for entry in [alias, word] {
                let is_capitals = !entry.contains(char::is_lowercase) && entry.contains(char::is_uppercase);
                add(
                    entry,
                    is_capitals || plain.keeps(&fold(entry, language)),
                    key.clone(),
                    Role::Content,
                    Some(chosen.clone()),
                );
            }
        }
        for word in &self.stop {
            add(word, false, fold(word, language), Role::Function, None);
        }
        Rules { entries: rules, ..plain }
    }

    /// The word that this is an alias of, in whichever case it is typed.
    pub(super) fn meaning_of(&self, typed: &str, language: Option<&str>) -> Option<String> {
        let typed = fold(typed, language);
        self.aliases.iter().find(|(alias, _)| fold(alias, language) == typed).map(|(_, word)| fold(word, language))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_keys_are_those_that_format_1_stored() {
        let rules = WordRules { keys: Keys::Format1, ..WordRules::default() };
        let key = |text, language| form_and_keys(text, &rules.for_language(Some(language)))[1].clone();
        assert_eq!(key("E-mails Node.js operating 2FA", "en"), "e-mail node js operate 2fa");
        assert_eq!(key("Bären Reise", "de"), "bar reis");
        assert_eq!(key("статья", "ru"), "стат");
    }
}
