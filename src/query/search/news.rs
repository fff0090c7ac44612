//! `news search`: the same search over the articles, which it expands only when asked to.

use std::sync::Arc;

use anyhow::{Result, bail};
use arrow::array::{ArrayRef, Float64Array, Int64Array, RecordBatch, UInt32Array};
use arrow::compute::take;

use super::{Collection, NewsQuery, Searcher, Use, WordVectors, news_postings};
use crate::base::paging::Paging;
use crate::base::report;
use crate::engine::{self, Engine, Tuning, sql_file};
use crate::store::manifest::NewsBuild;

/// The last column of the hits, if the build has it. It is for the explorer.
pub(crate) const PRECISION: &str = "precision";

/// None for a build of an earlier release, which has no segments.
pub(crate) async fn articles(job: &Engine, build: &NewsBuild, usage: Use) -> Result<Option<Collection>> {
    if build.index_version == 0 {
        return Ok(None);
    }
    let (engine, file) = (job.fresh(Tuning::AsWritten), sql_file!("index/indexed_articles"));
    engine.add_stored_step(file, &build.folder()).await?;
    let (documents, language) = (engine.context().table(file.name()).await?, build.language.as_deref());
    Collection::open(&engine, &build.folder(), documents, &build.segments, language, usage).await.map(Some)
}

pub(crate) struct Hits {
    pub(crate) rows: RecordBatch,
    /// With those beyond the limit. A build of an earlier release cannot tell.
    pub(crate) total: Option<usize>,
    pub(crate) notes: Vec<String>,
}

pub(crate) async fn hits(job: &Engine, articles: Option<Arc<Collection>>, query: &NewsQuery) -> Result<Hits> {
    query.filter.check()?;
    let snapshot = if query.expand { job.store().newest_snapshot(None).await? } else { None };
    if query.expand && snapshot.is_none() {
        bail!("--expand takes its words from the main graph, and the store has none. Run `wordloom graph`.");
    }
    let Some(collection) = articles else {
        let rows = engine::one_batch(news_postings::query(&job.fresh(Tuning::Pages), query).await?).await?;
        return Ok(Hits { rows, total: None, notes: Vec::new() });
    };
    let words = match snapshot {
        Some(snapshot) => Some(Arc::new(WordVectors::load(job, &collection, Some(&snapshot)).await?)),
        None => None,
    };
    let (passing, paging) = (query.filter.apply(job, &collection).await?, Paging { size: Some(query.limit), page: 1 });
    let searcher = Searcher { collection, words, sentences: None };
    let results = searcher.search(&query.text, &passing, paging).await?.require_words()?;
    if !results.added.is_empty() {
        report::say(format!(
            "Also searching for: {}",
            Vec::from_iter(results.added.iter().map(|own| &*own.word)).join(", ")
        ));
    }

    let (hits, documents) = (&results.hits, &searcher.collection.documents);
    let rows = UInt32Array::from_iter_values(hits.iter().map(|own| own.document));
    let stored = |name: &str| take(&documents[name], &rows, None);
    let precision =
        documents.column_by_name(PRECISION).map(|_| stored(PRECISION).map(|own| (PRECISION, own))).transpose()?;
    let rows = RecordBatch::try_from_iter(
        [
            ("rank", Arc::new(Int64Array::from_iter_values(hits.iter().map(|own| own.rank as i64))) as ArrayRef),
            ("score", Arc::new(Float64Array::from_iter_values(hits.iter().map(|own| own.score)))),
            ("title", stored("title")?),
            ("source", stored("host")?),
            ("published", stored("published")?),
            ("story_id", stored("story_id")?),
            ("url", stored("url")?),
            ("excerpt", engine::strings(hits.iter().map(|own| own.snippet("")))),
        ]
        .into_iter()
        .chain(precision),
    )?;
    Ok(Hits { rows, total: Some(results.total), notes: [passing.notes, results.notes].concat() })
}
