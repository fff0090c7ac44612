//! What `extract` is told, and how that combines with what the store remembers.

use anyhow::Result;

use crate::base::report;
use crate::store::manifest::ExtractSettings;
use crate::store::{Corrections, Store};
use crate::text::{Keys, WordRules};

#[derive(Clone, Debug)]
pub(crate) struct ExtractRequest {
    pub(crate) keywords: u32,
    pub(crate) no_templates: bool,
    pub(crate) no_folding: bool,
    pub(crate) given: Corrections,
    /// What the store is to keep of each given dictionary, in their order.
    pub(crate) dictionary_texts: Vec<Vec<u8>>,
    pub(crate) remember: bool,
    pub(crate) clear: Vec<Remembered>,
}

/// What `--clear` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Remembered {
    All,
    StopWords,
    KeepWords,
    Aliases,
    BanPairs,
    Dictionaries,
}

impl Remembered {
    pub(crate) const ALL: [Self; 6] =
        [Self::All, Self::StopWords, Self::KeepWords, Self::Aliases, Self::BanPairs, Self::Dictionaries];

    pub(crate) fn name(self) -> &'static str {
        ["all", "stop-words", "keep-words", "aliases", "ban-pairs", "dictionaries"][self as usize]
    }

    fn clear_from(self, lists: &mut Corrections) {
        match self {
            Self::All => *lists = Corrections::default(),
            Self::StopWords => lists.stop_words.clear(),
            Self::KeepWords => lists.keep_words.clear(),
            Self::Aliases => lists.aliases.clear(),
            Self::BanPairs => lists.ban_pairs.clear(),
            Self::Dictionaries => lists.dictionaries.clear(),
        }
    }
}

impl ExtractRequest {
    /// Also stores what is to be remembered.
    pub(super) async fn settle(&self, store: &Store) -> Result<ExtractSettings> {
        for (dictionary, text) in self.given.dictionaries.values().zip(&self.dictionary_texts) {
            store.save_dictionary(dictionary, text).await?;
        }
        let stored = store.corrections().await?;
        let mut kept = stored.clone();
        self.clear.iter().for_each(|list| list.clear_from(&mut kept));
        let used = self.given.clone().over(kept.clone());
        let kept = if self.remember { &used } else { &kept };
        if *kept != stored {
            store.save_corrections(kept).await?;
            let lists = Some(kept.summary().join(" ")).filter(|lists| !lists.is_empty());
            report::say(format!("The store now remembers {}", lists.as_deref().unwrap_or("no list and no dictionary")));
        }
        let Corrections { stop_words: stop, keep_words: keep, aliases, ban_pairs, mut dictionaries } = used;
        dictionaries.retain(|_, _| !self.no_folding);
        let words =
            WordRules { stop, keep, aliases, keys: if self.no_folding { Keys::Unfolded } else { Keys::Folded } };
        Ok(ExtractSettings { keywords: self.keywords, no_templates: self.no_templates, words, dictionaries, ban_pairs })
    }
}
