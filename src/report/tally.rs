//! Counts what a job left out, by reason, with one example of each.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{number, say};
use crate::text::shorten;

#[derive(Debug, Default)]
pub(crate) struct Tally(BTreeMap<String, (u64, String)>);

impl Tally {
    pub(crate) fn add(&mut self, reason: &str, example: &str) {
        self.add_many(reason, example, 1);
    }

    pub(crate) fn add_many(&mut self, reason: &str, example: &str, amount: u64) {
        self.0.entry(reason.to_owned()).or_insert_with(|| (0, shorten(example, 200))).0 += amount;
    }

    pub(crate) fn total(&self) -> u64 {
        self.0.values().map(|(amount, _)| amount).sum()
    }

    /// Reasons with their counts and examples, the commonest first.
    pub(crate) fn reasons(&self) -> Vec<(&str, u64, &str)> {
        let mut reasons: Vec<_> =
            self.0.iter().map(|(reason, (amount, example))| (reason.as_str(), *amount, example.as_str())).collect();
        reasons.sort_by_key(|&(_, amount, _)| Reverse(amount));
        reasons
    }

    pub(crate) fn print(&self, verb: &str) {
        for (reason, amount, example) in self.reasons() {
            let such_as = if amount == 1 { "" } else { "such as " };
            say(format!("  {verb} {}: {reason} ({such_as}{example})", number(amount)));
        }
    }
}
