//! The options of `extract`, which every job that extracts has too.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::word_lists::{Aliases, Pairs, Words};
use crate::base::error::wrong_call;
use crate::parse::dictionary_file::DictionaryText;
use crate::stages::extract::settings::{ExtractRequest, Remembered};
use crate::store::manifest::ExtractSettings;
use crate::store::{Corrections, StoredDictionary};
use crate::text::language_code;

#[derive(Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ExtractOptions {
    /// Keywords to keep for each document; one of over 16,000 words gets more [default: 100]
    #[arg(long, value_name = "N")]
    keywords: Option<NonZeroU32>,
    /// Words and phrases to leave out, one per line
    #[arg(long, value_name = "FILE")]
    stop_words: Option<Words>,
    /// Words and phrases to keep as they are written, one per line
    #[arg(long, value_name = "FILE")]
    keep_words: Option<Words>,
    /// Lines of `alias,word`: the alias counts as the word
    #[arg(long, value_name = "FILE")]
    aliases: Option<Aliases>,
    /// Lines of `word,word`: neither is listed as related to the other
    #[arg(long, value_name = "FILE")]
    ban_pairs: Option<Pairs>,
    /// Take a language's lemmas from a Hunspell .dic file, or from lines of `form,lemma`
    #[arg(long = "dictionary", value_name = "LANGUAGE=PATH", value_parser = language_and_path)]
    #[serde(rename = "dictionary", alias = "dictionaries", deserialize_with = "table_of_paths")]
    dictionaries: Vec<(String, PathBuf)>,
    /// Keep each inflection a word of its own
    #[arg(long, conflicts_with = "dictionaries")]
    no_folding: bool,
    /// Keep these lists and dictionaries in the store, for every later run
    #[arg(long)]
    remember: bool,
    /// Drop what the store remembers
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[serde(skip)]
    clear: Vec<Remembered>,
    /// Do not learn each site's templates; find each page's content from that page alone
    #[arg(long)]
    no_templates: bool,
}

fn language_and_path(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (language, path) =
        text.split_once('=').ok_or("name the language first, as in de=/usr/share/hunspell/de_DE.dic")?;
    // The shell expands `~` only at the start of a word.
    let home = path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    Ok((language.to_owned(), home.unwrap_or_else(|| path.into())))
}

fn table_of_paths<'de, D: serde::Deserializer<'de>>(value: D) -> Result<Vec<(String, PathBuf)>, D::Error> {
    let advice = |_| serde::de::Error::custom("write a table of languages and paths, like { de = \"de_DE.dic\" }");
    BTreeMap::deserialize(value).map(Vec::from_iter).map_err(advice)
}

impl ExtractOptions {
    pub(super) fn make_relative_to(&mut self, folder: &Path) {
        [&mut self.stop_words, &mut self.keep_words].into_iter().flatten().for_each(|own| own.make_relative_to(folder));
        self.aliases.iter_mut().for_each(|own| own.make_relative_to(folder));
        self.ban_pairs.iter_mut().for_each(|own| own.make_relative_to(folder));
        self.dictionaries.iter_mut().for_each(|(_, path)| *path = folder.join(&path));
    }

    pub(crate) fn over(self, job: Self) -> Result<ExtractRequest> {
        let mut paths = by_language(job.dictionaries)?;
        let no_folding = self.no_folding || (job.no_folding && self.dictionaries.is_empty());
        paths.extend(by_language(self.dictionaries)?);
        let (mut dictionaries, mut dictionary_texts) = (BTreeMap::new(), Vec::new());
        for (language, path) in paths {
            let text = serde_json::to_vec(&DictionaryText::read(&path)?)?;
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            dictionaries
                .insert(language.to_owned(), StoredDictionary { name, digest: StoredDictionary::digest_of(&text) });
            dictionary_texts.push(text);
        }
        let given = Corrections {
            stop_words: self.stop_words.or(job.stop_words).map(Words::load).transpose()?.unwrap_or_default(),
            keep_words: self.keep_words.or(job.keep_words).map(Words::load).transpose()?.unwrap_or_default(),
            aliases: self.aliases.or(job.aliases).map(Aliases::load).transpose()?.unwrap_or_default(),
            ban_pairs: self.ban_pairs.or(job.ban_pairs).map(Pairs::load).transpose()?.unwrap_or_default(),
            dictionaries,
        };
        let remember = self.remember || job.remember;
        if remember && given == Corrections::default() {
            return Err(wrong_call(
                "--remember has nothing to keep. Pass --stop-words, --keep-words, --aliases, --ban-pairs or --dictionary with it",
            ));
        }
        Ok(ExtractRequest {
            keywords: self.keywords.or(job.keywords).map_or(ExtractSettings::default().keywords, NonZeroU32::get),
            no_templates: self.no_templates || job.no_templates,
            no_folding,
            given,
            dictionary_texts,
            remember,
            clear: self.clear,
        })
    }
}

fn by_language(dictionaries: Vec<(String, PathBuf)>) -> Result<BTreeMap<&'static str, PathBuf>> {
    let mut paths = BTreeMap::new();
    for (typed, path) in dictionaries {
        let unknown =
            || wrong_call(format!("`{typed}` is no language's code; write one of two letters, such as de or ru"));
        if paths.insert(language_code(&typed).ok_or_else(unknown)?, path).is_some() {
            return Err(wrong_call(format!("there are two dictionaries for `{typed}`; give one for each language")));
        }
    }
    Ok(paths)
}
