//! An edge's passages, ready for HTML.

use anyhow::Result;
use askama::Template;
use url::Url;

use super::Picture;
use crate::base::display::{direction, printable, shorten_between_words};
use crate::engine::{Engine, Tuning};
use crate::query::evidence::{self, Evidence, Quote};
use crate::query::lookup::{Lookup, pairs_of};
use crate::store::manifest::Snapshot;
use crate::web;

#[derive(Default, Template)]
#[template(path = "drawing/quotes.html")]
pub(crate) struct Quotes(Vec<Shown>);

struct Shown {
    /// Each with whether it is marked.
    parts: Vec<(String, bool)>,
    language: String,
    direction: &'static str,
    title: String,
    /// Only to the web: an imported record's id may be anything, `javascript:` too.
    link: Option<Url>,
    details: String,
}

impl From<Evidence> for Quotes {
    fn from(evidence: Evidence) -> Self {
        let shown = |quote: Quote| {
            let link = web::web_link(&quote.url);
            let title = quote.title.filter(|title| !title.trim().is_empty());
            let place = link.as_ref().and_then(Url::host_str).unwrap_or(&quote.url).to_owned();
            let details = title.as_ref().map(|_| place).into_iter();
            let details = details.chain(quote.published.map(|time| time.date_naive().to_string()));
            Shown {
                parts: quote.parts.iter().map(|part| (printable(&part.text), part.word.is_some())).collect(),
                direction: direction(quote.passage.as_deref().unwrap_or("")),
                language: quote.language.unwrap_or_default(),
                title: printable(&shorten_between_words(title.as_ref().unwrap_or(&quote.url), 120)),
                details: printable(&shorten_between_words(&details.collect::<Vec<_>>().join(" · "), 120)),
                link,
            }
        };
        Self(evidence.quotes.into_iter().map(shown).collect())
    }
}

/// For each of the picture's lines.
pub(super) async fn of_ties(
    job: &Engine,
    picture: &Picture,
    new: &Snapshot,
    old: Option<&Snapshot>,
    limit: u32,
) -> Result<Vec<Quotes>> {
    let mut quotes: Vec<Quotes> = picture.lines.iter().map(|_| Quotes::default()).collect();
    for (snapshot, is_past) in [(Some(new), false), (old, true)] {
        let (places, lines): (Vec<usize>, Vec<_>) =
            picture.lines.iter().enumerate().filter(|(_, line)| line.is_past == is_past).unzip();
        let Some(snapshot) = snapshot.filter(|_| limit > 0 && !lines.is_empty()) else { continue };
        // An older snapshot may spell a word otherwise.
        let words: Vec<&str> = lines.iter().flat_map(|line| &line.pair).map(String::as_str).collect();
        let pairs = pairs_of(&Lookup::of(&job.fresh(Tuning::Usual), snapshot).words(&words).await?);
        let mut found = evidence::find(job, snapshot, &pairs.iter().flatten().cloned().collect(), limit).await?;
        for (place, pair) in places.into_iter().zip(pairs) {
            quotes[place] = pair.and_then(|pair| found.remove(&pair)).unwrap_or_default().into();
        }
    }
    Ok(quotes)
}
