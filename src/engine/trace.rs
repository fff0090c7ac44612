//! A line for each step, with its time, its rows and what it spilled.

use std::sync::Arc;
use std::time::Instant;

use datafusion::physical_plan::ExecutionPlan;

use super::resources::resident_memory;
use super::source::Piece;
use crate::base::{logging, report};

pub(crate) struct Timer<'a> {
    step: &'a str,
    started: Instant,
}

impl<'a> Timer<'a> {
    pub(crate) fn start(step: &'a str) -> Self {
        Self { step, started: Instant::now() }
    }

    /// For a step that keeps its rows by itself.
    pub(crate) fn stop_after(&self, rows: u64) {
        self.stop(vec![Piece { rows, ..Piece::default() }]);
    }

    pub(crate) fn stop(&self, pieces: Vec<Piece>) -> Vec<Piece> {
        let (seconds, rows) =
            (self.started.elapsed().as_secs_f64(), pieces.iter().map(|piece| piece.rows).sum::<u64>());
        let size = |bytes: fn(&Piece) -> usize| report::size(pieces.iter().map(bytes).sum::<usize>() as u64);
        let resident = || report::size(resident_memory() as u64);
        tracing::info!(
            target: "wordloom::step",
            rows,
            seconds = format_args!("{seconds:.2}"),
            spilled = size(|piece| piece.spilled),
            resident = resident(),
            "{}",
            self.step
        );
        if logging::is_trace_set() {
            report::say(format!(
                "trace: {:<22}{seconds:>8.2} s{:>14} rows{:>10}{:>5} files{:>10} resident",
                self.step,
                report::number(rows),
                size(|piece| piece.bytes),
                pieces.iter().filter(|piece| piece.file.is_some()).count(),
                resident(),
            ));
        }
        pieces
    }
}

/// Books what the operators of a finished plan spilled.
pub(super) fn note_spills(plan: &Arc<dyn ExecutionPlan>, pieces: &mut [Piece]) {
    if let Some(piece) = pieces.first_mut() {
        piece.spilled += plan.metrics().and_then(|metrics| metrics.spilled_bytes()).unwrap_or(0);
    }
    plan.children().into_iter().for_each(|child| note_spills(child, pieces));
}
