//! How far back the store still has every fetch.

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};

use super::{Store, layout};

impl Store {
    /// Fetches before this time may be gone.
    pub(crate) async fn pruned_before(&self) -> Result<Option<DateTime<Utc>>> {
        let time = self.get(&layout::pruned()).await?.map(|bytes| serde_json::from_slice(&bytes)).transpose();
        time.with_context(|| format!("{} is damaged; delete it", self.address(&layout::pruned())))
    }

    pub(crate) async fn mark_pruned_before(&self, cutoff: DateTime<Utc>) -> Result<()> {
        let latest = self.pruned_before().await?.map_or(cutoff, |earlier| earlier.max(cutoff));
        self.put(&layout::pruned(), serde_json::to_vec(&latest)?.into()).await
    }
}
