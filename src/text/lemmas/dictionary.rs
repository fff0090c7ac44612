//! A user's dictionary of one language: Hunspell's, or a table of forms and lemmas.

use rustc_hash::FxHashMap;

use super::Entry;
use super::analysis::{Analysis, Kind};
use super::hunspell::{Headword, Hunspell};
use super::paradigms::Paradigms;
use crate::text::spelling::{fold, solid};

/// Their compounds are single words, too many to list, which inflect as their last part does.
const COMPOUNDING: [&str; 9] = ["de", "nl", "sv", "da", "no", "nb", "nn", "fi", "hu"];
const SHORTEST_PART: usize = 4;

/// A lemma, and whether the dictionary has it with a capital.
type Reading = (String, bool);

enum Source {
    Hunspell(Box<Hunspell>),
    /// By form.
    Table(FxHashMap<String, Vec<Reading>>),
}

pub(crate) struct Dictionary {
    language: String,
    source: Source,
}

impl Dictionary {
    pub(crate) fn of_hunspell(words: &str, affixes: &str, language: &str) -> Self {
        Self {
            language: language.to_owned(),
            source: Source::Hunspell(Hunspell::parse(words, affixes, language).into()),
        }
    }

    pub(crate) fn of_table<'a>(rows: impl Iterator<Item = (&'a str, &'a str)>, language: &str) -> Self {
        let (mut table, folded) = (FxHashMap::<_, Vec<_>>::default(), |word| fold(word, Some(language)));
        for (form, lemma) in rows {
            for form in [form, lemma] {
                let reading = (folded(lemma), lemma.starts_with(char::is_uppercase));
                let known = table.entry(solid(&folded(form)).into_owned()).or_default();
                known.extend((!known.contains(&reading)).then_some(reading));
            }
        }
        Self { language: language.to_owned(), source: Source::Table(table) }
    }

    /// How many words or forms it lists.
    pub(crate) fn len(&self) -> usize {
        match &self.source {
            Source::Hunspell(hunspell) => hunspell.len(),
            Source::Table(table) => table.len(),
        }
    }

    pub(super) fn analyses(&self, entry: &Entry, paradigms: Option<&Paradigms>) -> Vec<Analysis> {
        let (form, has_capital) = (entry.solid.as_str(), entry.has_capital());
        let mut lemmas = self.lemmas(form, has_capital, paradigms);
        let mut cuts =
            Vec::from_iter(entry.total.form.rfind('-').map(|at| form.len() - solid(&entry.total.form[at..]).len()));
        if COMPOUNDING.contains(&self.language.as_str()) {
            let starts = Vec::from_iter(form.char_indices().map(|(at, _)| at));
            cuts.extend(starts.get(SHORTEST_PART - 1..=starts.len().saturating_sub(SHORTEST_PART)).unwrap_or_default());
        }
        for (head, last) in cuts.into_iter().filter_map(|at| form.split_at_checked(at)) {
            if lemmas.is_empty() {
                lemmas.extend(self.lemmas(last, has_capital, paradigms).into_iter().map(|own| format!("{head}{own}")));
            }
        }
        lemmas.into_iter().map(|lemma| Analysis { lemma, paradigm: 0, kind: Kind::Sure }).collect()
    }

    fn lemmas(&self, form: &str, has_capital: Option<bool>, paradigms: Option<&Paradigms>) -> Vec<String> {
        let mut found = match &self.source {
            Source::Table(table) => table.get(form).cloned().unwrap_or_default(),
            Source::Hunspell(hunspell) => self.lemmas_in(hunspell, form, has_capital, paradigms),
        };
        let is_like = |(_, own): &Reading| has_capital.is_none_or(|wanted| wanted == *own);
        // In German, a noun is no form of a verb. A table may be all in lower case.
        let is_strict =
            self.language == "de" && has_capital == Some(true) && matches!(self.source, Source::Hunspell(_));
        if is_strict || found.iter().any(is_like) {
            found.retain(is_like);
        }
        found.into_iter().map(|(lemma, _)| lemma).collect()
    }

    /// A spelling dictionary lists irregular forms and participles as words of their own. Our paradigms lead to their lemmas.
    fn lemmas_in(
        &self,
        hunspell: &Hunspell,
        form: &str,
        has_capital: Option<bool>,
        paradigms: Option<&Paradigms>,
    ) -> Vec<Reading> {
        let ours = paradigms.map(|own| own.analyses_of(form, has_capital)).unwrap_or_default();
        let listed = |is_wanted: fn(&Paradigms, &Analysis) -> bool| -> Vec<Reading> {
            let wanted = ours.iter().filter(|own| paradigms.is_some_and(|all| is_wanted(all, own)));
            let entries = wanted.flat_map(|own| {
                hunspell.entries(&own.lemma).filter(|entry| !entry.is_bare() || own.kind == Kind::Sure)
            });
            entries.map(|entry| (entry.lemma.clone(), entry.has_capital)).collect()
        };
        let (bare, mut regular): (Vec<_>, Vec<_>) =
            hunspell.lemmas(form).into_iter().partition(|(_, entry)| entry.is_bare());
        // German has many a plural as an entry too, for the compounds that begin with it.
        let is_plural_of = |(lemma, entry): &(String, &Headword)| {
            entry.has_capital && lemma != form && (form.ends_with('n') || !form.starts_with(lemma))
        };
        if self.language == "de" && regular.iter().any(is_plural_of) {
            regular.retain(|(lemma, entry)| lemma != form || !entry.has_capital);
        }
        let sure = ours.iter().filter(|own| {
            own.kind == Kind::Sure
                && regular.iter().all(|(lemma, entry)| lemma == form || Some(!entry.has_capital) == has_capital)
        });
        let readings =
            |found: &[(String, &Headword)]| found.iter().map(|(lemma, own)| (lemma.clone(), own.has_capital)).collect();
        let choices = [
            listed(Paradigms::is_irregular),
            listed(Paradigms::is_participle),
            sure.map(|own| (own.lemma.clone(), has_capital == Some(true))).collect(),
            readings(&regular),
            readings(&bare),
            listed(|_, _| true),
        ];
        choices.into_iter().find(|lemmas| !lemmas.is_empty()).unwrap_or_default()
    }
}
