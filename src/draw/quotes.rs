//! An edge's passages, ready for HTML.

use std::collections::BTreeSet;

use anyhow::Result;
use askama::Template;
use url::Url;

use super::Picture;
use crate::ask::evidence::{self, Evidence, Quote};
use crate::ask::lookup::Pair;
use crate::engine::Engine;
use crate::store::Snapshot;
use crate::text::{printable, shorten};
use crate::web;

#[derive(Default, Template)]
#[template(path = "drawing/quotes.html")]
pub(crate) struct Quotes(Vec<Shown>);

struct Shown {
    /// Each with whether it is marked.
    parts: Vec<(String, bool)>,
    language: String,
    title: String,
    /// Only to the web: an imported record's id may be anything, `javascript:` too.
    link: Option<Url>,
    details: String,
}

impl From<Evidence> for Quotes {
    fn from(evidence: Evidence) -> Self {
        let shown = |quote: Quote| {
            let link = Url::parse(&quote.url).ok().filter(web::is_http);
            let title = quote.title.filter(|title| !title.trim().is_empty());
            let place = link.as_ref().and_then(Url::host_str).unwrap_or(&quote.url).to_owned();
            let details = title.as_ref().map(|_| place).into_iter();
            let details = details.chain(quote.published.map(|time| time.date_naive().to_string()));
            Shown {
                parts: quote.parts.iter().map(|part| (printable(&part.text), part.word.is_some())).collect(),
                language: quote.language.unwrap_or_default(),
                title: printable(&shorten(title.as_ref().unwrap_or(&quote.url), 120)),
                details: printable(&shorten(&details.collect::<Vec<_>>().join(" · "), 120)),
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
    let mut found = std::collections::BTreeMap::new();
    for (snapshot, is_past) in [(Some(new), false), (old, true)] {
        let lines = picture.lines.iter().filter(|line| line.is_past == is_past);
        let pairs: BTreeSet<Pair> = lines.map(|line| line.pair.clone()).collect();
        if let Some(snapshot) = snapshot.filter(|_| limit > 0 && !pairs.is_empty()) {
            found.extend(evidence::find(job, snapshot, &pairs, limit).await?);
        }
    }
    Ok(picture.lines.iter().map(|line| found.remove(&line.pair).map(Quotes::from).unwrap_or_default()).collect())
}
