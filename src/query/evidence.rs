//! The documents on which two words meet, and their passages. A snapshot's index says which few to read.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use arrow::array::{ArrayRef, Int64Array, RecordBatch};
use chrono::{DateTime, Utc};
use datafusion::functions_aggregate::count::count_all;
use datafusion::prelude::{col, lit};
use serde::{Deserialize, Serialize};

use super::lookup::{Lookup, Pair, add_asked};
use crate::engine::{self, Engine, Tuning, sql_file, strings};
use crate::store::manifest::{Extraction, Snapshot};
use crate::tables::{Catalog, Table};
use crate::text::{Lexicon, PassageReader};

/// Some documents turn out to have the words only in a heading.
const SPARE_DOCUMENTS: u32 = 2;
/// Without an index, nothing says which documents have a passage.
const DOCUMENTS_WITHOUT_INDEX: u32 = 50;

#[derive(Debug, Default)]
pub(crate) struct Evidence {
    /// All those on which the pair meets.
    pub(crate) documents: u64,
    pub(crate) quotes: Vec<Quote>,
}

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Quote {
    pub(crate) url: String,
    pub(crate) title: Option<String>,
    pub(crate) published: Option<DateTime<Utc>>,
    pub(crate) language: Option<String>,
    /// None if the words are the document's keywords and share no passage.
    pub(crate) passage: Option<String>,
    /// The passage again, cut where either word begins and ends.
    #[serde(default)]
    pub(crate) parts: Vec<Part>,
}

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Part {
    pub(crate) text: String,
    pub(crate) word: Option<String>,
}

/// With at most `limit` quotes each. Pairs that never meet are left out.
pub(crate) async fn find(
    job: &Engine,
    snapshot: &Snapshot,
    pairs: &BTreeSet<Pair>,
    limit: u32,
) -> Result<BTreeMap<Pair, Evidence>> {
    let spare = if snapshot.has_index { SPARE_DOCUMENTS.min(limit.saturating_sub(1)) } else { DOCUMENTS_WITHOUT_INDEX };
    find_among(job, snapshot, pairs, 0..limit.saturating_add(spare), limit).await
}

/// The same, quoting only these of each pair's documents. The best is the first.
pub(crate) async fn find_among(
    job: &Engine,
    snapshot: &Snapshot,
    pairs: &BTreeSet<Pair>,
    documents: Range<u32>,
    limit: u32,
) -> Result<BTreeMap<Pair, Evidence>> {
    #[derive(Deserialize)]
    struct Total {
        source: String,
        target: String,
        documents: u64,
    }
    let (engine, extraction) = (job.fresh(Tuning::AsWritten), job.store().extraction(&snapshot.extraction).await?);
    let words = Vec::from_iter(pairs.iter().flatten().collect::<BTreeSet<_>>());
    add_meetings(&engine, snapshot, &extraction, pairs, &words).await?;
    let totals = engine.context().table("meetings").await?;
    let totals = totals.aggregate(vec![col("source"), col("target")], vec![count_all().alias("documents")])?;
    let mut found = BTreeMap::new();
    let add = |Total { source, target, documents }| {
        found.insert([source, target], Evidence { documents, quotes: Vec::new() });
    };
    engine::for_each_row(totals, add).await?;
    if limit > 0 && !found.is_empty() {
        for (pair, quote) in quote(&engine, snapshot, &extraction, &words, documents, limit).await? {
            found.entry(pair).or_default().quotes.push(quote);
        }
    }
    Ok(found)
}

