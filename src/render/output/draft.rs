//! A local file that replaces the one of its name only when it is finished.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

pub(crate) struct Draft {
    path: PathBuf,
    /// None for a device or a pipe, which must not be replaced by a file.
    temporary: Option<NamedTempFile>,
}

impl Draft {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let mut draft = Self { path: path.to_owned(), temporary: None };
        if !path.exists() || path.is_file() {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            let temporary = tempfile::Builder::new().make_in(folder, |path| File::create_new(path));
            draft.temporary = Some(temporary.with_context(|| draft.cannot_write())?);
        }
        Ok(draft)
    }

    pub(crate) fn file(&self) -> Result<File> {
        let file = self.temporary.as_ref().map_or_else(|| File::create(&self.path), |own| own.as_file().try_clone());
        file.with_context(|| self.cannot_write())
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        let moved = self.temporary.take().map(|own| own.persist(&self.path).map_err(|failure| failure.error));
        moved.transpose().map(drop).with_context(|| self.cannot_write())
    }

    pub(crate) fn cannot_write(&self) -> String {
        format!("cannot write {} (check that its folder exists, is writable and has room)", self.path.display())
    }
}
