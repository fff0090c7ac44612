//! Queries and relevance judgements, as BEIR, TREC and spreadsheets have them.

use std::collections::{BTreeMap, HashSet};
use std::io::Cursor;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::table::{self, Cells, Row, plain_name, text_of};
use super::user_file;
use crate::base::error::wrong_call;

// What each column may be called. Of several in one file, the earlier counts.
const QUERY_ID: &[&str] = &["queryid", "qid", "topicid", "id", "topic", "num", "number"];
const QUERY_TEXT: &[&str] = &["text", "query", "querytext", "question", "title"];
const JUDGED_QUERY: &[&str] = &["queryid", "qid", "topicid", "query", "topic"];
const DOCUMENT: &[&str] = &["corpusid", "docid", "documentid", "docno", "document", "doc", "url", "pid"];
const GRADE: &[&str] = &["score", "relevance", "rel", "grade", "label", "judgement", "judgment"];

#[derive(Debug, PartialEq)]
pub(crate) struct Query {
    pub(crate) id: String,
    pub(crate) text: String,
}

/// For each query's id, the grade of each relevant document. It is above 0.
pub(crate) type Judgements = BTreeMap<String, BTreeMap<String, f64>>;

pub(crate) fn queries(path: &Path) -> Result<Vec<Query>> {
    parse_queries(&user_file::read(path, "file of queries")?).map_err(|problem| complaint(path, &problem))
}

pub(crate) fn judgements(path: &Path) -> Result<Judgements> {
    parse_judgements(&user_file::read(path, "file of judgements")?).map_err(|problem| complaint(path, &problem))
}

fn complaint(path: &Path, problem: &str) -> anyhow::Error {
    wrong_call(format!("{}{problem}", path.display()))
}

fn parse_queries(text: &str) -> Result<Vec<Query>, String> {
    const FORM: &str = "Give each query an `id` and a `text`, in JSON Lines or under a header";
    let listed = match named_rows(text, &[QUERY_ID, QUERY_TEXT], &[QUERY_TEXT])? {
        _ if text.trim_start().starts_with('<') => trec_topics(text),
        Some(rows) => {
            // Any other column may be the ids under a name that we do not know.
            let has_ids = rows.iter().any(|(_, cells)| cells.len() > 1);
            let query = |((place, cells), number): ((String, Cells), usize)| {
                let id = if has_ids { cell(&cells, QUERY_ID) } else { Some(number.to_string()) };
                (place, id, cell(&cells, QUERY_TEXT))
            };
            rows.into_iter().zip(1..).map(query).collect()
        }
        None => {
            let query = |(number, line): (usize, &str)| {
                let (id, text) = line.split_once('\t').unzip();
                (format!("line {number}"), id.map(|id| id.trim().to_owned()), text.map(str::to_owned))
            };
            (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).map(query).collect()
        }
    };
    let (mut queries, mut ids) = (Vec::new(), HashSet::new());
    for (place, id, text) in listed {
        let Some(id) = id else { return Err(format!(", {place}: this query has no id. {FORM}")) };
        if !ids.insert(id.clone()) {
            return Err(format!(", {place}: an earlier query has the id `{id}` too. Give each its own"));
        }
        queries.push(Query { id, text: text.unwrap_or_default() });
    }
    if queries.is_empty() { Err(format!(" lists no query. {FORM}")) } else { Ok(queries) }
}

/// A topic's title is its query. Judgements call topic 051 just 51.
fn trec_topics(text: &str) -> Vec<(String, Option<String>, Option<String>)> {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [r"(?i)<top>", r"(?i)<num>\s*(?:number:)?\s*0*([^<\s][^<]*)", r"(?i)<title>\s*(?:topic:)?([^<]*)"]
            .map(|pattern| Regex::new(pattern).expect("valid"))
    });
    let [top, number, title] = &*PATTERNS;
    let field = |pattern: &Regex, topic| Some(pattern.captures(topic)?[1].trim().to_owned());
    let topic = |(own, place)| (format!("topic {place}"), field(number, own), field(title, own));
    top.split(text).skip(1).zip(1..).map(topic).collect()
}

fn parse_judgements(text: &str) -> Result<Judgements, String> {
    const FORM: &str = "Give `query-id`, `corpus-id` and a number in `score`, as BEIR does, or TREC's four columns";
    let listed: Vec<(String, [Option<String>; 3])> =
        match named_rows(text, &[JUDGED_QUERY, DOCUMENT, GRADE], &[JUDGED_QUERY, DOCUMENT])? {
            Some(rows) => {
                let judgement = |(place, cells): (String, Cells)| {
                    // A third column may be the grades under a name that we do not know.
                    let grade = if cells.len() > 2 { cell(&cells, GRADE) } else { Some("1".into()) };
                    (place, [cell(&cells, JUDGED_QUERY), cell(&cells, DOCUMENT), grade])
                };
                rows.into_iter().map(judgement).collect()
            }
            None => {
                user_file::lines(text).map(|(number, line)| (format!("line {number}"), by_position(line))).collect()
            }
        };
    let mut judgements = Judgements::new();
    for (place, [query, document, grade]) in listed {
        let grade = grade.and_then(|own| own.replace(',', ".").parse().ok()).filter(|own: &f64| own.is_finite());
        let (Some(query), Some(document), Some(grade)) = (query, document, grade) else {
            return Err(format!(", {place}: this is no judgement. {FORM}"));
        };
        if grade > 0.0 {
            judgements.entry(query).or_default().insert(document, grade);
        }
    }
    if judgements.is_empty() { Err(format!(" calls no document relevant. {FORM}")) } else { Ok(judgements) }
}

