//! Which documents a search may list.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use arrow::array::AsArray;
use arrow::compute::cast;
use arrow::datatypes::{DataType, Int64Type, TimeUnit, TimestampMicrosecondType};
use datafusion::common::ScalarValue;
use datafusion::prelude::{Expr, col, ends_with, lit};

use super::collection::Collection;
use crate::base::error::wrong_call;
use crate::base::suggest::did_you_mean;
use crate::base::time::Moment;
use crate::engine::{Engine, Tuning, sql_file};
use crate::store::manifest::TopicFilter;
use crate::tables::selection::Condition;
use crate::tables::{Catalog, Table, topics};
use crate::text::language_code;
use crate::web::{typed_host, without_www};

/// A document must pass each part that is given, by any one of that part's values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filter {
    pub(crate) hosts: Vec<String>,
    pub(crate) since: Option<Moment>,
    pub(crate) until: Option<Moment>,
    pub(crate) languages: Vec<String>,
    pub(crate) topics: Vec<String>,
    /// SQL.
    pub(crate) condition: Option<String>,
}

pub(crate) struct Passing {
    /// For each document, whether it does.
    pub(super) documents: Vec<bool>,
    pub(crate) notes: Vec<String>,
}

impl Filter {
    pub(crate) fn check(&self) -> Result<()> {
        match self.since.zip(self.until).is_some_and(|(since, until)| since.at_its_start().0 > until.0) {
            true => Err(wrong_call("--since is later than --until, so nothing could match; swap them")),
            false => Ok(()),
        }
    }

    /// Its hosts and times as a condition on these columns, if it has any. A row's span of time need only touch the period.
    pub(crate) fn on_columns(&self, host: &str, [start, end]: [&str; 2]) -> Option<Expr> {
        let is_of = |typed: &String| {
            let HostFilter { name, takes_subdomains } = HostFilter::of(typed);
            let is_below = ends_with(col(host), lit(format!(".{name}"))).and(lit(takes_subdomains));
            col(host).eq(lit(name)).or(is_below)
        };
        let moment =
            |own: Moment| lit(ScalarValue::TimestampMicrosecond(Some(own.0.timestamp_micros()), Some("UTC".into())));
        let parts = [
            self.hosts.iter().map(is_of).reduce(Expr::or),
            self.since.map(|own| col(end).gt_eq(moment(own.at_its_start())).and(col(start).is_not_null())),
            self.until.map(|own| col(start).lt_eq(moment(own))),
        ];
        parts.into_iter().flatten().reduce(Expr::and)
    }

    pub(crate) async fn apply(&self, job: &Engine, collection: &Collection) -> Result<Passing> {
        self.check()?;
        let mut passing = Passing { documents: vec![true; collection.len()], notes: Vec::new() };
        let thing = if collection.index.is_some() { "document" } else { "article" };
        if !self.hosts.is_empty() {
            let hosts = || collection.texts("host").iter().map(|own| without_www(own.unwrap_or_default()));
            let wanted = Vec::from_iter(self.hosts.iter().map(|own| HostFilter::of(own)));
            for lacking in wanted.iter().filter(|own| !hosts().any(|host| own.matches(host))) {
                let hint = did_you_mean(&lacking.name, BTreeSet::from_iter(hosts()));
                passing.notes.push(format!("no {thing} is from `{}`.{hint}", lacking.name));
            }
            passing.narrow(hosts().map(|host| wanted.iter().any(|own| own.matches(host))));
        }
        if !self.languages.is_empty() {
            let code = |own: &String| {
                language_code(own)
                    .ok_or_else(|| wrong_call(format!("`{own}` is no language's code. Write one like en or de")))
            };
            let codes = self.languages.iter().map(code).collect::<Result<Vec<_>>>()?;
            passing.narrow(collection.texts("language").iter().map(|own| own.is_some_and(|own| codes.contains(&own))));
        }
        if self.since.or(self.until).is_some() {
            let micros = |moment: Option<Moment>, otherwise| moment.map_or(otherwise, |own| own.0.timestamp_micros());
            let range = micros(self.since.map(Moment::at_its_start), i64::MIN)..=micros(self.until, i64::MAX);
            let times = cast(&collection.documents["time"], &DataType::Timestamp(TimeUnit::Microsecond, None))?;
            let times = times.as_primitive::<TimestampMicrosecondType>();
            passing.narrow(times.iter().map(|time| time.is_some_and(|time| range.contains(&time))));
        }
        if self.condition.is_some() || !self.topics.is_empty() {
            passing.narrow(self.selected(job, collection).await?);
        }
        if passing.notes.is_empty() && collection.len() > 0 && !passing.documents.contains(&true) {
            passing.notes.push(format!("no {thing} passes the filters."));
        }
        Ok(passing)
    }

    /// By the parts that take SQL.
    async fn selected(&self, job: &Engine, collection: &Collection) -> Result<Vec<bool>> {
        let (engine, index) =
            (job.fresh(Tuning::Usual), collection.index.as_ref().context("articles take no condition")?);
        let extraction = engine.store().extraction(&index.extraction).await?;
        Catalog::of_extraction(&engine, &extraction).add(Table::Documents).await?;
        engine.add_stored_step(sql_file!("index/indexed_documents"), &index.folder()).await?;
        if !self.topics.is_empty() {
            topics::add_topic_filter(&engine, &TopicFilter { only: self.topics.clone(), except: Vec::new() }).await?;
        }
        engine
            .add_selected(&extraction, self.condition.as_deref().map(Condition::of_where), chrono::Utc::now())
            .await?;
        let mut selected = vec![false; collection.len()];
        for rows in engine.query(sql_file!("queries/corpus/selected_spans"), &[]).await?.collect().await? {
            let documents = rows["document"].as_primitive::<Int64Type>().values();
            documents.iter().filter_map(|own| collection.number_of(*own)).for_each(|own| selected[own] = true);
        }
        Ok(selected)
    }
}

impl Passing {
    fn narrow(&mut self, passes: impl IntoIterator<Item = bool>) {
        self.documents.iter_mut().zip(passes).for_each(|(own, passes)| *own &= passes);
    }
}

/// A host as a name or a URL, or `*.` and a domain.
struct HostFilter {
    name: String,
    takes_subdomains: bool,
}

impl HostFilter {
    fn of(typed: &str) -> Self {
        let domain = typed.trim().strip_prefix("*.");
        Self { name: typed_host(domain.unwrap_or(typed)), takes_subdomains: domain.is_some() }
    }

    fn matches(&self, host: &str) -> bool {
        host.strip_suffix(&self.name)
            .is_some_and(|rest| rest.is_empty() || (self.takes_subdomains && rest.ends_with('.')))
    }
}
