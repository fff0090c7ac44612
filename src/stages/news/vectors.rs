//! Articles as sparse vectors of their most telling terms.

use anyhow::Result;
use arrow::array::{Array, AsArray, RecordBatch};
use arrow::datatypes::Int64Type;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::algo::sparse::{Vector, dot, strongest};
use crate::engine::Engine;
use crate::text::StoryUses;

const TERMS_PER_ARTICLE: usize = 60;
/// Of names and numbers, which tell one event from another of its kind.
const PARTICULAR_WEIGHT: f32 = 2.0;
/// Headlines of one event share far less than whole articles do, so a vector of fewer terms is longer.
const BREVITY_POWER: f32 = 1.0 / 3.0;
const SUBJECTS: usize = 8;
/// Reports this many days apart are half as alike.
const HALVING_DAYS: f64 = 10.0;

#[derive(Default)]
pub(super) struct Article {
    pub(super) id: i64,
    pub(super) day: Option<f64>,
    pub(super) vector: Vector,
    /// Its chief names, by how often it uses them and how rare they are. The heaviest comes first.
    pub(super) subjects: Vec<(u32, f32)>,
}

/// What time leaves of a likeness.
pub(super) fn nearness(day: Option<f64>, other: Option<f64>) -> f32 {
    let apart = day.zip(other).map_or(0.0, |(a, b)| (a - b) / HALVING_DAYS);
    (1.0 / (1.0 + apart * apart)) as f32
}

/// What all articles show of a term.
#[derive(Default)]
struct Spread {
    articles: u32,
    /// One that is never in lower case is a name too.
    votes_for_a_name: i32,
}

/// Reads the step `article_terms` twice: for how common each term is, and then for the weights. Sorted by id.
pub(super) async fn read(engine: &Engine) -> Result<Vec<Article>> {
    let (mut spreads, total) = (FxHashMap::<u32, Spread>::default(), engine.rows_in("article_terms")? as f32);
    let count = |rows: &RecordBatch| {
        for (term, uses) in (0..rows.num_rows()).flat_map(|row| terms_at(rows, row)) {
            let spread = spreads.entry(term).or_default();
            spread.articles += 1;
            spread.votes_for_a_name += uses.vote_for_a_name();
        }
    };
    engine.scan_step("article_terms", count).await?;
    let mut articles = Vec::new();
    let add = |rows: &RecordBatch| {
        let [ids, times] = ["id", "seconds"].map(|name| rows[name].as_primitive::<Int64Type>());
        articles.par_extend((0..rows.num_rows()).into_par_iter().map(|row| Article {
            id: ids.value(row),
            day: times.is_valid(row).then(|| times.value(row) as f64 / 86_400.0),
            ..weigh(terms_at(rows, row), &spreads, total)
        }));
    };
    engine.scan_step("article_terms", add).await?;
    articles.sort_by_key(|article| article.id);
    Ok(articles)
}

fn weigh(terms: impl Iterator<Item = (u32, StoryUses)>, spreads: &FxHashMap<u32, Spread>, total: f32) -> Article {
    let (mut vector, mut names) = (Vector::new(), Vector::new());
    for (term, uses) in terms {
        let spread = &spreads[&term];
        let (use_weight, rarity) =
            (1.0 + f32::from(uses.count()).ln(), 1.0 + ((total + 1.0) / (spread.articles + 1) as f32).ln());
        let is_name = !uses.is_of_a_number() && spread.votes_for_a_name >= 0;
        let kind = if is_name || uses.is_of_a_number() { PARTICULAR_WEIGHT } else { 1.0 };
        // In full, rarity would punish the words of the largest stories.
        vector.push((term, use_weight * rarity.sqrt() * kind));
        names.extend(is_name.then_some((term, use_weight * rarity)));
    }
    let mut vector = strongest(vector, TERMS_PER_ARTICLE);
    let scale = (TERMS_PER_ARTICLE as f32 / vector.len() as f32).powf(BREVITY_POWER) / dot(&vector, &vector).sqrt();
    vector.iter_mut().for_each(|(_, weight)| *weight *= scale);
    let mut subjects = strongest(names, SUBJECTS);
    subjects.sort_by(|a, b| b.1.total_cmp(&a.1));
    Article { vector, subjects, ..Article::default() }
}

fn terms_at(rows: &RecordBatch, row: usize) -> impl Iterator<Item = (u32, StoryUses)> {
    let lists = rows["terms"].as_list::<i32>();
    let own = lists.value_offsets()[row] as usize..lists.value_offsets()[row + 1] as usize;
    lists.values().as_primitive::<Int64Type>().values()[own].iter().map(StoryUses::unpack)
}
