//! Finds the graph's word for what somebody typed.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail};
use arrow::array::RecordBatch;
use datafusion::prelude::{DataFrame, col, lit};
use serde::Deserialize;

use crate::engine::{self, Catalog, Engine, Table, sql_file, strings};
use crate::report;
use crate::store::Snapshot;
use crate::text::{did_you_mean, fold, form_and_key};

/// Looking for near spellings reads the whole vocabulary, and nobody reads more warnings than this.
const MAX_WARNINGS: usize = 10;

pub(super) struct Lookup<'a> {
    pub(super) engine: &'a Engine,
    pub(super) catalog: Catalog<'a>,
    pub(super) snapshot: Snapshot,
}

impl<'a> Lookup<'a> {
    pub(super) async fn open(engine: &'a Engine, snapshot: Option<&'a str>) -> Result<Self> {
        let mut catalog = Catalog::new(engine, snapshot);
        Ok(Self { engine, snapshot: catalog.snapshot().await?, catalog })
    }

    /// The word for each of these, if the graph has it in any spelling or inflection.
    pub(super) async fn words(&mut self, typed: &[&str]) -> Result<Vec<Option<String>>> {
        #[derive(Deserialize)]
        struct Spelling {
            spelling: String,
            word: String,
        }
        let language = self.snapshot.language.clone();
        let spellings = |typed: &&str| {
            let ((form, key), (_, usual_key)) = (form_and_key(typed, language.as_deref()), form_and_key(typed, None));
            [typed.trim().to_owned(), fold(typed, language.as_deref()), form, key, usual_key]
        };
        let tried: Vec<[String; 5]> = typed.iter().map(spellings).collect();
        self.add_rows(Table::Spellings, "spelling", tried.iter().flatten(), "found").await?;
        let found: Vec<Spelling> = engine::rows(self.engine.context().table("found").await?).await?;
        let words: HashMap<String, String> = found.into_iter().map(|row| (row.spelling, row.word)).collect();
        Ok(tried.iter().map(|spellings| spellings.iter().find_map(|spelling| words.get(spelling)).cloned()).collect())
    }

    /// Adds a view of a table's rows that have one of these values. As literals, they let row groups be skipped.
    pub(super) async fn add_rows(
        &mut self,
        table: Table,
        column: &str,
        values: impl Iterator<Item = &String>,
        name: &str,
    ) -> Result<()> {
        self.catalog.add(table).await?;
        let values = values.collect::<BTreeSet<_>>().into_iter().map(lit).collect();
        let rows = self.engine.context().table(table.name()).await?.filter(col(column).in_list(values, false))?;
        self.engine.add(name, rows.into_view())
    }

    /// The counts and the score of each pair, whether or not it is an edge. Each pair is `in_order`.
    pub(super) async fn pairs(&mut self, pairs: BTreeSet<&[String; 2]>) -> Result<DataFrame> {
        let end = |end: usize| pairs.iter().map(move |pair| &pair[end]);
        let asked = RecordBatch::try_from_iter([("source", strings(end(0))), ("target", strings(end(1)))])?;
        self.engine.add_batch("asked", asked)?;
        self.add_rows(Table::Edges, "source", end(0), "their_edges").await?;
        self.add_rows(Table::Vectors, "word", end(0).chain(end(1)), "their_vectors").await?;
        let no_edge = (self.snapshot.pruning.min_count == 1).then_some(0_i64);
        self.engine.query(sql_file!("ask/pairs"), &[("no_edge", no_edge.into())]).await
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
    pub(super) async fn require(&mut self, typed: &str) -> Result<String> {
        match self.words(&[typed]).await?.pop().flatten() {
            Some(word) => Ok(word),
            None => bail!(self.complaints(&[typed]).await?.concat()),
        }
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
        let known: Vec<Known> = engine::rows(self.engine.query(sql_file!("ask/commonest"), &[]).await?).await?;
        let complaint = |word: &&str| match did_you_mean(&fold(word, None), known.iter().map(|row| &row.word)) {
            hint if hint.is_empty() => format!(
                "`{word}` is not in the graph. It may be a stop word, or a keyword of too few pages; \
                 the table `words` lists those that are in."
            ),
            hint => format!("`{word}` is not in the graph.{hint}"),
        };
        Ok(unknown.iter().map(complaint).collect())
    }
}
