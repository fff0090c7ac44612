//! Values as the pages write them. Templates pass references.

use crate::base::report::{count, number};

pub(super) fn amount(value: &u64, noun: &str) -> String {
    count(*value, noun)
}

pub(super) fn score(value: &f64) -> String {
    if value.fract() == 0.0 { number(*value as u64) } else { format!("{value:.2}") }
}
