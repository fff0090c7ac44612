//! The parts of `--per`, which are periods or a field's values, and how many documents have no date.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use chrono::NaiveDate;
use serde::Deserialize;

use crate::base::error::wrong_call;
use crate::base::report::{self, count, number};
use crate::base::time::Period;
use crate::engine::{Engine, Tuning, sql_file};
use crate::stages::graph::settings::{GraphSettings, NOTHING_SELECTED, RESERVED_NAMES};
use crate::store::manifest::Extraction;
use crate::tables::selection::Condition;
use crate::tables::{By, Catalog, Group, Table};

/// One wrong date is no reason for more, since only periods that have documents count.
const MAX_PARTS: usize = 400;

/// One graph of a series.
pub(super) struct Part {
    pub(super) settings: GraphSettings,
    /// Those that its documents have in `grouped`.
    pub(super) labels: Vec<String>,
}

#[derive(Deserialize)]
struct Day {
    day: Option<NaiveDate>,
    documents: u64,
}

/// A session in which `selected` is the documents that these settings select, or else all.
pub(super) async fn selection(
    job: &Engine,
    extraction: &Extraction,
    settings: Option<&GraphSettings>,
) -> Result<Engine> {
    let engine = job.fresh(Tuning::Usual);
    Catalog::of_extraction(&engine, extraction).add(Table::Documents).await?;
    if let Some(topics) = settings.map(|own| &own.topics).filter(|own| !own.is_empty()) {
        crate::tables::topics::add_topic_filter(&engine, topics).await?;
    }
    let condition = settings.and_then(|own| own.filter.as_deref()).map(Condition::of_where);
    engine.add_selected(extraction, condition, chrono::Utc::now()).await?;
    Ok(engine)
}

async fn days(job: &Engine, extraction: &Extraction, settings: Option<&GraphSettings>) -> Result<Vec<Day>> {
    selection(job, extraction, settings).await?.step_rows(sql_file!("queries/days")).await
}

fn undated(days: &[Day]) -> u64 {
    days.iter().filter(|day| day.day.is_none()).map(|day| day.documents).sum()
}

/// A condition on `published` silently leaves out the documents that have none, so this counts them.
pub(super) async fn report_undated(job: &Engine, extraction: &Extraction, settings: &GraphSettings) -> Result<()> {
    let (all, own) = (days(job, extraction, None).await?, undated(&days(job, extraction, Some(settings)).await?));
    let share = match undated(&all).saturating_sub(own) {
        _ if undated(&all) == 0 => String::new(),
        left_out => format!(": {} in this graph, {} left out", number(own), number(left_out)),
    };
    let total = count(all.iter().map(|day| day.documents).sum(), "document");
    report::say(format!("Of {total}, {} had no date{share}", number(undated(&all))));
    Ok(())
}

/// Each part that has documents, in order. The engine has `selected`, and gains `grouped`.
pub(super) async fn plan(
    engine: &Engine,
    extraction: &Extraction,
    settings: &GraphSettings,
    by: &By,
) -> Result<Vec<Part>> {
    #[derive(Deserialize)]
    struct Size {
        label: Option<String>,
        documents: u64,
    }
    let by = by.add_grouped(engine).await?;
    let (mut groups, mut lacking) = (BTreeMap::<_, (Group, Vec<String>)>::new(), 0);
    for Size { label, documents } in engine.step_rows(sql_file!("queries/group_sizes")).await? {
        let group = by.group(label.as_deref());
        match label.filter(|_| group.name.is_some()) {
            Some(label) => groups.entry(group.order()).or_insert((group, Vec::new())).1.push(label),
            None => lacking += documents,
        }
    }
    let groups = Vec::from_iter(groups.into_values());
    let (Some((first, _)), Some((last, _))) = (groups.first(), groups.last()) else {
        let documents = count(lacking, "document");
        match by {
            _ if lacking == 0 => bail!(NOTHING_SELECTED),
            By::Period(_) => bail!(
                "--per goes by `published`, and none of the {documents} has a date. \
                 To follow pages without dates, use --as-of, or `wordloom run` now and then"
            ),
            _ => bail!("none of the {documents} has a {}. Choose another --per", by.name()),
        }
    };
    let [from, to] = [first, last].map(|own| own.name.as_deref().unwrap_or_default());
    let parts = count(groups.len() as u64, if last.start.is_some() { by.name() } else { "graph" });
    if groups.len() > MAX_PARTS {
        let advice = match last.start {
            Some(start) => format!("Choose a longer period, or narrow it with --where \"published >= '{start}'\""),
            None => "Narrow it with --where".to_owned(),
        };
        let name = by.name();
        return Err(wrong_call(format!(
            "--per {name} would build {parts}, from {from} to {to}, and {MAX_PARTS} is the most. {advice}"
        )));
    }
    let left_out = match by {
        By::Period(_) => format!("{} had no date", count(undated(&days(engine, extraction, None).await?), "document")),
        _ => format!("{} had no {}", count(lacking, "document"), by.name()),
    };
    report::say(format!("Building {parts}, from {from} to {to}; {left_out}"));
    Ok(groups.into_iter().map(|(group, labels)| Part { settings: of_group(settings, &by, &group), labels }).collect())
}

fn of_group(settings: &GraphSettings, by: &By, group: &Group) -> GraphSettings {
    let own = group.name.as_deref().unwrap_or_default();
    let prefix = settings.name.as_deref().or(RESERVED_NAMES.contains(&own).then_some(by.name()));
    let period = match (by, group.start) {
        (&By::Period(unit), Some(start)) => {
            let series = settings.name.clone().unwrap_or(unit.name().to_owned());
            Some(Period { series, unit, start, filter: settings.filter.clone() })
        }
        _ => None,
    };
    GraphSettings {
        name: Some(prefix.map_or_else(|| own.to_owned(), |prefix| format!("{prefix}-{own}"))),
        filter: Some(group.within(settings.filter.as_deref())),
        period,
        ..settings.clone()
    }
}
