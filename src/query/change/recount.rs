//! Counts the documents on which two words meet, in snapshots that pruned one of them. Runs `sql/queries/timeline/`.

use std::collections::BTreeSet;

use anyhow::Result;
use datafusion::prelude::{col, lit};
use serde::Deserialize;

use super::compare::lexicon_text;
use crate::engine::{self, Engine, Tuning, sql_file};
use crate::query::lookup::Lookup;
use crate::store::manifest::Snapshot;
use crate::tables::{Catalog, Table};

/// A word, and a snapshot that has its spellings.
pub(super) struct Known<'a> {
    pub(super) word: String,
    pub(super) snapshot: &'a Snapshot,
}

/// For each of these snapshots. Those of one extraction share one reading of its documents.
pub(super) async fn pages(job: &Engine, words: &[Known<'_>; 2], snapshots: &[&Snapshot]) -> Result<Vec<u64>> {
    #[derive(Deserialize)]
    struct Total {
        pages: u64,
    }
    let mut pages = vec![0; snapshots.len()];
    for id in BTreeSet::from_iter(snapshots.iter().map(|own| &own.extraction)) {
        let members = Vec::from_iter(snapshots.iter().enumerate().filter(|(_, own)| own.extraction == *id));
        let meetings = meetings(job, words, members[0].1).await?;
        for (place, snapshot) in members {
            let engine = meetings.fork(Tuning::AsWritten, &["as_keywords", "in_passages"]).await?;
            Catalog::of_snapshot(&engine, snapshot).add(Table::Documents).await?;
            engine.add_selected_of(snapshot).await?;
            let settings = [("has_index", snapshot.has_index.into())];
            let total = engine.query(sql_file!("queries/timeline/pages"), &settings).await?;
            pages[place] = engine::only_row::<Total>(total).await?.pages;
        }
    }
    Ok(pages)
}

/// A session with `as_keywords` and `in_passages`, of all documents of the snapshot's extraction.
async fn meetings(job: &Engine, words: &[Known<'_>; 2], snapshot: &Snapshot) -> Result<Engine> {
    #[derive(Deserialize)]
    struct Spelling {
        spelling: String,
        id: i64,
    }
    let engine = job.fresh(Tuning::AsWritten);
    for (known, name) in words.iter().zip(["first_spellings", "second_spellings"]) {
        let own = job.fresh(Tuning::Usual);
        Catalog::of_snapshot(&own, known.snapshot).add(Table::Spellings).await?;
        engine.copy_table(name, &own, Table::Spellings.name()).await?;
    }
    let names = [("first", words[0].word.as_str().into()), ("second", words[1].word.as_str().into())];
    engine.add_step(sql_file!("queries/timeline/lexicon"), &names).await?;
    let mut lookup = Lookup::of(&engine, snapshot);
    lookup.catalog.add(Table::Documents).await?;
    lookup.catalog.add(Table::Keywords).await?;
    engine.add_step(sql_file!("queries/timeline/as_keywords"), &[]).await?;

    let spellings = engine.context().table("lexicon").await?.filter(col("id").gt(lit(0)))?;
    let (spellings, speller) = (engine::rows::<Spelling>(spellings).await?, lookup.speller().await?);
    let pattern = |id: i64| {
        let own = spellings.iter().filter(|own| own.id == id).map(|own| speller.pattern(&own.spelling));
        Vec::from_iter(BTreeSet::from_iter(own)).join("|")
    };
    let settings = [
        ("first", pattern(1).into()),
        ("second", pattern(2).into()),
        ("lexicon", lexicon_text(&engine).await?.into()),
        ("rules", serde_json::to_string(&lookup.catalog.extraction().await?.word_rules())?.into()),
    ];
    engine.tuned(Tuning::Pages).add_step(sql_file!("queries/timeline/in_passages"), &settings).await?;
    drop(lookup);
    Ok(engine)
}
