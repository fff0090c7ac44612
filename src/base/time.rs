//! Moments and periods, as people write them. All are in UTC.

use std::str::FromStr;
use std::time::Duration;

use chrono::{DateTime, Datelike, Days, Months, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat, Utc};
use serde::{Deserialize, Serialize};

/// A time, a length of time `ago`, or a day, which stands for its end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Moment(pub(crate) DateTime<Utc>);

const END_OF_DAY: NaiveTime = NaiveTime::from_hms_micro_opt(23, 59, 59, 999_999).unwrap();

impl Moment {
    /// For the first end of a range, where a day stands for its start.
    pub(crate) fn at_its_start(self) -> Self {
        if self.0.time() == END_OF_DAY { Self(self.0.date_naive().and_time(NaiveTime::MIN).and_utc()) } else { self }
    }

    /// Only the form `7d ago`.
    pub(crate) fn ago(text: &str) -> Option<Self> {
        let span = parse_duration(text.trim().strip_suffix("ago")?.trim_end_matches([' ', '-']))?;
        Some(Self(Utc::now() - span))
    }
}

impl FromStr for Moment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let spaced = text.trim_end_matches('Z').replacen('T', " ", 1);
        let in_form = |form| NaiveDateTime::parse_from_str(&spaced, form).ok();
        let plain = text.parse().ok().map(|day: NaiveDate| day.and_time(END_OF_DAY));
        let plain = plain.or_else(|| in_form("%F %T%.f")).or_else(|| in_form("%F %R")).map(|time| time.and_utc());
        plain.or_else(|| text.parse().ok()).map(Self).or_else(|| Self::ago(text)).ok_or_else(|| {
            format!("`{text}` is not a time; write one like 2026-03-01, 2026-03-01T12:00:00Z or \"7d ago\"")
        })
    }
}

impl std::fmt::Display for Moment {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0.time() {
            END_OF_DAY => self.0.date_naive().fmt(formatter),
            _ => self.0.to_rfc3339_opts(SecondsFormat::Secs, true).fmt(formatter),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Unit {
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

impl Unit {
    pub(crate) const ALL: [Self; 5] = [Self::Day, Self::Week, Self::Month, Self::Quarter, Self::Year];

    pub(crate) fn name(self) -> &'static str {
        ["day", "week", "month", "quarter", "year"][self as usize]
    }

    /// The first day of the period that has this one. Weeks begin on Monday.
    pub(crate) fn start(self, day: NaiveDate) -> NaiveDate {
        let first_of = |month| NaiveDate::from_ymd_opt(day.year(), month, 1);
        let start = match self {
            Self::Day => None,
            Self::Week => day.checked_sub_days(Days::new(day.weekday().num_days_from_monday().into())),
            Self::Month => first_of(day.month()),
            Self::Quarter => first_of(day.month0() / 3 * 3 + 1),
            Self::Year => first_of(1),
        };
        start.unwrap_or(day)
    }

    pub(crate) fn next(self, start: NaiveDate) -> NaiveDate {
        let next = match self {
            Self::Day => start.succ_opt(),
            Self::Week => start.checked_add_days(Days::new(7)),
            Self::Month => start.checked_add_months(Months::new(1)),
            Self::Quarter => start.checked_add_months(Months::new(3)),
            Self::Year => start.checked_add_months(Months::new(12)),
        };
        next.unwrap_or(NaiveDate::MAX)
    }

    /// The periods that a plot leaves empty between two starts. One stray date must not squeeze the rest, so they are few.
    pub(crate) fn gap(self, earlier: NaiveDate, later: NaiveDate) -> usize {
        const LONGEST: usize = 12;
        let starts = std::iter::successors(Some(self.next(earlier)), |start| Some(self.next(*start)));
        starts.take_while(|start| *start < later).take(LONGEST).count()
    }

    pub(crate) fn label(self, start: NaiveDate) -> String {
        start.format(self.label_format()).to_string()
    }

    pub(crate) fn label_format(self) -> &'static str {
        ["%F", "%G-W%V", "%Y-%m", "%Y-Q%q", "%Y"][self as usize]
    }
}

/// A snapshot's place in a series.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Period {
    pub(crate) series: String,
    pub(crate) unit: Unit,
    pub(crate) start: NaiveDate,
    /// The series's own condition. Periods that were built under another are no part of it.
    #[serde(rename = "where")]
    pub(crate) filter: Option<String>,
}

/// Keeps a deadline within what a clock can represent.
const LONGEST_SPAN: Duration = Duration::from_secs(10 * 365 * 86_400);

/// Such as `500ms` or `2h`. A bare number is seconds.
pub(crate) fn parse_duration(text: &str) -> Option<Duration> {
    let span = match text.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    span.filter(|span| *span <= LONGEST_SPAN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moments_are_read_in_the_usual_forms() {
        let shown = |text: &str| text.parse::<Moment>().map(|moment| moment.to_string());
        assert_eq!(shown("2026-03-01").unwrap(), "2026-03-01");
        for noon in ["2026-03-01 12:00", "2026-03-01T12:00:00", "2026-03-01T12:00Z", "2026-03-01T14:00:00+02:00"] {
            assert_eq!(shown(noon).unwrap(), "2026-03-01T12:00:00Z");
        }
        let Moment(then) = Moment::ago("1 week ago").unwrap();
        assert_eq!((Utc::now() - then).num_days(), 7);
        assert!(shown("March").is_err() && shown("2026-02-30").is_err());
    }

    #[test]
    fn a_day_lies_in_one_period_of_each_unit() {
        let day: NaiveDate = "2027-01-02".parse().unwrap();
        let period =
            |unit: Unit| format!("{} {} {}", unit.label(unit.start(day)), unit.start(day), unit.next(unit.start(day)));
        assert_eq!(period(Unit::Week), "2026-W53 2026-12-28 2027-01-04");
        assert_eq!(period(Unit::Month), "2027-01 2027-01-01 2027-02-01");
        assert_eq!(period(Unit::Quarter), "2027-Q1 2027-01-01 2027-04-01");
    }
}
