//! The results of `news build`. Only the newest is read.

use anyhow::Result;
use object_store::path::Path;
use serde::{Deserialize, Serialize};

use super::{Store, layout};

/// One state of `articles` and `stories`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Edition {
    pub(crate) id: String,
    pub(crate) articles: u64,
    pub(crate) stories: u64,
    pub(crate) next_story_id: i64,
}

impl Edition {
    /// An empty one, whose stories are numbered on from the last.
    pub(crate) fn after(last: Option<&Self>) -> Self {
        Self { id: layout::new_id(), articles: 0, stories: 0, next_story_id: last.map_or(1, |last| last.next_story_id) }
    }

    pub(crate) fn table(&self, name: &str) -> Path {
        layout::edition(&self.id).join(name)
    }
}

impl Store {
    pub(crate) async fn newest_edition(&self) -> Result<Option<Edition>> {
        self.newest(layout::NEWS, |_| true).await
    }

    /// With those that killed builds left.
    pub(crate) async fn discard_editions_before(&self, kept: Option<&Edition>) -> Result<()> {
        for folder in self.runs(layout::NEWS).await? {
            if kept.is_some_and(|kept| folder < layout::edition(&kept.id)) {
                self.discard(&folder).await;
            }
        }
        Ok(())
    }
}
