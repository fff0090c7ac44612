//! The words that `--around`, `--community` and `--top` choose.

use anyhow::{Result, bail};
use datafusion::common::ScalarValue;
use serde::{Deserialize, Serialize};

use super::communities::{self, Community};
use super::lookup::Lookup;
use crate::engine::{self, Table, sql_file};
use crate::error::wrong_call;
use crate::settings::{Focus, Measure};

/// With fewer words, a community does not show what it is about.
const WORDS_PER_COMMUNITY: usize = 8;
const LEAST_COMMUNITIES: usize = 6;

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
        (Subject::Word, sql_file!("ask/words_around"))
    } else {
        let community = match &focus.community {
            Some(typed) => Some(community(lookup, typed).await?),
            None => None,
        };
        parameters.push(("community", community.as_ref().map_or(0, |own| i64::from(own.community)).into()));
        parameters.push(("communities", ((size / WORDS_PER_COMMUNITY).max(LEAST_COMMUNITIES) as i64).into()));
        let subject = community.map_or(Subject::Graph, Subject::Community);
        if by_weight || lookup.snapshot.counts_only {
            (subject, sql_file!("ask/common_words"))
        } else {
            lookup.catalog.add(Table::Related).await?;
            (subject, sql_file!("ask/central_words"))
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
