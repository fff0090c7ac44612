//! A job's folder for what does not fit in memory. A lock tells a running job's folder from a killed one's.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

const PREFIX: &str = "wordloom-spill-";
const LOCK: &str = "lock";

#[derive(Debug)]
pub(crate) struct SpillFolder {
    path: PathBuf,
    _lock: File,
}

impl SpillFolder {
    /// Also removes the folders that killed jobs left beside it.
    pub(crate) fn create(parent: &Path) -> Result<Self> {
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(PREFIX)
                && File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok())
            {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let create = || {
            fs::create_dir_all(parent)?;
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
            let path = builder.prefix(PREFIX).tempdir_in(std::path::absolute(parent)?)?.keep();
            // It gets its name only once it is locked, or another job could take the folder for a dead one.
            let lock = File::create(path.join("new"))?;
            lock.lock()?;
            fs::rename(path.join("new"), path.join(LOCK))?;
            std::io::Result::Ok(Self { path, _lock: lock })
        };
        create().with_context(|| format!("cannot make a folder in {} (choose another with --spill)", parent.display()))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn remove(&self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}

impl Drop for SpillFolder {
    fn drop(&mut self) {
        self.remove();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_killed_jobs_folder_goes_and_a_running_ones_stays() {
        let parent = tempfile::tempdir().unwrap();
        let running = SpillFolder::create(parent.path()).unwrap();
        let killed = parent.path().join(format!("{PREFIX}killed"));
        fs::create_dir(&killed).unwrap();
        File::create(killed.join(LOCK)).unwrap();
        drop(SpillFolder::create(parent.path()).unwrap());
        let left: Vec<PathBuf> = fs::read_dir(parent.path()).unwrap().map(|entry| entry.unwrap().path()).collect();
        assert_eq!(left, [running.path()]);
    }
}
