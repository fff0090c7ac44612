//! What `metasearch` has learnt of each engine. It holds no query, and all of it can be learnt again.

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::{Store, layout};

/// Where an engine's pages have their results.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ResultPattern {
    pub(crate) path: String,
    /// The parameters of their links that only repeat the query, for highlighting.
    pub(crate) echoes: Vec<String>,
    /// The links at that path which every page has.
    pub(crate) menu: Vec<String>,
    /// All the links at that path when nothing is found.
    #[serde(default)]
    pub(crate) suggestions: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct EngineState {
    /// Of its template, which may hold a key.
    pub(crate) digest: String,
    pub(crate) origin: String,
    pub(crate) pattern: Option<ResultPattern>,
    pub(crate) last_asked: DateTime<Utc>,
    /// By its `Retry-After`.
    pub(crate) paused_until: Option<DateTime<Utc>>,
}

/// What an OpenSearch description said.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct EngineDescription {
    pub(crate) url: String,
    pub(crate) template: String,
    pub(crate) charset: String,
    pub(crate) read_at: DateTime<Utc>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct KnownEngines {
    pub(crate) engines: Vec<EngineState>,
    pub(crate) descriptions: Vec<EngineDescription>,
}

impl KnownEngines {
    /// Returns the URLs of what was removed.
    pub(crate) fn remove(&mut self, goes: impl Fn(&str) -> bool) -> Vec<String> {
        let engines = self.engines.extract_if(.., |own| goes(&own.origin)).map(|own| own.origin);
        let descriptions = self.descriptions.extract_if(.., |own| goes(&own.url) || goes(&own.template));
        engines.chain(descriptions.map(|own| own.url)).collect()
    }
}

impl Store {
    pub(crate) async fn known_engines(&self) -> Result<KnownEngines> {
        Ok(self.read_json(&layout::engines()).await?.unwrap_or_default())
    }

    pub(crate) async fn save_known_engines(&self, known: &KnownEngines) -> Result<()> {
        self.write_json(&layout::engines(), known).await
    }
}
