//! Dates as people and careless feeds write them: with the month's name in several languages, or by the Iranian calendar.

use std::sync::LazyLock;

use chrono::{Days, NaiveDate, NaiveTime};
use regex::Regex;

/// For each month, its names and their usual short forms. A name may go on, as `января` does after `январ`.
#[rustfmt::skip]
const MONTHS: [&[&str]; 12] = [
    &["january", "januar", "jänner", "janvier", "janv", "enero", "ene", "gennaio", "gen", "janeiro", "januari", "январ", "янв", "ژانویه"],
    &["february", "februar", "février", "fevrier", "févr", "fév", "febrero", "febbraio", "fevereiro", "fev", "februari", "феврал", "фев", "февр", "فوریه"],
    &["march", "märz", "mär", "mrz", "mars", "marzo", "março", "maart", "mrt", "март", "мар", "مارس"],
    &["april", "avril", "avr", "abril", "abr", "aprile", "апрел", "апр", "آوریل"],
    &["may", "mai", "mayo", "maggio", "mag", "maio", "mei", "май", "мая", "مه", "می"],
    &["june", "juni", "juin", "junio", "giugno", "giu", "junho", "июн", "ژوئن"],
    &["july", "juli", "juillet", "juil", "julio", "luglio", "lug", "julho", "июл", "ژوئیه", "جولای"],
    &["august", "août", "aout", "agosto", "ago", "augustus", "август", "авг", "اوت", "آگوست"],
    &["september", "sept", "septembre", "septiembre", "settembre", "set", "setembro", "сентябр", "сен", "сент", "سپتامبر"],
    &["october", "oktober", "okt", "octobre", "octubre", "ottobre", "ott", "outubro", "out", "октябр", "окт", "اکتبر"],
    &["november", "novembre", "noviembre", "novembro", "ноябр", "ноя", "нояб", "نوامبر"],
    &["december", "dezember", "dez", "décembre", "decembre", "déc", "diciembre", "dic", "dicembre", "dezembro", "декабр", "дек", "دسامبر"],
];
const SOLAR_HIJRI_MONTHS: [&str; 12] =
    ["فروردین", "اردیبهشت", "خرداد", "تیر", "مرداد", "شهریور", "مهر", "آبان", "آذر", "دی", "بهمن", "اسفند"];
/// On the web, a date in these years is Iranian and not medieval.
const SOLAR_HIJRI_YEARS: std::ops::Range<u32> = 1340..1460;

/// Minutes ahead of UTC. Of the zones that share a name, the one with the most feeds has it, such as India's IST.
#[rustfmt::skip]
const ZONES: &[(&str, i32)] = &[
    ("est", -300), ("edt", -240), ("cst", -360), ("cdt", -300), ("mst", -420), ("mdt", -360), ("pst", -480), ("pdt", -420),
    ("bst", 60), ("cet", 60), ("cest", 120), ("mez", 60), ("mesz", 120), ("eet", 120), ("eest", 180), ("msk", 180), ("мск", 180),
    ("irst", 210), ("jst", 540), ("kst", 540), ("ist", 330), ("idt", 180), ("aest", 600), ("aedt", 660), ("acst", 570),
    ("acdt", 630), ("awst", 480), ("nzst", 720), ("nzdt", 780), ("hkt", 480), ("sgt", 480), ("myt", 480), ("pht", 480), ("ict", 420),
    ("wib", 420), ("wita", 480), ("wit", 540), ("pkt", 300), ("npt", 345), ("gst", 240), ("trt", 180), ("eat", 180), ("sast", 120),
    ("cat", 120), ("wat", 60), ("west", 60), ("brt", -180), ("art", -180), ("adt", -180), ("nst", -210), ("ndt", -150),
    ("akst", -540), ("akdt", -480), ("hst", -600),
];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static DAY_FIRST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:^|[^\w:]|[^0-9]:)([0-9]{1,2})(?:st|nd|rd|th|er|\.)?[ -]+(?:de |of )?(\pL+)\.?[ ,،-]+(?:de |ماه )?([0-9]{4}|[0-9]{2})(?:[^0-9:]|$)",
    )
});
static MONTH_FIRST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(\pL+)\.? ([0-9]{1,2})(?:st|nd|rd|th)?,? (?:[0-9:]{8} (?:\w+ )?)?([0-9]{4})\b"));
static YEAR_FIRST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|[^0-9/-])([0-9]{4})[-/.年] ?([0-9]{1,2})[-/.月] ?([0-9]{1,2})(?:[^0-9]|$)"));
/// With dots the day comes first everywhere. With slashes, only a number above 12 tells.
static DOTTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b([0-9]{1,2})\.([0-9]{1,2})\.([0-9]{4})\b"));
static SLASHED_DAY_FIRST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(1[3-9]|[23][0-9])/([0-9]{1,2})/([0-9]{4})\b"));
static SLASHED_MONTH_FIRST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b([0-9]{1,2})/(1[3-9]|[23][0-9])/([0-9]{4})\b"));
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:\.[0-9]+)?)? ?(?:([ap])\.?m\b\.?)? ?\(?(\pL*)(?:([+-])([0-9]{1,2}):?([0-9]{2})?\b)?",
    )
});

/// Microseconds since 1970, for the first date in a short text.
pub(super) fn find(text: &str) -> Option<i64> {
    let digit = |c: char| match c {
        'ي' => 'ی',
        'ك' => 'ک',
        _ => crate::text::western_digit(c),
    };
    let text: String = crate::text::clean(text).to_lowercase().chars().map(digit).collect();
    let (time, offset) = time_in(&text).unwrap_or((NaiveTime::MIN, 0));
    Some(day_in(&text)?.and_time(time).and_utc().timestamp_micros() - i64::from(offset) * 60_000_000)
}

