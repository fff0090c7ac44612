//! One relation over time, as rows.

use anyhow::Result;
use arrow::array::RecordBatch;
use arrow::datatypes::DataType::{Float64, Int64, Utf8};
use serde::Serialize;

use super::{Point, Series};
use crate::base::report::{self, count};
use crate::engine::{self, Engine, fields};
use crate::query::lookup::Pair;
use crate::store::manifest::Snapshot;

const BAR_CELLS: f64 = 24.0;

/// With `listed` snapshots, follows those in the order given.
pub(crate) async fn follow(
    engine: &Engine,
    typed: [&str; 2],
    series: Option<&str>,
    listed: &[String],
) -> Result<(Pair, Vec<Point>)> {
    let all = engine.store().snapshots().await?;
    let chosen = listed.iter().map(|name| Snapshot::choose(&all, Some(name.trim())).cloned());
    let series = match chosen.collect::<Result<Vec<_>>>()? {
        snapshots if snapshots.is_empty() => Series::choose(&all, series)?,
        snapshots => Series::new("your list".to_owned(), snapshots, &all),
    };
    let (pair, points) = series.follow(engine, typed).await?;
    let length = count(points.len() as u64, "snapshot");
    report::say(format!("`{}` and `{}` in the {length} of {}", pair[0], pair[1], series.title));
    if let lacking @ 1.. = points.iter().filter(|point| point.pair.is_none()).count() {
        report::say(format!("  In {lacking}, a word is too rare to be in the graph, so the pair has no score there."));
    }
    Ok((pair, points))
}

pub(crate) fn rows(points: &[Point], has_bars: bool) -> Result<RecordBatch> {
    #[derive(Serialize)]
    struct Row<'a> {
        #[serde(flatten)]
        point: &'a Point,
        plot: String,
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
    columns.extend(fields([("plot", Utf8)]).into_iter().filter(|_| has_bars));
    let most = points.iter().map(|point| point.percent).fold(f64::MIN_POSITIVE, f64::max);
    let rows: Vec<Row> = points.iter().map(|point| Row { point, plot: bar(point.percent / most) }).collect();
    Ok(engine::from_rows(columns, &rows)?)
}

fn bar(share: f64) -> String {
    let eighths = (share * BAR_CELLS * 8.0).ceil() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
