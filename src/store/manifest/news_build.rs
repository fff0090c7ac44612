//! The results of `news build`. Only the newest is read.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use object_store::path::Path;
use serde::{Deserialize, Serialize};

use crate::base::model_name::ModelName;
use crate::store::{Segment, Store, layout};
use crate::text::Keys;

/// Of the code that reads pages.
const FIRST_VERSION_WITH_PRECISION: u32 = 8;

/// Everything besides the articles that decides their stories.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StorySettings {
    /// The least likeness at which two groups are one story.
    pub(crate) threshold: f32,
    pub(crate) sentence_model: Option<ModelName>,
    /// By source.
    pub(crate) weights: BTreeMap<String, f64>,
}

impl Default for StorySettings {
    fn default() -> Self {
        Self { threshold: 0.3, sentence_model: None, weights: BTreeMap::new() }
    }
}

/// One state of `articles` and `stories`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct NewsBuild {
    pub(crate) id: String,
    /// The id of the build from which its stories are numbered. With it, a story's id is the only one in the world.
    pub(crate) first_id: String,
    pub(crate) articles: u64,
    pub(crate) stories: u64,
    pub(crate) next_story_id: i64,
    /// Of the code that worked out its `wordings`.
    pub(crate) version: u32,
    pub(crate) languages: Vec<String>,
    /// The commonest of them.
    #[serde(default)]
    pub(crate) language: Option<String>,
    /// Of the index of its articles. It is 0 for a build of an earlier release, which has `postings` instead.
    #[serde(default)]
    pub(crate) index_version: u32,
    #[serde(default)]
    pub(crate) segments: Vec<Segment>,
    #[serde(default)]
    pub(crate) settings: StorySettings,
    /// Of the model that made its embeddings, if it has any.
    #[serde(default)]
    pub(crate) model_digest: Option<u64>,
}

impl NewsBuild {
    /// An empty one, whose stories are numbered on from the last.
    pub(crate) fn after(last: Option<&Self>, version: u32, settings: &StorySettings) -> Self {
        let next_story_id = last.map_or(1, |last| last.next_story_id);
        let id = layout::new_id();
        let first_id = last.map_or(&id, |last| &last.first_id).clone();
        let (languages, language, index_version, segments) = Default::default();
        Self {
            id,
            first_id,
            articles: 0,
            stories: 0,
            next_story_id,
            version,
            languages,
            language,
            index_version,
            segments,
            settings: settings.clone(),
            model_digest: None,
        }
    }

    /// Then its articles have `precision` and the columns that follow from it.
    pub(crate) fn has_precision(&self) -> bool {
        self.version >= FIRST_VERSION_WITH_PRECISION
    }

    /// Those that its `postings` have.
    pub(crate) fn keys(&self) -> Keys {
        super::keys_of_version(self.version, Keys::Folded)
    }

    pub(crate) fn folder(&self) -> Path {
        layout::news_build(&self.id)
    }

    pub(crate) fn table(&self, name: &str) -> Path {
        self.folder().join(name)
    }
}

impl Store {
    pub(crate) async fn newest_news_build(&self) -> Result<Option<NewsBuild>> {
        self.newest(layout::NEWS, |_| true).await
    }

    /// The same, or an error that says how to get one.
    pub(crate) async fn news_build(&self) -> Result<NewsBuild> {
        let none = || format!("the store at {} has no stories yet. Run `wordloom news build`.", self.location());
        self.newest_news_build().await?.with_context(none)
    }
}
