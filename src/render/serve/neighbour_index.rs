//! A snapshot's words and their best neighbours, in memory. Planning one query takes as long as a hundred lookups here.

use anyhow::Result;
use arrow::array::AsArray;
use arrow::compute::cast;
use arrow::datatypes::{DataType, Float64Type};
use datafusion::execution::memory_pool::MemoryReservation;
use futures::TryStreamExt;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::engine::{self, Engine, Tuning};
use crate::query::communities::{self, Community};
use crate::query::lookup::Lookup;
use crate::query::selection::Word;
use crate::store::manifest::Snapshot;
use crate::tables::{RELATED_PER_WORD, Table};
use crate::text::{Lexicon, Speller, completions, fold};

/// With its spellings and its neighbours.
const BYTES_PER_WORD: usize = 400 + 16 * RELATED_PER_WORD as usize;

pub(super) struct NeighbourIndex {
    pub(super) snapshot: Snapshot,
    /// The commonest first. A word's place here is its id.
    pub(super) words: Vec<Word>,
    pub(super) communities: Vec<Community>,
    pub(super) lexicon: Lexicon,
    pub(super) speller: Speller,
    /// For each word, ids and scores, the best first.
    neighbours: Vec<Vec<(usize, f64)>>,
    _memory: MemoryReservation,
}

impl NeighbourIndex {
    pub(super) async fn load(job: &Engine, snapshot: Snapshot) -> Result<Self> {
        #[derive(Deserialize)]
        struct Spelling {
            spelling: String,
            word: String,
        }
        let engine = job.fresh(Tuning::Usual);
        let size = snapshot.rows.get(Table::Words.name()).copied().unwrap_or(0) as usize;
        let _memory = engine.reserve("the explorer's words", size * BYTES_PER_WORD)?;
        let mut lookup = Lookup::of(&engine, &snapshot);
        let communities = communities::all(&mut lookup).await?;
        let speller = lookup.speller().await?;
        let mut table = async |table: Table| {
            lookup.catalog.add(table).await?;
            anyhow::Ok(engine.context().table(table.name()).await?)
        };

        let mut words: Vec<Word> = engine::rows(table(Table::Words).await?).await?;
        words.sort_by(|a, b| b.pages.cmp(&a.pages).then_with(|| a.word.cmp(&b.word)));
        let ids: FxHashMap<&str, usize> = words.iter().map(|own| own.word.as_str()).zip(0..).collect();
        let mut lexicon = Lexicon::default();
        let add = |row: Spelling| ids.get(&*row.word).into_iter().for_each(|id| lexicon.add(&row.spelling, *id as i64));
        engine::for_each_row(table(Table::Spellings).await?, add).await?;

        let mut neighbours = vec![Vec::new(); words.len()];
        let mut batches = table(Table::Related).await?.execute_stream().await?;
        while let Some(batch) = batches.try_next().await? {
            let (own, other) =
                (cast(&batch["word"], &DataType::Utf8View)?, cast(&batch["related"], &DataType::Utf8View)?);
            let scores = batch["score"].as_primitive::<Float64Type>().values();
            for ((own, other), score) in own.as_string_view().iter().zip(other.as_string_view()).zip(scores) {
                if let [Some(own), Some(other)] = [own, other].map(|word| ids.get(word?)) {
                    neighbours[*own].push((*other, *score));
                }
            }
        }
        for list in &mut neighbours {
            list.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| words[a.0].word.cmp(&words[b.0].word)));
            list.shrink_to_fit();
        }
        Ok(Self { snapshot: snapshot.clone(), words, communities, lexicon, speller, neighbours, _memory })
    }

    /// The id of the word for what was typed, in any spelling or inflection.
    pub(super) fn find(&self, typed: &str) -> Option<usize> {
        let otherwise = || self.speller.spellings(typed).iter().find_map(|own| self.lexicon.id(own));
        self.lexicon.id(typed).or_else(otherwise).map(|id| id as usize)
    }

    pub(super) fn neighbours(&self, id: usize) -> impl Iterator<Item = (&Word, f64)> {
        self.neighbours[id].iter().map(|&(other, score)| (&self.words[other], score))
    }

    pub(super) fn community(&self, number: Option<u32>) -> Option<&Community> {
        self.communities.iter().find(|own| Some(own.community) == number)
    }

    pub(super) fn members(&self, community: u32) -> impl Iterator<Item = &Word> {
        self.words.iter().filter(move |word| word.community == Some(community))
    }

    /// The word itself, and then its `completions`: each kind commonest first.
    pub(super) fn search(&self, typed: &str, limit: usize) -> Vec<&Word> {
        let (text, own) = (fold(typed, self.snapshot.language.as_deref()), self.find(typed));
        let others = completions(&text, self.words.iter().map(|word| word.word.as_str()), limit);
        let others = others.into_iter().filter(|id| Some(*id) != own);
        own.into_iter().chain(others).take(limit).map(|id| &self.words[id]).collect()
    }

    /// The longer words that begin with this one, the commonest first.
    pub(super) fn beginning_with(&self, id: usize) -> impl Iterator<Item = &Word> {
        let start = &self.words[id].word;
        self.words.iter().filter(move |other| other.word.starts_with(start) && other.word != *start)
    }

    pub(super) fn has_pair(&self, a: &str, b: &str) -> bool {
        self.find(a).zip(self.find(b)).is_some_and(|(a, b)| a != b)
    }
}
