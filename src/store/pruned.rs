//! How far back the store still has every fetch.

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::{Store, layout};

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Object { before: DateTime<Utc> },
    Format1(DateTime<Utc>),
}

impl Store {
    /// Fetches before this time may be gone.
    pub(crate) async fn pruned_before(&self) -> Result<Option<DateTime<Utc>>> {
        Ok(self.read_json(&layout::pruned()).await?.map(|(Stored::Object { before } | Stored::Format1(before))| before))
    }

    pub(crate) async fn mark_pruned_before(&self, cutoff: DateTime<Utc>) -> Result<()> {
        let latest = self.pruned_before().await?.map_or(cutoff, |earlier| earlier.max(cutoff));
        self.write_json(&layout::pruned(), &Stored::Object { before: latest }).await
    }
}
