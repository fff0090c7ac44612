//! Groups articles by their terms, takes formulas apart, and joins translations.

use std::sync::Arc;

use anyhow::Result;
use arrow::array::{ArrayRef, Float32Array, Int64Array, RecordBatch};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::vectors::{self, Article};
use super::{embeddings, formulas, linkage, translations};
use crate::algo::sparse::dot;
use crate::engine::Engine;
use crate::store::manifest::StorySettings;

/// Its vector as an article and as a group, its chief terms twice, and its share of the terms' counts.
const BYTES_PER_ARTICLE: usize = 2_000;
/// Its sentence vector, and its group's.
const BYTES_PER_EMBEDDING: usize = 3_500;

/// Reads `article_terms`, and gives each article's `id`, `group_id` and `centrality`. A group has its earliest article's id.
pub(super) async fn of_articles(engine: &Engine, settings: &StorySettings) -> Result<RecordBatch> {
    let bytes = BYTES_PER_ARTICLE + if settings.sentence_model.is_some() { BYTES_PER_EMBEDDING } else { 0 };
    let _memory = engine.reserve("stories", engine.rows_in("article_terms")? as usize * bytes)?;
    let articles = vectors::read(engine).await?;
    let alike = linkage::groups(&articles, settings.threshold);
    let mut groups: Vec<_> = alike.into_par_iter().flat_map_iter(|own| formulas::split(&articles, own)).collect();
    if settings.sentence_model.is_some() {
        translations::join(&articles, &embeddings::read(engine, &articles).await?, &mut groups);
    }
    let rows: Vec<_> = groups.par_iter().flat_map_iter(|members| rows_of(&articles, members)).collect();
    let columns: [(_, ArrayRef); 3] = [
        ("id", Arc::new(Int64Array::from_iter_values(rows.iter().map(|row| row.0)))),
        ("group_id", Arc::new(Int64Array::from_iter_values(rows.iter().map(|row| row.1)))),
        ("centrality", Arc::new(Float32Array::from_iter_values(rows.iter().map(|row| (row.2 * 1e4).round())))),
    ];
    Ok(RecordBatch::try_from_iter(columns)?)
}

/// Centrality is an article's likeness to the others, but for its own length, which would make a bare headline the lead.
fn rows_of(articles: &[Article], members: &[usize]) -> Vec<(i64, i64, f32)> {
    let members = || members.iter().map(|own| &articles[*own]);
    let mut sum = FxHashMap::<u32, f32>::default();
    members().flat_map(|own| &own.vector).for_each(|(term, weight)| *sum.entry(*term).or_default() += weight);
    let group = members().map(|own| own.id).min().unwrap_or_default();
    let centrality = |own: &Article| {
        let shared: f32 = own.vector.iter().map(|(term, weight)| weight * (sum[term] - weight)).sum();
        shared / dot(&own.vector, &own.vector).sqrt().max(f32::MIN_POSITIVE)
    };
    members().map(|own| (own.id, group, centrality(own))).collect()
}
