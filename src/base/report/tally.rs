//! Counts what a job left out, by reason, with one example of each.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use arrow::array::{ArrayRef, Int64Array, RecordBatch, StringArray};
use arrow::error::ArrowError;

use super::{number, say};
use crate::base::display::shorten;

#[derive(Debug, Default)]
pub(crate) struct Tally(BTreeMap<String, (u64, String)>);

impl Tally {
    pub(crate) fn add(&mut self, reason: &str, example: &str) {
        self.add_many(reason, example, 1);
    }

    pub(crate) fn add_many(&mut self, reason: &str, example: &str, amount: u64) {
        match self.0.get_mut(reason) {
            Some((total, _)) => *total += amount,
            None => drop(self.0.insert(reason.to_owned(), (amount, shorten(example, 200)))),
        }
    }

    pub(crate) fn total(&self) -> u64 {
        self.0.values().map(|(amount, _)| amount).sum()
    }

    pub(crate) fn of(&self, reason: &str) -> u64 {
        self.0.get(reason).map_or(0, |(amount, _)| *amount)
    }

    /// A job's summary for programs: a row for each reason of each outcome.
    pub(crate) fn rows(outcomes: Vec<(&str, &Self)>) -> Result<RecordBatch, ArrowError> {
        let rows = outcomes
            .into_iter()
            .flat_map(|(outcome, tally)| tally.reasons().into_iter().map(move |row| (outcome, row)));
        let rows: Vec<_> = rows.collect();
        let text = |cells: Vec<&str>| Arc::new(StringArray::from(cells)) as ArrayRef;
        RecordBatch::try_from_iter([
            ("outcome", text(rows.iter().map(|row| row.0).collect())),
            ("reason", text(rows.iter().map(|row| row.1.0).collect())),
            ("count", Arc::new(Int64Array::from_iter_values(rows.iter().map(|row| row.1.1 as i64)))),
            ("example", text(rows.iter().map(|row| row.1.2).collect())),
        ])
    }

    /// Reasons with their counts and examples, the commonest first.
    pub(crate) fn reasons(&self) -> Vec<(&str, u64, &str)> {
        let mut reasons: Vec<_> =
            self.0.iter().map(|(reason, (amount, example))| (reason.as_str(), *amount, example.as_str())).collect();
        reasons.sort_by_key(|&(_, amount, _)| Reverse(amount));
        reasons
    }

    pub(crate) fn lines(&self, verb: &str) -> Vec<String> {
        let line = |(reason, amount, example)| {
            let such_as = if amount == 1 { "" } else { "such as " };
            format!("  {verb} {}: {reason} ({such_as}{example})", number(amount))
        };
        self.reasons().into_iter().map(line).collect()
    }

    pub(crate) fn print(&self, verb: &str) {
        self.lines(verb).iter().for_each(say);
    }
}
