//! A receipt for each file of fetches, by which its loss is noticed. Many jobs add such files at once, so no one list could do.
//!
//! A receipt is written after its file and deleted before it, so a kill never leaves it by itself.

use anyhow::Result;
use bytes::Bytes;
use object_store::ObjectMeta;
use object_store::path::Path;
use serde::{Deserialize, Serialize};

use super::footer::Footer;
use crate::store::integrity::json;
use crate::store::{Store, layout};
use crate::web::fetch::Kind;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Receipt {
    pub(super) file: String,
    pub(crate) id: u64,
    pub(crate) fetches: u64,
}

impl Store {
    pub(super) async fn add_fetch_file(&self, path: &Path, bytes: Bytes) -> Result<()> {
        self.raise_format().await?;
        self.put(path, bytes.clone()).await?;
        match Footer::parse(&bytes) {
            Some(footer) => self.write_receipt(path, &footer).await,
            None => Ok(()),
        }
    }

    async fn write_receipt(&self, path: &Path, footer: &Footer) -> Result<()> {
        let receipt = Receipt { file: path.to_string(), id: footer.id, fetches: footer.rows };
        self.put(&layout::receipt(path), json::encode(&receipt)?).await
    }

    /// None without a sound receipt.
    pub(super) async fn id_in_receipt(&self, receipt: Option<ObjectMeta>) -> Result<Option<u64>> {
        let Some(ObjectMeta { location, size, last_modified, .. }) = receipt else { return Ok(None) };
        let key = (location, size, last_modified.timestamp_micros());
        if let Some(known) = self.memory().receipts.get(&key) {
            return Ok(*known);
        }
        let id = self.get(&key.0).await?.and_then(|bytes| json::decode(&bytes)).map(|own: Receipt| own.id);
        self.memory().receipts.insert(key, id);
        Ok(id)
    }

    pub(crate) async fn delete_fetch_files(&self, paths: &[Path]) -> Result<()> {
        self.delete(&paths.iter().map(layout::receipt).chain(paths.iter().cloned()).collect::<Vec<_>>()).await
    }

    /// For the files of format 1, and those that a user has put back.
    pub(crate) async fn write_missing_receipts(&self) -> Result<()> {
        for kind in Kind::TABLES {
            let receipts = self.list(&layout::receipts(&kind.folder())).await?;
            for file in self.survey(&kind.folder()).await?.files {
                let receipt = layout::receipt(&file.location);
                if receipts.binary_search_by(|own| own.location.cmp(&receipt)).is_err() {
                    self.write_receipt(&file.location, &*self.footer(&file).await?).await?;
                    // A job may have merged it meanwhile.
                    if !self.has(&file.location).await? {
                        self.delete(&[receipt]).await?;
                    }
                }
            }
        }
        Ok(())
    }
}
