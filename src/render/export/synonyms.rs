//! Rules from the table `synonyms`, in both directions.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use serde::Deserialize;

use super::Written;
use super::destination::Stream;
use super::rule_file::{Reason, RuleFile};
use super::settings::ExportSettings;
use crate::base::report::count;
use crate::engine::{self, sql_file};
use crate::query::lookup::Lookup;
use crate::tables::Table;

#[derive(Deserialize)]
struct Pair {
    word: String,
    synonym: String,
    caveat: Option<String>,
}

/// With `chosen`, a pair needs one of those words.
pub(super) async fn write(
    lookup: &mut Lookup<'_>,
    settings: &ExportSettings,
    chosen: Option<Vec<String>>,
    stream: &mut Stream,
) -> Result<Written> {
    lookup.catalog.add(Table::OfGraph("synonyms")).await?;
    let pairs: Vec<Pair> = engine::rows(lookup.engine.query(sql_file!("queries/export/synonyms"), &[]).await?).await?;

    // A name need not be a word of the graph, so names are compared by their spellings.
    let speller = lookup.speller().await?;
    let spellings =
        |words: &[String]| HashSet::<String>::from_iter(words.iter().flat_map(|own| speller.spellings(own)));
    let names_one = |pair: &Pair, listed: &HashSet<String>| {
        let is_listed = |name: &&String| speller.spellings(name).iter().any(|own| listed.contains(own));
        !listed.is_empty() && [&pair.word, &pair.synonym].iter().any(is_listed)
    };
    let (blocked, chosen) = (spellings(&settings.blocked), chosen.as_deref().map(spellings));
    let is_wanted = |pair: &&Pair| !names_one(pair, &blocked) && chosen.as_ref().is_none_or(|own| names_one(pair, own));

    let comment = "Synonyms. Apply these to queries, and not when indexing.";
    let mut file = RuleFile::new(comment, lookup.snapshot.language.clone());
    let mut rules = BTreeMap::<&str, Vec<&str>>::new();
    for Pair { word, synonym, caveat } in pairs.iter().filter(is_wanted) {
        match caveat.as_deref() {
            Some("ambiguous") => file.leave_out(&format!("{word} ({synonym})"), Reason::Ambiguous),
            Some(_) => file.leave_out(word, Reason::OrdinaryWord),
            None if file.admits(word) && file.admits(synonym) => {
                rules.entry(word).or_default().push(synonym);
                rules.entry(synonym).or_default().push(word);
            }
            None => {}
        }
    }
    let most = settings.per_word.map_or(usize::MAX, |most| most.get() as usize);
    for (name, others) in rules {
        file.add(name, others.into_iter().take(most));
    }
    let (rules, mut notes) = (file.rules, file.write(stream)?);
    if rules == 0 {
        notes.push("warning: there is no synonym to write. `graph --aliases FILE` adds your own".into());
    }
    if settings.min_score.is_some() {
        notes.push("warning: synonyms have no score, so --min-score leaves none out".into());
    }
    Ok(Written { what: count(rules, "rule"), notes })
}
