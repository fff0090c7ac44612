//! Runs `sql/queries/diff/` over the documents of two snapshots.
//!
//! The edges would not do. They count passages, of which one document may bring dozens, and they lack what was pruned.

use std::collections::BTreeMap;

use anyhow::Result;
use datafusion::functions_aggregate::count::count_all;
use datafusion::prelude::col;
use serde::{Deserialize, Serialize};

use super::row::{Change, Kind};
use super::{percent, themes};
use crate::base::error::wrong_call;
use crate::base::time::Unit;
use crate::engine::{self, Engine, Tuning, sql_file};
use crate::query::change::settings::DiffSettings;
use crate::query::lookup::Lookup;
use crate::store::manifest::Snapshot;
use crate::tables::{Catalog, Table};
use crate::text::{Keys, WordRules, is_of_the_calendar};

const CHANGES_GROUPED: usize = 50_000;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Comparison {
    /// The word that was asked about, as `changes` spells it.
    pub(crate) around: Option<String>,
    pub(crate) threshold: f64,
    /// Before the limit.
    pub(crate) totals: BTreeMap<Kind, u64>,
    /// The most significant first, but the routine ones after all others.
    pub(crate) changes: Vec<Change>,
    /// Those that the limits left out, without their scores.
    #[serde(skip)]
    pub(crate) others: Vec<Change>,
    /// The two snapshots' names, if they are parts of a corpus and no times.
    #[serde(skip)]
    pub(crate) parts: Option<[String; 2]>,
}

impl Comparison {
    /// `changes`, and then the `others`.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().chain(&self.others)
    }

    /// What people call it. Nothing grows from Japan to Germany.
    pub(crate) fn name_of(&self, kind: Kind) -> String {
        let Some(parts) = &self.parts else { return kind.name().to_owned() };
        let amount = if matches!(kind, Kind::Grew | Kind::Faded) { "more" } else { "only" };
        format!("{amount} in {}", parts[usize::from(kind.is_gain())])
    }

    /// Opens with the two snapshots, as they are described here.
    pub(crate) fn summary(&self, [old, new]: [&str; 2]) -> String {
        let total = |kind: Kind| crate::base::report::number(self.totals[&kind]);
        let totals = Kind::ALL.map(|kind| format!("{} {}", total(kind), self.name_of(kind)));
        let both =
            if self.parts.is_some() { format!("Between {old} and {new}") } else { format!("From {old} to {new}") };
        format!("{both}: {}, at a significance of {} or more", totals.join(", "), self.threshold)
    }
}

/// Whether other documents were chosen for each, and not by their times.
fn are_parts([old, new]: [&Snapshot; 2]) -> bool {
    let names_a_time = |filter: &String| {
        // What stands in quotes is a value.
        let sql = Vec::from_iter(filter.split('\'').step_by(2)).join(" ").to_lowercase();
        let times = Unit::ALL.map(Unit::name).into_iter().chain(["published", "fetch_time"]);
        times
            .into_iter()
            .any(|time| sql.split(|own: char| !own.is_alphanumeric() && own != '_').any(|name| name == time))
    };
    match old.period.as_ref().zip(new.period.as_ref()) {
        Some((one, other)) => one.start == other.start && one.unit == other.unit && old.name != new.name,
        None if old.filter == new.filter => old.topics != new.topics,
        None => ![old, new].iter().flat_map(|own| &own.filter).any(names_a_time),
    }
}

/// One of the two snapshots, with a session for its tables.
struct Side<'a> {
    prefix: &'static str,
    snapshot: &'a Snapshot,
    rules: WordRules,
    engine: Engine,
}

pub(crate) async fn compare(job: &Engine, [old, new]: [&Snapshot; 2], settings: &DiffSettings) -> Result<Comparison> {
    #[derive(Deserialize)]
    struct Threshold {
        threshold: f64,
    }
    #[derive(Deserialize)]
    struct Total {
        change: Kind,
        relations: u64,
    }
    if old.id == new.id {
        return Err(wrong_call(format!(
            "both are the snapshot `{}`. `wordloom status` lists the others.",
            old.label()
        )));
    }
    let engine = job.fresh(Tuning::AsWritten);
    let sides = [Side::open(&engine, "old", old).await?, Side::open(&engine, "new", new).await?];
    let around = match &settings.around {
        Some(typed) => Some(known_word(&sides, typed).await?),
        None => None,
    };
    engine.add_step(sql_file!("queries/diff/names"), &[]).await?;
    engine.add_step(sql_file!("queries/diff/lexicon"), &[]).await?;
    engine.add_step(sql_file!("3_score/phrase_overlaps"), &[]).await?;
    engine.add_step(sql_file!("queries/diff/relations"), &[("around", around.as_deref().unwrap_or("").into())]).await?;
    for (side, other) in sides.iter().zip(sides.iter().rev()) {
        side.count(&engine, other).await?;
    }
    engine.add_step(sql_file!("queries/diff/tests"), &[]).await?;
    let threshold = match settings.min_significance {
        Some(threshold) => threshold,
        None => {
            engine::only_row::<Threshold>(engine.query(sql_file!("queries/diff/threshold"), &[]).await?)
                .await?
                .threshold
        }
    };
    engine.add_step(sql_file!("queries/diff/changes"), &[("threshold", threshold.into())]).await?;

    let all = engine.context().table("changes").await?;
    let totals: Vec<Total> =
        engine::rows(all.clone().aggregate(vec![col("change")], vec![count_all().alias("relations")])?).await?;
    // The pairs of one event tie, and its strongest says best what it was.
    let order =
        [("is_routine", true), ("significance", false), ("strength", false), ("source", true), ("target", true)];
    let best = all.sort(order.map(|(column, is_rising)| col(column).sort(is_rising, false)).to_vec())?;
    let mut changes: Vec<Change> = engine::rows(best.limit(0, Some(settings.limit.max(CHANGES_GROUPED)))?).await?;
    for change in &mut changes {
        // If that is the word that was asked about, the other one decides.
        let mut words = [&change.source, &change.target].into_iter().filter(|word| Some(*word) != around.as_ref());
        change.is_routine |= words.any(|word| is_of_the_calendar(word, new.language.as_deref()));
    }
    changes.sort_by(|a, b| a.is_routine.cmp(&b.is_routine).then(b.significance.total_cmp(&a.significance)));
    themes::name(&mut changes)?;
    for change in &mut changes {
        change.old_percent = percent(change.old_pages, old.documents);
        change.new_percent = percent(change.new_pages, new.documents);
    }
    let mut others = themes::take_later(&mut changes, if around.is_none() { settings.per_theme } else { usize::MAX });
    others.splice(..0, changes.split_off(settings.limit.min(changes.len())));
    let (old_scores, new_scores) = (sides[0].scores(&changes).await?, sides[1].scores(&changes).await?);
    for (change, scores) in changes.iter_mut().zip(old_scores.into_iter().zip(new_scores)) {
        (change.old_score, change.new_score) = scores;
    }
    let found = totals.into_iter().map(|total| (total.change, total.relations));
    let totals = Kind::ALL.map(|kind| (kind, 0)).into_iter().chain(found).collect();
    let parts = are_parts([old, new]).then(|| [old, new].map(|own| own.name.clone().unwrap_or("the whole".to_owned())));
    Ok(Comparison { around, threshold, totals, changes, others, parts })
}

