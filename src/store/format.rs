//! The file that makes a folder a store, and says which format it has.

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::{Flaw, HOW_TO_COLLECT, Store, layout};
use crate::base::report;
use crate::web::fetch::Kind;

/// Raise this, with a migration, whenever an older binary could misread what a newer one writes.
const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Marker {
    format: u32,
}

impl Store {
    /// None where there is no store.
    pub(crate) async fn format(&self) -> Result<Option<u32>> {
        let path = layout::marker();
        let Some(bytes) = self.get(&path).await? else { return Ok(None) };
        match serde_json::from_slice(&bytes) {
            Ok(Marker { format: format @ 1..=FORMAT }) => Ok(Some(format)),
            Ok(Marker { format }) if format > FORMAT => bail!(
                "the store at {} has format {format}, by its {path}, and this wordloom reads formats up to {FORMAT}; \
                 upgrade wordloom",
                self.location
            ),
            _ => bail!(self.damage(&path, Flaw::Altered)),
        }
    }

    pub(super) async fn require_marker(&self) -> Result<()> {
        match self.format().await? {
            Some(_) => Ok(()),
            None if self.has_lost_its_marker().await? => bail!(self.damage(&layout::marker(), Flaw::Missing)),
            None => bail!("there is no store at {}. {HOW_TO_COLLECT}", self.location),
        }
    }

    /// Whether it has files that only a store has.
    async fn has_lost_its_marker(&self) -> Result<bool> {
        for folder in Kind::TABLES.map(Kind::folder) {
            if self
                .files(&folder)
                .await?
                .iter()
                .any(|file| file.location.filename().is_some_and(layout::starts_with_id))
            {
                return Ok(true);
            }
        }
        Ok(self.newest_model().await.is_ok_and(|model| model.is_some()))
    }

    pub(crate) async fn write_marker(&self) -> Result<()> {
        // Two jobs that race here write the same bytes.
        self.put(&layout::marker(), serde_json::to_vec(&Marker { format: FORMAT })?.into()).await
    }

    /// Comes before any write that an older binary would misread. Until then, that one can still use the store.
    pub(crate) async fn raise_format(&self) -> Result<()> {
        if self.memory().has_newest_format {
            return Ok(());
        }
        if self.format().await?.is_some_and(|format| format < FORMAT) {
            self.write_marker().await?;
            report::say(format!("The store now has format {FORMAT}, which older versions of wordloom do not open"));
            self.write_missing_receipts().await?;
        }
        self.memory().has_newest_format = true;
        Ok(())
    }
}
