//! Each word's best neighbours.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anyhow::{Result, bail};
use arrow::array::{ArrayRef, Int64Array, RecordBatch};
use serde::Deserialize;

use crate::engine::{self, Catalog, Engine, Table, sql_file, strings};
use crate::output::Output;
use crate::report;
use crate::store::Store;
use crate::text::{did_you_mean, fold};

const SAMPLE_WORDS: usize = 6;
const SAMPLE_EDGES: i64 = 1_000;
/// Looking for near spellings reads the whole vocabulary, and nobody reads more warnings than this.
const MAX_WARNINGS: usize = 10;

/// With no words, shows a few from different parts of the graph.
pub(crate) async fn run(
    store: &Store,
    snapshot: Option<&str>,
    words: Option<Vec<String>>,
    limit: u32,
    output: &Output,
) -> Result<()> {
    #[derive(Deserialize)]
    struct Spelling {
        word: String,
    }
    let engine = Engine::new(store)?;
    let mut catalog = Catalog::new(&engine, snapshot);
    catalog.add(Table::Words).await?;
    catalog.add(Table::Edges).await?;
    let words = match words {
        Some(words) => words,
        None => sample(&engine).await?,
    };

    let vocabulary: Vec<Spelling> = engine::rows(engine.query(sql_file!("ask/spellings"), &[]).await?).await?;
    let known: HashSet<&str> = vocabulary.iter().map(|row| row.word.as_str()).collect();
    let (mut asked, mut unknown) = (Vec::new(), Vec::new());
    for word in &words {
        match [None, Some("fa")]
            .map(|language| fold(word, language))
            .into_iter()
            .find(|spelling| known.contains(spelling.as_str()))
        {
            Some(spelling) => asked.push((word, spelling)),
            None => unknown.push(word),
        }
    }
    let complain = |word: &str| {
        let hint = match did_you_mean(word, vocabulary.iter().map(|row| &row.word)) {
            hint if hint.is_empty() => {
                " It may be a keyword of too few pages; the table `words` lists those that are in.".to_owned()
            }
            hint => hint,
        };
        format!("`{word}` is not in the graph.{hint}")
    };
    if let ([], [word]) = (asked.as_slice(), unknown.as_slice()) {
        bail!(complain(word));
    }
    unknown.iter().take(MAX_WARNINGS).for_each(|word| report::warn(complain(word)));
    if unknown.len() > MAX_WARNINGS {
        report::warn(format!("{} of the words are not in the graph", unknown.len()));
    }
    if asked.is_empty() {
        bail!("none of these words is in the graph; the table `words` lists those that are");
    }

    let places: ArrayRef = Arc::new(Int64Array::from_iter_values(0..asked.len() as i64));
    let (as_asked, spellings) =
        (strings(asked.iter().map(|(word, _)| word)), strings(asked.iter().map(|(_, spelling)| spelling)));
    engine.add_batch(
        "asked",
        RecordBatch::try_from_iter([("place", places), ("word", as_asked), ("spelling", spellings)])?,
    )?;
    output.write(engine.query(sql_file!("ask/related"), &[("limit", i64::from(limit).into())]).await?).await.map(drop)
}

/// The words with the most strong edges, none of them a strong neighbour of another.
async fn sample(engine: &Engine) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Edge {
        source: String,
        target: String,
        score: f64,
    }
    let edges: Vec<Edge> =
        engine::rows(engine.query(sql_file!("ask/strongest"), &[("limit", SAMPLE_EDGES.into())]).await?).await?;
    let mut around: BTreeMap<&str, (f64, Vec<&str>)> = BTreeMap::new();
    for edge in &edges {
        for (word, other) in [(&edge.source, &edge.target), (&edge.target, &edge.source)] {
            let (strength, neighbours) = around.entry(word).or_default();
            *strength += edge.score;
            neighbours.push(other);
        }
    }
    let mut candidates: Vec<_> = around.into_iter().collect();
    candidates.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0));
    let (mut chosen, mut covered) = (Vec::new(), HashSet::new());
    for (word, (_, neighbours)) in candidates {
        let overlap = neighbours.iter().filter(|other| covered.contains(**other)).count();
        if chosen.len() < SAMPLE_WORDS && !covered.contains(word) && overlap * 4 <= neighbours.len() {
            chosen.push(word.to_owned());
            covered.extend(neighbours);
        }
    }
    if chosen.is_empty() {
        bail!("the graph has no edges. Run `wordloom graph --min-pages 1 --min-count 1`, or collect more pages");
    }
    Ok(chosen)
}
