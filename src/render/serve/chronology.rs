//! Who ran a story first, and dates as precisely as their writers gave them.

use std::collections::HashSet;

use chrono::{DateTime, TimeDelta, Utc};

use crate::base::report::count;
use crate::parse::dates::Precision;
use crate::query::top_stories::{Article, Story};

/// The sentence on who was first names no more than these.
const MOST_NAMED: usize = 3;

pub(super) fn date(time: DateTime<Utc>, precision: Option<Precision>) -> String {
    // A day begins at its writer's midnight, which may be in the day before by UTC.
    let local = time + TimeDelta::hours(13);
    match precision.unwrap_or(Precision::Day) {
        Precision::Time => time.format("%-d %B %Y, %H:%M UTC"),
        Precision::Day => local.format("%-d %B %Y"),
        Precision::Month => local.format("%B %Y"),
        Precision::Year => local.format("%Y"),
    }
    .to_string()
}

impl Article {
    pub(super) fn when(&self) -> String {
        match (self.published, self.published_by) {
            (Some(time), _) => date(time, self.precision),
            (None, Some(seen)) => format!("no date, found {}", date(seen, Some(Precision::Time))),
            (None, None) => "no date".to_owned(),
        }
    }

    fn is_surely_before(&self, other: &Self) -> bool {
        self.published_by.zip(other.published).is_some_and(|(end, start)| end < start)
    }

    fn name(&self) -> String {
        format!("{} ({})", if self.source.is_empty() { &self.url } else { &self.source }, self.when())
    }
}

impl Story {
    /// By the time at which each was surely out.
    pub(super) fn in_order(&self) -> Vec<&Article> {
        let mut articles = Vec::from_iter(&self.articles);
        articles.sort_by_key(|own| {
            (own.published_by.is_none(), own.published_by, std::cmp::Reverse(own.published), &own.url)
        });
        articles
    }

    /// Of these, with the copies of what was forgotten since the last build.
    pub(super) fn originals<'a>(&self, mut articles: Vec<&'a Article>) -> Vec<&'a Article> {
        let urls: HashSet<&String> = self.articles.iter().map(|article| &article.url).collect();
        articles.retain(|article| article.duplicate_of.as_ref().is_none_or(|url| !urls.contains(url)));
        articles
    }

    /// The date of its newest article that has one.
    pub(super) fn newest_date(&self) -> Option<String> {
        self.articles.iter().filter(|own| own.published.is_some()).max_by_key(|own| own.published).map(Article::when)
    }

    /// Whether its date is too rough to tell if it came before or after another article.
    pub(super) fn cannot_place(&self, article: &Article) -> bool {
        let is_apart = |other: &Article| other.is_surely_before(article) || article.is_surely_before(other);
        article.precision != Some(Precision::Time)
            && self.articles.iter().any(|other| other.url != article.url && !is_apart(other))
    }

    /// None for a story of one article.
    pub(super) fn who_was_first(&self) -> Option<String> {
        let candidates = self.in_order().into_iter().filter(|own| own.may_be_first);
        let (dated, undated): (Vec<_>, Vec<_>) = candidates.partition(|own| own.published.is_some());
        let may_be_earlier = || format!("{} without a date may be earlier.", count(undated.len() as u64, "article"));
        Some(match (&dated[..], &undated[..]) {
            _ if self.articles.len() < 2 => return None,
            ([first], []) | ([], [first]) => format!("First: {}.", first.name()),
            ([first], _) => format!("The earliest with a date: {}. {}", first.name(), may_be_earlier()),
            ([], _) => "Who was first cannot be told, since dates are missing.".to_owned(),
            _ => {
                let mut names = Vec::from_iter(dated.iter().take(MOST_NAMED).map(|own| own.name()));
                names.extend((dated.len() > MOST_NAMED).then(|| format!("{} more", dated.len() - MOST_NAMED)));
                let rest = if undated.is_empty() { String::new() } else { format!(" {}", may_be_earlier()) };
                format!("Who was first cannot be told from the dates: {}.{rest}", names.join(" or "))
            }
        })
    }
}
