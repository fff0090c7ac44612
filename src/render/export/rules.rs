//! One-way expansion rules, in the synonym format that Solr and Elasticsearch share.

use std::io::Write;

use anyhow::{Result, bail};
use serde::Deserialize;

use super::Written;
use super::destination::Stream;
use crate::base::display::printable;
use crate::base::report::{count, number};
use crate::engine::{self, sql_file};
use crate::query::lookup::Lookup;

#[derive(Deserialize)]
struct Rule {
    form: String,
    word: String,
    neighbours: Vec<Neighbour>,
}

#[derive(Deserialize)]
struct Neighbour {
    name: String,
}

/// Needs `nearest`, which is of this many words.
pub(super) async fn write(
    lookup: &mut Lookup<'_>,
    words: u64,
    cut_off: f64,
    inflections: bool,
    stream: &mut Stream,
) -> Result<Written> {
    let (engine, extraction) = (lookup.engine, lookup.catalog.extraction().await?.folder());
    engine.add_stored_step(sql_file!("1_extract/word_forms"), &extraction).await?;
    let mut text = "# Related words, not synonyms. Apply these to queries, and not when indexing.\n".to_owned();
    let (mut rules, mut covered) = (0, 0);
    let add = |rule: Rule| {
        if let Some(line) = rule.line() {
            text.extend([&line, "\n"]);
            (rules, covered) = (rules + 1, covered + u64::from(rule.form == rule.word));
        }
    };
    let query = engine.query(sql_file!("queries/export/rules"), &[("inflections", inflections.into())]).await?;
    engine::for_each_row(query, add).await?;
    if rules == 0 {
        bail!("no edge has a score of {cut_off} or more, so there is no rule to write. Lower --min-score");
    }
    stream.write_all(text.as_bytes())?;
    let note = format!(
        "  {} of {} have no neighbour with a score of {cut_off} or more (--min-score)",
        number(words - covered),
        count(words, "word")
    );
    Ok(Written { what: count(rules, "rule"), notes: Vec::from_iter((covered < words).then_some(note)) })
}

impl Rule {
    /// The form is on both sides, or the engine would replace it.
    fn line(&self) -> Option<String> {
        let (form, word) = (term(&self.form)?, term(&self.word).filter(|_| self.word != self.form));
        let others: Vec<String> = self.neighbours.iter().filter_map(|own| term(&own.name)).collect();
        let own = [form.clone()].into_iter().chain(word).collect::<Vec<_>>().join(", ");
        (!others.is_empty()).then(|| format!("{form} => {own}, {}", others.join(", ")))
    }
}

/// None if an analyser would leave nothing of it, for which Elasticsearch rejects the whole file.
fn term(word: &str) -> Option<String> {
    let escaped = |c: char| matches!(c, '\\' | ',' | '=' | '#').then_some('\\').into_iter().chain([c]);
    word.contains(char::is_alphanumeric).then(|| printable(word).chars().flat_map(escaped).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_cannot_end_a_term_a_side_or_a_rule() {
        let neighbours = ["a, b", "x => y", "two\nlines", "end\\", "--"].map(|name| Neighbour { name: name.into() });
        let rule = Rule { form: "#tags".into(), word: "#tag".into(), neighbours: neighbours.into() };
        assert_eq!(rule.line().unwrap(), r"\#tags => \#tags, \#tag, a\, b, x \=> y, two lines, end\\");
    }
}
