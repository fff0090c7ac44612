//! What the explorer shows of one page.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{keyphrases, similar};
use crate::base::display::shorten_between_words;
use crate::engine::{self, Engine, Tuning, null_as_default, sql_file};
use crate::tables::{Catalog, document};

#[derive(Deserialize, Serialize)]
pub(crate) struct Vote {
    pub(crate) topic: String,
    pub(crate) score: f64,
    pub(crate) confident: bool,
}

/// A page in a list.
#[derive(Deserialize, Serialize)]
pub(crate) struct Listed {
    pub(crate) url: String,
    pub(crate) title: Option<String>,
    pub(crate) score: f64,
}

const OPENING_CHARS: usize = 300;

#[derive(Deserialize, Serialize)]
pub(crate) struct Profile {
    pub(crate) url: String,
    pub(crate) title: Option<String>,
    pub(crate) language: Option<String>,
    pub(crate) opening: String,
    #[serde(deserialize_with = "null_as_default")]
    pub(crate) topics: Vec<Vote>,
    #[serde(deserialize_with = "null_as_default")]
    pub(crate) keywords: Vec<String>,
    #[serde(default)]
    pub(crate) keyphrases: Vec<String>,
    #[serde(default)]
    pub(crate) similar: Vec<Listed>,
}

pub(crate) async fn of(job: &Engine, asked: &str, limit: u32) -> Result<Profile> {
    let (url, engine) = (document::find(job, asked).await?, job.fresh(Tuning::Usual));
    let similar = engine::rows(similar::query(&engine, &url, limit).await?).await?;
    let keyphrases = keyphrases::of(&engine, &mut Catalog::new(&engine, None), &url).await?;
    let profile: Profile =
        engine::only_row(engine.query(sql_file!("queries/profile"), &[("url", url.into())]).await?).await?;
    let body = profile.title.as_ref().and_then(|title| profile.opening.strip_prefix(title)?.strip_prefix('\n'));
    let opening = shorten_between_words(body.unwrap_or(&profile.opening).trim_start(), OPENING_CHARS);
    Ok(Profile { similar, keyphrases, opening, ..profile })
}
