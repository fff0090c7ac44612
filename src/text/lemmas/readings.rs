//! The lemmas that a Hunspell dictionary suggests for a form.
//!
//! It is made to check spelling, so it packs words in whatever way is shortest. Irregular forms, participles and many a plural
//! are entries of their own, and `Main` is `Mai` with an ending. Where a language has paradigms, they lead to the true lemmas.

use super::analysis::{Analysis, Kind};
use super::hunspell::{Headword, Hunspell};
use super::paradigms::Paradigms;
use crate::text::stop_words::{lists_of, lists_with};

/// Only a verb takes this many sets of endings, so `gehören` is no participle.
const VERB_PARADIGMS: usize = 4;

#[derive(Clone, PartialEq)]
pub(super) struct Reading {
    pub(super) lemma: String,
    pub(super) has_capital: bool,
    pub(super) kind: Kind,
}

impl Reading {
    pub(super) fn sure(lemma: String, has_capital: bool) -> Self {
        Self { lemma, has_capital, kind: Kind::Sure }
    }
}

/// An entry with no endings counts only if no other has the form.
pub(super) fn plain(hunspell: &Hunspell, form: &str) -> Vec<Reading> {
    let found = hunspell.lemmas(form);
    let has_regular = found.iter().any(|(_, entry)| !entry.is_bare());
    let wanted = found.into_iter().filter(|(_, entry)| !(has_regular && entry.is_bare()));
    wanted.map(|(lemma, entry)| Reading::sure(lemma, entry.has_capital)).collect()
}

pub(super) fn with_paradigms(
    hunspell: &Hunspell,
    paradigms: &Paradigms,
    language: &str,
    form: &str,
    has_capital: Option<bool>,
) -> Vec<Reading> {
    let ours = paradigms.analyses_of(form, has_capital);
    let is_ours = |lemma: &str| lemma == form || ours.iter().any(|own| own.lemma == lemma);
    let is_noun = language == "de" && has_capital == Some(true);
    let has = |lemma: &str, ending| hunspell.lemmas(&format!("{lemma}{ending}")).iter().any(|(own, _)| own == lemma);
    let mut found = hunspell.lemmas(form);
    // A noun is no form of a verb, nor `oben` one of `ob`.
    found.retain(|(lemma, entry)| {
        (entry.has_capital || !is_noun) && (is_ours(lemma) || lists_with(lemma) & lists_of(language) == 0)
    });
    let (bare, regular): (Vec<_>, Vec<_>) = found.into_iter().partition(|(_, entry)| entry.is_bare());
    let reading = |(lemma, entry): &(String, &Headword)| {
        // `Städten` is a form of the entry `Städte`, and that surely one of `Stadt`.
        let further =
            paradigms.analyses_of(lemma, has_capital).into_iter().find(|own| is_noun && own.kind == Kind::Sure);
        let kind = if is_noun && (regular.len() > 1 || !is_ours(lemma)) { Kind::Likely } else { Kind::Sure };
        Reading { lemma: further.map_or_else(|| lemma.clone(), |own| own.lemma), has_capital: entry.has_capital, kind }
    };
    let listed = |kind: Kind, is_wanted: &dyn Fn(&Analysis, &Headword) -> bool| -> Vec<Reading> {
        let entries = ours.iter().flat_map(|own| hunspell.entries(&own.lemma).filter(|entry| is_wanted(own, entry)));
        let fitting = entries.filter(|entry| entry.has_capital || !is_noun);
        fitting.map(|entry| Reading { lemma: entry.lemma.clone(), has_capital: entry.has_capital, kind }).collect()
    };

    let itself = regular.iter().find(|(lemma, entry)| lemma == form && entry.has_capital == is_noun);
    let is_verb = itself.is_some_and(|(_, entry)| !is_noun && entry.paradigms >= VERB_PARADIGMS);
    let is_form_of_verb = |own: &Analysis, _: &Headword| paradigms.is_irregular(own) && !is_verb;
    let mut lemmas = listed(Kind::Sure, &is_form_of_verb);
    if lemmas.is_empty() {
        lemmas = listed(Kind::Sure, &|own, entry| paradigms.is_participle(own) && !is_verb && !entry.is_bare());
    }
    if !lemmas.is_empty() {
        // With comparatives, `bekannt` may as well be an adjective.
        lemmas.extend(itself.filter(|_| has(form, "ere")).map(reading));
        return lemmas;
    }
    let is_unopposed = regular.iter().all(|(lemma, entry)| lemma == form || Some(!entry.has_capital) == has_capital);
    if is_unopposed && ours.iter().any(|own| own.kind == Kind::Sure) {
        let sure = ours.iter().filter(|own| own.kind == Kind::Sure);
        return sure.map(|own| Reading::sure(own.lemma.clone(), has_capital == Some(true))).collect();
    }

    // A form is listed by itself because its own word's endings do not give it, though another word's may.
    if !bare.is_empty() || regular.is_empty() {
        lemmas =
            listed(Kind::Likely, &|_, entry| !entry.is_bare() && (!entry.has_capital || has_capital != Some(false)));
    }
    if lemmas.is_empty() {
        lemmas.extend(regular.iter().map(reading));
    }
    if regular.is_empty() || language == "de" {
        lemmas.extend(bare.iter().map(reading));
    }
    if is_noun {
        // `Pflanze` and `Pflanzen` are two entries, as are `Museum` and `Muse` with its `Museen`.
        lemmas.extend(listed(Kind::Guess, &|own, entry| {
            form.ends_with("en") && (entry.is_bare() || own.lemma.ends_with("um"))
        }));
        // `Katze` is `Katz` with an ending. A true noun of that kind would have a genitive.
        let stems = regular.iter().filter(|(lemma, _)| has(lemma, "e") && !has(lemma, "s"));
        lemmas.extend(stems.map(|(lemma, _)| Reading {
            lemma: format!("{lemma}e"),
            has_capital: true,
            kind: Kind::Guess,
        }));
    }
    lemmas
}
