//! A drawing whose colours say what changed.

use std::collections::HashMap;

use anyhow::Result;
use datafusion::prelude::col;
use serde::Deserialize;

use super::labels::label;
use super::sketch::{GREY, Group, Node, Sketch, WeightedEdge, each_words_best, edges_among, isolated};
use crate::base::report::{count, number};
use crate::engine::{self, Engine, Tuning};
use crate::query::change::settings::DiffSettings;
use crate::query::change::{self, Comparison, Kind};
use crate::query::lookup::Lookup;
use crate::query::selection::{self, Focus, Measure, Word};
use crate::store::manifest::Snapshot;
use crate::tables::Table;

/// Blue against orange, which colour-blind readers tell apart too. In the order of `Kind`.
const COLOURS: [&str; 4] = ["#1466b8", "#5fb0e5", "#f0a850", "#d2491d"];
const CHANGES_PER_WORD: usize = 3;
const STEADY_PER_WORD: usize = 2;
/// With fewer changed words, their neighbours fill the drawing.
const LEAST_WORDS: usize = 40;
/// The groups after the kinds of change.
const STEADY: usize = Kind::ALL.len();
const CHANGED_WORD: usize = STEADY + 1;

pub(super) async fn compare(job: &Engine, snapshots: [&Snapshot; 2], focus: &Focus) -> Result<Comparison> {
    let settings = DiffSettings::usual(focus.around.clone(), 20 * focus.size());
    change::compare(job, snapshots, &settings).await
}

pub(crate) async fn sketch(
    job: &Engine,
    [old, new]: [&Snapshot; 2],
    comparison: &Comparison,
    focus: &Focus,
) -> Result<Sketch> {
    let engine = job.fresh(Tuning::AsWritten);
    let mut lookup = Lookup::of(&engine, new);
    let (mut names, mut changed) = (Vec::from_iter(comparison.around.clone()), Vec::new());
    for change in &comparison.changes {
        let fresh = [&change.source, &change.target].into_iter().filter(|word| !names.contains(word));
        let fresh: Vec<String> = fresh.cloned().collect();
        if names.len() + fresh.len() <= focus.size() {
            names.extend(fresh);
            changed.push(change);
        }
    }
    let size = if comparison.around.is_some() { focus.size() } else { focus.size().min(LEAST_WORDS) };
    for word in company(&mut lookup, &names, comparison.around.is_some(), size).await? {
        names.extend(Some(word).filter(|word| names.len() < size && !names.contains(word)));
    }
    let past = job.fresh(Tuning::AsWritten);
    let mut past = Lookup::of(&past, old);
    let mut forms = past.forms(names.iter()).await?;
    forms.extend(lookup.forms(names.iter()).await?);
    let known =
        [selection::describe(&mut past, names.iter()).await?, selection::describe(&mut lookup, names.iter()).await?];
    let mut pages = HashMap::<String, u64>::new();
    for Word { word, pages: own, .. } in known.into_iter().flatten() {
        pages.entry(word).and_modify(|most| *most = own.max(*most)).or_insert(own);
    }
    let word =
        |word: &String| Word { word: word.clone(), pages: pages.get(word).copied().unwrap_or(1), community: None };
    let words: Vec<Word> = names.iter().map(word).collect();

    let places: HashMap<&String, usize> = names.iter().zip(0..).collect();
    let tie = |change: &change::Change| WeightedEdge {
        ends: [places[&change.source], places[&change.target]],
        strength: change.significance,
        group: Some(change.change as usize),
        note: match (comparison.name_of(change.change), number(change.old_pages), count(change.new_pages, "page")) {
            (name, old, new) if comparison.parts.is_some() => format!("{}: {old} against {new}", label(&name)),
            (name, old, new) => format!("{name}: from {old} to {new}"),
        },
        is_past: !change.change.is_gain(),
    };
    let changed: Vec<WeightedEdge> = changed.into_iter().map(tie).collect();
    let mut strong = edges_among(&mut lookup, &words, Measure::Score).await?;
    strong.retain(|edge| changed.iter().all(|tie| tie.ends != edge.ends));
    let has_centre = comparison.around.is_some();
    let kept =
        |(tie, is_best): (&WeightedEdge, bool)| (is_best || (has_centre && tie.ends.contains(&0))).then(|| tie.clone());
    let mut ties: Vec<WeightedEdge> = each_words_best(&changed, CHANGES_PER_WORD).filter_map(kept).collect();
    // A strong edge may have changed too, with no room for it among those that chose the words.
    let ends_of = |change: &change::Change| Some([*places.get(&change.source)?, *places.get(&change.target)?]);
    let among: HashMap<_, _> = comparison.all().filter_map(|change| Some((ends_of(change)?, change))).collect();
    ties.extend(each_words_best(&strong, STEADY_PER_WORD).filter_map(kept).map(|edge| match among.get(&edge.ends) {
        Some(change) => tie(change),
        None => WeightedEdge { strength: 0.0, group: Some(STEADY), ..edge },
    }));
    let has_changed = |node: usize| ties.iter().any(|tie| tie.group != Some(STEADY) && tie.ends.contains(&node));
    let node = |(node, word)| Node { word, group: has_changed(node).then_some(CHANGED_WORD), cluster: None };
    let nodes: Vec<Node> = words.into_iter().enumerate().map(node).collect();

    let group = |kind: Kind| Group {
        label: label(&comparison.name_of(kind)),
        colour: COLOURS[kind as usize],
        is_dashed: kind == Kind::Vanished,
    };
    let steady = Group { label: "other strong edges".to_owned(), colour: GREY, is_dashed: false };
    let (title, edge) = if comparison.parts.is_some() {
        ("What differs", "an edge that differs")
    } else {
        ("What changed", "a changed edge")
    };
    let changed_word = Group { label: format!("a word with {edge}"), colour: "#8d62c9", is_dashed: false };
    let dated = |own: &Snapshot| format!("{} ({})", isolated(&own.title()), count(own.documents, "document"));
    let around = comparison.around.as_deref().map(|word| format!(" around “{}”", isolated(word)));
    Ok(Sketch {
        title: format!("{title}{}", around.unwrap_or_default()),
        caption: format!("{}.", comparison.summary([&dated(old), &dated(new)])),
        language: new.language.clone(),
        measure: "significance",
        has_centre,
        nodes,
        forms,
        ties,
        groups: Kind::ALL.into_iter().map(group).chain([steady, changed_word]).collect(),
    })
}

/// The words that show the changed ones in their setting, the best first.
async fn company(lookup: &mut Lookup<'_>, changed: &[String], has_centre: bool, size: usize) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Neighbour {
        related: String,
    }
    if changed.is_empty() {
        let overview = selection::select(lookup, &Focus::default(), size).await?;
        return Ok(overview.words.into_iter().map(|own| own.word).collect());
    }
    let words = changed.iter().take(if has_centre { 1 } else { usize::MAX });
    lookup.add_rows(Table::Related, "word", words, "nearest").await?;
    let nearest = lookup.engine.context().table("nearest").await?.sort_by(vec![col("rank"), col("word")])?;
    Ok(engine::rows::<Neighbour>(nearest).await?.into_iter().map(|own| own.related).collect())
}
