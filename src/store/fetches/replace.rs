//! Puts one file of fetches in the place of others, so that no row is lost or read twice, wherever a job is killed.
//!
//! `NAME.replaces` lists the old files. It is written first, and takes effect when `NAME.parquet` appears.

use std::collections::HashSet;

use anyhow::Result;
use bytes::Bytes;
use object_store::ObjectMeta;
use object_store::path::Path;

use crate::store::Store;

const INTENT: &str = "replaces";

fn with_extension(path: &Path, extension: &str) -> Path {
    let stem = path.as_ref().rsplit_once('.').map_or(path.as_ref(), |(stem, _)| stem);
    Path::parse(format!("{stem}.{extension}")).unwrap_or_default()
}

impl Store {
    /// The Parquet files of a table of fetches, by name, going by a listing alone.
    pub(crate) async fn unreplaced_files(&self, folder: &Path) -> Result<Vec<ObjectMeta>> {
        // A listing takes time, and may pass a new file before it appears and an old one after it has gone.
        let mut files = self.list(folder).await?;
        for _ in 0..5 {
            let again = self.list(folder).await?;
            if std::mem::replace(&mut files, again) == files {
                break;
            }
        }
        let replaced: HashSet<Path> = self.unfinished(&files).await?.into_iter().flat_map(|(_, old)| old).collect();
        let is_directly_inside = |path: &Path| path.parts().count() == folder.parts().count() + 1;
        let holds_rows = |path: &Path| path.extension() == Some("parquet") && !replaced.contains(path);
        files.retain(|file| holds_rows(&file.location) && is_directly_inside(&file.location));
        Ok(files)
    }

    /// With no new file, the old ones just go.
    pub(super) async fn replace(&self, old: &[ObjectMeta], new: Option<(Path, Bytes)>) -> Result<()> {
        let old: Vec<Path> = old.iter().map(|file| file.location.clone()).collect();
        // If a file went that itself replaces others, those would count again.
        let folder = old.first().map(|path| path.parts().take(path.parts().count() - 1).collect::<Path>());
        self.finish_replacing(&folder.unwrap_or_default()).await?;
        let Some((path, bytes)) = new else { return self.delete_fetch_files(&old).await };
        let (intent, names) = (with_extension(&path, INTENT), old.iter().map(Path::as_ref).collect::<Vec<&str>>());
        self.put(&intent, names.join("\n").into()).await?;
        if let Err(error) = self.add_fetch_file(&path, bytes).await {
            // On a full disk, even the list takes room. On S3, the file may yet arrive.
            if !self.is_remote() && !self.has(&path).await? {
                self.delete(&[intent]).await?;
            }
            return Err(error);
        }
        self.delete_fetch_files(&old).await?;
        self.delete(&[intent]).await
    }

    /// Deletes what killed jobs replaced and left, which other programs would read twice. Any job may do this.
    pub(crate) async fn finish_replacing(&self, folder: &Path) -> Result<()> {
        for (intent, old) in self.unfinished(&self.list(folder).await?).await? {
            self.delete_fetch_files(&old).await?;
            self.delete(&[intent]).await?;
        }
        Ok(())
    }

    /// Each list that has taken effect, and the files on it.
    async fn unfinished(&self, listing: &[ObjectMeta]) -> Result<Vec<(Path, Vec<Path>)>> {
        let mut found = Vec::new();
        for intent in listing.iter().map(|file| &file.location).filter(|path| path.extension() == Some(INTENT)) {
            let new = with_extension(intent, "parquet");
            if listing.iter().any(|file| file.location == new)
                && let Some(names) = self.get(intent).await?
            {
                let old = String::from_utf8_lossy(&names).lines().filter_map(|name| Path::parse(name).ok()).collect();
                found.push((intent.clone(), old));
            }
        }
        Ok(found)
    }
}
