//! The options of `import`, `graph` and `prune`.

use std::num::NonZeroU32;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use super::values::{BodySize, Span, Text};
use super::*;
use crate::base::error::wrong_call;
use crate::base::shard::Shard;
use crate::base::time::Moment;
use crate::parse::columns::Choice;
use crate::parse::dates::DateOrder;
use crate::stages::graph::settings::{GraphSettings, RESERVED_NAMES};
use crate::stages::import::settings::ImportSettings;
use crate::store::S3Options;
use crate::store::manifest::{Ingredient, TopicFilter};
use crate::tables::By;

#[derive(Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ImportOptions {
    /// The URL of the imported folder, and the base of relative URLs in a table and in a list of archives
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// Take one of N shares of the files, such as 1/2
    #[arg(long, value_name = "I/N")]
    shard: Option<Text<Shard>>,
    /// Keep this much of a page, and skip longer rows, pictures and documents [default: 10MB, and 100MB of a PDF or the like]
    #[arg(long, value_name = "SIZE")]
    max_body: Option<BodySize>,
    /// Take a field such as text, title, url or published from this column of a table; with no name, from none
    #[arg(long = "column", value_name = "FIELD=NAME")]
    columns: Vec<Text<Choice>>,
    /// How to read a table's dates like 03/05/2024 [default: as its other dates show]
    #[arg(long, value_name = "ORDER")]
    dates: Option<DateOrder>,
}

impl ImportOptions {
    pub(crate) fn over(self, job: Self, s3: S3Options) -> Result<ImportSettings> {
        let base_url = self.base_url.or(job.base_url).map(|text| {
            // Without the slash, joining would drop the last segment.
            url::Url::parse(&format!("{}/", text.trim_end_matches('/')))
                .ok()
                .filter(|url| !url.cannot_be_a_base())
                .ok_or_else(|| {
                    wrong_call(format!("`{text}` is not a base URL; write one like https://example.org/docs/"))
                })
        });
        let max_body = self.max_body.or(job.max_body).map(|size| size.0);
        Ok(ImportSettings {
            base_url: base_url.transpose()?,
            shard: self.shard.or(job.shard).map_or(Shard::WHOLE, |shard| shard.0),
            s3,
            max_body: max_body.unwrap_or(DEFAULT_MAX_BODY),
            max_document: max_body.unwrap_or(DEFAULT_MAX_DOCUMENT),
            columns: job.columns.into_iter().chain(self.columns).map(|choice| choice.0).collect(),
            date_order: self.dates.or(job.dates),
        })
    }
}

#[derive(Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GraphOptions {
    /// Write a named snapshot, to be read with --snapshot
    #[arg(long)]
    name: Option<String>,
    /// Count only the documents for which this condition holds, which may name any table; needs --name
    #[arg(long = "where", value_name = "SQL")]
    #[serde(rename = "where")]
    filter: Option<String>,
    /// Count only the documents whose best topic is one of these [default name: topic-NAME]
    #[arg(long = "topic", value_name = "NAME")]
    topics: Vec<String>,
    /// Leave out the documents whose best topic is one of these [default name: topic-not-NAME]
    #[arg(long = "exclude-topic", value_name = "NAME")]
    exclude_topics: Vec<String>,
    /// Use the pages as they stood then: a day, a time, or "7d ago" [default name: as-of-TIME]
    #[arg(long, value_name = "TIME")]
    as_of: Option<Text<Moment>>,
    /// Build a snapshot for each day, week, month, quarter, year, host, language, topic or value of a field, named like NAME-2026-W09
    #[arg(long, value_name = "GROUP")]
    per: Option<Text<By>>,
    /// Drop words that are keywords of fewer pages [default: 1 and up, by corpus size]
    #[arg(long, value_name = "N")]
    min_pages: Option<NonZeroU32>,
    /// Drop pairs whose weight + passage_count is less [default: 1 and up, by corpus size]
    #[arg(long, value_name = "N")]
    min_count: Option<NonZeroU32>,
    /// Stop after page_count, link_count and weight, and rank by weight
    #[arg(long)]
    counts_only: bool,
    /// Leave these ingredients out of the score
    #[arg(long, value_name = "PART", value_delimiter = ',', conflicts_with = "counts_only")]
    without: Vec<Ingredient>,
    /// Write the snapshot even if it loses half of the last one's documents, or --as-of lacks pruned fetches
    #[arg(long)]
    force: bool,
}

impl GraphOptions {
    pub(crate) fn over(self, job: Self) -> Result<GraphSettings> {
        let (name, filter) = (self.name.or(job.name), self.filter.or(job.filter));
        let (as_of, per) = (self.as_of.or(job.as_of).map(|moment| moment.0), self.per.or(job.per).map(|by| by.0));
        if filter.is_some() && name.is_none() {
            return Err(wrong_call(
                "--where needs --name, so that a graph of part of the store does not replace the main one",
            ));
        }
        if name.as_ref().is_some_and(|name| name.trim().is_empty()) {
            return Err(wrong_call("the snapshot's name is empty; give one, or leave --name out"));
        }
        if let Some(name) = name.as_deref().filter(|name| RESERVED_NAMES.contains(name)) {
            return Err(wrong_call(format!("--snapshot {name} already has a meaning; choose another name")));
        }
        let own = TopicFilter { only: self.topics, except: self.exclude_topics };
        let topics = if own.is_empty() { TopicFilter { only: job.topics, except: job.exclude_topics } } else { own };
        let made_up = [
            (!topics.is_empty()).then(|| format!("topic-{}", topics.name())),
            as_of.map(|moment| format!("as-of-{moment}")),
        ];
        Ok(GraphSettings {
            name: name.or(made_up.into_iter().flatten().reduce(|first, second| format!("{first}-{second}"))),
            topics,
            filter,
            as_of,
            per,
            period: None,
            basis: None,
            min_pages: self.min_pages.or(job.min_pages).map(NonZeroU32::get),
            min_count: self.min_count.or(job.min_count).map(NonZeroU32::get),
            counts_only: self.counts_only || job.counts_only,
            force: self.force || job.force,
            without: if self.without.is_empty() { job.without } else { self.without },
        })
    }
}

#[derive(Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PruneOptions {
    /// Keep the fetches and snapshots that are younger than this [default: 30d]
    #[arg(long, value_name = "TIME", visible_alias = "older-than")]
    keep: Option<Span>,
}

impl PruneOptions {
    pub(crate) fn is_given(&self) -> bool {
        self.keep.is_some()
    }

    pub(crate) fn over(self, job: Self) -> Duration {
        self.keep.or(job.keep).map_or(DEFAULT_RETENTION, |span| span.0)
    }
}
