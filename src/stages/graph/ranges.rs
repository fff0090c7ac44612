//! Cuts pages or words into ranges, each of which is a task.

use anyhow::Result;
use serde::Deserialize;

use crate::engine::{self, Engine, Inputs, Piece, sql_file};

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Range {
    pub(super) first: i64,
    pub(super) last: i64,
}

impl Range {
    /// Those that may have its ids in their first column, and one at least, for the columns' sake.
    pub(super) fn pieces_among(self, pieces: &[Piece]) -> Vec<Piece> {
        let overlaps = |piece: &&Piece| piece.span.is_none_or(|(first, last)| first <= self.last && self.first <= last);
        let own: Vec<Piece> = pieces.iter().filter(overlaps).cloned().collect();
        if own.is_empty() { pieces.iter().take(1).cloned().collect() } else { own }
    }

    /// Sets `$first` and `$last`.
    pub(super) fn inputs(self) -> Result<Inputs> {
        Inputs::default().parameters(&[("first", self.first.into()), ("last", self.last.into())])
    }
}

/// Less is not worth a task of its own.
const LEAST_SHARE: usize = 8 << 20;

/// The bytes for one task, of this many in all: no more than fit, and so that every core gets some.
pub(super) fn share(engine: &Engine, total: usize, most: usize) -> usize {
    total.div_ceil(engine.budget().cores).max(LEAST_SHARE).min(most)
}

/// Cuts the ids that a table gives bytes for. There is always one range at least.
pub(super) async fn plan(engine: &Engine, loads: &str, most: usize) -> Result<Vec<Range>> {
    engine.alias("loads", loads).await?;
    let limits = [("cores", engine.budget().cores), ("least", LEAST_SHARE), ("most", most)];
    let limits = limits.map(|(name, limit)| (name, (limit as i64).into()));
    let ranges = engine::rows(engine.query(sql_file!("2_graph/sharding/ranges"), &limits).await?).await?;
    engine.forget(&["loads"])?;
    Ok(if ranges.is_empty() { vec![Range::default()] } else { ranges })
}
