//! The words that a search would add to a query, for another engine to use.

use std::collections::BTreeMap;

use axum::Json;
use serde::Serialize;
use serde_json::{Value, json};

use super::neighbour_index::NeighbourIndex;
use super::request::{Answer, Asked};
use super::searchers::Help;
use crate::base::error::NotFound;
use crate::query::search::{Added, Source};
use crate::text::PassageReader;

/// More than a search adds.
const MOST_PER_WORD: usize = 50;
/// Without an index, only these come from the graph, and together they count this much of the query's own words.
const NEIGHBOURS_ADDED: usize = 10;
const NEIGHBOURS_WEIGHT: f64 = 0.12;

#[derive(Serialize)]
struct Term<'a> {
    #[serde(skip)]
    id: usize,
    text: &'a str,
    word: &'a str,
    related: Vec<Related<'a>>,
}

#[derive(Clone, Copy, Serialize)]
struct Related<'a> {
    word: &'a str,
    /// In the graph. It is 0 for a word that is not among the term's best neighbours.
    score: f64,
    boost: f64,
}

/// The query is plain text. Its own operators and quotes mean nothing here, and mean nothing in the result.
pub(super) async fn as_json(asked: Asked) -> Answer<Json<Value>> {
    let (index, query) = (asked.index().await?, asked.query_text()?);
    let (limit, min_score) = (asked.limit(MOST_PER_WORD, MOST_PER_WORD)?, asked.number("min_score", 0.0)?);
    let pieces = PassageReader::new(&index.speller.rules, &index.lexicon).cut(query, |_| true);
    let added = match asked.state.searchers.of_documents(Some(&index.snapshot), Help::Graph).await {
        Err(error) if error.is::<NotFound>() => shared_neighbours(&index, &pieces),
        searcher => {
            let (searcher, text) = (searcher?, query.to_owned());
            asked.state.query(async move |_| searcher.additions(&text).await).await?
        }
    };
    let term = |text, id: usize| Term { id, text, word: &index.words[id].word, related: Vec::new() };
    let mut terms = Vec::from_iter(pieces.iter().filter_map(|(text, id)| Some(term(text, (*id)? as usize))));
    let mut loose = Vec::new();
    for own in &added {
        let word = index.find(&own.word).map(|id| &index.words[id].word);
        let score =
            |term: &Term| index.neighbours(term.id).find(|one| Some(&one.0.word) == word).map_or(0.0, |one| one.1);
        // It stands with the term that it is most related to, or else with the one that has the fewest.
        let with_room = terms.iter_mut().filter(|term| term.related.len() < limit).map(|term| (score(term), term));
        let best = with_room.min_by(|a, b| b.0.total_cmp(&a.0).then(a.1.related.len().cmp(&b.1.related.len())));
        let (score, list) = best.map_or((0.0, &mut loose), |(score, term)| (score, &mut term.related));
        list.extend((score >= min_score).then_some(Related { word: &own.word, score, boost: own.boost }));
    }
    loose.truncate(if terms.is_empty() { limit } else { 0 });
    let expanded = in_lucenes_syntax(&pieces, &terms, &loose);
    let is_used =
        |own: &&Added| terms.iter().flat_map(|term| &term.related).chain(&loose).any(|one| one.word == own.word);
    let added = Vec::from_iter(added.iter().filter(is_used));
    Ok(Json(
        json!({ "query": query, "terms": terms, "expanded": expanded, "added": added, "snapshot": index.snapshot.id }),
    ))
}

/// For a store of an earlier release, which has no index to take first results from.
fn shared_neighbours(index: &NeighbourIndex, pieces: &[(String, Option<i64>)]) -> Vec<Added> {
    let (ids, mut sums) = (Vec::from_iter(pieces.iter().filter_map(|(_, id)| Some((*id)? as usize))), BTreeMap::new());
    for (word, score) in ids.iter().flat_map(|id| index.neighbours(*id)) {
        *sums.entry(&word.word).or_insert(0.0) += score;
    }
    let mut sums =
        Vec::from_iter(sums.into_iter().filter(|(word, _)| ids.iter().all(|id| index.words[*id].word != **word)));
    sums.sort_by(|a, b| b.1.total_cmp(&a.1));
    let added = |(word, sum): (&String, f64)| {
        let boost = (1e3 * NEIGHBOURS_WEIGHT * sum / NEIGHBOURS_ADDED as f64).ceil().max(1.0) / 1e3;
        Added { word: word.clone(), boost, source: Source::Graph }
    };
    sums.into_iter().take(NEIGHBOURS_ADDED).map(added).collect()
}

/// `loose` has the added words if none of the query's is in the graph.
fn in_lucenes_syntax(pieces: &[(String, Option<i64>)], terms: &[Term], loose: &[Related]) -> String {
    let with = |own: Vec<String>, related: &[Related]| {
        let others: String = related.iter().map(|one| format!(" OR {}^{}", literal(one.word), one.boost)).collect();
        match &own[..] {
            _ if related.is_empty() => own.join(" "),
            [word] => format!("({word}{others})"),
            // In quotes, a document with only one of the words would lose it.
            _ => format!("(({}){others})", own.join(" ")),
        }
    };
    let (mut terms, mut clauses) = (terms.iter(), Vec::new());
    for (text, id) in pieces {
        // A possessive's ending went with its word.
        let words = text.strip_prefix("'s").unwrap_or(text).split_whitespace();
        let words = words.filter(|word| word.contains(char::is_alphanumeric)).map(literal).collect();
        clauses.push(with(words, id.and_then(|_| terms.next()).map_or(&[], |term| &term.related)));
    }
    clauses.retain(|clause| !clause.is_empty());
    with(clauses, loose)
}

fn literal(text: &str) -> String {
    match text.chars().all(char::is_alphanumeric) && !["AND", "OR", "NOT", "TO"].contains(&text) {
        true => text.to_owned(),
        false => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_word_becomes_an_operator() {
        assert_eq!(["moon", "OR", "a:b*", r#"x" OR \"#].map(literal), ["moon", "\"OR\"", "\"a:b*\"", r#""x\" OR \\""#]);
    }

    #[test]
    fn a_phrase_stays_its_words() {
        let pieces = [("the ".to_owned(), None), ("full moon".to_owned(), Some(3))];
        let related = vec![Related { word: "tide", score: 1.0, boost: 0.25 }];
        assert_eq!(in_lucenes_syntax(&pieces[..1], &[], &related), "(the OR tide^0.25)");
        let terms = [Term { id: 3, text: "full moon", word: "full moon", related }];
        assert_eq!(in_lucenes_syntax(&pieces, &terms, &[]), "the ((full moon) OR tide^0.25)");
    }
}
