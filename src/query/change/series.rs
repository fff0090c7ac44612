//! One relation, in each snapshot of a series.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use chrono::{DateTime, SubsecRound, Utc};
use serde::Serialize;

use super::percent;
use super::recount::{self, Known};
use crate::base::error::wrong_call;
use crate::base::report::Progress;
use crate::base::suggest::did_you_mean;
use crate::base::time::Period;
use crate::engine::{Engine, Tuning};
use crate::query::evidence;
use crate::query::lookup::{Lookup, Pair, distinct_pair, one_word, pairs_of};
use crate::store::manifest::Snapshot;

#[derive(Debug, Serialize)]
pub(crate) struct Point {
    pub(crate) snapshot: String,
    /// What people call it.
    #[serde(skip)]
    pub(crate) label: String,
    /// The periods without a snapshot that come before it.
    #[serde(skip)]
    pub(crate) gap: usize,
    /// As this snapshot spells it. None if it pruned a word, so that `pages` were counted in its documents.
    #[serde(skip)]
    pub(crate) pair: Option<Pair>,
    pub(crate) time: DateTime<Utc>,
    pub(crate) documents: u64,
    /// The documents on which the words meet.
    pub(crate) pages: u64,
    pub(crate) percent: f64,
    pub(crate) passage_count: Option<u64>,
    /// None without an edge.
    pub(crate) score: Option<f64>,
}

/// Snapshots in the order of their times.
#[derive(Debug)]
pub(crate) struct Series {
    pub(crate) title: String,
    pub(crate) snapshots: Vec<Snapshot>,
    /// The store's other snapshots, which may know a word that is too rare for each of these.
    others: Vec<Snapshot>,
}

impl Series {
    pub(super) fn new(title: String, snapshots: Vec<Snapshot>, all: &[Snapshot]) -> Self {
        let others = all.iter().filter(|other| snapshots.iter().all(|own| own.id != other.id)).cloned().collect();
        Self { title, snapshots, others }
    }

    /// Each that `choose` can give, with the name that it takes.
    pub(crate) fn named(all: &[Snapshot]) -> Vec<(&str, Self)> {
        let names = all.iter().filter_map(|own| Some(own.period.as_ref()?.series.as_str())).chain(["main"]);
        let chosen = |name| Some((name, Self::choose(all, Some(name)).ok()?));
        BTreeSet::from_iter(names).into_iter().filter_map(chosen).collect()
    }

    /// `all` is newest first. Unless one is named, this is the newest series, or the snapshots that have no name,
    /// or failing those, all that there are.
    pub(crate) fn choose(all: &[Snapshot], wanted: Option<&str>) -> Result<Self> {
        let periods = || all.iter().filter_map(|snapshot| snapshot.period.as_ref());
        let those = |is_member: &dyn Fn(&Snapshot) -> bool| all.iter().filter(|own| is_member(own)).cloned().collect();
        let unnamed: Vec<Snapshot> = those(&|own| own.name.is_none());
        let (title, mut snapshots) = match (periods().find(|own| wanted.is_none_or(|name| own.series == name)), wanted)
        {
            (Some(newest), _) => {
                let is_member = |own: &Snapshot| {
                    own.period.as_ref().is_some_and(|own| Period { start: newest.start, ..own.clone() } == *newest)
                };
                (format!("the series `{}`", newest.series), those(&is_member))
            }
            (None, None) if unnamed.len() < 2 => ("the store".to_owned(), all.to_vec()),
            (None, None | Some("main")) => ("the main graph".to_owned(), unnamed),
            (None, Some(wanted)) => {
                return Err(wrong_call(format!(
                    "there is no series `{wanted}`.{} `wordloom graph --per week --name NAME` builds one.",
                    did_you_mean(wanted, periods().map(|period| &period.series))
                )));
            }
        };
        if snapshots.len() < 2 {
            bail!(
                "a timeline takes two snapshots or more, and {title} has {}. \
                 Build a series with `wordloom graph --per week`, or run `wordloom run` now and then",
                snapshots.len()
            );
        }
        snapshots.sort_by_key(Snapshot::time);
        Ok(Self::new(title, snapshots, all))
    }

    /// What a comparison takes unless it is told: the last two main graphs, or else the end of the newest series.
    pub(crate) fn latest_two(all: &[Snapshot]) -> Result<[Snapshot; 2]> {
        let series = Self::choose(all, Some("main")).or_else(|_| Self::choose(all, None));
        match series.as_ref().ok().and_then(|series| series.snapshots.last_chunk()) {
            Some(last) => Ok(last.clone()),
            None => bail!(
                "a comparison takes two snapshots, and the store has {}. \
                 Run `wordloom run` again later, or build some with `wordloom graph --per month`",
                all.len()
            ),
        }
    }

