//! Carries the user's stop words and aliases over to their other forms, which only the corpus or a dictionary can tell.

use std::collections::{BTreeMap, BTreeSet};

use super::{Form, Lemma};
use crate::text::inflection::{has_sure_rules, stem_of};
use crate::text::spelling::{fold, solid};
use crate::text::word_rules::WordRules;

/// So that a listed word is never taken for a stray form.
const USES: u64 = 1_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ruling {
    Stop,
    /// It counts as this word.
    Alias(String),
}

pub(super) struct UserWords {
    pub(super) kept: BTreeSet<String>,
    /// The entries of one word, each with whether it is written with a capital.
    ruled: BTreeMap<String, (Ruling, bool)>,
}

impl UserWords {
    pub(super) fn new(words: &WordRules, language: &str) -> Self {
        let folded = |word: &str| fold(word, Some(language));
        let kept = BTreeSet::from_iter(words.keep.iter().map(|word| folded(word)));
        let stops = words.stop.iter().map(|word| (word, Ruling::Stop));
        let aliases = words.aliases.iter().flat_map(|(alias, word)| {
            // One in capitals matches only as it is written.
            let inflected = [alias, word].into_iter().filter(|entry| entry.contains(char::is_lowercase));
            inflected.map(|entry| (entry, Ruling::Alias(folded(word))))
        });
        let ruled = stops.chain(aliases).map(|(entry, own)| (folded(entry), (own, entry.contains(char::is_uppercase))));
        // With sure rules, the scan has found every form already.
        let is_open = |entry: &str| !has_sure_rules(language) && !entry.contains(' ') && !kept.contains(entry);
        Self { ruled: ruled.filter(|(entry, _)| is_open(entry)).collect(), kept }
    }

    /// The corpus's forms without the kept words, and with the listed ones that it lacks.
    pub(super) fn among(&self, mut forms: Vec<Form>, language: &str) -> Vec<Form> {
        forms.retain(|own| !self.kept.contains(&own.form.to_lowercase()));
        let mut missing = self.ruled.clone();
        for own in &mut forms {
            if missing.remove(&own.form).is_some() {
                // An alias came with the key of its word.
                own.key = stem_of(&solid(&own.form), language);
            }
        }
        forms.extend(missing.into_iter().map(|(form, (_, has_capital))| {
            let (key, capitals) = (stem_of(&solid(&form), language), if has_capital { USES } else { 0 });
            Form { form, key, uses: USES, capitals, ..Form::default() }
        }));
        forms
    }

    pub(super) fn rule(&self, lemmas: &mut [Lemma]) {
        let ruling_of = |lemma: &Lemma| Some((lemma.key.clone(), self.ruled.get(&lemma.form)?.0.clone()));
        let by_key = BTreeMap::from_iter(lemmas.iter().filter_map(ruling_of));
        lemmas.iter_mut().for_each(|lemma| lemma.ruling = by_key.get(&lemma.key).cloned());
    }
}
