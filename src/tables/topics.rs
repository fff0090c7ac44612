//! What `classify run` found, and the documents that `graph --topic` and `--exclude-topic` let through.

use anyhow::Result;
use arrow::datatypes::DataType::{self, Boolean, Float64, Int64, Utf8};
use arrow::datatypes::Field;
use serde::{Deserialize, Serialize};

use crate::base::error::wrong_call;
use crate::base::report::{self, count};
use crate::base::suggest::did_you_mean;
use crate::engine::{self, Engine, SqlFile, fields, sql_file};
use crate::store::manifest::TopicFilter;

pub(crate) const TOPIC_FILTER: SqlFile = sql_file!("queries/topic_filter");

/// Needs `documents`, and adds `topic_filter` with the URLs that pass.
pub(crate) async fn add_topic_filter(engine: &Engine, filter: &TopicFilter) -> Result<()> {
    let run = engine.store().classification().await?;
    let known = |asked: &String| {
        let found = run.topics.iter().find(|own| own.to_lowercase() == asked.trim().to_lowercase());
        found.map(String::as_str).ok_or_else(|| {
            let (hint, all) = (did_you_mean(asked, &run.topics), run.topics.join(", "));
            wrong_call(format!("there is no topic `{asked}`.{hint} The topics are: {all}"))
        })
    };
    let lines = |asked: &[String]| anyhow::Ok(asked.iter().map(known).collect::<Result<Vec<_>>>()?.join("\n"));
    let parameters = [("only", lines(&filter.only)?.into()), ("except", lines(&filter.except)?.into())];
    engine.add_stored_step(sql_file!("topics/predictions"), &run.folder()).await?;
    engine.add_step(TOPIC_FILTER, &parameters).await.map(drop)
}

/// After `add_topic_filter`.
pub(crate) async fn warn_of_unclassified(engine: &Engine) -> Result<()> {
    #[derive(Deserialize)]
    struct Lacking {
        documents: u64,
    }
    let Lacking { documents } = engine::only_row(engine.query(sql_file!("queries/unclassified"), &[]).await?).await?;
    if documents > 0 {
        report::warn(format!("{} had no topic yet. Run `wordloom classify run` first", count(documents, "document")));
    }
    Ok(())
}

/// Of the table that has each document's votes.
pub(crate) fn prediction_columns() -> Vec<Field> {
    let vote = fields([("topic", Utf8), ("score", Float64), ("confident", Boolean), ("is_named", Boolean)]);
    fields([("url", Utf8), ("digest", Int64), ("votes", DataType::new_list(DataType::Struct(vote.into()), true))])
}

/// A row of `sql/queries/topic_sizes.sql`.
#[derive(Deserialize, Serialize)]
pub(crate) struct Size {
    pub(crate) topic: String,
    pub(crate) documents: u64,
    pub(crate) confident: u64,
}
