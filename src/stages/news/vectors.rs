//! Articles as sparse vectors of their most telling terms.

use anyhow::Result;
use arrow::array::{Array, AsArray, RecordBatch};
use arrow::datatypes::Int64Type;
use rustc_hash::FxHashMap;

use crate::algo::sparse::{Vector, dot, strongest};
use crate::engine::Engine;

pub(super) const TERMS_PER_ARTICLE: usize = 60;

pub(super) struct Article {
    pub(super) id: i64,
    pub(super) day: Option<f64>,
    /// Of length 1, or empty.
    pub(super) vector: Vector,
}

/// Reads the step `article_terms` twice: for how common each term is, and then for the weights. Sorted by id.
pub(super) async fn read(engine: &Engine) -> Result<Vec<Article>> {
    let (mut spread, total) = (FxHashMap::<u32, u32>::default(), engine.rows_in("article_terms")? as f32);
    let count = |rows: &RecordBatch| {
        (0..rows.num_rows())
            .flat_map(|row| terms_at(rows, row))
            .for_each(|(term, _)| *spread.entry(term).or_default() += 1);
    };
    engine.scan_step("article_terms", count).await?;
    // In full, rarity would punish the words of the largest stories.
    let weight = |(term, uses): (u32, f32)| {
        (term, (1.0 + uses.ln()) * (1.0 + ((total + 1.0) / (spread[&term] + 1) as f32).ln()).sqrt())
    };
    let mut articles = Vec::new();
    let add = |rows: &RecordBatch| {
        let [ids, times] = ["id", "seconds"].map(|name| rows[name].as_primitive::<Int64Type>());
        for row in 0..rows.num_rows() {
            let mut vector = strongest(terms_at(rows, row).map(weight).collect(), TERMS_PER_ARTICLE);
            let length = dot(&vector, &vector).sqrt();
            vector.iter_mut().for_each(|(_, weight)| *weight /= length);
            articles.push(Article {
                id: ids.value(row),
                day: times.is_valid(row).then(|| times.value(row) as f64 / 86_400.0),
                vector,
            });
        }
    };
    engine.scan_step("article_terms", add).await?;
    articles.sort_by_key(|article| article.id);
    Ok(articles)
}

fn terms_at(rows: &RecordBatch, row: usize) -> impl Iterator<Item = (u32, f32)> {
    let lists = rows["terms"].as_list::<i32>();
    let own = lists.value_offsets()[row] as usize..lists.value_offsets()[row + 1] as usize;
    lists.values().as_primitive::<Int64Type>().values()[own]
        .iter()
        .map(|packed| ((packed >> 16) as u32, f32::from(*packed as u16)))
}
