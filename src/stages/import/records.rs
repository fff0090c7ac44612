//! Makes a table's row a record, which has our names for its columns.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Datelike, NaiveTime, SecondsFormat, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::place::Place;
use crate::base::display::shorten;
use crate::base::report::count;
use crate::parse::columns::{Columns, Role};
use crate::parse::dates::{CellDate, DateOrder, MOST_AHEAD};
use crate::parse::page::Record;
use crate::parse::table::{Cells, text_of};

/// JSON may have other names on every line, and the summary shows only a few.
const MOST_NAMES: usize = 50;

/// What became of a table's columns.
#[derive(Default)]
pub(super) struct Uses {
    roles: BTreeMap<Role, BTreeSet<String>>,
    others: BTreeSet<String>,
    without_text: u64,
    without_date: u64,
}

impl Uses {
    pub(super) fn summary(&self, file: &Place) -> Option<String> {
        let role = |(role, names): (&Role, &BTreeSet<String>)| {
            format!(
                "{} from `{}`",
                role.name(),
                Vec::from_iter(names.iter().map(|name| shorten(name, 40))).join("` or `")
            )
        };
        let mut parts = vec![Vec::from_iter(self.roles.iter().map(role)).join(", ")];
        if !self.others.is_empty() {
            let names = Vec::from_iter(self.others.iter().map(String::as_str)).join(", ");
            parts.push(format!("in `fields`: {}", shorten(&names, 200)));
        }
        parts.push(format!("{} without a text, {} without a date", count(self.without_text, "row"), self.without_date));
        if self.roles.contains_key(&Role::Keywords) {
            parts.push("its keywords take the place of ours, unless you pass --column keywords=".to_owned());
        }
        (!self.roles.is_empty()).then(|| format!("{file}: {}", parts.join("; ")))
    }
}

/// A record whose date may still have to be settled.
#[derive(Serialize, Deserialize)]
pub(super) struct Draft {
    pub(super) record: Cells,
    /// The same, if it came so.
    written: Option<String>,
    own_id: String,
}

pub(super) fn of_row(mut row: Cells, written: Option<String>, columns: &Columns, uses: &mut Uses) -> Draft {
    let roles = Vec::from_iter(columns.of(&row).into_iter().map(|(role, name)| (role, name.to_owned())));
    let (mut record, mut is_as_written) = (Cells::new(), true);
    // A line of JSON that has a URL keeps it.
    let own_id =
        if written.is_some() && roles.iter().any(|(role, _)| *role == Role::Url) { String::new() } else { id_of(&row) };
    for (role, name) in &roles {
        let is_own_name = name.eq_ignore_ascii_case(role.name()) || (*role == Role::Url && name == "id");
        let html = row[name].as_str().filter(|_| *role == Role::Text && !is_own_name).and_then(as_html);
        let (role, cell) = html.map_or_else(|| (*role, row[name].clone()), |html| (Role::Html, html.into()));
        record.insert(role.name().to_owned(), cell);
        uses.roles.entry(role).or_default().insert(name.clone());
        is_as_written &= is_own_name;
    }
    let has = |role: Role| record.contains_key(role.name());
    let has_date = record.get(Role::Published.name()).and_then(|cell| CellDate::of(&text_of(cell)?));
    let has_date = has_date.is_some_and(|date| date.time(None) <= Some(Utc::now().timestamp_micros() + MOST_AHEAD));
    uses.without_text += u64::from(!has(Role::Text) && !has(Role::Html));
    uses.without_date += u64::from(!has_date && !has(Role::Html));

    let is_taken = |name: &String| {
        roles.iter().any(|(role, own)| own == name && role.is_a_column() && (*role != Role::Published || has_date))
    };
    row.retain(|name, cell| !is_taken(name) && text_of(cell).is_some());
    uses.others.extend(row.keys().take(MOST_NAMES.saturating_sub(uses.others.len())).cloned());
    // Under `fields`, a column called `title` is not taken for the title.
    is_as_written &= row.keys().all(|name| !Record::is_column(name)) && record.contains_key("url");
    record.extend((!row.is_empty()).then(|| ("fields".to_owned(), row.into())));
    record.entry("url").or_insert_with(|| own_id.clone().into());
    Draft { record, written: written.filter(|_| is_as_written), own_id }
}

