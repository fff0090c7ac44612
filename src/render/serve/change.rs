//! The pages of several snapshots: what changed between two, and one relation over time.

use std::sync::Arc;

use askama::Template;

use super::format::score;
use super::frame::Content;
use super::paging::{MOST_LISTED, Pager};
use super::request::{Answer, Asked, Problem};
use crate::base::display::printable;
use crate::base::report::number;
use crate::query::change::settings::CHANGES_LISTED;
use crate::query::change::{Change, Comparison, Point, Series};
use crate::query::selection::Focus;
use crate::render::draw::{self, Picture, Plot};
use crate::store::manifest::Snapshot;

#[derive(Template)]
#[template(path = "explorer/pair_form.html")]
struct PairForm<'a> {
    asked: &'a Asked,
}

impl PairForm<'_> {
    /// Each name with whether it is shown. None, if no choice would show another.
    fn series(&self) -> Vec<(&str, bool)> {
        let shown = self.asked.series().ok().map(|series| series.title);
        let named = Series::named(&self.asked.snapshots).into_iter();
        let all = Vec::from_iter(named.map(|(name, series)| (name, Some(series.title) == shown)));
        if all.iter().all(|(_, is_shown)| *is_shown) { Vec::new() } else { all }
    }
}

pub(super) fn pair_form(asked: &Asked) -> Option<String> {
    PairForm { asked }.render().ok().filter(|_| asked.snapshots.len() > 1)
}

pub(super) async fn timeline(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/timeline.html")]
    struct Page<'a> {
        asked: &'a Asked,
        form: PairForm<'a>,
        summary: String,
        points: &'a [Point],
        has_pruned: bool,
        plot: &'a Plot,
    }
    let (series, form) = (asked.series()?, PairForm { asked });
    if asked.given("a").or(asked.given("b")).is_none() {
        return Content::new("Over time", &form);
    }
    let (pair, points) = asked.timeline().await?;
    let (plot, has_pruned) = (Plot::new(&pair, &points), points.iter().any(|point| point.pair.is_none()));
    let summary = format!("The {} snapshots of {}.", points.len(), series.title);
    Content::new(&plot.title, &Page { asked, form, summary, points: &points, has_pruned, plot: &plot })
}

#[derive(Template)]
#[template(path = "explorer/compare_form.html")]
struct CompareForm<'a> {
    asked: &'a Asked,
    ends: [&'a str; 2],
}

pub(super) fn compare_form(asked: &Asked) -> Option<String> {
    let ends = ["old", "new"].map(|name| asked.snapshot(asked.given(name)).map_or("", Snapshot::label));
    CompareForm { asked, ends }.render().ok().filter(|_| asked.snapshots.len() > 1)
}

/// The chosen snapshot and the one before it in its series, or else the newest two.
fn proposed(asked: &Asked) -> Answer<[Snapshot; 2]> {
    match (asked.series(), &asked.snapshots[..]) {
        (Ok(Series { snapshots, .. }), _) => {
            let chosen = snapshots.iter().position(|own| Some(own.label()) == asked.given("snapshot"));
            let place = chosen.unwrap_or(snapshots.len() - 1).max(1);
            Ok([snapshots[place - 1].clone(), snapshots[place].clone()])
        }
        (_, [new, old, ..]) => Ok([old.clone(), new.clone()]),
        _ => Series::latest_two(&asked.snapshots).map_err(Problem::missing),
    }
}

/// Comparing takes a while, so it waits until `old` is chosen.
pub(super) async fn changes(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/changes.html")]
    struct Page<'a> {
        asked: &'a Asked,
        ends: [&'a str; 2],
        found: Option<(&'a Comparison, Picture, Pager)>,
        /// Each with the address of its passages.
        changes: Vec<(&'a Change, Option<String>)>,
        unlisted: u64,
    }
    if asked.given("old").is_none() {
        let snapshots = proposed(asked)?;
        let ends = snapshots.each_ref().map(Snapshot::label);
        return Content::new("Changes", &Page { asked, ends, found: None, changes: Vec::new(), unlisted: 0 });
    }
    let paging = asked.paging(2 * CHANGES_LISTED, MOST_LISTED)?;
    let (snapshots, comparison) = asked.comparison().await?;
    let (own, found) = (snapshots.clone(), Arc::clone(&comparison));
    let picture = asked.state.query(async move |job| {
        let focus = Focus { around: found.around.clone(), ..Focus::default() };
        Ok(Picture::new(draw::sketch_changes(job, own.each_ref(), &found, &focus).await?))
    });
    let (mut picture, ends) = (picture.await?, snapshots.each_ref().map(Snapshot::label));
    let indexes = [asked.state.index(&snapshots[0]).await?, asked.state.index(&snapshots[1]).await?];
    // The snapshot in which they meet more often may have pruned one of them.
    let passages = |a: &str, b: &str, is_gain: bool| {
        let side = [is_gain, !is_gain].map(usize::from).into_iter().find(|side| indexes[*side].has_pair(a, b))?;
        Some(asked.evidence_link(a, b, ends[side]))
    };
    for dot in &mut picture.dots {
        dot.link = Some(asked.link("/changes", &[("old", ends[0]), ("new", ends[1]), ("around", &dot.word)]));
    }
    for line in &mut picture.lines {
        line.link = passages(&line.pair[0], &line.pair[1], !line.is_past);
    }
    let all = Vec::from_iter(comparison.all());
    let listed = all[paging.of(all.len())].iter();
    let changes = listed.map(|own| (*own, passages(&own.source, &own.target, own.change.is_gain()))).collect();
    let unlisted = comparison.totals.values().sum::<u64>().saturating_sub(all.len() as u64);
    let found = Some((&*comparison, picture, asked.pager(paging, all.len(), "changes")));
    Content::new("Changes", &Page { asked, ends, found, changes, unlisted })
}