async fn known_word(sides: &[Side<'_>; 2], typed: &str) -> Result<String> {
    for side in sides.iter().rev() {
        if let Some(word) = side.lookup().words(&[typed]).await?.pop().flatten() {
            return Ok(word);
        }
    }
    Err(sides[1].lookup().unknown(typed).await)
}

impl<'a> Side<'a> {
    /// Also gives the comparison its `words`, `spellings` and `related`, under the prefix.
    async fn open(comparison: &Engine, prefix: &'static str, snapshot: &'a Snapshot) -> Result<Self> {
        let engine = comparison.fresh(Tuning::AsWritten);
        let mut catalog = Catalog::of_snapshot(&engine, snapshot);
        for table in [Table::Words, Table::Spellings, Table::Related] {
            catalog.add(table).await?;
            comparison.copy_table(&format!("{prefix}_{}", table.name()), &engine, table.name()).await?;
        }
        catalog.add(Table::Documents).await?;
        catalog.add(Table::Keywords).await?;
        engine.add_selected_of(snapshot).await?;
        engine.add_step(sql_file!("2_graph/corpus"), &[]).await?;
        Ok(Self { prefix, snapshot, rules: catalog.extraction().await?.word_rules(), engine })
    }

    fn lookup(&self) -> Lookup<'_> {
        Lookup::of(&self.engine, self.snapshot)
    }

    /// Gives the comparison its `sizes` and `tallies`, under the prefix.
    async fn count(&self, comparison: &Engine, other: &Side<'_>) -> Result<()> {
        let engine = &self.engine;
        engine.copy_table("other_corpus", &other.engine, "corpus").await?;
        engine.share(comparison, &["lexicon"]).await?;
        // Across formats, both are read in the newer way, so that what differs is the text.
        let is_old = |side: &Side| side.rules.keys == Keys::Format1;
        let is_one_format = is_old(self) == is_old(other);
        let rules = if is_old(self) && !is_one_format { &other.rules } else { &self.rules };
        engine.add_step(sql_file!("queries/diff/subjects"), &[("with_keywords", is_one_format.into())]).await?;

        let reader = engine.fork(Tuning::Pages, &["subjects", "documents"]).await?;
        let rules = serde_json::to_string(rules)?;
        let settings = [("lexicon", lexicon_text(comparison).await?.into()), ("rules", rules.into())];
        reader.add_step(sql_file!("queries/diff/texts"), &settings).await?;
        let counter = reader.fork(Tuning::Streaming, &["texts"]).await?;
        counter.share(comparison, &["relations"]).await?;
        for file in [sql_file!("queries/diff/sizes"), sql_file!("queries/diff/tallies")] {
            counter.add_step(file, &[]).await?;
            comparison.copy_table(&format!("{}_{}", self.prefix, file.name()), &counter, file.name()).await?;
        }
        engine.forget(&["subjects"])?;
        reader.delete_steps(&["texts", "subjects"]).await
    }

    /// None where the snapshot has no such edge.
    async fn scores(&self, changes: &[Change]) -> Result<Vec<Option<f64>>> {
        let mut lookup = self.lookup();
        let words: Vec<&str> = changes.iter().flat_map(|change| [change.source.as_str(), &change.target]).collect();
        let own = lookup.words(&words).await?;
        let edges = lookup.edges_between(&own).await?;
        Ok(edges.into_iter().map(|edge| edge.filter(|edge| edge.is_edge).map(|edge| edge.score)).collect())
    }
}

/// The step `lexicon`, as the function `sentences` takes it.
pub(super) async fn lexicon_text(engine: &Engine) -> Result<String> {
    #[derive(Deserialize)]
    struct Text {
        lexicon: String,
    }
    Ok(engine::only_row::<Text>(engine.query(sql_file!("3_score/lexicon_text"), &[]).await?).await?.lexicon)
}
