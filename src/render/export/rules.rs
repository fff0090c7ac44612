//! One-way rules that expand a word with its related words.

use anyhow::{Result, bail};
use serde::Deserialize;

use super::Written;
use super::destination::Stream;
use super::rule_file::RuleFile;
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
    let comment = "Related words, not synonyms. Apply these to queries, and not when indexing.";
    let (mut file, mut covered) = (RuleFile::new(comment, lookup.snapshot.language.clone()), 0);
    let add = |Rule { form, word, neighbours }: Rule| {
        let base = (word != form).then_some(word.as_str());
        file.add(&form, base.into_iter().chain(neighbours.iter().map(|own| own.name.as_str())));
        covered += u64::from(form == word);
    };
    let query = engine.query(sql_file!("queries/export/rules"), &[("inflections", inflections.into())]).await?;
    engine::for_each_row(query, add).await?;
    if covered == 0 {
        bail!("no edge has a score of {cut_off} or more, so there is no rule to write. Lower --min-score");
    }
    let (what, mut notes) = (count(file.rules, "rule"), file.write(stream)?);
    if covered < words {
        notes.push(format!(
            "  {} of {} have no neighbour with a score of {cut_off} or more (--min-score)",
            number(words - covered),
            count(words, "word")
        ));
    }
    notes.push("  These are related words, which may be opposites. For true synonyms, pass --synonyms.".into());
    Ok(Written { what, notes })
}
