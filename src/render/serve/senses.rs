//! A word's senses, for its page and for the API.

use serde_json::{Value, json};

use super::neighbour_index::NeighbourIndex;
use super::request::{Answer, Asked, Problem};
use crate::engine::Tuning;
use crate::query::lookup::Lookup;
use crate::query::selection::Word;
use crate::query::senses;

/// Neighbours with their scores, the best first.
pub(super) type Sense<'a> = Vec<(&'a Word, f64)>;

/// None, if the snapshot has no such table.
pub(super) async fn of_word<'a>(asked: &Asked, index: &'a NeighbourIndex, id: usize) -> Answer<Option<Vec<Sense<'a>>>> {
    if !senses::are_in(&index.snapshot) {
        return Ok(None);
    }
    let (snapshot, word) = (index.snapshot.clone(), index.words[id].word.clone());
    let found = asked
        .state
        .query(async move |job| senses::of_word(&mut Lookup::of(&job.fresh(Tuning::Usual), &snapshot), word).await);
    let known = |own: senses::Neighbour| Some((&index.words[index.find(&own.related)?], own.score));
    Ok(Some(found.await?.into_iter().map(|sense| sense.into_iter().filter_map(known).collect()).collect()))
}

/// Only if the parameter `senses` asks for them.
pub(super) async fn as_json(asked: &Asked, index: &NeighbourIndex, id: usize, limit: usize) -> Answer<Option<Value>> {
    if !asked.is_on("senses") {
        return Ok(None);
    }
    let lack = || Problem::missing("this graph has no `senses`: it is old, or --counts-only. Run `wordloom graph`");
    let neighbour = |((word, score), rank): ((&Word, f64), usize)| {
        let mut own = json!(word);
        (own["rank"], own["score"]) = (rank.into(), score.into());
        own
    };
    let sense = |(own, number): (Sense<'_>, u32)| {
        let neighbours: Value = own.into_iter().zip(1..=limit).map(neighbour).collect();
        json!({ "sense": number, "neighbours": neighbours })
    };
    Ok(Some(of_word(asked, index, id).await?.ok_or_else(lack)?.into_iter().zip(1..).map(sense).collect()))
}
