//! Reads the files of a user's dictionary: Hunspell's `.dic` and `.aff`, or a table of forms and lemmas.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::pair_file;
use crate::base::error::wrong_call;
use crate::text::lemmas::{self, Dictionary};

/// A dictionary as the store keeps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DictionaryText {
    Hunspell {
        words: String,
        affixes: String,
    },
    /// Each form, and then its lemma.
    Table(Vec<(String, String)>),
}

impl DictionaryText {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let extension = path.extension().map(|own| own.to_string_lossy().to_lowercase());
        let is_hunspell = match extension.as_deref() {
            Some("dic" | "aff") => true,
            None => !path.is_file() && path.with_extension("dic").is_file(),
            _ => false,
        };
        if is_hunspell { hunspell(path) } else { table(path) }
    }

    pub(crate) fn parse(&self, language: &str) -> Dictionary {
        match self {
            Self::Hunspell { words, affixes } => Dictionary::of_hunspell(words, affixes, language),
            Self::Table(rows) => Dictionary::of_table(rows.iter().map(|(form, lemma)| (&**form, &**lemma)), language),
        }
    }
}

fn hunspell(path: &Path) -> Result<DictionaryText> {
    let read = |extension: &str| {
        let is_capitals = path.extension().is_some_and(|own| own == "DIC" || own == "AFF");
        let file = path.with_extension(if is_capitals { extension.to_uppercase() } else { extension.to_owned() });
        std::fs::read(&file).map_err(|error| {
            wrong_call(format!(
                "cannot read {}: {error}. A Hunspell dictionary is a .dic and an .aff file of one name, side by side",
                file.display()
            ))
        })
    };
    let (words, affixes) = (read("dic")?, read("aff")?);
    // Without a name, Hunspell itself takes Latin-1.
    let name = lemmas::declared_encoding(&affixes).unwrap_or_else(|| "ISO8859-1".to_owned());
    let encoding = Encoding::for_label(name.trim_start_matches("microsoft-").as_bytes()).ok_or_else(|| {
        wrong_call(format!("{} is in the unknown encoding {name}; convert both files to UTF-8", path.display()))
    })?;
    let [words, affixes] = [words, affixes].map(|bytes| encoding.decode(&bytes).0.into_owned());
    if !words.lines().any(|line| line.starts_with(char::is_alphabetic)) || words.contains('\0') {
        return Err(wrong_call(format!("{} lists no word; is it a Hunspell dictionary?", path.display())));
    }
    Ok(DictionaryText::Hunspell { words, affixes })
}

fn table(path: &Path) -> Result<DictionaryText> {
    let file = pair_file::read_lemmas(path)?;
    let rows = file.rows.into_iter();
    let mut rows =
        Vec::from_iter(rows.map(|(_, mut cells)| (std::mem::take(&mut cells[0]), std::mem::take(&mut cells[1]))));
    // Many published lists have the lemma first, and no header. There are fewer lemmas than forms.
    let (firsts, seconds): (HashSet<_>, HashSet<_>) = rows.iter().map(|(first, second)| (first, second)).unzip();
    if !file.has_header && 5 * firsts.len() < 4 * seconds.len() {
        rows.iter_mut().for_each(|(first, second)| std::mem::swap(first, second));
    }
    Ok(DictionaryText::Table(rows))
}
