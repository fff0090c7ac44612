//! A search's results for people to read, one under the other. In a table, their snippets would have no room.

use std::io::{self, BufWriter, IsTerminal, Write};

use anyhow::Result;

use crate::base::display::{printable, shorten};
use crate::query::search::Hit;
use crate::stages::metasearch::Merged;

const LONGEST_TITLE: usize = 200;

pub(crate) fn print(hits: &[Hit], explains: bool) -> Result<()> {
    let is_styled = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let (mut out, [open, close]) =
        (BufWriter::new(io::stdout().lock()), if is_styled { ["\x1b[1m", "\x1b[0m"] } else { ["**"; 2] });
    let width = hits.last().map_or(0, |last| last.rank.to_string().len());
    for hit in hits {
        let heading = hit.title.as_deref().map_or_else(|| hit.url.clone(), |title| shorten(title, LONGEST_TITLE));
        writeln!(out, "{:>width$}. {}", hit.rank, printable(&heading))?;
        let details = [
            hit.title.as_ref().map(|_| printable(&hit.url)),
            hit.published.map(|time| time.date_naive().to_string()),
            Some(format!("score {}", hit.score)),
        ];
        let snippet = hit.parts.iter().map(|own| match own.is_match {
            true => format!("{open}{}{close}", printable(&own.text)),
            false => printable(&own.text),
        });
        let mut lines = vec![Vec::from_iter(details.into_iter().flatten()).join("  "), snippet.collect()];
        lines.extend(explains.then(|| printable(&hit.explanation.to_string())));
        for line in lines.iter().filter(|line| !line.is_empty()) {
            writeln!(out, "{:width$}  {line}", "")?;
        }
        writeln!(out)?;
    }
    Ok(out.flush()?)
}

pub(crate) fn print_merged(pages: &[Merged]) -> Result<()> {
    let (mut out, width) = (BufWriter::new(io::stdout().lock()), pages.len().to_string().len());
    for page in pages {
        let heading = if page.title.is_empty() { &page.url } else { &page.title };
        writeln!(out, "{:>width$}. {}", page.rank, printable(&shorten(heading, LONGEST_TITLE)))?;
        let details = format!("{}  from {}", page.url, page.engines.join(", "));
        for line in [&details, &page.snippet].into_iter().filter(|line| !line.is_empty()) {
            writeln!(out, "{:width$}  {}", "", printable(line))?;
        }
        writeln!(out)?;
    }
    Ok(out.flush()?)
}
