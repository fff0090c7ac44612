//! Folds the forms of each language that has no sure rules, or that has a dictionary.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::Result;
use arrow::array::{ArrayRef, BooleanArray, RecordBatch, StringArray};
use datafusion::prelude::{col, lit};
use serde::Deserialize;

use crate::base::report;
use crate::engine::{self, Engine, strings};
use crate::parse::dictionary_file::DictionaryText;
use crate::store::manifest::{ExtractSettings, Extraction};
use crate::text::lemmas::{self, Form, Ruling};
use crate::text::{Keys, language_name};

/// With its readings, and a few pages.
const BYTES_PER_FORM: usize = 1_000;
/// A dictionary of the right language knows far more.
const LEAST_KNOWN_SHARE: f64 = 0.25;

/// For `$settled_languages`.
pub(super) fn settled_languages(settings: &ExtractSettings) -> String {
    Vec::from_iter(lemmas::settled_languages().filter(|own| !settings.dictionaries.contains_key(*own))).join(" ")
}

/// Reads `form_pages`, and gives the rows of `lemmas`.
pub(super) async fn find(engine: &Engine, settings: &ExtractSettings) -> Result<RecordBatch> {
    #[derive(Deserialize)]
    struct Row {
        language: String,
    }
    let _memory = engine.reserve("lemmas", engine.rows_in("open_forms")? as usize * BYTES_PER_FORM)?;
    let mut languages = BTreeSet::new();
    if engine.has("form_pages") {
        let used = engine.context().table("open_forms").await?.select_columns(&["language"])?.distinct()?;
        engine::for_each_row(used, |row: Row| _ = languages.insert(row.language)).await?;
    }
    let mut found = Vec::new();
    for language in &languages {
        let rows = engine.context().table("form_pages").await?.filter(col("language").eq(lit(language)))?;
        let own: Vec<Form> = engine::rows(rows).await?;
        let dictionary = match settings.dictionaries.get(language) {
            Some(stored) => Some(engine.store().dictionary::<DictionaryText>(stored).await?.parse(language)),
            None => None,
        };
        let forms = HashSet::<String>::from_iter(own.iter().map(|own| own.form.clone()));
        let mut lemmas = lemmas::of_forms(language, own, dictionary.as_ref(), &settings.words);
        // The user's words were only there to gather their forms.
        lemmas.retain(|lemma| forms.contains(&lemma.form));
        if let Some(stored) = settings.dictionaries.get(language) {
            let share = lemmas.iter().filter(|lemma| lemma.is_listed).count() as f64 / forms.len() as f64;
            let (name, language) = (&stored.name, language_name(language));
            report::say(format!("{name} knows {:.0}% of the {language} forms", 100.0 * share));
            if share < LEAST_KNOWN_SHARE && dictionary.is_some_and(|own| own.len() > 10_000) {
                report::warn(format!("{name} may be no dictionary of {language}"));
            }
        }
        found.extend(lemmas);
    }
    let labels = StringArray::from_iter(found.iter().map(|lemma| lemma.label.as_deref()));
    let meanings = StringArray::from_iter(found.iter().map(|lemma| match &lemma.ruling {
        Some(Ruling::Alias(word)) => Some(word),
        _ => None,
    }));
    let stopped = BooleanArray::from_iter(found.iter().map(|lemma| Some(lemma.ruling == Some(Ruling::Stop))));
    let columns: [(&str, ArrayRef, bool); 5] = [
        ("form", strings(found.iter().map(|lemma| &lemma.form)), false),
        ("key", strings(found.iter().map(|lemma| &lemma.key)), false),
        ("lemma", Arc::new(labels), true),
        ("alias_of", Arc::new(meanings), true),
        ("is_stopped", Arc::new(stopped), false),
    ];
    Ok(RecordBatch::try_from_iter_with_nullable(columns)?)
}

/// The languages of a fifth of the documents or more that a dictionary would help.
pub(super) fn lacking_a_dictionary(extraction: &Extraction) -> Vec<String> {
    let ExtractSettings { dictionaries, words, .. } = &extraction.settings;
    let is_lacking = |(language, documents): &(&String, &u64)| {
        lemmas::gains_from_a_dictionary(language)
            && !dictionaries.contains_key(*language)
            && 5 * **documents >= extraction.sizes.documents
    };
    let lacking = extraction.languages.iter().filter(is_lacking).filter(|_| words.keys == Keys::Folded);
    lacking.map(|(language, _)| language.clone()).collect()
}
