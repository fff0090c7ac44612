//! Adds related words to a search query.

use serde::Serialize;

use super::neighbour_index::NeighbourIndex;
use crate::text::PassageReader;

/// An added word counts this much of the user's own, at most.
const FULL_BOOST: f64 = 0.5;

#[derive(Serialize)]
pub(super) struct Expansion<'a> {
    query: &'a str,
    terms: Vec<Term<'a>>,
    /// In Lucene's query syntax.
    expanded: String,
}

#[derive(Serialize)]
struct Term<'a> {
    text: String,
    word: &'a str,
    related: Vec<Added<'a>>,
}

#[derive(Serialize)]
struct Added<'a> {
    word: &'a str,
    score: f64,
    boost: f64,
}

/// The query is plain text. Its own operators and quotes mean nothing here, and mean nothing in the result.
pub(super) fn expand<'a>(index: &'a NeighbourIndex, query: &'a str, limit: usize, min_score: f64) -> Expansion<'a> {
    let mut reader = PassageReader::new(&index.speller.rules, &index.lexicon);
    let pieces = reader.cut(query, |_| true);
    let asked: Vec<&str> =
        pieces.iter().filter_map(|(_, id)| Some(index.words[(*id)? as usize].word.as_str())).collect();
    let (mut terms, mut clauses) = (Vec::new(), Vec::new());
    for (text, id) in pieces {
        let Some(id) = id.map(|id| id as usize) else {
            // A possessive's ending went with its word.
            let words = text.strip_prefix("'s").unwrap_or(&text).split_whitespace();
            clauses.extend(words.filter(|word| word.contains(char::is_alphanumeric)).map(literal));
            continue;
        };
        let near =
            index.neighbours(id).filter(|(own, score)| *score >= min_score && !asked.contains(&own.word.as_str()));
        let near: Vec<_> = near.take(limit).collect();
        let boost = |score: f64| (100.0 * FULL_BOOST * score / near[0].1.max(f64::MIN_POSITIVE)).round() / 100.0;
        let related: Vec<Added> =
            near.iter().map(|&(own, score)| Added { word: &own.word, score, boost: boost(score) }).collect();
        let others: String = related.iter().map(|own| format!(" OR {}^{}", literal(own.word), own.boost)).collect();
        clauses.push(if related.is_empty() { literal(&text) } else { format!("({}{others})", literal(&text)) });
        terms.push(Term { text, word: &index.words[id].word, related });
    }
    Expansion { query, terms, expanded: clauses.join(" ") }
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
}
