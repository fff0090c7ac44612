//! A question as named parameters, which is how SQL and the explorer put it.

use std::collections::BTreeMap;
use std::str::FromStr;

use anyhow::Result;

use super::settings::*;
use crate::base::error::wrong_call;
use crate::base::paging::Paging;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Frequency,
    Concordance,
    Collocates,
    Keyness,
}

impl Kind {
    pub(crate) const ALL: [Self; 4] = [Self::Frequency, Self::Concordance, Self::Collocates, Self::Keyness];

    pub(crate) fn name(self) -> &'static str {
        ["frequency", "concordance", "collocates", "keyness"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|own| own.name().eq_ignore_ascii_case(name))
    }

    /// Besides its words, `n` and `page`.
    pub(crate) fn parameters(self) -> &'static [&'static str] {
        match self {
            Self::Frequency => &["where", "by", "exact", "match_case", "content_words"],
            Self::Concordance => {
                &["where", "exact", "match_case", "near", "window", "side", "sort", "sample", "seed", "width"]
            }
            Self::Collocates => {
                &["where", "exact", "match_case", "window", "side", "min_count", "sort", "content_words"]
            }
            Self::Keyness => &["where", "against", "min_significance", "sort", "content_words"],
        }
    }

    /// `usual_rows` stands for an `n` that is not given.
    pub(crate) fn question(
        self,
        words: Vec<String>,
        parameters: &BTreeMap<String, String>,
        usual_rows: Option<usize>,
    ) -> Result<Question> {
        let given = Given(parameters);
        let paging =
            Paging { size: given.number("n")?.or(usual_rows), page: given.number("page")?.unwrap_or(1).max(1) };
        let (filter, content_words) = (given.text("where"), given.switch("content_words")?);
        let matching = Matching::new(given.switch("exact")?, given.switch("match_case")?);
        let window = Window { words: given.number("window")?.unwrap_or(USUAL_WINDOW), side: given.choice("side")? };
        let only_word = || match &words[..] {
            [word] => Ok(word.clone()),
            _ => Err(wrong_call(format!("{} takes one `word`, which may be a phrase", self.name()))),
        };
        Ok(match self {
            Self::Frequency => {
                let by = given.text("by").map(|by| by.parse()).transpose().map_err(wrong_call)?;
                Question::Frequency(FrequencySettings { words, matching, filter, by, content_words, paging })
            }
            Self::Concordance => Question::Concordance(ConcordanceSettings {
                word: only_word()?,
                matching,
                filter,
                near: given.text("near"),
                window,
                sort: given.choice("sort")?,
                sample: given.number("sample")?,
                seed: given.number("seed")?.unwrap_or(0),
                width: given.number("width")?.unwrap_or(USUAL_WIDTH),
                paging,
            }),
            Self::Collocates => Question::Collocates(CollocateSettings {
                word: only_word()?,
                matching,
                filter,
                window,
                min_count: given.number("min_count")?.unwrap_or(1),
                sort: given.choice("sort")?,
                content_words,
                paging,
            }),
            Self::Keyness => Question::Keyness(KeynessSettings {
                filter: filter.ok_or_else(|| wrong_call("keyness takes a `where` that selects the first part"))?,
                against: given.text("against"),
                min_significance: given.number("min_significance")?,
                sort: given.choice("sort")?,
                content_words,
                paging,
            }),
        })
    }
}

struct Given<'a>(&'a BTreeMap<String, String>);

impl Given<'_> {
    fn text(&self, name: &str) -> Option<String> {
        self.0.get(name).map(|text| text.trim().to_owned())
    }

    fn number<T: FromStr + PartialOrd + Default>(&self, name: &str) -> Result<Option<T>> {
        let wrong = || wrong_call(format!("`{name}` takes a number from 0 up"));
        self.text(name).map(|text| text.parse().ok().filter(|own| *own >= T::default()).ok_or_else(wrong)).transpose()
    }

    fn switch(&self, name: &str) -> Result<bool> {
        match self.text(name).map(|text| text.to_lowercase()).as_deref() {
            None | Some("false" | "0") => Ok(false),
            Some("true" | "1") => Ok(true),
            _ => Err(wrong_call(format!("`{name}` takes true or false"))),
        }
    }

    fn choice<T: Choice>(&self, name: &str) -> Result<T> {
        let Some(typed) = self.text(name).map(|text| text.to_lowercase().replace('_', "-")) else {
            return Ok(T::ALL[0]);
        };
        T::ALL.iter().copied().find(|own| own.name() == typed).ok_or_else(|| {
            let names = Vec::from_iter(T::ALL.iter().map(|own| own.name()));
            wrong_call(format!("`{name}` takes one of: {}", names.join(", ")))
        })
    }
}
