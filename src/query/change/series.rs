//! One relation, in each snapshot of a series.

use anyhow::{Result, bail};
use chrono::{DateTime, SubsecRound, Utc};
use serde::Serialize;

use super::percent;
use crate::base::error::wrong_call;
use crate::base::report::Progress;
use crate::base::suggest::did_you_mean;
use crate::base::time::Period;
use crate::engine::{Engine, Tuning};
use crate::query::evidence;
use crate::query::lookup::{Lookup, Pair, distinct_pair};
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
    /// If not, 0 pages means few or none.
    #[serde(skip)]
    pub(crate) has_words: bool,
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
}

impl Series {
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
        Ok(Self { title, snapshots })
    }

    /// What a comparison takes unless it is told: the last two main graphs, or else the end of the newest series.
    pub(crate) fn latest_two(all: &[Snapshot]) -> Result<[Snapshot; 2]> {
        let series = Self::choose(all, Some("main")).or_else(|_| Self::choose(all, None));
        match series.as_ref().ok().and_then(|series| series.snapshots.last_chunk()) {
            Some(last) => Ok(last.clone()),
            None => bail!(
                "a comparison takes two snapshots, and the store has {}. \
                 Run `wordloom run` again later, or build some with `wordloom graph --per month` or --as-of",
                all.len()
            ),
        }
    }

    /// The pair is spelt as in the latest snapshot that has each word.
    pub(crate) async fn follow(&self, job: &Engine, typed: [&str; 2]) -> Result<(Pair, Vec<Point>)> {
        let (mut points, mut spelt) = (Vec::new(), [None, None]);
        let mut progress = Progress::start("timeline", "snapshots", Some(self.snapshots.len() as u64));
        let is_scored = self.snapshots.iter().any(|snapshot| !snapshot.counts_only);
        for (place, snapshot) in self.snapshots.iter().enumerate() {
            let engine = job.fresh(Tuning::Usual);
            let mut lookup = Lookup::of(&engine, snapshot);
            let words = lookup.words(&typed).await?;
            spelt = [0, 1].map(|end| words[end].clone().or(spelt[end].take()));
            let (mut pages, mut edge) = (0, None);
            if let [Some(a), Some(b)] = &words[..] {
                let pair = distinct_pair(a.clone(), b.clone())?;
                edge = Some(lookup.edge(&pair).await?);
                pages = evidence::find(job, snapshot, &[pair].into(), 0).await?.values().map(|own| own.documents).sum();
            }
            points.push(Point {
                snapshot: snapshot.label().to_owned(),
                label: match &snapshot.period {
                    Some(period) => period.unit.label(period.start),
                    None => snapshot.title(),
                },
                gap: place.checked_sub(1).and_then(|last| gap(&self.snapshots[last], snapshot)).unwrap_or(0),
                has_words: edge.is_some(),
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
        match spelt {
            [Some(a), Some(b)] => Ok((distinct_pair(a, b)?, points)),
            [first, _] => {
                let (engine, unknown) = (job.fresh(Tuning::Usual), typed[usize::from(first.is_some())]);
                let last = &self.snapshots[self.snapshots.len() - 1];
                Err(Lookup::of(&engine, last).unknown(unknown).await)
            }
        }
    }
}

fn gap(earlier: &Snapshot, later: &Snapshot) -> Option<usize> {
    let (earlier, later) = (earlier.period.as_ref()?, later.period.as_ref()?);
    Some(earlier.unit.gap(earlier.start, later.start))
}
