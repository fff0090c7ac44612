//! Prints one relation over time, and plots it.

use std::path::Path;

use anyhow::Result;
use arrow::datatypes::DataType::{Float64, Int64, Utf8};
use serde::Serialize;

use super::{Point, Series};
use crate::draw;
use crate::engine::{self, Engine, fields};
use crate::output::Output;
use crate::report::{self, count};
use crate::store::Snapshot;

const BAR_CELLS: f64 = 24.0;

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
    if let lacking @ 1.. = points.iter().filter(|point| !point.has_words).count() {
        report::say(format!("  In {lacking}, a word is too rare to be in the graph, so their 0 means few or none."));
    }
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
