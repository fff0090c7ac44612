//! Imports a table, one page for each row. A bad row costs only itself.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, BufWriter, Seek, Write};

use anyhow::Result;

use super::records::{self, DateColumn, Draft, Uses};
use super::sources::Source;
use super::{Import, new_row};
use crate::base::display::shorten;
use crate::base::error::describe;
use crate::parse::columns::{Columns, Role};
use crate::parse::dates::DateOrder;
use crate::parse::page::{RECORD_TYPE, Record};
use crate::parse::table::{self, Cells, Format, Row};

/// So many rows show which columns there are.
const SAMPLE: usize = 100;

pub(super) async fn import(import: &mut Import<'_>, source: &Source, is_named_json: bool) -> Result<()> {
    let (place, mut columns) = (&source.place, Columns::new(import.settings.columns.clone()));
    let opened = place.open(&mut import.remote).await.and_then(|stream| {
        let (format, mut rows) = table::rows(stream, is_named_json, &|name| columns.knows(name))?;
        Ok((format, rows.by_ref().take(SAMPLE).collect::<Result<Vec<Row>>>()?, rows))
    });
    let (format, sample, rest) = match opened {
        Ok(opened) => opened,
        Err(error) if !source.is_named && !is_named_json => {
            import.skipped.add(&describe(&error), &place.to_string());
            return Ok(());
        }
        Err(error) => {
            import.fail(&error, place);
            return Ok(());
        }
    };
    if sample.is_empty() {
        import.skipped.add("a table with no rows", &place.to_string());
        return Ok(());
    }
    let readable = || sample.iter().filter_map(|row| row.cells.as_ref().ok());
    if source.is_named {
        columns.guess_text(readable());
    }
    // JSON has no header, so a later line may still have what these lack.
    match problem_of(&columns, readable()).filter(|_| format != Format::Json || sample.len() < SAMPLE) {
        Some(_) if !source.is_named => import.skipped.add("a table with no column for a text", &place.to_string()),
        Some(problem) => import.questions.push(format!("{place} {problem}")),
        None => return read(import, source, format, &columns, sample.into_iter().map(Ok).chain(rest)).await,
    }
    Ok(())
}

fn problem_of<'a>(columns: &Columns, sample: impl Iterator<Item = &'a Cells> + Clone) -> Option<String> {
    let mut seen = BTreeSet::new();
    let names = sample.clone().flat_map(Cells::keys).filter(|name| seen.insert(*name));
    let names = Vec::from_iter(names.map(|name| format!("`{}`", shorten(name, 40))));
    let has_content = |(role, _): &(Role, &str)| matches!(role, Role::Title | Role::Text | Role::Html | Role::Keywords);
    let problem = match columns.missing(sample.clone()) {
        _ if names.is_empty() => return None,
        Some(name) => format!("has no column `{name}`"),
        None if sample.clone().any(|row| columns.of(row).iter().any(has_content)) => return None,
        None => "has no column that is plainly the text. Name one with --column text=NAME".to_owned(),
    };
    Some(format!("{problem}. Its columns are {}", shorten(&names.join(", "), 500)))
}

async fn read(
    import: &mut Import<'_>,
    source: &Source,
    format: Format,
    columns: &Columns,
    rows: impl Iterator<Item = Result<Row>>,
) -> Result<()> {
    let (mut uses, mut dates, interrupted) =
        (Uses::default(), DateColumn::default(), import.remote.interrupted.clone());
    // From the first ambiguous date on, the rows wait here until the whole column is known.
    let mut waiting = None;
    for row in rows.take_while(|_| !interrupted.is_cancelled()) {
        let Row { place, cells, flaw, source: written } = match row {
            Ok(row) => row,
            Err(error) => {
                import.fail(&error, &source.place);
                break;
            }
        };
        let place = format!("{}, {place}", source.place);
        let draft = match cells {
            Ok(cells) => records::of_row(cells, written, columns, &mut uses),
            Err(reason) => {
                import.skipped.add(reason, &place);
                continue;
            }
        };
        flaw.inspect(|flaw| import.flawed.add(flaw, &place));
        dates.note(&draft.record, &place);
        if dates.ambiguous.is_some() && waiting.is_none() {
            waiting = Some(BufWriter::new(tempfile::tempfile()?));
        }
        match &mut waiting {
            Some(file) => writeln!(file, "{}", serde_json::to_string(&(place, draft))?)?,
            None => add(import, draft, &place, format, import.settings.date_order).await?,
        }
    }
    import.notes.extend(uses.summary(&source.place));
    let (Some(waiting), Some(example)) = (waiting, &dates.ambiguous) else { return Ok(()) };
    let order = import.settings.date_order.or(dates.order());
    let question = format!("{example} may have its day or its month first. Pass --dates day-first or month-first");
    match order {
        Some(order) => import.notes.push(format!("{}: {}", source.place, records::describe(order))),
        // The first release did not fail on such lines, nor on a table that lay in a folder.
        None if format == Format::Json || !source.is_named => import.notes.push(question),
        None => {
            import.questions.push(format!("{question}: the rows from there on are not imported"));
            return Ok(());
        }
    }
    let mut file = waiting.into_inner()?;
    file.rewind()?;
    for line in BufReader::new(file).lines().take_while(|_| !interrupted.is_cancelled()) {
        let (place, draft): (String, Draft) = serde_json::from_str(&line?)?;
        add(import, draft, &place, format, order).await?;
    }
    Ok(())
}

async fn add(
    import: &mut Import<'_>,
    mut draft: Draft,
    place: &str,
    format: Format,
    order: Option<DateOrder>,
) -> Result<()> {
    // Each sheet or file may number its rows from 1. In JSON, the last line with an id has always counted.
    if format != Format::Json && draft.make_way(|id| import.changes.was_offered(id)) {
        import.flawed.add("under an id of ours, since an earlier row has its own", place);
    }
    let line = draft.into_line(order);
    let record = match Record::parse(line.as_bytes()) {
        Ok(_) if line.len() > import.settings.max_body => Err("longer than --max-body"),
        parsed => parsed,
    };
    let Ok(record) = record.inspect_err(|reason| import.skipped.add(reason, place)) else { return Ok(()) };
    let mut row = new_row(&record.url(import.settings.base_url.as_ref()), RECORD_TYPE);
    record.flaw(row.time).inspect(|flaw| import.flawed.add(flaw, place));
    row.outlinks = record.links(&row.url).map(|(target, _)| target).collect();
    row.body = Some(line.into());
    import.add(row, place).await
}
