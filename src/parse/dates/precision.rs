//! How much of a date its writer gave. Who ran a story first cannot be told from a day alone.

use std::sync::LazyLock;

use chrono::{DateTime, Datelike};
use regex::Regex;
use serde::{Deserialize, Serialize, Serializer};

use crate::text::western_digit;

const DAY_MICROS: i64 = 86_400_000_000;

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?(?: ?(a)\.?m\b)?").expect("a valid pattern")
});
static MONTH_ALONE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:[0-9]{4}[-/]?[0-9]{1,2}|\pL+\.?[ ,-]+[0-9]{4})$").expect("a valid pattern"));

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Precision {
    Year,
    Month,
    Day,
    Time,
}

impl Precision {
    pub(crate) fn name(self) -> &'static str {
        ["year", "month", "day", "time"][self as usize]
    }
}

/// It is serialised as its time alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Date {
    /// The first microsecond that it may mean, since 1970.
    pub(crate) time: i64,
    pub(crate) precision: Precision,
}

impl Date {
    /// Where the text is not at hand.
    pub(crate) fn at(time: i64) -> Self {
        Self { time, precision: if time % DAY_MICROS == 0 { Precision::Day } else { Precision::Time } }
    }

    /// `time` is what the text was read as. Midnight on the writer's clock is a day, since programs write that for one.
    pub(crate) fn written_as(text: &str, time: i64) -> Self {
        let text: String = text.trim().chars().map(western_digit).collect();
        let opens_a_month = DateTime::from_timestamp_micros(time).is_some_and(|own| own.day() == 1);
        let precision = match CLOCK.captures(&text) {
            Some(clock) => {
                let number = |group| clock.get(group).and_then(|own| own.as_str().parse::<u32>().ok()).unwrap_or(0);
                let hour = if clock.get(4).is_some() { number(1) % 12 } else { number(1) };
                if hour + number(2) + number(3) == 0 { Precision::Day } else { Precision::Time }
            }
            None if text.len() == 4 => Precision::Year,
            // Five digits are a spreadsheet's day.
            None if opens_a_month && text.len() != 5 && MONTH_ALONE.is_match(&text) => Precision::Month,
            None => return Self::at(time),
        };
        Self { time, precision }
    }
}

impl Serialize for Date {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_i64(self.time)
    }
}
