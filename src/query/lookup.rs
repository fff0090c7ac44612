//! Finds the graph's word for what somebody typed.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, anyhow};
use arrow::array::RecordBatch;
use datafusion::prelude::DataFrame;
use serde::{Deserialize, Serialize};

use super::absence;
use crate::base::error::{NotFound, wrong_call};
use crate::base::report;
use crate::engine::{self, Engine, sql_file, strings};
use crate::store::manifest::Snapshot;
use crate::tables::{Catalog, Table};
use crate::text::Speller;

/// Looking for near spellings reads the whole vocabulary, and nobody reads more warnings than this.
const MAX_WARNINGS: usize = 10;

/// Two words, as `edges` orders them.
pub(crate) type Pair = [String; 2];

pub(crate) fn in_order(a: String, b: String) -> Pair {
    if a <= b { [a, b] } else { [b, a] }
}

/// The first two of these words, the next two, and so on; none where a word is unknown.
pub(crate) fn pairs_of(words: &[Option<String>]) -> Vec<Option<Pair>> {
    words.chunks_exact(2).map(|pair| Some(in_order(pair[0].clone()?, pair[1].clone()?))).collect()
}

pub(crate) fn distinct_pair(a: String, b: String) -> Result<Pair> {
    if a == b { Err(one_word(&a)) } else { Ok(in_order(a, b)) }
}

/// The error for a pair of a word with itself.
pub(super) fn one_word(word: &str) -> anyhow::Error {
    wrong_call(format!("both are the word `{word}`; give two different words"))
}

/// Adds `asked`, with `source` and `target`.
pub(super) fn add_asked(engine: &Engine, pairs: &BTreeSet<Pair>) -> Result<()> {
    let end = |end: usize| strings(pairs.iter().map(|pair| &pair[end]));
    engine.add_batch("asked", RecordBatch::try_from_iter([("source", end(0)), ("target", end(1))])?)
}

/// The counts and the score of a pair, whether or not it is an edge.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Edge {
    pub(crate) source: String,
    pub(crate) target: String,
    pub(crate) page_count: Option<u64>,
    pub(crate) link_count: Option<u64>,
    pub(crate) passage_count: Option<u64>,
    pub(crate) similarity: f64,
    pub(crate) score: f64,
    #[serde(skip_serializing)]
    pub(crate) is_edge: bool,
}

#[derive(Deserialize)]
struct Spelling {
    spelling: String,
    word: String,
}

pub(crate) struct Lookup<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) catalog: Catalog<'a>,
    pub(crate) snapshot: Snapshot,
}

impl<'a> Lookup<'a> {
    pub(crate) async fn open(engine: &'a Engine, snapshot: Option<&'a str>) -> Result<Self> {
        let mut catalog = Catalog::new(engine, snapshot);
        Ok(Self { engine, snapshot: catalog.snapshot().await?, catalog })
    }

    /// The engine has no other snapshot's tables.
    pub(crate) fn of(engine: &'a Engine, snapshot: &'a Snapshot) -> Self {
        Self { engine, catalog: Catalog::of_snapshot(engine, snapshot), snapshot: snapshot.clone() }
    }

    pub(crate) async fn speller(&self) -> Result<Speller> {
        let extraction = self.engine.store().extraction(&self.snapshot.extraction).await?;
        Ok(Speller::new(extraction.word_rules(), self.snapshot.language.as_deref()))
    }

    /// The word for each of these, if the graph has it in any spelling or inflection.
    pub(crate) async fn words(&mut self, typed: &[&str]) -> Result<Vec<Option<String>>> {
        let speller = self.speller().await?;
        let tried: Vec<_> = typed.iter().map(|typed| speller.spellings(typed)).collect();
        self.add_rows(Table::Spellings, "spelling", tried.iter().flatten(), "found").await?;
        let found: Vec<Spelling> = engine::rows(self.engine.context().table("found").await?).await?;
        let words: HashMap<String, String> = found.into_iter().map(|row| (row.spelling, row.word)).collect();
        Ok(tried.iter().map(|spellings| spellings.iter().find_map(|spelling| words.get(spelling)).cloned()).collect())
    }

