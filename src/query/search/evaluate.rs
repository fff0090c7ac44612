//! `search eval`: each method's nDCG@10 and recall on the user's own judgements, and whether a difference is more than chance.

use anyhow::Result;
use arrow::array::RecordBatch;
use arrow::datatypes::DataType::{Float64, Int64, Utf8};
use rustc_hash::FxHashMap;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::filter::Passing;
use super::{Collection, Searcher};
use crate::algo::dense::best;
use crate::base::error::wrong_call;
use crate::base::report::{Progress, count, number};
use crate::engine::{self, fields};
use crate::parse::test_collection::{Judgements, Query};

const NDCG_DEPTH: usize = 10;
const RECALL_DEPTH: usize = 100;
const SHUFFLES: u64 = 10_000;
const SIGNIFICANCE: f64 = 0.05;

pub(crate) struct Evaluation {
    pub(crate) rows: RecordBatch,
    /// A sentence for each method but the first.
    pub(crate) verdicts: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

/// The last four compare its nDCG with that of plain BM25.
#[derive(Serialize)]
struct Row {
    method: &'static str,
    queries: usize,
    ndcg_10: f64,
    recall_100: f64,
    change_percent: Option<f64>,
    better: Option<usize>,
    worse: Option<usize>,
    p_value: Option<f64>,
}

/// A query with the grades of its relevant documents, of which the collection may lack some.
struct Judged<'a> {
    text: &'a str,
    grades: Vec<(Option<u32>, f64)>,
}

/// `full` has all that the methods take.
pub(crate) async fn compare(
    full: &Searcher,
    passing: &Passing,
    queries: &[Query],
    judgements: &Judgements,
) -> Result<Evaluation> {
    if !passing.documents.contains(&true) {
        return Err(wrong_call("there is no document to search. Import the collection, or give fewer filters"));
    }
    let (judged, warnings) = judged(&full.collection, queries, judgements)?;
    let graph = Searcher { sentences: None, ..full.clone() };
    let mut methods = vec![("plain", "", Searcher { words: None, ..graph.clone() }), ("graph", "The graph", graph)];
    methods.extend(
        full.sentences.is_some().then(|| ("sentence model", "The graph with the sentence model", full.clone())),
    );

    let mut progress = Progress::start("search", "queries", Some((methods.len() * judged.len()) as u64));
    let (mut rows, mut verdicts, mut plain) = (Vec::new(), Vec::new(), Vec::new());
    for (method, subject, searcher) in methods {
        let (mut ndcgs, mut recalls) = (Vec::new(), Vec::new());
        for query in &judged {
            let found = best(&searcher.rank(query.text, passing).await?.scores, RECALL_DEPTH);
            ndcgs.push(query.ndcg(&found));
            recalls.push(query.recall(&found));
            progress.advance(1);
        }
        let (queries, ndcg_10, recall_100) = (judged.len(), rounded(mean(&ndcgs)), rounded(mean(&recalls)));
        let mut row = Row {
            method,
            queries,
            ndcg_10,
            recall_100,
            change_percent: None,
            better: None,
            worse: None,
            p_value: None,
        };
        if plain.is_empty() {
            plain = ndcgs;
        } else {
            let gains = Vec::from_iter(ndcgs.iter().zip(&plain).map(|(own, plain)| own - plain));
            let p_value = rounded(paired_test(&gains));
            verdicts.push(verdict(subject, [mean(&plain), mean(&ndcgs)], p_value));
            row.change_percent = (mean(&plain) > 0.0).then(|| (1e3 * mean(&gains) / mean(&plain)).round() / 10.0 + 0.0);
            row.better = Some(gains.iter().filter(|gain| **gain > 0.0).count());
            (row.worse, row.p_value) = (Some(gains.iter().filter(|gain| **gain < 0.0).count()), Some(p_value));
        }
        rows.push(row);
    }
    let own = fields([("method", Utf8), ("queries", Int64), ("ndcg_10", Float64), ("recall_100", Float64)]);
    let compared = fields([("change_percent", Float64), ("better", Int64), ("worse", Int64), ("p_value", Float64)]);
    Ok(Evaluation { rows: engine::from_rows([own, compared].concat(), &rows)?, verdicts, warnings })
}

fn verdict(subject: &str, [plain, own]: [f64; 2], p_value: f64) -> String {
    let figures = format!("nDCG@10 goes from {plain:.3} to {own:.3} (p = {p_value})");
    match p_value < SIGNIFICANCE {
        true => format!("{subject} {} on these queries: {figures}.", if own > plain { "helps" } else { "hurts" }),
        false => format!("{subject} makes no clear difference on these queries: {figures}, which chance may explain."),
    }
}