    /// Each word is spelt as typed if a snapshot has it so, and else as in the latest that has it.
    pub(crate) async fn follow(&self, job: &Engine, typed: [&str; 2]) -> Result<(Pair, Vec<Point>)> {
        let (mut points, mut spelt) = (Vec::new(), Spelt::default());
        let mut progress = Progress::start("timeline", "snapshots", Some(self.snapshots.len() as u64));
        let is_scored = self.snapshots.iter().any(|snapshot| !snapshot.counts_only);
        for (place, snapshot) in self.snapshots.iter().enumerate() {
            let engine = job.fresh(Tuning::Usual);
            let mut lookup = Lookup::of(&engine, snapshot);
            let pair = spelt.learn(typed, lookup.words(&typed).await?, snapshot);
            let (mut pages, mut edge) = (0, None);
            if let Some(pair) = &pair {
                edge = Some(lookup.edge(pair).await?);
                let found = evidence::find(job, snapshot, &[pair.clone()].into(), 0).await?;
                pages = found.values().map(|own| own.documents).sum();
            }
            points.push(Point {
                snapshot: snapshot.label().to_owned(),
                label: match &snapshot.period {
                    Some(period) => period.unit.label(period.start),
                    None => snapshot.title(),
                },
                gap: place.checked_sub(1).and_then(|last| gap(&self.snapshots[last], snapshot)).unwrap_or(0),
                pair,
                time: snapshot.time().trunc_subsecs(0),
                documents: snapshot.documents,
                pages,
                percent: percent(pages, snapshot.documents),
                passage_count: edge.as_ref().and_then(|edge| edge.passage_count),
                // A weight among scores would dwarf them.
                score: edge.filter(|edge| edge.is_edge && snapshot.counts_only != is_scored).map(|edge| edge.score),
            });
            progress.advance(1);
        }
        let words = self.require(job, spelt, typed).await?;
        let pair = distinct_pair(words[0].word.clone(), words[1].word.clone())?;
        for (point, snapshot) in points.iter_mut().zip(&self.snapshots) {
            // One extraction spells a word in one way, so this snapshot pruned it and took another for it.
            let is_alike = words.iter().all(|known| known.snapshot.extraction == snapshot.extraction);
            if is_alike && point.pair.as_ref() != Some(&pair) {
                (point.pair, point.passage_count, point.score) = (None, None, None);
            }
        }
        let (pruned, snapshots): (Vec<_>, Vec<_>) =
            points.iter_mut().zip(&self.snapshots).filter(|(point, _)| point.pair.is_none()).unzip();
        for (point, pages) in pruned.into_iter().zip(recount::pages(job, &words, &snapshots).await?) {
            (point.pages, point.percent) = (pages, percent(pages, point.documents));
        }
        Ok((pair, points))
    }

    /// Both words, from the other snapshots if need be.
    async fn require<'a>(&'a self, job: &Engine, mut spelt: Spelt<'a>, typed: [&str; 2]) -> Result<[Known<'a>; 2]> {
        for snapshot in &self.others {
            if spelt.words.iter().any(Option::is_none) {
                spelt.learn(typed, Lookup::of(&job.fresh(Tuning::Usual), snapshot).words(&typed).await?, snapshot);
            }
        }
        match spelt {
            Spelt { words: [Some(a), Some(b)], .. } => Ok([a, b]),
            Spelt { as_one: Some(word), .. } => Err(one_word(&word)),
            Spelt { words: [first, _], .. } => {
                let (engine, unknown) = (job.fresh(Tuning::Usual), typed[usize::from(first.is_some())]);
                let last = &self.snapshots[self.snapshots.len() - 1];
                Err(Lookup::of(&engine, last).unknown(unknown).await)
            }
        }
    }
}

/// What the snapshots so far make of the two typed words.
#[derive(Default)]
struct Spelt<'a> {
    words: [Option<Known<'a>>; 2],
    /// A snapshot that pruned `windows` takes it for `window`.
    as_one: Option<String>,
}

impl<'a> Spelt<'a> {
    /// Returns the pair, if the snapshot has both.
    fn learn(&mut self, typed: [&str; 2], found: Vec<Option<String>>, snapshot: &'a Snapshot) -> Option<Pair> {
        if found[0].is_some() && found[0] == found[1] {
            self.as_one.clone_from(&found[0]);
            return None;
        }
        for ((own, word), typed) in self.words.iter_mut().zip(&found).zip(typed) {
            let is_as_typed = own.as_ref().is_some_and(|own| own.word == typed.to_lowercase());
            if let Some(word) = word.clone().filter(|_| !is_as_typed) {
                *own = Some(Known { word, snapshot });
            }
        }
        pairs_of(&found).pop().flatten()
    }
}

fn gap(earlier: &Snapshot, later: &Snapshot) -> Option<usize> {
    let (earlier, later) = (earlier.period.as_ref()?, later.period.as_ref()?);
    Some(earlier.unit.gap(earlier.start, later.start))
}
