//! The user's lists and dictionaries that the store remembers, and its copies of dictionaries.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow};
use object_store::path::Path;
use serde::{Deserialize, Serialize};

use super::{Flaw, Store, layout};

/// As a flag, a job file or the store gives them. An empty one is not given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Corrections {
    pub(crate) stop_words: BTreeSet<String>,
    pub(crate) keep_words: BTreeSet<String>,
    pub(crate) aliases: BTreeMap<String, String>,
    pub(crate) ban_pairs: BTreeSet<(String, String)>,
    /// By language.
    pub(crate) dictionaries: BTreeMap<String, StoredDictionary>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StoredDictionary {
    /// Of the user's file.
    pub(crate) name: String,
    pub(crate) digest: String,
}

impl StoredDictionary {
    pub(crate) fn digest_of(text: &[u8]) -> String {
        format!("{:032x}", xxhash_rust::xxh3::xxh3_128(text))
    }

    pub(crate) fn path(&self) -> Path {
        Path::from_iter([layout::DICTIONARIES, &format!("{}.json.zst", self.digest)])
    }
}

impl Corrections {
    /// Each of these lists, or else the other's. A dictionary takes the place of the one for its language.
    pub(crate) fn over(self, other: Self) -> Self {
        fn or<T: Default + PartialEq>(own: T, other: T) -> T {
            if own == T::default() { other } else { own }
        }
        Self {
            stop_words: or(self.stop_words, other.stop_words),
            keep_words: or(self.keep_words, other.keep_words),
            aliases: or(self.aliases, other.aliases),
            ban_pairs: or(self.ban_pairs, other.ban_pairs),
            dictionaries: other.dictionaries.into_iter().chain(self.dictionaries).collect(),
        }
    }

    /// As in `stop_words=12 dictionary=de:de_DE.dic`.
    pub(crate) fn summary(&self) -> Vec<String> {
        let sizes = [
            ("stop_words", self.stop_words.len()),
            ("keep_words", self.keep_words.len()),
            ("aliases", self.aliases.len()),
            ("ban_pairs", self.ban_pairs.len()),
        ];
        let lists = sizes.into_iter().filter(|(_, size)| *size > 0).map(|(name, size)| format!("{name}={size}"));
        lists
            .chain(self.dictionaries.iter().map(|(language, own)| format!("dictionary={language}:{}", own.name)))
            .collect()
    }
}

impl Store {
    pub(crate) async fn corrections(&self) -> Result<Corrections> {
        Ok(self.read_json(&layout::corrections()).await?.unwrap_or_default())
    }

    pub(crate) async fn save_corrections(&self, corrections: &Corrections) -> Result<()> {
        self.write_json(&layout::corrections(), corrections).await
    }

    pub(crate) async fn save_dictionary(&self, dictionary: &StoredDictionary, json: &[u8]) -> Result<()> {
        if self.dictionary_text(dictionary).await?.is_err() {
            self.put(&dictionary.path(), zstd::encode_all(json, 0)?.into()).await?;
        }
        Ok(())
    }

    /// Its name is its checksum.
    pub(crate) async fn dictionary_text(&self, dictionary: &StoredDictionary) -> Result<Result<Vec<u8>, Flaw>> {
        let Some(bytes) = self.get(&dictionary.path()).await? else { return Ok(Err(Flaw::Missing)) };
        let text = zstd::decode_all(&bytes[..]).ok();
        Ok(text.filter(|text| StoredDictionary::digest_of(text) == dictionary.digest).ok_or(Flaw::Altered))
    }

    pub(crate) async fn dictionary<T: serde::de::DeserializeOwned>(&self, dictionary: &StoredDictionary) -> Result<T> {
        let (address, name) = (self.address(&dictionary.path()), &dictionary.name);
        let lost = |flaw| anyhow!("{address}, the store's copy of {name}, {flaw}. Pass --dictionary again");
        Ok(serde_json::from_slice(&self.dictionary_text(dictionary).await?.map_err(lost)?)?)
    }
}
