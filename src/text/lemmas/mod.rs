//! Which of a corpus's forms are one word, and what that word is called.
//!
//! Each source proposes lemmas for a form: a dictionary, a language's paradigms, its clitics, or endings that the corpus
//! shows. `cover` then takes the lemmas that explain the most forms, unless the pages speak against it.

mod analysis;
mod clitics;
mod cover;
mod dictionary;
mod endings;
mod hunspell;
mod paradigms;
mod readings;
mod spread;
mod user_words;

use std::collections::BTreeMap;

use serde::Deserialize;

pub(crate) use dictionary::Dictionary;
pub(crate) use hunspell::declared_encoding;
pub(crate) use user_words::Ruling;

use super::inflection::{WITH_SURE_RULES, has_stemmer, has_sure_rules, is_inflected};
use super::spelling::solid;
use super::word_rules::WordRules;
use analysis::{Analysis, Kind};
use paradigms::Paradigms;
use user_words::UserWords;

/// Their words do not change, so no dictionary would help.
const UNINFLECTED: [&str; 8] = ["zh", "ja", "vi", "th", "lo", "km", "my", "und"];

/// Those in which a form alone tells its word.
pub(crate) fn settled_languages() -> impl Iterator<Item = &'static str> {
    WITH_SURE_RULES.into_iter().chain(UNINFLECTED)
}

pub(crate) fn gains_from_a_dictionary(language: &str) -> bool {
    settled_languages().all(|own| own != language)
}

/// Those that a form has whatever the corpus says, for looking up a form that the corpus lacks.
pub(super) fn sure_lemmas(form: &str, language: &str) -> Vec<String> {
    let analyses = match (Paradigms::of(language), clitics::of(language)) {
        (Some(paradigms), _) => paradigms.analyses_of(&solid(form), None),
        (_, Some(analyses_of)) => analyses_of(form),
        _ => Vec::new(),
    };
    analyses.into_iter().filter(|own| own.kind <= Kind::Bare).map(|own| own.lemma).collect()
}

/// A spelling with its uses in the corpus.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Form {
    pub(crate) form: String,
    /// With its inflections, as far as the form alone can tell.
    pub(crate) key: String,
    pub(crate) uses: u64,
    pub(crate) capitals: u64,
    pub(crate) lowers: u64,
    /// For a sample of the pages: a page's hash times 256, plus the uses on it.
    pub(crate) pages: Option<Vec<i64>>,
}

/// The spellings that differ only in hyphens and the like.
struct Entry {
    solid: String,
    /// With the commonest spelling.
    total: Form,
}

impl Entry {
    fn has_capital(&self) -> Option<bool> {
        (self.total.capitals != self.total.lowers).then_some(self.total.capitals > self.total.lowers)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lemma {
    pub(crate) form: String,
    pub(crate) key: String,
    /// None leaves it to the uses, as for a language with sure rules.
    pub(crate) label: Option<String>,
    /// Whether the dictionary told it.
    pub(crate) is_listed: bool,
    /// What one of the user's lists says of its word.
    pub(crate) ruling: Option<Ruling>,
}

/// One for each of a language's forms, but for the user's kept words, which nothing is folded into.
pub(crate) fn of_forms(
    language: &str,
    forms: Vec<Form>,
    dictionary: Option<&Dictionary>,
    words: &WordRules,
) -> Vec<Lemma> {
    let user = UserWords::new(words, language);
    let forms = user.among(forms, language);
    let (entries, places) = entries_of(&forms);
    let is_open = |entry: &Entry| is_inflected(&entry.total.form) && entry.solid.starts_with(char::is_alphabetic);
    let allowed = |entry: &Entry, mut analyses: Vec<Analysis>| {
        analyses.retain(|own| is_open(entry) && (own.lemma == entry.solid || !user.kept.contains(&own.lemma)));
        analyses
    };
    let paradigms = Paradigms::of(language);
    let mut labels: Vec<Option<String>> = vec![None; entries.len()];
    if let Some(dictionary) = dictionary {
        let analyses = entries.iter().map(|entry| allowed(entry, dictionary.analyses(entry, paradigms)));
        labels = cover::by_dictionary(&entries, analyses.collect());
    }
    let listed = Vec::from_iter(labels.iter().map(Option::is_some));
    if gains_from_a_dictionary(language) {
        let analyses = match (paradigms, clitics::of(language)) {
            (Some(paradigms), _) => cover::shared(&entries, |entry| paradigms.analyses(entry)),
            (_, Some(analyses_of)) => entries.iter().map(|entry| analyses_of(&entry.solid)).collect(),
            _ => endings::analyses(&entries, has_stemmer(language)),
        };
        let analyses = entries.iter().zip(analyses).map(|(entry, own)| allowed(entry, own));
        cover::by_corpus(&entries, analyses.collect(), &mut labels);
    }
    let lemma = |(Form { form, key, .. }, place): (Form, usize)| {
        let key = match &labels[place] {
            Some(label) => solid(label).into_owned(),
            None if has_sure_rules(language) => key,
            None => entries[place].solid.clone(),
        };
        Lemma { form, key, label: labels[place].clone(), is_listed: listed[place], ruling: None }
    };
    let mut lemmas = Vec::from_iter(forms.into_iter().zip(places).map(lemma));
    user.rule(&mut lemmas);
    lemmas
}

/// Sorted, and each form's place among them.
fn entries_of(forms: &[Form]) -> (Vec<Entry>, Vec<usize>) {
    let mut spellings = BTreeMap::<String, Vec<usize>>::new();
    for (place, form) in forms.iter().enumerate() {
        spellings.entry(solid(&form.form.to_lowercase()).into_owned()).or_default().push(place);
    }
    let (mut entries, mut places) = (Vec::new(), vec![0; forms.len()]);
    for (solid, mut own) in spellings {
        own.sort_by_key(|&place| (std::cmp::Reverse(forms[place].uses), &forms[place].form));
        let mut total = forms[own[0]].clone();
        for other in own[1..].iter().map(|&place| &forms[place]) {
            total.uses += other.uses;
            total.capitals += other.capitals;
            total.lowers += other.lowers;
            total.pages.get_or_insert_default().extend(other.pages.iter().flatten());
        }
        total.form = total.form.to_lowercase();
        own.iter().for_each(|&place| places[place] = entries.len());
        entries.push(Entry { solid, total });
    }
    (entries, places)
}

#[cfg(test)]
mod tests;