async fn add_meetings(
    engine: &Engine,
    snapshot: &Snapshot,
    extraction: &Extraction,
    pairs: &BTreeSet<Pair>,
    words: &[&String],
) -> Result<()> {
    add_asked(engine, pairs)?;
    let mut catalog = Catalog::of_extraction(engine, extraction);
    catalog.add(Table::Documents).await?;
    catalog.add(Table::Keywords).await?;
    engine.add_selected_of(snapshot).await?;
    engine.add_matching("their_keywords", Table::Keywords.name(), "keyword", words.iter().copied()).await?;
    if snapshot.has_index {
        for step in [sql_file!("3_score/word_index"), sql_file!("3_score/page_index")] {
            engine.add_stored_step(step, &snapshot.folder()).await?;
        }
        engine.add_matching("their_index", "word_index", "word", words.iter().copied()).await?;
        engine.add_view(sql_file!("queries/shared_passages"), &[]).await?;
    } else {
        let (text, number) = (strings([""; 0]), Arc::new(Int64Array::from(vec![0; 0])) as ArrayRef);
        let none = [("source", text.clone()), ("target", text), ("url_hash", number.clone()), ("passages", number)];
        engine.add_batch("shared_passages", RecordBatch::try_from_iter(none)?)?;
    }
    engine.add_step(sql_file!("queries/meetings"), &[]).await.map(drop)
}

/// Reads the best documents of `meetings`.
async fn quote(
    engine: &Engine,
    snapshot: &Snapshot,
    extraction: &Extraction,
    words: &[&String],
    documents: Range<u32>,
    limit: u32,
) -> Result<Vec<(Pair, Quote)>> {
    #[derive(Deserialize)]
    struct Chosen {
        url: String,
    }
    #[derive(Deserialize)]
    struct Text {
        text: String,
    }
    #[derive(Deserialize)]
    struct Ends {
        source: String,
        target: String,
    }
    let is_chosen = col("place").gt(lit(documents.start)).and(col("place").lt_eq(lit(documents.end)));
    let chosen = engine.context().table("meetings").await?.filter(is_chosen)?;
    engine.add("chosen", chosen.clone().into_view())?;
    let urls: Vec<Chosen> = engine::rows(chosen).await?;

    let ids: ArrayRef = Arc::new(Int64Array::from_iter_values(1..=words.len() as i64));
    engine.add_batch("asked_words", RecordBatch::try_from_iter([("word", strings(words)), ("id", ids)])?)?;
    Lookup::of(engine, snapshot).catalog.add(Table::Spellings).await?;
    let Text { text } = engine::only_row(engine.query(sql_file!("queries/lexicon_text"), &[]).await?).await?;
    let own_lines = text.lines().filter(|line| !line.starts_with("0 "));
    let lexicon = Lexicon::parse(&own_lines.collect::<Vec<_>>().join("\n"));

    let word_rules = extraction.word_rules();
    let reader = engine.fork(Tuning::Pages, &[Table::Documents.name()]).await?;
    reader.add_matching("their_documents", Table::Documents.name(), "url", urls.iter().map(|row| &row.url)).await?;
    let settings = [("lexicon", text.into()), ("rules", serde_json::to_string(&word_rules)?.into())];
    reader.add_step(sql_file!("queries/quoted"), &settings).await?;
    engine.share(&reader, &["quoted"]).await?;
    let passages = engine.query(sql_file!("queries/passages"), &[("limit", i64::from(limit).into())]).await?;
    let mut rows = Vec::new();
    for batch in passages.collect().await? {
        rows.extend(engine::rows_of::<Ends>(&batch)?.into_iter().zip(engine::rows_of::<Quote>(&batch)?));
    }

    let marked = |(Ends { source, target }, mut quote): (Ends, Quote)| {
        let (pair, language) = ([source, target], quote.language.clone());
        let rules = word_rules.for_language(language.as_deref());
        let word_of = |id: i64| words.get(id as usize - 1).copied().filter(|word| pair.contains(word));
        if let Some(passage) = &quote.passage {
            let mut reader = PassageReader::new(&rules, &lexicon);
            let parts = reader.cut(passage, |id| word_of(id).is_some()).into_iter();
            quote.parts = parts.map(|(text, id)| Part { text, word: id.and_then(word_of).cloned() }).collect();
        }
        (pair, quote)
    };
    Ok(rows.into_iter().map(marked).collect())
}
