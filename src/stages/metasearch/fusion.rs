//! Merges ranked lists by reciprocal rank.

use std::collections::HashMap;

use anyhow::Result;
use arrow::array::RecordBatch;
use arrow::datatypes::DataType::{self, Int64, Utf8};
use serde::Serialize;

use crate::engine::{self, fields};

/// The usual constant. A larger one lets agreement count for more than a first place.
const K: f64 = 60.0;

pub(crate) struct Hit {
    /// The same for every link to one page.
    pub(crate) key: String,
    pub(crate) url: String,
    pub(crate) title: String,
    pub(crate) snippet: String,
}

#[derive(Serialize)]
pub(crate) struct Merged {
    pub(crate) rank: usize,
    pub(crate) url: String,
    pub(crate) title: String,
    pub(crate) snippet: String,
    pub(crate) engines: Vec<String>,
    #[serde(skip)]
    score: f64,
}

/// Each list has its engine's name. A page's title and snippet are from the first list that has them.
pub(super) fn merge(lists: Vec<(String, Vec<Hit>)>, limit: usize) -> Vec<Merged> {
    let mut pages = HashMap::<String, Merged>::new();
    for (name, hits) in lists {
        let mut rank = 0.0;
        for Hit { key, url, title, snippet } in hits {
            let (empty, engines) = (String::new, Vec::new());
            let new = Merged { rank: 0, url: url.clone(), title: empty(), snippet: empty(), engines, score: 0.0 };
            let page = pages.entry(key).or_insert(new);
            if page.engines.contains(&name) {
                continue;
            }
            rank += 1.0;
            page.score += 1.0 / (K + rank);
            page.engines.push(name.clone());
            for (own, other) in [(&mut page.title, title), (&mut page.snippet, snippet)] {
                if own.is_empty() {
                    *own = other;
                }
            }
        }
    }
    let mut merged = Vec::from_iter(pages.into_values());
    // Rounded, so that the order of the sum breaks no tie.
    merged.sort_by_cached_key(|own| (-(own.score * 1e12).round() as i64, own.url.clone()));
    merged.into_iter().zip(1..=limit).map(|(own, rank)| Merged { rank, ..own }).collect()
}

pub(crate) fn rows(merged: &[Merged]) -> Result<RecordBatch> {
    let names = DataType::new_list(Utf8, true);
    let columns = fields([("rank", Int64), ("url", Utf8), ("title", Utf8), ("snippet", Utf8), ("engines", names)]);
    Ok(engine::from_rows(columns, merged)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agreement_beats_a_first_place_and_an_engine_votes_once() {
        let hit = |own: char| Hit { key: own.into(), url: own.into(), title: own.into(), snippet: String::new() };
        let lists = [("1", "aaabc"), ("2", "dec")].map(|(name, own)| (name.into(), own.chars().map(hit).collect()));
        let merged = merge(lists.into(), 4).into_iter().map(|own| own.url + &own.engines.concat());
        assert_eq!(Vec::from_iter(merged), ["c12", "a1", "d2", "b1"]);
    }
}
