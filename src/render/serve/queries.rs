//! The questions that take a query, as pages and the API both ask them.

use std::ops::Range;
use std::sync::Arc;

use super::neighbour_index::NeighbourIndex;
use super::request::{Answer, Asked, Problem};
use crate::base::paging::Paging;
use crate::engine::Tuning;
use crate::query::change::{Comparison, Point, Series};
use crate::query::evidence::{self, Evidence};
use crate::query::lookup::{Edge, Lookup, Pair, distinct_pair};
use crate::store::manifest::Snapshot;

pub(super) const MOST_PASSAGES: usize = 100;

pub(super) enum Quoted {
    /// So many of the best passages.
    Best(usize),
    /// Those of one page of the documents.
    Page(Paging),
}

impl Asked {
    /// Of `a` and `b`.
    pub(super) async fn evidence(&self, index: &NeighbourIndex, quoted: Quoted) -> Answer<(Edge, Evidence)> {
        let [a, b] = [self.word(index, "a")?, self.word(index, "b")?].map(|id| index.words[id].word.clone());
        let (pair, snapshot) = (distinct_pair(a, b)?, index.snapshot.clone());
        let found = self.state.query(async move |job| {
            let edge = Lookup::of(&job.fresh(Tuning::Usual), &snapshot).edge(&pair).await?;
            let pairs = [pair.clone()].into();
            let mut found = match quoted {
                Quoted::Best(limit) => evidence::find(job, &snapshot, &pairs, limit as u32).await?,
                Quoted::Page(paging) => {
                    let Range { start, end } = paging.of(u32::MAX as usize);
                    evidence::find_among(job, &snapshot, &pairs, start as u32..end as u32, (end - start) as u32).await?
                }
            };
            Ok((edge, found.remove(&pair).unwrap_or_default()))
        });
        Ok(found.await?)
    }

    /// `series`, or that of the chosen snapshot.
    pub(super) fn series(&self) -> Answer<Series> {
        let own = self.given("snapshot").and_then(|name| self.snapshot(Some(name)).ok()?.period.as_ref());
        let wanted = self.given("series").or(own.map(|period| period.series.as_str()));
        Series::choose(&self.snapshots, wanted).map_err(Problem::missing)
    }

    /// Of `a` and `b`.
    pub(super) async fn timeline(&self) -> Answer<(Pair, Vec<Point>)> {
        let (series, a, b) = (self.series()?, self.text("a")?.to_owned(), self.text("b")?.to_owned());
        Ok(self.state.query(async move |job| series.follow(job, [&a, &b]).await).await?)
    }

    /// Of `old` and `new`, `around` a word.
    pub(super) async fn comparison(&self) -> Answer<([Snapshot; 2], Arc<Comparison>)> {
        let snapshots = match [self.given("old"), self.given("new")] {
            [None, None] => Series::latest_two(&self.snapshots).map_err(Problem::missing)?,
            [old, new] => [self.snapshot(old.or(Some("previous")))?.clone(), self.snapshot(new)?.clone()],
        };
        let around = self.given("around").map(|_| self.text("around").map(str::to_owned)).transpose()?;
        Ok((snapshots.clone(), self.state.comparison(snapshots, around).await?))
    }
}