/// A blog's export has HTML in its `content`.
fn as_html(text: &str) -> Option<String> {
    let is_html =
        text.trim_start().starts_with('<') && ["</p>", "</div>", "</li>"].iter().any(|end| text.contains(end));
    is_html.then(|| if text.contains("<body") { text.to_owned() } else { format!("<main>{text}</main>") })
}

/// What a table's dates show of their order.
#[derive(Default)]
pub(super) struct DateColumn {
    has_day_first: bool,
    has_month_first: bool,
    /// The first that may be read both ways, with its place.
    pub(super) ambiguous: Option<String>,
}

impl DateColumn {
    pub(super) fn note(&mut self, record: &Cells, place: &str) {
        let Some(text) = record.get("published").and_then(text_of) else { return };
        match CellDate::of(&text) {
            Some(CellDate::Only(DateOrder::DayFirst, _)) => self.has_day_first = true,
            Some(CellDate::Only(DateOrder::MonthFirst, _)) => self.has_month_first = true,
            Some(CellDate::Either { has_dots: false, .. }) => {
                _ = self.ambiguous.get_or_insert_with(|| format!("{place}: the date {text}"))
            }
            _ => {}
        }
    }

    pub(super) fn order(&self) -> Option<DateOrder> {
        let order = if self.has_day_first { DateOrder::DayFirst } else { DateOrder::MonthFirst };
        (self.has_day_first != self.has_month_first).then_some(order)
    }
}

pub(super) fn describe(order: DateOrder) -> &'static str {
    match order {
        DateOrder::DayFirst => "dates have the day first",
        DateOrder::MonthFirst => "dates have the month first",
    }
}

impl Draft {
    /// Gives it an id of its own if it has one that `is_taken`, and returns whether it did. A URL stays.
    pub(super) fn make_way(&mut self, is_taken: impl Fn(&str) -> bool) -> bool {
        let id = self.record.get("url").and_then(text_of);
        let Some(id) = id.filter(|id| !id.contains("://") && *id != self.own_id && is_taken(id)) else { return false };
        self.record["url"] = self.own_id.clone().into();
        self.record.entry("fields").or_insert(Cells::new().into())["id"] = id.into();
        true
    }

    /// As it is stored, with a date that needs no order.
    pub(super) fn into_line(mut self, order: Option<DateOrder>) -> String {
        let date = self.record.get("published").and_then(|cell| CellDate::of(&text_of(cell)?));
        let time = date.filter(|date| order.is_some() && matches!(date, CellDate::Either { .. }));
        match (time.and_then(|date| DateTime::from_timestamp_micros(date.time(order)?)), self.written) {
            (Some(time), _) => {
                self.record["published"] = match time.time() {
                    NaiveTime::MIN => time.date_naive().to_string().into(),
                    _ => time.to_rfc3339_opts(SecondsFormat::AutoSi, true).into(),
                }
            }
            (None, Some(written)) => return written,
            (None, None) => {}
        }
        Value::from(self.record).to_string()
    }
}

/// The same in any format, and whichever way its columns and dates are read. So a second try replaces the first.
fn id_of(row: &Cells) -> String {
    let plain = |text: String| {
        let date =
            ((6..40).contains(&text.len()) && text.contains(char::is_numeric)).then(|| CellDate::of(&text)).flatten();
        match date.and_then(|date| DateTime::from_timestamp_micros(date.time(Some(DateOrder::DayFirst))?)) {
            Some(own) if text.split(' ').count() <= 4 => {
                format!("{} {:?} {}", own.year(), BTreeSet::from([own.month(), own.day()]), own.time())
            }
            _ if text.starts_with('[') => text.replace(['"', '\'', ' '], ""),
            _ => text.trim_end_matches(".0").to_owned(),
        }
    };
    // pandas adds the rows' numbers to some formats and not to others.
    let is_index = |name: &str, text: &str| {
        matches!(name, "column1" | "Unnamed: 0" | "__index_level_0__") && text.parse::<u64>().is_ok()
    };
    let texts = row.iter().filter_map(|(name, cell)| text_of(cell).filter(|text| !is_index(name, text)));
    let mut cells = Vec::from_iter(texts.map(plain));
    cells.sort();
    format!("row:{:016x}", xxh3_64(cells.join("\0").as_bytes()))
}
