//! Manifests. Each is written last, so its presence is what makes a result exist.

mod classification;
mod contents;
mod extraction;
mod index;
mod news_build;
mod snapshot;

use std::collections::BTreeMap;
use std::sync::Once;

use anyhow::{Context, Result};
use object_store::path::Path;
use serde::de::DeserializeOwned;

pub(crate) use classification::{Balance, Classification, Features, PartKind, Scheme, StoredModel, Weighting};
pub(crate) use extraction::{ExtractSettings, Extraction, Sizes};
pub(crate) use index::Index;
pub(crate) use news_build::{NewsBuild, StorySettings};
pub(crate) use snapshot::{Dropped, Ingredient, Pruning, Snapshot, TopicFilter};

use super::{Flaw, Store, layout};
use crate::base::report;
use crate::text::Keys;

/// The last version of the code that read pages for format 1.
const LAST_VERSION_OF_FORMAT_1: u32 = 6;

/// Those that this version of the code gave to words.
fn keys_of_version(version: u32, otherwise: Keys) -> Keys {
    if version <= LAST_VERSION_OF_FORMAT_1 { Keys::Format1 } else { otherwise }
}

impl Store {
    pub(super) async fn newest<M: DeserializeOwned>(
        &self,
        kind: &str,
        accept: impl Fn(&M) -> bool,
    ) -> Result<Option<M>> {
        for (folder, is_there) in self.runs_and_spares(kind).await?.into_iter().rev() {
            if !is_there {
                self.warn_of_lost(&folder, &accept).await?;
            } else if let Some(manifest) = self.manifest(&folder).await?.filter(&accept) {
                return Ok(Some(manifest));
            }
        }
        Ok(None)
    }

    /// It is no error, since people do delete results by hand.
    async fn warn_of_lost<M: DeserializeOwned>(&self, folder: &Path, accept: impl Fn(&M) -> bool) -> Result<()> {
        static ONCE: Once = Once::new();
        let spare = layout::spare(&folder.clone().join(layout::MANIFEST));
        if self.read_json(&spare).await?.is_some_and(|own| accept(&own)) {
            let damage = self.damage(folder, Flaw::Missing);
            ONCE.call_once(|| report::warn(format!("{damage}. Until then, it is taken for deleted")));
        }
        Ok(())
    }

    /// As `runs`, with the results of which only the spare manifest is left. Queries take those for deleted.
    pub(crate) async fn recorded_runs(&self, kind: &str) -> Result<Vec<Path>> {
        Ok(self.runs_and_spares(kind).await?.into_keys().rev().collect())
    }

    /// Each with whether its own folder is there. Spares are listed first, since they are written last.
    async fn runs_and_spares(&self, kind: &str) -> Result<BTreeMap<Path, bool>> {
        let spares = self.runs(layout::spare(&kind.into()).as_ref()).await?;
        let recorded = spares.iter().filter_map(layout::file_of_spare).map(|folder| (folder, false));
        let mut all = BTreeMap::from_iter(recorded);
        all.extend(self.runs(kind).await?.into_iter().map(|folder| (folder, true)));
        Ok(all)
    }

    /// Newest first.
    pub(crate) async fn manifests<M: DeserializeOwned>(&self, kind: &str) -> Result<Vec<M>> {
        let mut all = Vec::new();
        for folder in self.recorded_runs(kind).await? {
            all.extend(self.manifest(&folder).await?);
        }
        Ok(all)
    }

    /// Those that are older than the one with this id, finished or not.
    pub(crate) async fn discard_runs_before(&self, kind: &str, kept: Option<&str>) -> Result<()> {
        for folder in self.recorded_runs(kind).await? {
            if kept.is_some() && folder.filename() < kept {
                self.discard(&folder).await;
            }
        }
        Ok(())
    }

    /// The folders of a job's runs, finished or not, newest first.
    pub(crate) async fn runs(&self, kind: &str) -> Result<Vec<Path>> {
        let parent = Path::from(kind);
        let listing = self.objects.list_with_delimiter(Some(&parent)).await;
        let mut folders = listing.with_context(|| format!("cannot list {}", self.address(&parent)))?.common_prefixes;
        folders.sort_by(|a, b| b.cmp(a));
        Ok(folders)
    }

    pub(crate) async fn manifest<M: DeserializeOwned>(&self, folder: &Path) -> Result<Option<M>> {
        self.read_json(&folder.clone().join(layout::MANIFEST)).await
    }
}