fn day_in(text: &str) -> Option<NaiveDate> {
    let forms = [
        (&YEAR_FIRST, [1, 2, 3]),
        (&DAY_FIRST, [3, 2, 1]),
        (&MONTH_FIRST, [3, 1, 2]),
        (&DOTTED, [3, 2, 1]),
        (&SLASHED_DAY_FIRST, [3, 2, 1]),
        (&SLASHED_MONTH_FIRST, [3, 1, 2]),
    ];
    forms.iter().find_map(|(form, [year, month, day])| {
        form.captures_iter(text)
            .find_map(|found| date(found[*year].parse().ok()?, &found[*month], found[*day].parse().ok()?))
    })
}

fn date(year: u32, month: &str, day: u32) -> Option<NaiveDate> {
    if let Some(place) = SOLAR_HIJRI_MONTHS.iter().position(|name| *name == month.trim_end_matches("ماه")) {
        return solar_hijri(
            [year, year + 1_300, year + 1_400].into_iter().find(|year| SOLAR_HIJRI_YEARS.contains(year))?,
            place as u32 + 1,
            day,
        );
    }
    let is_named = |names: &&[&str]| {
        let goes_on = |name: &&str| {
            !name.is_ascii() && month.strip_prefix(*name).is_some_and(|rest| matches!(rest, "а" | "я" | "ь"))
        };
        names.contains(&month) || names[0].get(..3) == Some(month) || names.iter().any(goes_on)
    };
    match (month.parse().ok(), year) {
        (Some(month), _) if SOLAR_HIJRI_YEARS.contains(&year) => solar_hijri(year, month, day),
        (number, _) => {
            let year = match year {
                0..70 => year + 2_000,
                70..100 => year + 1_900,
                1_500.. => year,
                _ => return None,
            };
            NaiveDate::from_ymd_opt(
                year as i32,
                number.or_else(|| Some(MONTHS.iter().position(is_named)? as u32 + 1))?,
                day,
            )
        }
    }
}

/// In these years, eight of every 33 are leap years, evenly spread.
fn solar_hijri(year: u32, month: u32, day: u32) -> Option<NaiveDate> {
    let days_before = |year: u32| 365 * (year - 1) + (8 * year + 21) / 33;
    let in_year = 30 * month.checked_sub(1)? + (month - 1).min(6) + day.checked_sub(1)?;
    let is_valid =
        month <= 12 && day <= if month <= 6 { 31 } else { 30 } && in_year < days_before(year + 1) - days_before(year);
    let new_year_1340 = NaiveDate::from_ymd_opt(1961, 3, 21).filter(|_| is_valid)?;
    new_year_1340.checked_add_days(Days::new((days_before(year) - days_before(1340) + in_year).into()))
}

/// The time of day, and its zone's minutes ahead of UTC.
fn time_in(text: &str) -> Option<(NaiveTime, i32)> {
    let found = TIME.captures(text)?;
    let number = |group: usize| found.get(group).and_then(|own| own.as_str().parse::<u32>().ok()).unwrap_or(0);
    let hour = match found.get(4).map(|half| half.as_str()) {
        Some(half) => number(1) % 12 + if half == "p" { 12 } else { 0 },
        None => number(1),
    };
    let offset = match found.get(6) {
        Some(sign) => (60 * number(7) + number(8)) as i32 * if sign.as_str() == "-" { -1 } else { 1 },
        None => ZONES.iter().find(|(name, _)| *name == &found[5]).map_or(0, |(_, offset)| *offset),
    };
    Some((NaiveTime::from_hms_opt(hour, number(2), number(3))?, offset))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_day_is_read_in_every_form() {
        let forms = [
            ("ven, 03 mai 2024 09:00:00 +0200", "07:00"),
            ("mar., 03 may 24 09:00 EDT", "13:00"),
            ("Thursday, May 3rd, 2024 at 9:05 p.m.", "21:05"),
            ("Fri May 03 09:00:00 UTC 2024", "09:00"),
            ("Fri, 03 May 2024 18:00:00 AEST", "08:00"),
            ("Fri, 03 May 2024 18:00:00 IST", "12:30"),
            ("3 de mayo de 2024", "00:00"),
            ("Пятница, 3 мая 2024 г., 10:30 МСК", "07:30"),
            ("03.05.2024 09:00", "09:00"),
            ("2024年5月3日 09:00", "09:00"),
            ("جمعه ۱۴ ارديبهشت ۱۴۰۳ - ۰۹:۳۰", "09:30"),
            ("۱۴۰۳/۰۲/۱۴", "00:00"),
            ("1403-02-14T10:30:00+03:30", "07:00"),
        ];
        for (text, time) in forms {
            let found =
                find(text).and_then(chrono::DateTime::from_timestamp_micros).map(|own| own.format("%F %R").to_string());
            assert_eq!(found, Some(format!("2024-05-03 {time}")), "{text}");
        }
        assert_eq!([find("22/12/2024"), find("12/22/2024")], [Some(1_734_825_600_000_000); 2]);
        for text in
            ["03/05/2024", "/item/4471-021-11/", "3 marks 2024", "31 февраля 2024", "30 اسفند 1402", "1.2.3", "вчера"]
        {
            assert_eq!(find(text), None, "{text}");
        }
    }

    #[test]
    fn iranian_years_begin_and_end_where_they_did() {
        let days = [
            (1357, 11, 22, "1979-02-11"),
            (1399, 12, 30, "2021-03-20"),
            (1403, 12, 30, "2025-03-20"),
            (1404, 1, 1, "2025-03-21"),
        ];
        for (year, month, day, expected) in days {
            assert_eq!(solar_hijri(year, month, day).unwrap().to_string(), expected);
        }
    }
}
