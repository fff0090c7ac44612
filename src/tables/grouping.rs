//! The groups that `--by` and `--per` put documents in.

use std::str::FromStr;

use anyhow::Result;
use chrono::NaiveDate;

use super::fields::{self, quoted};
use super::{Catalog, Table};
use crate::base::error::wrong_call;
use crate::base::suggest::did_you_mean;
use crate::base::time::Unit;
use crate::engine::Engine;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum By {
    Period(Unit),
    Host,
    Language,
    Topic,
    Field(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Group {
    /// None for the documents that have no value.
    pub(crate) name: Option<String>,
    /// Of a period.
    pub(crate) start: Option<NaiveDate>,
    /// The `--where` that selects it.
    pub(crate) condition: String,
}

impl FromStr for By {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let field = text.strip_prefix("fields[").and_then(|rest| rest.strip_suffix(']'));
        match (Self::BUILT_IN.into_iter().find(|own| own.name().eq_ignore_ascii_case(text)), field) {
            _ if text.is_empty() => Err("name a period such as month, or host, language, topic or a field".to_owned()),
            (Some(built_in), _) => Ok(built_in),
            (None, field) => Ok(Self::Field(field.map_or(text, |own| own.trim_matches('\'')).to_owned())),
        }
    }
}

impl By {
    pub(crate) const BUILT_IN: [Self; 8] = {
        use {By::*, Unit::*};
        [Period(Day), Period(Week), Period(Month), Period(Quarter), Period(Year), Host, Language, Topic]
    };

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Period(unit) => unit.name(),
            Self::Host => "host",
            Self::Language => "language",
            Self::Topic => "topic",
            Self::Field(name) => name,
        }
    }

    /// Adds `grouped`, which is `selected` with a `label`. Returns itself with a field spelt as the store has it.
    pub(crate) async fn add_grouped(&self, engine: &Engine) -> Result<Self> {
        let by = match self {
            Self::Field(name) => Self::Field(field_named(engine, name).await?),
            Self::Topic if engine.store().newest_classification().await?.is_none() => {
                fields::find(&fields::names(engine).await?, "topic").map_or(Self::Topic, Self::Field)
            }
            other => other.clone(),
        };
        let mut source = "selected";
        if by == Self::Topic {
            Catalog::new(engine, None).add(Table::Topics).await?;
            source = "(SELECT url AS topical, topic FROM topics WHERE rank = 1) RIGHT JOIN selected ON url = topical";
        }
        let sql = format!("SELECT selected.*, nullif(CAST({} AS TEXT), '') AS label FROM {source}", by.value());
        engine.add("grouped", engine.context().sql(&sql).await?.into_view())?;
        Ok(by)
    }

    fn value(&self) -> String {
        match self {
            // As timestamps, a period's bounds could not lie before 1677.
            Self::Period(_) => "CAST(published AS DATE)".to_owned(),
            Self::Field(name) => fields::value(name),
            _ => self.name().to_owned(),
        }
    }

    /// That of the documents with this `label`. The days of one period give the same.
    pub(crate) fn group(&self, label: Option<&str>) -> Group {
        let (value, name) = (self.value(), label.map(str::to_owned));
        let condition = match (self, label) {
            (Self::Period(unit), _) => {
                let Some(start) = label.and_then(|day| day.parse().ok()).map(|day| unit.start(day)) else {
                    return Group { condition: "published IS NULL".to_owned(), ..Group::default() };
                };
                let condition = format!("{value} >= '{start}' AND {value} < '{}'", unit.next(start));
                return Group { name: Some(unit.label(start)), start: Some(start), condition };
            }
            (Self::Topic, Some(topic)) => {
                format!("url IN (SELECT url FROM topics WHERE rank = 1 AND topic = {})", quoted(topic))
            }
            (Self::Topic, None) => "url NOT IN (SELECT url FROM topics)".to_owned(),
            (_, Some(label)) => format!("{value} = {}", quoted(label)),
            (_, None) => format!("coalesce({value}, '') = ''"),
        };
        Group { name, start: None, condition }
    }
}

impl Group {
    /// Periods go by time and others by name, and the documents without a value come last.
    pub(crate) fn order(&self) -> (bool, Option<NaiveDate>, Option<String>) {
        (self.name.is_none(), self.start, self.name.clone())
    }

    /// The `--where` that selects its part of another.
    pub(crate) fn within(&self, filter: Option<&str>) -> String {
        filter.map_or_else(|| self.condition.clone(), |filter| format!("({filter}) AND {}", self.condition))
    }
}

async fn field_named(engine: &Engine, typed: &str) -> Result<String> {
    let names = fields::names(engine).await?;
    fields::find(&names, typed).ok_or_else(|| {
        let all: Vec<String> = By::BUILT_IN.iter().map(|own| own.name().to_owned()).chain(names).collect();
        let (hint, all) = (did_you_mean(typed, &all), all.join(", "));
        wrong_call(format!("no document has a field `{typed}`.{hint} Documents can be grouped by: {all}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_has_the_condition_that_selects_it() {
        let group = |by: &str, label| by.parse::<By>().unwrap().group(label);
        assert_eq!(group("Month", Some("1987-03-09")), group("month", Some("1987-03-31")));
        assert_eq!(group("month", Some("1987-03-09")).name.unwrap(), "1987-03");
        assert_eq!(group("fields['month']", Some("May")).condition, "fields['month'] = 'May'");
        assert_eq!(group("land", Some("d'Ivoire")).within(Some("a OR b")), "(a OR b) AND fields['land'] = 'd''Ivoire'");
    }
}
