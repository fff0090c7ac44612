//! An answer about words as the cells of a table, in which each count leads to its lines.

use anyhow::Result;

use super::request::Asked;
use crate::base::display::{capitalised, printable, shorten};
use crate::base::report::number;
use crate::query::corpus::Listing;
use crate::query::corpus::settings::Question;
use crate::render::output::for_each_row_of_cells;

const URL_CHARS: usize = 40;

pub(super) struct Cell {
    pub(super) text: String,
    pub(super) class: &'static str,
    pub(super) link: Option<String>,
}

/// The header, and the rows.
pub(super) fn cells(asked: &Asked, question: &Question, listing: &Listing) -> Result<(Vec<Cell>, Vec<Vec<Cell>>)> {
    let schema = listing.rows.schema();
    // Every row of collocates has the same word.
    let shown = || schema.fields().iter().enumerate().skip(matches!(question, Question::Collocates(_)).into());
    let class = |place: usize| match question {
        Question::Concordance(_) => ["left", "match", "right", "note", "note"][place],
        _ if schema.field(place).data_type().is_numeric() => "number",
        _ => "",
    };
    let header = shown().map(|(place, field)| Cell { text: heading(field.name()), class: class(place), link: None });
    let mut rows = Vec::new();
    for_each_row_of_cells(&listing.rows, |row| {
        let cell = |(place, field): (usize, &arrow::datatypes::FieldRef)| {
            let (name, value) = (field.name().as_str(), row[place].as_str());
            let text = match field.data_type() {
                kind if kind.is_integer() => value.parse().map_or_else(|_| value.to_owned(), number),
                kind if kind.is_floating() => format!("{:.2}", value.parse().unwrap_or(f64::NAN)),
                kind if kind.is_temporal() => value.split('T').next().unwrap_or(value).to_owned(),
                _ if name == "url" => shorten(value.split_once("://").map_or(value, |(_, rest)| rest), URL_CHARS),
                _ if value.is_empty() && listing.groups.is_some() => "(none)".to_owned(),
                _ => value.to_owned(),
            };
            let link = link(asked, question, listing, row, name).filter(|_| value != "0");
            Cell { text: printable(&text), class: class(place), link }
        };
        rows.push(shown().map(cell).collect());
        Ok(())
    })?;
    Ok((header.collect(), rows))
}

fn heading(column: &str) -> String {
    match column {
        "mi" => "MI".to_owned(),
        "url" => "Document".to_owned(),
        "log_dice" => "logDice".to_owned(),
        _ => printable(&capitalised(column).replace('_', " ")),
    }
}

fn link(asked: &Asked, question: &Question, listing: &Listing, row: &[String], column: &str) -> Option<String> {
    let lines = |own: &[(&str, &str)], kept: &[&str]| {
        let kept = kept.iter().filter_map(|name| Some((*name, asked.given(name)?)));
        Some(asked.link("/concordance", &Vec::from_iter(own.iter().copied().chain(kept))))
    };
    let word = ("word", row[0].as_str());
    match (question, column) {
        (Question::Frequency(settings), "uses") => {
            let name = row.get(1).filter(|own| !own.is_empty());
            match listing.groups.iter().flat_map(|(_, groups)| groups).find(|group| group.name.as_ref() == name) {
                Some(group) => {
                    lines(&[word, ("where", &group.within(settings.filter.as_deref()))], &["exact", "match_case"])
                }
                None => lines(&[word], &["where", "exact", "match_case"]),
            }
        }
        (Question::Concordance(_), "url") => Some(asked.document_link(&row[3])),
        (Question::Collocates(_), "collocate") => {
            Some(asked.changed("/collocates", &[("word", &row[1]), ("page", "")]))
        }
        (Question::Collocates(_), "count") => {
            lines(&[word, ("near", &row[1])], &["where", "exact", "match_case", "window", "side"])
        }
        (Question::Keyness(_), "uses") => lines(&[word], &["where"]),
        (Question::Keyness(settings), "other_uses") => {
            let against = settings.against.iter().map(|own| format!("({own}) AND "));
            lines(&[word, ("where", &format!("{}({}) IS NOT TRUE", String::from_iter(against), settings.filter))], &[])
        }
        _ => None,
    }
}
