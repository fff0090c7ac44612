//! What the explorer shows of one page.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{keyphrases, similar};
use crate::base::display::shorten_between_words;
use crate::engine::{self, Engine, Tuning, null_as_default, sql_file};
use crate::tables::{Catalog, descriptions, document};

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

#[derive(Deserialize, Serialize)]
pub(crate) struct Picture {
    pub(crate) url: String,
    /// A vision model wrote it.
    pub(crate) description: String,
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
    /// Those that are described.
    #[serde(default)]
    pub(crate) pictures: Vec<Picture>,
}

pub(crate) async fn of(job: &Engine, asked: &str, limit: u32) -> Result<Profile> {
    let (url, engine) = (document::find(job, asked).await?, job.fresh(Tuning::Usual));
    let similar = engine::rows(similar::query(&engine, &url, limit).await?).await?;
    let keyphrases = keyphrases::of(&engine, &mut Catalog::new(&engine, None), &url).await?;
    descriptions::add(&engine, job.store().newest_classification().await?.as_ref()).await?;
    let pictures = engine.query(sql_file!("queries/page_descriptions"), &[("url", url.as_str().into())]).await?;
    let pictures = engine::rows(pictures).await?;
    let profile: Profile =
        engine::only_row(engine.query(sql_file!("queries/profile"), &[("url", url.into())]).await?).await?;
    let body = profile.title.as_ref().and_then(|title| profile.opening.strip_prefix(title)?.strip_prefix('\n'));
    let opening = shorten_between_words(body.unwrap_or(&profile.opening).trim_start(), OPENING_CHARS);
    Ok(Profile { similar, keyphrases, pictures, opening, ..profile })
}
