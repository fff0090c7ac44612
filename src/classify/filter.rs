//! The documents of `graph --topic` and `--exclude-topic`.

use anyhow::Result;
use serde::Deserialize;

use crate::engine::{self, Engine, sql_file};
use crate::error::wrong_call;
use crate::report::{self, count};
use crate::settings::TopicFilter;
use crate::text::did_you_mean;

/// Needs `documents`, and adds `topical` with the URLs that pass.
pub(crate) async fn add_topical(engine: &Engine, filter: &TopicFilter) -> Result<()> {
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
    engine.add_files("verdicts", &[run.verdicts()]).await?;
    engine.add_step(sql_file!("topics/topical"), &parameters).await.map(drop)
}

/// After `add_topical`.
pub(crate) async fn warn_of_unclassified(engine: &Engine) -> Result<()> {
    #[derive(Deserialize)]
    struct Lacking {
        documents: u64,
    }
    let Lacking { documents } = engine::only_row(engine.query(sql_file!("topics/unclassified"), &[]).await?).await?;
    if documents > 0 {
        report::warn(format!("{} had no topic yet. Run `wordloom classify run` first", count(documents, "document")));
    }
    Ok(())
}