/// TREC's second column means nothing.
fn by_position(line: &str) -> [Option<String>; 3] {
    let separators: &[char] =
        if line.trim().contains([' ', '\t']) && !line.contains(", ") { &[' ', '\t'] } else { &[',', ';'] };
    let cells = line.split(separators).map(|cell| cell.trim().trim_matches('"')).filter(|cell| !cell.is_empty());
    match Vec::from_iter(cells)[..] {
        [query, document, grade] | [query, _, document, grade] => [query, document, grade].map(|own| Some(own.into())),
        _ => [None, None, None],
    }
}

/// Each with its place. None if the text is no table that has a column for each of `needed`.
fn named_rows(text: &str, known: &[&[&str]], needed: &[&[&str]]) -> Result<Option<Vec<(String, Cells)>>, String> {
    let knows = |name: &str| known.iter().any(|names| names.contains(&plain_name(name).as_str()));
    let rows = table::rows(Box::new(Cursor::new(text.to_owned())), false, &knows).and_then(|(_, rows)| rows.collect());
    let rows: Vec<Row> = rows.map_err(|error| format!(": {error}"))?;
    let has_needed = |cells: &Cells| needed.iter().all(|names| column(cells, names).is_some());
    if !rows.iter().any(|row| row.cells.as_ref().is_ok_and(has_needed)) {
        return Ok(None);
    }
    let read = |Row { place, cells, .. }| match cells {
        Ok(cells) => Ok((place, cells)),
        Err(problem) => Err(format!(", {place}: {problem}")),
    };
    rows.into_iter().map(read).collect::<Result<_, _>>().map(Some)
}

fn column<'a>(cells: &'a Cells, names: &[&str]) -> Option<&'a serde_json::Value> {
    names.iter().find_map(|name| cells.iter().find(|(own, _)| plain_name(own) == *name)).map(|(_, value)| value)
}

fn cell(cells: &Cells, names: &[&str]) -> Option<String> {
    text_of(column(cells, names)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queries_are_read_in_each_form() {
        let expected =
            [("7", "tides, neap"), ("8", "moon")].map(|(id, text)| Query { id: id.into(), text: text.into() });
        for text in [
            "{\"_id\": \"7\", \"text\": \"tides, neap\", \"metadata\": {}}\n{\"_id\": 8, \"text\": \"moon\"}",
            "My queries\n\nQuery;ID\ntides, neap;7\n;\nmoon;8",
            "7\ttides, neap\n\n8\tmoon\n",
            "<top>\n<num> Number: 007\n<title> tides, neap\n<desc> Description:\nx</top><TOP><num>8</num><title>moon</title></TOP>",
        ] {
            assert_eq!(parse_queries(text).unwrap(), expected, "{text}");
        }
        assert_eq!(parse_queries("query\nmoon").unwrap(), [Query { id: "1".into(), text: "moon".into() }]);
        assert!(parse_queries("id,text\n1,a\n1,b").unwrap_err().contains("line 3: an earlier query has the id `1`"));
        assert!(parse_queries("no,text\n2,moon\n1,tide").unwrap_err().contains("line 2: this query has no id"));
        assert_eq!(parse_queries(r#"{"id": 1, "text": "<top>"}"#).unwrap()[0].text, "<top>");
        assert!(parse_queries("neap tides\nthe moon").unwrap_err().contains("line 1: this query has no id"));
    }

    #[test]
    fn judgements_are_read_in_each_form() {
        let expected = Judgements::from([("7".into(), [("a".into(), 2.0), ("b".into(), 1.0)].into())]);
        for text in [
            "query-id\tcorpus-id\tscore\n7\ta\t2\n7\tb\t1\n8\tc\t0",
            "7 0 a 2\n7  Q0  b  1\n7 0 c -1\n",
            "Doc ID;Relevance;Query ID\na;2,0;7\nb;1;7",
            "7,a,2\n7, b, 1",
            "{\"query_id\": 7, \"doc_id\": \"a\", \"relevance\": 2}\n{\"query_id\": 7, \"doc_id\": \"b\", \"relevance\": 1}",
        ] {
            assert_eq!(parse_judgements(text).unwrap(), expected, "{text}");
        }
        assert!(parse_judgements("7 0 a 1\n7 0 b good").unwrap_err().contains("line 2: this is no judgement"));
        assert!(parse_judgements("qid,docid,stars\n7,a,0").unwrap_err().contains("line 2: this is no judgement"));
        assert!(parse_judgements("7 0 a 0").unwrap_err().contains("calls no document relevant"));
    }
}
