//! Prints, saves or draws the answer to a question about the use of words.

use anyhow::Result;

use super::options::ListingOptions;
use super::setup::Setup;
use crate::base::error::wrong_call;
use crate::base::report::{self, number};
use crate::engine::Engine;
use crate::query::corpus::settings::Question;
use crate::query::corpus::{self, Listing};
use crate::render::draw::{self, Chart};
use crate::render::output::{Output, print_concordance};

pub(super) async fn run(setup: &Setup, (question, options): (Question, ListingOptions)) -> Result<()> {
    let chart = match (options.chart(), &question) {
        (None, _) => None,
        (Some(path), Question::Frequency(settings)) => {
            Some(Chart::check(settings).and_then(|()| draw::File::create(path))?)
        }
        _ => return Err(wrong_call("only `frequency` draws a chart. End the name in .csv, .json, .jsonl or .parquet")),
    };
    let output = Output::new(options.format, options.output.filter(|_| chart.is_none()))?;
    let answer = async |engine: &Engine| {
        let listing = corpus::answer(engine, &question).await?;
        match &question {
            Question::Concordance(_) if output.is_table() && !output.is_file() => print_concordance(&listing.rows)?,
            _ => output.write_batch(engine, listing.rows.clone()).await?,
        }
        describe(&question, &listing);
        chart.map_or(Ok(()), |file| file.write_chart(&Chart::new(&listing)?))
    };
    setup.work(answer).await
}

fn describe(question: &Question, listing: &Listing) {
    report::say(&listing.summary);
    listing.notes.iter().for_each(|note| report::say(format!("  {note}")));
    let (paging, total) = (question.paging(), number(listing.total as u64));
    let has_lists = matches!(question, Question::Frequency(own) if own.by.is_some() && own.words.is_empty());
    let (rows, scope) = (paging.of(listing.total), if has_lists { " in the largest group" } else { "" });
    if rows.is_empty() && listing.total > 0 {
        report::say(format!("  Page {} is past the end, which is row {total}.", paging.page));
    } else if rows.len() < listing.total {
        let more =
            if rows.end < listing.total { format!("--page {} or --all", paging.page + 1) } else { "--all".into() };
        let [first, last] = [rows.start + 1, rows.end].map(|row| number(row as u64));
        report::say(format!("  These are rows {first} to {last} of {total}{scope}; {more} lists more."));
    }
}
