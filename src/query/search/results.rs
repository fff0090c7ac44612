//! A page of results, each with its snippet and the reasons for its score.

use anyhow::Result;
use arrow::array::{Array, AsArray, RecordBatch};
use arrow::datatypes::DataType::{Float64, Int64, Utf8};
use arrow::datatypes::TimestampMicrosecondType;
use chrono::{DateTime, Utc};
use serde::Serialize;
use serde_json::{Value, json};

use super::Searcher;
use super::expansion::Added;
use super::filter::Passing;
use super::query::Clause;
use super::ranking::Ranking;
use super::snippet::{Part, Wanted};
use crate::algo::dense::best;
use crate::base::error::wrong_call;
use crate::base::paging::Paging;
use crate::base::report::{count, number};
use crate::base::suggest::did_you_mean;
use crate::engine::{self, fields};

/// Each hint takes a scan of the vocabulary.
const MOST_HINTS: usize = 3;
const MATCHES_NAMED: usize = 8;

pub(crate) struct Results {
    pub(crate) hits: Vec<Hit>,
    /// On all pages.
    pub(crate) total: usize,
    /// Of those, the documents that have any of the query's own words.
    with_own_words: usize,
    pub(crate) added: Vec<Added>,
    /// The query's function words, which do not count.
    pub(crate) ignored: Vec<String>,
    pub(crate) notes: Vec<String>,
    has_words: bool,
}

#[derive(Serialize)]
pub(crate) struct Hit {
    pub(crate) rank: usize,
    pub(crate) url: String,
    pub(crate) title: Option<String>,
    pub(crate) published: Option<DateTime<Utc>>,
    pub(crate) score: f64,
    /// Of the snippet.
    pub(crate) parts: Vec<Part>,
    pub(crate) explanation: Explanation,
    #[serde(skip)]
    pub(super) document: u32,
}

/// The first four add up to the score.
#[derive(Serialize)]
pub(crate) struct Explanation {
    own_words: f64,
    added_words: f64,
    word_vectors: f64,
    sentence_model: f64,
    /// What the first two are made of, the largest first.
    matches: Vec<Match>,
}

#[derive(Serialize)]
struct Match {
    word: String,
    is_added: bool,
    score: f64,
}

impl Results {
    /// How many were found, in a sentence.
    pub(crate) fn summary(&self) -> String {
        let all = count(self.total as u64, "document");
        match self.total.saturating_sub(self.with_own_words) {
            _ if self.total == 0 => "No document matches.".to_owned(),
            0 => format!("Found {all}."),
            others => format!("Found {all}, {} of them without a word of the query.", number(others as u64)),
        }
    }

    /// For a query that somebody typed. In a file, one without a word only finds nothing.
    pub(crate) fn require_words(self) -> Result<Self> {
        let problem = || wrong_call("the query has no word. Give some, as in: ferry \"thick fog\"");
        self.has_words.then_some(self).ok_or_else(problem)
    }
}

impl Hit {
    /// With this mark on both sides of each match.
    pub(crate) fn snippet(&self, mark: &str) -> String {
        let marked = |own: &Part| if own.is_match { format!("{mark}{}{mark}", own.text) } else { own.text.clone() };
        self.parts.iter().map(marked).collect()
    }
}

impl Explanation {
    /// As in `tide 0.52, +moon 0.08`, where the second was added.
    fn matches_as_text(&self) -> String {
        let named = |own: &Match| format!("{}{} {:.2}", if own.is_added { "+" } else { "" }, own.word, own.score);
        let more = self.matches.len().checked_sub(MATCHES_NAMED + 1).map(|more| format!("and {} more", more + 1));
        Vec::from_iter(self.matches.iter().take(MATCHES_NAMED).map(named).chain(more)).join(", ")
    }
}

impl std::fmt::Display for Explanation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parts = [
            (self.own_words, "own words"),
            (self.added_words, "added words"),
            (self.word_vectors, "word vectors"),
            (self.sentence_model, "sentence model"),
        ];
        let parts = parts.iter().filter(|(part, _)| *part > 0.0).map(|(part, name)| format!("{part:.2} {name}"));
        write!(formatter, "= {}", Vec::from_iter(parts).join(" + "))?;
        if self.matches.is_empty() { Ok(()) } else { write!(formatter, " ({})", self.matches_as_text()) }
    }
}

fn rounded(score: f32) -> f64 {
    // A sum of nothing is -0.
    (f64::from(score) * 1e4).round() / 1e4 + 0.0
}

