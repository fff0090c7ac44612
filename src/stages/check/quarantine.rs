//! Where a repair puts the files that it cannot use, so that it destroys none.

use anyhow::Result;
use object_store::path::Path;

use crate::store::{Store, layout};

pub(super) fn place_in_quarantine(path: &Path) -> Result<Path> {
    Ok(Path::parse(format!("{}/{}/{path}", layout::QUARANTINE, layout::new_id()))?)
}

/// Moves a file or a folder to where nothing reads it, and returns that place.
pub(crate) async fn quarantine(store: &Store, path: &Path) -> Result<Path> {
    let aside = place_in_quarantine(path)?;
    let files = match store.has(path).await? {
        true => vec![path.clone()],
        false => store.list(path).await?.into_iter().map(|file| file.location).collect(),
    };
    for file in &files {
        store.copy(file, &Path::parse(format!("{aside}{}", &file.as_ref()[path.as_ref().len()..]))?).await?;
    }
    if files != std::slice::from_ref(path) {
        store.delete_below(&layout::spare(path)).await?;
    }
    store.delete(&files).await.map(|()| aside)
}
