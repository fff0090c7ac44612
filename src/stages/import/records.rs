//! Makes a table's row a record, which has our names for its columns.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, SecondsFormat};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::place::Place;
use crate::base::display::shorten;
use crate::base::report::count;
use crate::parse::columns::{Columns, Role};
use crate::parse::dates::{CellDate, DateOrder};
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

/// With whether the row was one already.
pub(super) fn of_row(mut row: Cells, columns: &Columns, uses: &mut Uses) -> (Cells, bool) {
    let roles = Vec::from_iter(columns.of(&row).into_iter().map(|(role, name)| (role, name.to_owned())));
    let (mut record, mut is_as_written) = (Cells::new(), true);
    for (role, name) in &roles {
        let is_own_name = name.eq_ignore_ascii_case(role.name()) || (*role == Role::Url && name == "id");
        let html = row[name].as_str().filter(|_| *role == Role::Text && !is_own_name).and_then(as_html);
        let (role, cell) = html.map_or_else(|| (*role, row[name].clone()), |html| (Role::Html, html.into()));
        record.insert(role.name().to_owned(), cell);
        uses.roles.entry(role).or_default().insert(name.clone());
        is_as_written &= is_own_name;
    }
    let has = |role: Role| record.contains_key(role.name());
    let has_date = record.get(Role::Published.name()).and_then(|cell| CellDate::of(&text_of(cell)?)).is_some();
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
    (record, is_as_written)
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

/// The record as it is stored: with a URL, and with a date that needs no order. `written` is the same, if it came so.
pub(super) fn finished(mut record: Cells, written: Option<String>, order: Option<DateOrder>) -> String {
    let date = record.get("published").and_then(|cell| CellDate::of(&text_of(cell)?));
    let time = date.and_then(|date| date.time(order));
    let settled = time
        .and_then(DateTime::from_timestamp_micros)
        .filter(|_| order.is_some() && matches!(date, Some(CellDate::Either { .. })));
    match (settled, written) {
        (Some(time), _) => record["published"] = time.to_rfc3339_opts(SecondsFormat::AutoSi, true).into(),
        (None, Some(written)) => return written,
        (None, None) => {}
    }
    if !record.contains_key("url") {
        // The same for a row in any format, whatever its columns are called.
        let others = record.get("fields").and_then(Value::as_object).into_iter().flat_map(Cells::values);
        let own =
            record.iter().filter(|(name, _)| !matches!(name.as_str(), "published" | "fields")).map(|(_, cell)| cell);
        let content = format!("{:?} {time:?}", BTreeSet::from_iter(own.chain(others).filter_map(text_of)));
        record.insert("url".to_owned(), format!("row:{:016x}", xxh3_64(content.as_bytes())).into());
    }
    Value::from(record).to_string()
}