impl Searcher {
    pub(crate) async fn search(&self, text: &str, passing: &Passing, paging: Paging) -> Result<Results> {
        let (collection, ranking) = (&self.collection, self.rank(text, passing).await?);
        let total = ranking.scores.iter().filter(|score| **score > 0.0).count();
        let places = paging.of(total);
        let documents = best(&ranking.scores, places.end).split_off(places.start);
        let wanted = ranking.clauses().zip(&ranking.postings).enumerate().map(|(place, (clause, postings))| {
            let rarity = (1.0 + collection.len() as f32 / (1 + postings.len()) as f32).ln();
            Wanted { keys: &clause.keys, worth: clause.weight * rarity, is_added: place >= ranking.query.clauses.len() }
        });
        let wanted = Vec::from_iter(wanted);
        let (snippets, explanations) = (collection.snippets(&documents, &wanted).await?, ranking.explain(&documents));
        let (titles, dates) =
            (collection.texts("title"), collection.documents["published"].as_primitive::<TimestampMicrosecondType>());
        let hit = |(((document, rank), parts), explanation): (((u32, usize), _), _)| {
            let row = document as usize;
            Hit {
                rank,
                url: collection.texts("url").value(row).to_owned(),
                title: titles.is_valid(row).then(|| titles.value(row).to_owned()),
                published: DateTime::from_timestamp_micros(dates.value(row)).filter(|_| dates.is_valid(row)),
                score: rounded(ranking.scores[row]),
                parts,
                explanation,
                document,
            }
        };
        let hits = documents.into_iter().zip(places.start + 1..).zip(snippets).zip(explanations).map(hit).collect();

        let Ranking { query, added, postings, with_own_words, .. } = ranking;
        let strict =
            (total == 0 && !query.phrases.is_empty()).then(|| "Words in quotes must match, in that order.".to_owned());
        let absent = query.clauses.iter().zip(&postings).filter(|(_, postings)| postings.is_empty()).take(MOST_HINTS);
        let absences = absent.map(|(own, _)| format!("No document has `{}`.{}", own.word, self.hint(&own.word)));
        let (notes, has_words) =
            (query.notes.into_iter().chain(absences).chain(strict).collect(), !query.clauses.is_empty());
        let added = added.into_iter().map(|(own, _)| own).collect();
        Ok(Results { hits, total, with_own_words, added, ignored: query.ignored, notes, has_words })
    }

    /// Slips are seldom in the first letter, and that spares most comparisons.
    fn hint(&self, word: &str) -> String {
        let (terms, first) = (&self.collection.terms, word.chars().next().unwrap_or_default());
        let is_near = |form: &str| {
            !self.collection.is_outdated && form.starts_with(first) && form.len().abs_diff(word.len()) <= 2
        };
        let mut near = Vec::from_iter(terms.forms.iter().flatten().zip(&terms.idfs).filter(|(form, _)| is_near(form)));
        near.sort_by(|a, b| a.1.total_cmp(b.1));
        did_you_mean(word, near.into_iter().map(|(form, _)| form))
    }
}

impl Ranking {
    fn explain(&self, documents: &[u32]) -> Vec<Explanation> {
        let (mut places, mut matches) = (vec![None; self.scores.len()], vec![Vec::new(); documents.len()]);
        documents.iter().zip(0_u32..).for_each(|(document, place)| places[*document as usize] = Some(place));
        for (number, (clause, postings)) in self.clauses().zip(&self.postings).enumerate() {
            for (place, score) in postings.iter().filter_map(|(own, score)| Some((places[*own as usize]?, score))) {
                matches[place as usize].push((
                    clause,
                    number >= self.query.clauses.len(),
                    self.scale * clause.weight * score,
                ));
            }
        }
        let explanation = |(document, mut matches): (&u32, Vec<(&Clause, bool, f32)>)| {
            matches.sort_by(|a, b| b.2.total_cmp(&a.2));
            let sum = |is_added| rounded(matches.iter().filter(|own| own.1 == is_added).map(|own| own.2).sum());
            let named =
                matches.iter().map(|own| Match { word: own.0.word.clone(), is_added: own.1, score: rounded(own.2) });
            Explanation {
                own_words: sum(false),
                added_words: sum(true),
                word_vectors: rounded(
                    self.by_word_vectors.iter().find(|own| own.0 == *document).map_or(0.0, |own| own.1),
                ),
                sentence_model: rounded(self.by_sentence.get(*document as usize).copied().unwrap_or(0.0)),
                matches: named.collect(),
            }
        };
        documents.iter().zip(matches).map(explanation).collect()
    }
}

/// As `search` prints them. With ids, the first column has that of each hit's query.
pub(crate) fn rows(hits: &[(&str, Hit)], has_ids: bool, explains: bool) -> Result<RecordBatch> {
    let row = |(id, hit): &(&str, Hit)| {
        let Explanation { own_words, added_words, word_vectors, sentence_model, .. } = &hit.explanation;
        json!({
            "query": id, "rank": hit.rank, "url": hit.url, "title": hit.title, "score": hit.score, "snippet": hit.snippet("**"),
            "own_words": own_words, "added_words": added_words, "word_vectors": word_vectors, "sentence_model": sentence_model,
            "matches": hit.explanation.matches_as_text(),
        })
    };
    let mut columns = if has_ids { fields([("query", Utf8)]) } else { Vec::new() };
    columns.extend(fields([("rank", Int64), ("url", Utf8), ("title", Utf8), ("score", Float64), ("snippet", Utf8)]));
    if explains {
        columns
            .extend(fields(["own_words", "added_words", "word_vectors", "sentence_model"].map(|name| (name, Float64))));
        columns.extend(fields([("matches", Utf8)]));
    }
    Ok(engine::from_rows(columns, &hits.iter().map(row).collect::<Vec<Value>>())?)
}
