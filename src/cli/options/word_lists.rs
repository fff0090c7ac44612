//! The user's word lists, from files or written out in the job file.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Result;
use serde::Deserialize;

use crate::base::error::wrong_call;
use crate::parse::{pair_file, user_file};
use crate::text::{clean, fold};

#[derive(Clone, Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a file's path, or the words themselves: a list, a table for aliases, or a list of pairs"
)]
pub(crate) enum Listed<T> {
    File(PathBuf),
    Inline(T),
}

pub(super) type Words = Listed<BTreeSet<String>>;
pub(super) type Aliases = Listed<BTreeMap<String, String>>;
pub(super) type Pairs = Listed<BTreeSet<(String, String)>>;

impl<T> FromStr for Listed<T> {
    type Err = Infallible;

    fn from_str(path: &str) -> Result<Self, Infallible> {
        Ok(Self::File(path.into()))
    }
}

impl<T> Listed<T> {
    pub(super) fn make_relative_to(&mut self, folder: &Path) {
        if let Self::File(path) = self {
            *path = folder.join(&path);
        }
    }
}

impl Words {
    pub(super) fn load(self) -> Result<BTreeSet<String>> {
        Ok(match self {
            Self::File(path) => user_file::words(&path)?.into_iter().collect(),
            Self::Inline(words) => words.iter().map(|word| clean(word)).collect(),
        })
    }
}

impl Aliases {
    pub(super) fn load(self) -> Result<BTreeMap<String, String>> {
        let pairs = match self {
            Self::Inline(aliases) => aliases.into_iter().collect(),
            Self::File(path) => pairs_in(&path)?,
        };
        let mut meanings = BTreeMap::new();
        for (alias, word) in &pairs {
            if let Some(other) = meanings.insert(fold(alias, None), word).filter(|other| *other != word) {
                return Err(wrong_call(format!("`{alias}` is an alias of both `{other}` and `{word}`; remove one")));
            }
        }
        for (alias, word) in &pairs {
            if let Some(next) = meanings.get(&fold(word, None)).filter(|next| fold(next, None) != fold(word, None)) {
                let problem = format!("`{alias}` is an alias of `{word}`, which is itself an alias of `{next}`");
                return Err(wrong_call(format!("{problem}; give both the same word")));
            }
        }
        Ok(pairs.iter().map(|(alias, word)| (clean(alias), clean(word))).collect())
    }
}

impl Pairs {
    pub(super) fn load(self) -> Result<BTreeSet<(String, String)>> {
        let pairs = match self {
            Self::Inline(pairs) => Vec::from_iter(pairs),
            Self::File(path) => {
                let rows = pair_file::read(&path, "pair file")?.rows;
                rows.into_iter().map(|(_, cells)| (cells[0].clone(), cells[1].clone())).collect()
            }
        };
        Ok(pairs.iter().map(|(one, other)| (clean(one), clean(other))).collect())
    }
}

fn pairs_in(path: &Path) -> Result<Vec<(String, String)>> {
    let rows = pair_file::read(path, "alias file")?.rows;
    let pair = |(line, cells): (usize, Vec<String>)| match &cells[..] {
        [alias, word, rest @ ..] if rest.iter().all(String::is_empty) => Ok((alias.clone(), word.clone())),
        _ => Err(wrong_call(format!("{}, line {line}: write one alias and its word on each line", path.display()))),
    };
    rows.into_iter().map(pair).collect()
}
