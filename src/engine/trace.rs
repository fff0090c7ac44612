//! With `WORDLOOM_TRACE` set, a line for each step: its time, its rows and the memory in use after it.

use std::time::Instant;

use super::resources::resident_memory;
use super::source::Piece;
use crate::base::report;

pub(crate) struct Timer<'a> {
    step: &'a str,
    started: Instant,
}

impl<'a> Timer<'a> {
    pub(crate) fn start(step: &'a str) -> Self {
        Self { step, started: Instant::now() }
    }

    pub(crate) fn stop(&self, pieces: Vec<Piece>) -> Vec<Piece> {
        if std::env::var_os("WORDLOOM_TRACE").is_some() {
            let in_files = pieces.iter().filter(|piece| piece.file.is_some()).count();
            report::say(format!(
                "trace: {:<16}{:>8.2} s{:>14} rows{:>10}{:>5} files{:>10} resident",
                self.step,
                self.started.elapsed().as_secs_f64(),
                report::number(pieces.iter().map(|piece| piece.rows).sum()),
                report::size(pieces.iter().map(|piece| piece.bytes as u64).sum()),
                in_files,
                report::size(resident_memory() as u64),
            ));
        }
        pieces
    }
}
