//! How much of a date its writer gave. Who ran a story first cannot be told from a day alone.

use std::sync::LazyLock;

use chrono::{DateTime, Datelike};
use regex::Regex;
use serde::{Deserialize, Serialize, Serializer};

use crate::text::western_digit;

const DAY_MICROS: i64 = 86_400_000_000;

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:\.[0-9]+)?)?(?: ?(a)\.?m\b\.?)? ?(z\b|[+-][0-9]|[a-z]{3,4}$)?",
    )
    .expect("a valid pattern")
});
static MONTH_ALONE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:[0-9]{4}[-/]?[0-9]{1,2}|\pL+\.?[ ,-]+[0-9]{4})$").expect("a valid pattern"));

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    /// On its writer's clock.
    is_midnight: bool,
}

impl Date {
    /// Where the text is not at hand.
    pub(crate) fn at(time: i64) -> Self {
        let is_midnight = time % DAY_MICROS == 0;
        Self { time, precision: if is_midnight { Precision::Day } else { Precision::Time }, is_midnight }
    }

    /// `time` is what the text was read as. Midnight without a zone is a day, since spreadsheets and databases write one so.
    pub(crate) fn written_as(text: &str, time: i64) -> Self {
        let text: String = text.trim().chars().map(western_digit).collect();
        let opens_a_month = DateTime::from_timestamp_micros(time).is_some_and(|own| own.day() == 1);
        let (precision, is_midnight) = match CLOCK.captures(&text) {
            Some(clock) => {
                let number = |group| clock.get(group).and_then(|own| own.as_str().parse::<u32>().ok()).unwrap_or(0);
                let hour = if clock.get(4).is_some() { number(1) % 12 } else { number(1) };
                let is_midnight = hour + number(2) + number(3) == 0;
                (if is_midnight && clock.get(5).is_none() { Precision::Day } else { Precision::Time }, is_midnight)
            }
            None if text.len() == 4 => (Precision::Year, true),
            // Five digits are a spreadsheet's day.
            None if opens_a_month && text.len() != 5 && MONTH_ALONE.is_match(&text) => (Precision::Month, true),
            None => return Self::at(time),
        };
        Self { time, precision, is_midnight }
    }

    /// Several dates of one writer that are all at midnight are days, as those of a static site are.
    pub(crate) fn take_midnights_for_days(mut dates: Vec<&mut Self>) {
        if dates.len() > 1 && dates.iter().all(|own| own.is_midnight) {
            dates.iter_mut().for_each(|own| own.precision = own.precision.min(Precision::Day));
        }
    }
}

impl Serialize for Date {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_i64(self.time)
    }
}