    /// The other spellings that lead to each of these words, in order.
    pub(crate) async fn forms(&mut self, words: impl Iterator<Item = &String>) -> Result<HashMap<String, Vec<String>>> {
        self.add_rows(Table::Spellings, "word", words, "found").await?;
        let mut found: Vec<Spelling> = engine::rows(self.engine.context().table("found").await?).await?;
        found.sort_by(|a, b| a.spelling.cmp(&b.spelling));
        let mut forms = HashMap::<String, Vec<String>>::new();
        for Spelling { spelling, word } in found.into_iter().filter(|own| own.spelling != own.word) {
            forms.entry(word).or_default().push(spelling);
        }
        Ok(forms)
    }

    /// Adds a view of a table's rows that have one of these values.
    pub(crate) async fn add_rows(
        &mut self,
        table: Table,
        column: &str,
        values: impl Iterator<Item = &String>,
        name: &str,
    ) -> Result<()> {
        self.catalog.add(table).await?;
        self.engine.add_matching(name, table.name(), column, values).await
    }

    pub(crate) async fn edge(&mut self, pair: &Pair) -> Result<Edge> {
        engine::only_row(self.pairs(&[pair.clone()].into()).await?).await
    }

    /// For each of `pairs_of` these words.
    pub(crate) async fn edges_between(&mut self, words: &[Option<String>]) -> Result<Vec<Option<Edge>>> {
        let pairs = pairs_of(words);
        let edges: Vec<Edge> = engine::rows(self.pairs(&pairs.iter().flatten().cloned().collect()).await?).await?;
        let edges: HashMap<Pair, Edge> =
            edges.into_iter().map(|edge| ([edge.source.clone(), edge.target.clone()], edge)).collect();
        Ok(pairs.iter().map(|pair| edges.get(pair.as_ref()?).cloned()).collect())
    }

    async fn pairs(&mut self, pairs: &BTreeSet<Pair>) -> Result<DataFrame> {
        let end = |end: usize| pairs.iter().map(move |pair| &pair[end]);
        add_asked(self.engine, pairs)?;
        self.add_rows(Table::Edges, "source", end(0), "their_edges").await?;
        self.add_rows(Table::Vectors, "word", end(0).chain(end(1)), "their_vectors").await?;
        let no_edge = (self.snapshot.pruning.min_count == 1).then_some(0_i64);
        self.engine.query(sql_file!("queries/pairs"), &[("no_edge", no_edge.into())]).await
    }

    /// Warns of words that the graph lacks.
    pub(super) async fn warn_of(&mut self, unknown: &[&str]) -> Result<()> {
        self.complaints(&unknown[..unknown.len().min(MAX_WARNINGS)]).await?.iter().for_each(report::warn);
        if unknown.len() > MAX_WARNINGS {
            report::warn(format!("{} of the words are not in the graph", report::number(unknown.len() as u64)));
        }
        Ok(())
    }

    /// The word for what was typed, or an error with near spellings.
    pub(crate) async fn require(&mut self, typed: &str) -> Result<String> {
        match self.words(&[typed]).await?.pop().flatten() {
            Some(word) => Ok(word),
            None => Err(self.unknown(typed).await),
        }
    }

    /// The error for a word that the graph lacks.
    pub(crate) async fn unknown(&mut self, typed: &str) -> anyhow::Error {
        self.complaints(&[typed]).await.map_or_else(|error| error, |own| anyhow!(NotFound(own.concat())))
    }

    async fn complaints(&mut self, unknown: &[&str]) -> Result<Vec<String>> {
        #[derive(Deserialize)]
        struct Known {
            word: String,
        }
        if unknown.is_empty() {
            return Ok(Vec::new());
        }
        self.catalog.add(Table::Words).await?;
        let known: Vec<Known> = engine::rows(self.engine.query(sql_file!("queries/commonest"), &[]).await?).await?;
        let (speller, mut complaints) = (self.speller().await?, Vec::new());
        for typed in unknown {
            let reason = absence::reason(self.engine, &self.snapshot, &speller, typed, unknown.len() == 1).await?;
            complaints.push(absence::complaint(typed, &reason, &speller, known.iter().map(|row| &row.word)));
        }
        Ok(complaints)
    }
}