fn judged<'a>(
    collection: &Collection,
    queries: &'a [Query],
    judgements: &Judgements,
) -> Result<(Vec<Judged<'a>>, Vec<String>)> {
    let (numbers, mut lacking, mut judged) = (numbers_by_id(collection), Vec::new(), Vec::new());
    for (query, grades) in queries.iter().filter_map(|own| Some((own, judgements.get(&own.id)?))) {
        let number = |id: &String| numbers.get(id.as_str()).copied().flatten();
        lacking.extend(grades.keys().filter(|id| number(id).is_none()));
        judged.push(Judged {
            text: &query.text,
            grades: grades.iter().map(|(id, grade)| (number(id), *grade)).collect(),
        });
    }
    let total: usize = judged.iter().map(|own| own.grades.len()).sum();
    if judged.is_empty() {
        let (asked, other) =
            (queries.first().map_or("", |own| &own.id), judgements.keys().next().map_or("", |own| own));
        return Err(wrong_call(format!(
            "no query has a judgement. The queries have ids like `{asked}`, and the judgements like `{other}`. Make them agree"
        )));
    } else if lacking.len() == total {
        let url = collection.texts("url").iter().flatten().next().unwrap_or_default();
        return Err(wrong_call(format!(
            "the store has none of the judged documents. They have ids like `{}`, and its own have URLs like `{url}`. \
             Import the collection first, with those ids",
            lacking[0]
        )));
    }
    let mut warnings = Vec::from_iter(lacking.first().map(|example| {
        let (some, all) = (number(lacking.len() as u64), count(total as u64, "judgement"));
        format!("{some} of the {all} name a document that is a duplicate or not in the store, such as `{example}`. No method can find those")
    }));
    if judged.len() < judgements.len() {
        let lost = count((judgements.len() - judged.len()) as u64, "judged query");
        warnings.push(format!("the file of queries lacks {lost}, which no figure includes"));
    }
    Ok((judged, warnings))
}

/// A document's id is its URL, or else what follows its first `:` or its last `/`, if no other has that too.
fn numbers_by_id(collection: &Collection) -> FxHashMap<&str, Option<u32>> {
    let (urls, mut numbers) = (|| collection.texts("url").iter().flatten().zip(0..), FxHashMap::default());
    for (url, number) in urls() {
        for (_, end) in [url.split_once(':'), url.rsplit_once('/')].into_iter().flatten() {
            numbers.entry(end).and_modify(|own| *own = None).or_insert(Some(number));
        }
    }
    numbers.extend(urls().map(|(url, number)| (url, Some(number))));
    numbers
}

impl Judged<'_> {
    fn grade(&self, document: &u32) -> f64 {
        self.grades.iter().find(|own| own.0 == Some(*document)).map_or(0.0, |own| own.1)
    }

    /// A grade is its own gain, as in trec_eval.
    fn ndcg(&self, found: &[u32]) -> f64 {
        let dcg = |gains: &[f64]| {
            gains.iter().take(NDCG_DEPTH).zip(2..).map(|(gain, rank)| gain / f64::from(rank).log2()).sum::<f64>()
        };
        let mut ideal = Vec::from_iter(self.grades.iter().map(|own| own.1));
        ideal.sort_by(|a, b| b.total_cmp(a));
        dcg(&Vec::from_iter(found.iter().map(|own| self.grade(own)))) / dcg(&ideal)
    }

    fn recall(&self, found: &[u32]) -> f64 {
        found.iter().filter(|own| self.grade(own) > 0.0).count() as f64 / self.grades.len() as f64
    }
}

/// Fisher's randomisation test, two-sided: how often the mean is as far from 0 when each gain gets a random sign.
fn paired_test(gains: &[f64]) -> f64 {
    let observed = gains.iter().sum::<f64>().abs();
    let is_as_far = |shuffle: &u64| {
        let is_flipped = |place: u64| xxh3_64(&(shuffle << 32 | place).to_le_bytes()) & 1 == 1;
        let sum: f64 = gains.iter().zip(0..).map(|(gain, place)| if is_flipped(place) { -gain } else { *gain }).sum();
        sum.abs() >= observed - 1e-12
    };
    (1 + (1..SHUFFLES).filter(is_as_far).count()) as f64 / SHUFFLES as f64
}

fn mean(values: &[f64]) -> f64 {
    // A sum of nothing is -0.
    values.iter().sum::<f64>() / values.len() as f64 + 0.0
}

fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gains_are_graded_and_a_lacking_document_is_missed() {
        let query = Judged { text: "", grades: vec![(Some(4), 1.0), (Some(7), 2.0), (None, 1.0)] };
        assert_eq!(rounded(query.ndcg(&[4, 5, 7])), rounded(2.0 / (2.0 + 1.0 / 3_f64.log2() + 0.5)));
        assert_eq!(query.recall(&[4, 5, 7]), 2.0 / 3.0);
    }

    /// Of the 32 ways to sign five gains, 2 are as far from 0 as all having one sign.
    #[test]
    fn the_test_comes_close_to_the_exact_one() {
        assert!((paired_test(&[0.1, 0.2, 0.3, 0.1, 0.2]) - 2.0 / 32.0).abs() < 0.01);
        assert_eq!([paired_test(&[0.2, -0.2]), paired_test(&[0.0; 9]), paired_test(&[0.1; 40])], [1.0, 1.0, 0.0001]);
    }
}
