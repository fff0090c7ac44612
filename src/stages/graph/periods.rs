//! The documents' dates: how many have none, and the periods of `--per`.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use chrono::NaiveDate;
use serde::Deserialize;

use crate::base::error::wrong_call;
use crate::base::report::{self, count, number};
use crate::base::time::{Period, Unit};
use crate::engine::{Engine, Tuning, sql_file};
use crate::stages::graph::settings::GraphSettings;
use crate::store::manifest::Extraction;
use crate::tables::{Catalog, Table};

/// One wrong date is no reason for more, since only periods that have documents count.
const MAX_PERIODS: usize = 400;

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
    engine.add_selected(settings.and_then(|own| own.filter.as_deref()), chrono::Utc::now()).await?;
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

/// The settings of each period that has documents, the earliest first.
pub(super) async fn plan(
    job: &Engine,
    extraction: &Extraction,
    settings: &GraphSettings,
    unit: Unit,
) -> Result<Vec<GraphSettings>> {
    let left_out = count(undated(&days(job, extraction, None).await?), "document");
    let days = days(job, extraction, Some(settings)).await?;
    let starts: BTreeSet<NaiveDate> = days.iter().filter_map(|day| Some(unit.start(day.day?))).collect();
    let (Some(first), Some(last)) = (starts.first(), starts.last()) else {
        if days.is_empty() {
            bail!(super::settings::NOTHING_SELECTED);
        }
        bail!(
            "--per goes by `published`, and none of the {} has a date. \
             To follow pages without dates, use --as-of, or `wordloom run` now and then",
            count(undated(&days), "document")
        );
    };
    let (periods, span) = (count(starts.len() as u64, unit.name()), [first, last].map(|start| unit.label(*start)));
    if starts.len() > MAX_PERIODS {
        return Err(wrong_call(format!(
            "--per {} would build {periods}, from {} to {}, and {MAX_PERIODS} is the most. \
             Choose a longer period, or narrow it with --where \"published >= '{last}'\"",
            unit.name(),
            span[0],
            span[1],
        )));
    }

    report::say(format!("Building {periods}, from {} to {}; {left_out} had no date", span[0], span[1]));

    let of_period = |start: NaiveDate| {
        let own = settings.filter.iter().map(|filter| format!("({filter}) AND "));
        let mut period = settings.clone();
        period.filter = Some(format!(
            // As timestamps, the bounds could not lie before 1677.
            "{}CAST(published AS DATE) >= '{start}' AND CAST(published AS DATE) < '{}'",
            own.collect::<String>(),
            unit.next(start)
        ));
        period.name = Some(settings.name.iter().cloned().chain([unit.label(start)]).collect::<Vec<_>>().join("-"));
        period.period = Some(Period {
            series: settings.name.clone().unwrap_or(unit.name().to_owned()),
            unit,
            start,
            filter: settings.filter.clone(),
        });
        period
    };
    Ok(starts.into_iter().map(of_period).collect())
}
