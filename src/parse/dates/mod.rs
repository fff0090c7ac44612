//! Dates as metadata writes them.

mod cell;
mod precision;
mod written;

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime};

pub(crate) use cell::{CellDate, DateOrder};
pub(crate) use precision::{Date, Precision};

/// A local time that names no zone may be this many microseconds ahead of UTC. `sql/macros/not_after.sql` knows it too.
pub(crate) const MOST_AHEAD: i64 = 14 * 3_600_000_000;

/// Microseconds since 1970. A time with no zone is taken as UTC.
pub(crate) fn parse(text: &str) -> Option<i64> {
    // Programs write the year 1 and the first moment of 1970 where they have no date.
    const YEAR_2: i64 = -62_104_060_800_000_000;
    parse_any(text).filter(|time| *time >= YEAR_2 && (*time != 0 || text.trim() == "1970"))
}

/// The same for a page's metadata or a feed, which may be in any language or by the Iranian calendar.
pub(crate) fn parse_on_the_web(text: &str) -> Option<Date> {
    const YEAR_1500: i64 = -14_831_769_600_000_000;
    let time = parse(text).filter(|time| *time >= YEAR_1500);
    time.map(|time| Date::written_as(text, time)).or_else(|| find_in_text(text))
}

pub(crate) fn find_in_text(text: &str) -> Option<Date> {
    written::find(text).filter(|time| *time != 0).map(|time| Date::written_as(text, time))
}

/// As in `/2024/05/03/ferry` and `/2024-05-03-ferry.html`.
pub(crate) fn in_path(path: &str) -> Option<i64> {
    let day = |(start, _): (usize, &str)| {
        let (text, rest) = path[start + 1..].split_at_checked(10)?;
        if !(text.starts_with("20") || text.starts_with("19")) || rest.starts_with(char::is_numeric) {
            return None;
        }
        ["%Y/%m/%d", "%Y-%m-%d"].iter().find_map(|format| NaiveDate::parse_from_str(text, format).ok())
    };
    Some(path.match_indices('/').find_map(day)?.and_time(NaiveTime::MIN).and_utc().timestamp_micros())
}

fn parse_any(text: &str) -> Option<i64> {
    let text = text.trim();
    let zoned = DateTime::parse_from_rfc3339(text)
        .or_else(|_| DateTime::parse_from_rfc2822(text))
        .or_else(|_| DateTime::parse_from_str(text, "%Y-%m-%dT%H:%M:%S%.f%#z"))
        .or_else(|_| DateTime::parse_from_str(text, "%Y-%m-%dT%H:%M%#z"));
    if let Ok(time) = zoned {
        return Some(time.timestamp_micros());
    }
    if !text.get(..4)?.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let time = ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M"]
        .iter()
        .find_map(|format| NaiveDateTime::parse_from_str(text, format).ok());
    // A year or a month alone, as citations have, stands for its first day.
    let day = || {
        let dashed = text.replace('/', "-");
        ["", "-01", "-01-01"]
            .iter()
            .find_map(|rest| NaiveDate::parse_from_str(&format!("{dashed}{rest}"), "%Y-%m-%d").ok())
    };
    Some(time.or_else(|| Some(day()?.and_time(NaiveTime::MIN)))?.and_utc().timestamp_micros())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_may_have_a_whole_day() {
        for path in ["/news/2024/05/03/ferry", "/2024-05-03-ferry.html", "/2024/05/03"] {
            assert_eq!(in_path(path), parse("2024-05-03"), "{path}");
        }
        for path in
            ["/item/4471-021-11/", "/4471-02-11/", "/2024/05/0312", "/2024/05/ferry", "/2024/13/01/", "/новости/"]
        {
            assert_eq!(in_path(path), None, "{path}");
        }
    }

    #[test]
    fn common_forms_agree() {
        let new_year = Some(1_704_067_200_000_000);
        for text in [
            "2024",
            "2024-01",
            "2024/01/01",
            "2024-01-01 00:00",
            "2024-01-01T03:30:00+0330",
            "Mon, 01 Jan 2024 00:00:00 GMT",
        ] {
            assert_eq!(parse(text), new_year, "{text}");
        }
        for text in ["", "yesterday", "01/02/03", "2024-13-01", "0001-01-01T00:00:00", "1970-01-01"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
