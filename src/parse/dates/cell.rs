//! Dates as spreadsheets and databases write them. Whether `03/05/2024` is in March or in May, only its column can tell.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::{Date, parse};

const DAY_MICROS: f64 = 86_400e6;
/// The first of January 1970, in the days that spreadsheets count.
const SERIAL_OF_1970: f64 = 25_569.0;

static NUMERIC: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:\pL+\.?,? )?([0-9]{1,2})([-/.]) ?([0-9]{1,2})[-/.] ?([0-9]{4}|[0-9]{2})($|[ ,T].*)")
        .expect("a valid pattern")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// In microseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellDate {
    Clear(i64),
    /// It is a date in this order alone, which says something of its column.
    Only(DateOrder, i64),
    /// With dots, the day comes first unless the user says otherwise.
    Either {
        day_first: i64,
        month_first: i64,
        has_dots: bool,
    },
}

impl CellDate {
    pub(crate) fn of(text: &str) -> Option<Self> {
        if let Ok(number) = text.parse::<f64>() {
            return of_number(number).map(Self::Clear);
        }
        let Some(found) = NUMERIC.captures(text) else {
            // A record may well be medieval, so a year is Iranian only where nothing else can be meant.
            let of_month = || find_in_text(&format!("1 {text}")).filter(|_| text.starts_with(char::is_alphabetic));
            return parse(text).or_else(|| find_in_text(text)).or_else(of_month).map(Self::Clear);
        };
        let year = match (found[4].parse::<i32>().ok()?, found[4].len()) {
            (year, 2) => year + if year >= 50 { 1_900 } else { 2_000 },
            (year, _) => year,
        };
        let read =
            |day: usize, month: usize| find_in_text(&format!("{year}-{}-{} {}", &found[month], &found[day], &found[5]));
        Some(match (read(1, 3), read(3, 1)) {
            (Some(time), Some(other)) if time == other => Self::Clear(time),
            (Some(day_first), Some(month_first)) => Self::Either { day_first, month_first, has_dots: &found[2] == "." },
            (Some(time), None) => Self::Only(DateOrder::DayFirst, time),
            (None, time) => Self::Only(DateOrder::MonthFirst, time?),
        })
    }

    /// Unless it is ambiguous.
    pub(crate) fn date(text: &str) -> Option<Date> {
        Some(Date::written_as(text, Self::of(text)?.time(None)?))
    }

    pub(crate) fn time(self, order: Option<DateOrder>) -> Option<i64> {
        match self {
            Self::Clear(time) | Self::Only(_, time) => Some(time),
            Self::Either { day_first, month_first, has_dots } => {
                let order = order.or(has_dots.then_some(DateOrder::DayFirst));
                Some(if order? == DateOrder::DayFirst { day_first } else { month_first })
            }
        }
    }
}

fn find_in_text(text: &str) -> Option<i64> {
    super::find_in_text(text).map(|date| date.time)
}

/// Its size tells what it counts.
fn of_number(number: f64) -> Option<i64> {
    match number as i64 {
        year @ 0..10_000 => parse(&year.to_string()),
        10_000..80_000 => Some(((number - SERIAL_OF_1970) * DAY_MICROS / 1e6).round() as i64 * 1_000_000),
        month @ 100_001..300_000 => parse(&format!("{}-{}", month / 100, month % 100)),
        day @ 10_000_101..30_000_000 => parse(&format!("{}-{}-{}", day / 10_000, day / 100 % 100, day % 100)),
        100_000_000..10_000_000_000 => Some(number as i64 * 1_000_000),
        millis @ (10_000_000_000..10_000_000_000_000 | -10_000_000_000_000..-10_000_000_000) => Some(millis * 1_000),
        digits @ 10_000_000_000_000..30_000_000_000_000 => {
            let time = chrono::NaiveDateTime::parse_from_str(&digits.to_string(), "%Y%m%d%H%M%S").ok()?;
            Some(time.and_utc().timestamp_micros())
        }
        micros @ 100_000_000_000_000..10_000_000_000_000_000 => Some(micros),
        100_000_000_000_000_000.. if number.is_finite() => Some((number / 1e6).round() as i64 * 1_000),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_time_is_read_in_every_form() {
        let forms = "2024-05-13 12:00|13/5/24 12:00|5/13/2024 12:00:00 PM|13.05.2024, 12:00|13-May-24 12:00|45425.5|\
            1715601600|1715601600000.0|1715601600000000000|20240513120000|2024-05-13 14:00:00+02:00|Mon 13-05-2024 12:00";
        for text in forms.split('|') {
            assert_eq!(CellDate::of(text).and_then(|date| date.time(None)), parse("2024-05-13 12:00"), "{text}");
        }
        for text in ["20240501", "202405", "May 2024", "01.05.24"] {
            assert_eq!(CellDate::of(text).and_then(|date| date.time(None)), parse("2024-05"), "{text}");
        }
        assert_eq!(["soon", "13/13/2024", "inf", "-1"].map(CellDate::of), [None; 4]);
    }

    #[test]
    fn an_ambiguous_date_needs_an_order() {
        let date = CellDate::of("03/05/2024").unwrap();
        let times = [None, Some(DateOrder::DayFirst), Some(DateOrder::MonthFirst)].map(|order| date.time(order));
        assert_eq!(times, [None, parse("2024-05-03"), parse("2024-03-05")]);
    }

    #[test]
    fn a_date_is_as_precise_as_its_text() {
        let forms = [
            ("year", "2024"),
            ("month", "2024-05|2024/5|202405|May 2024"),
            ("day", "2024-05-01|1 May 2024|45413|20240501|2024-05-03 00:00:00|2024-05-03T00:00:00.000"),
            ("day", "May 3, 2024 12:00 AM|1714694400|۱۴ اردیبهشت ۱۴۰۳"),
            ("time", "2024-05-03T00:00:00+02:00|2024-05-03T00:00:00Z|Fri, 03 May 2024 00:00:00 GMT"),
            ("time", "2024-05-03T09:00:00+09:00|2024-05-03 00:01|May 3, 2024 12:00 PM|45425.5|1715601600"),
        ];
        for (precision, texts) in forms {
            for text in texts.split('|') {
                assert_eq!(CellDate::date(text).map(|date| date.precision.name()), Some(precision), "{text}");
            }
        }
    }
}
