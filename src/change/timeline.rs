//! One relation, in each snapshot of a series.

use std::path::Path;

use anyhow::{Result, bail};
use arrow::datatypes::DataType::{Float64, Int64, Utf8};
use chrono::{DateTime, SubsecRound, Utc};
use serde::Serialize;

use crate::ask::evidence;
use crate::ask::lookup::{Lookup, Pair, distinct_pair};
use crate::draw;
use crate::engine::{self, Engine, Tuning, fields};
use crate::error::wrong_call;
use crate::output::Output;
use crate::report::{self, Progress, count};
use crate::store::Snapshot;
use crate::text::did_you_mean;

const BAR_CELLS: f64 = 24.0;

#[derive(Debug, Serialize)]
pub(crate) struct Point {
    pub(crate) snapshot: String,
    /// What people call it.
    #[serde(skip)]
    pub(crate) label: String,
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
                    own.period.as_ref().is_some_and(|own| own.series == newest.series && own.unit == newest.unit)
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

    /// The pair is spelt as in the latest snapshot that has each word.
    pub(crate) async fn follow(&self, job: &Engine, typed: [&str; 2]) -> Result<(Pair, Vec<Point>)> {
        let (mut points, mut spelt) = (Vec::new(), [None, None]);
        let mut progress = Progress::start("timeline", "snapshots", Some(self.snapshots.len() as u64));
        for snapshot in &self.snapshots {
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
                time: snapshot.time().trunc_subsecs(0),
                documents: snapshot.documents,
                pages,
                percent: (10_000.0 * pages as f64 / snapshot.documents as f64).round() / 100.0,
                passage_count: edge.as_ref().and_then(|edge| edge.passage_count),
                score: edge.filter(|edge| edge.is_edge).map(|edge| edge.score),
            });
            progress.advance(1);
        }
        match spelt {
            [Some(a), Some(b)] => Ok((distinct_pair(a, b)?, points)),
            [first, _] => {
                let (engine, unknown) = (job.fresh(Tuning::Usual), typed[usize::from(first.is_some())]);
                let last = &self.snapshots[self.snapshots.len() - 1];
                Err(wrong_call(Lookup::of(&engine, last).complaints(&[unknown]).await?.concat()))
            }
        }
    }
}

/// With `listed` snapshots, follows those in the order given.
pub(crate) async fn run(
    engine: &Engine,
    typed: [&str; 2],
    (series, listed): (Option<&str>, &[String]),
    output: &Output,
    plot: Option<&Path>,
) -> Result<()> {
    #[derive(Serialize)]
    struct Row<'a> {
        #[serde(flatten)]
        point: &'a Point,
        plot: String,
    }
    let plot = plot.map(draw::File::create).transpose()?;
    let all = engine.store().snapshots().await?;
    let chosen = listed.iter().map(|name| Snapshot::choose(&all, Some(name.trim())).cloned());
    let series = match chosen.collect::<Result<Vec<_>>>()? {
        snapshots if snapshots.is_empty() => Series::choose(&all, series)?,
        snapshots => Series { title: "your list".to_owned(), snapshots },
    };
    let (pair, points) = series.follow(engine, typed).await?;
    let length = count(points.len() as u64, "snapshot");
    report::say(format!("`{}` and `{}` in the {length} of {}", pair[0], pair[1], series.title));
    if let Some(file) = plot {
        file.write_plot(&draw::Plot::new(&pair, &points))?;
    }

    let mut columns = fields([
        ("snapshot", Utf8),
        ("time", Utf8),
        ("documents", Int64),
        ("pages", Int64),
        ("percent", Float64),
        ("passage_count", Int64),
        ("score", Float64),
    ]);
    columns.extend(fields([("plot", Utf8)]).into_iter().filter(|_| output.is_table()));
    let most = points.iter().map(|point| point.percent).fold(f64::MIN_POSITIVE, f64::max);
    let rows: Vec<Row> = points.iter().map(|point| Row { point, plot: bar(point.percent / most) }).collect();
    output.print(&engine::from_rows(columns, &rows)?)
}

fn bar(share: f64) -> String {
    let eighths = (share * BAR_CELLS * 8.0).ceil() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
