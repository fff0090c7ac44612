//! The words that `--around`, `--community` and `--top` choose.

use std::num::NonZeroU32;

use anyhow::{Result, bail};
use datafusion::common::ScalarValue;
use serde::{Deserialize, Serialize};

use super::communities::{self, Community};
use super::lookup::Lookup;
use crate::base::error::wrong_call;
use crate::engine::{self, sql_file};
use crate::tables::Table;

/// With fewer words, a community does not show what it is about.
const WORDS_PER_COMMUNITY: usize = 8;
const LEAST_COMMUNITIES: usize = 6;
const WORDS_IN_AN_OVERVIEW: usize = 100;
const WORDS_IN_A_COMMUNITY: usize = 70;
const WORDS_AROUND: usize = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Measure {
    #[default]
    Score,
    Weight,
}

/// Which words to show.
#[derive(Clone, Debug, Default)]
pub(crate) struct Focus {
    pub(crate) around: Option<String>,
    pub(crate) community: Option<String>,
    pub(crate) top: Option<NonZeroU32>,
    pub(crate) by: Measure,
}

impl Focus {
    pub(crate) fn size(&self) -> usize {
        let usual = match self {
            Self { around: Some(_), .. } => WORDS_AROUND,
            Self { community: Some(_), .. } => WORDS_IN_A_COMMUNITY,
            _ => WORDS_IN_AN_OVERVIEW,
        };
        self.top.map_or(usual, |top| top.get() as usize)
    }

    pub(crate) fn is_given(&self) -> bool {
        self.around.is_some() || self.community.is_some() || self.top.is_some()
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Word {
    pub(crate) word: String,
    pub(crate) pages: u64,
    pub(crate) community: Option<u32>,
}

pub(crate) enum Subject {
    Graph,
    Community(Community),
    /// The selection's first word.
    Word,
}

pub(crate) struct Selection {
    pub(crate) subject: Subject,
    /// The most important first.
    pub(crate) words: Vec<Word>,
}

pub(crate) async fn select(lookup: &mut Lookup<'_>, focus: &Focus, size: usize) -> Result<Selection> {
    let by_weight = focus.by == Measure::Weight;
    let mut parameters: Vec<(&str, ScalarValue)> = vec![("limit", (size as i64).into())];
    lookup.catalog.add(Table::Words).await?;
    let (subject, file) = if let Some(typed) = &focus.around {
        parameters.extend([("word", lookup.require(typed).await?.into()), ("by_weight", by_weight.into())]);
        lookup.catalog.add(Table::Edges).await?;
        (Subject::Word, sql_file!("queries/words_around"))
    } else {
        let community = match &focus.community {
            Some(typed) => Some(community(lookup, typed).await?),
            None => None,
        };
        parameters.push(("community", community.as_ref().map_or(0, |own| i64::from(own.community)).into()));
        parameters.push(("communities", ((size / WORDS_PER_COMMUNITY).max(LEAST_COMMUNITIES) as i64).into()));
        let subject = community.map_or(Subject::Graph, Subject::Community);
        if by_weight || lookup.snapshot.counts_only {
            (subject, sql_file!("queries/common_words"))
        } else {
            lookup.catalog.add(Table::Related).await?;
            (subject, sql_file!("queries/central_words"))
        }
    };
    Ok(Selection { subject, words: engine::rows(lookup.engine.query(file, &parameters).await?).await? })
}

/// Those of these words that the graph has.
pub(crate) async fn describe(lookup: &mut Lookup<'_>, words: impl Iterator<Item = &String>) -> Result<Vec<Word>> {
    lookup.add_rows(Table::Words, "word", words, "described").await?;
    engine::rows(lookup.engine.context().table("described").await?).await
}

async fn community(lookup: &mut Lookup<'_>, typed: &str) -> Result<Community> {
    lookup.catalog.add(Table::Communities).await?;
    let number = match typed.trim().parse() {
        Ok(number) => number,
        Err(_) => {
            let word = [lookup.require(typed).await?];
            match describe(lookup, word.iter()).await?.pop().and_then(|word| word.community) {
                Some(number) => number,
                None => bail!("`{typed}` has no neighbours, so it is in no community. Choose another word"),
            }
        }
    };
    let all = communities::all(lookup).await?;
    let problem = format!("there is no community {number}; `wordloom communities` lists the {}", all.len());
    all.into_iter().find(|own| own.community == number).ok_or_else(|| wrong_call(problem))
}
