//! A user's dictionary of one language: Hunspell's, or a table of forms and lemmas.

use rustc_hash::FxHashMap;

use super::Entry;
use super::analysis::Analysis;
use super::hunspell::Hunspell;
use super::paradigms::Paradigms;
use super::readings::{self, Reading};
use crate::text::spelling::{fold, solid};

/// Their compounds are single words, too many to list, which inflect as their last part does.
const COMPOUNDING: [&str; 9] = ["de", "nl", "sv", "da", "no", "nb", "nn", "fi", "hu"];
const SHORTEST_PART: usize = 4;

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
                let reading = Reading::sure(folded(lemma), lemma.starts_with(char::is_uppercase));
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
        let mut found = self.lemmas(form, has_capital, paradigms);
        let mut cuts =
            Vec::from_iter(entry.total.form.rfind('-').map(|at| form.len() - solid(&entry.total.form[at..]).len()));
        if COMPOUNDING.contains(&self.language.as_str()) {
            let starts = Vec::from_iter(form.char_indices().map(|(at, _)| at));
            cuts.extend(starts.get(SHORTEST_PART - 1..=starts.len().saturating_sub(SHORTEST_PART)).unwrap_or_default());
        }
        for (head, last) in cuts.into_iter().filter_map(|at| form.split_at_checked(at)) {
            if found.is_empty() {
                let with_head = |own: Analysis| Analysis { lemma: format!("{head}{}", own.lemma), ..own };
                found.extend(self.lemmas(last, has_capital, paradigms).into_iter().map(with_head));
            }
        }
        found
    }

    fn lemmas(&self, form: &str, has_capital: Option<bool>, paradigms: Option<&Paradigms>) -> Vec<Analysis> {
        let mut found = match (&self.source, paradigms) {
            (Source::Table(table), _) => table.get(form).cloned().unwrap_or_default(),
            (Source::Hunspell(hunspell), None) => readings::plain(hunspell, form),
            (Source::Hunspell(hunspell), Some(paradigms)) => {
                readings::with_paradigms(hunspell, paradigms, &self.language, form, has_capital)
            }
        };
        let is_like = |own: &Reading| has_capital.is_none_or(|wanted| wanted == own.has_capital);
        if found.iter().any(is_like) {
            found.retain(is_like);
        }
        // A German noun and a verb may be spelt alike, and their other forms are no evidence for each other.
        let analysis = |Reading { lemma, has_capital, kind }| Analysis {
            lemma,
            paradigm: usize::from(has_capital && self.language == "de"),
            kind,
        };
        found.into_iter().map(analysis).collect()
    }
}
