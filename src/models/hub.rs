//! Where a model's files are: in a folder of the user's, or in a cache of one revision from Hugging Face.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::download::{Absent, download, variable};
use crate::base::model_name::ModelName;

pub(super) const WEIGHTS: &str = "model.safetensors";
pub(super) const CONFIG: &str = "config.json";
pub(super) const TOKENIZER: &str = "tokenizer.json";
pub(super) const PREPROCESSOR: &str = "preprocessor_config.json";

fn cache() -> Result<PathBuf> {
    let usual = || variable("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let folder = variable("WORDLOOM_MODELS").map(PathBuf::from).or_else(|| Some(usual()?.join("wordloom/models")));
    folder.context("there is no home folder to keep models in; name another in WORDLOOM_MODELS")
}

impl ModelName {
    /// A folder that has these files, and those of the `optional` ones that the model has.
    /// `otherwise` says what the user can do without a download.
    pub(super) async fn fetch(&self, files: &[&str], optional: &[&str], otherwise: &str) -> Result<PathBuf> {
        let (repository, commit) = match self {
            Self::Hub { repository, commit } => (repository, commit),
            Self::Folder(folder) if files.iter().all(|file| folder.join(file).is_file()) => return Ok(folder.clone()),
            Self::Folder(_) => {
                bail!("{self} is no folder with {}. Name one that is, or OWNER/NAME@COMMIT", files.join(", "))
            }
        };
        let folder = cache()?.join(repository).join(commit);
        let mark_of_absence = |file: &str| folder.join(format!("{file}.absent"));
        for file in files.iter().chain(optional) {
            if folder.join(file).is_file() || mark_of_absence(file).is_file() {
                continue;
            }
            let digest = self.checksum().filter(|_| *file == WEIGHTS);
            match download(&format!("{repository}/resolve/{commit}/{file}"), &folder.join(file), digest).await {
                Ok(()) => {}
                Err(cause) if cause.is::<Absent>() && optional.contains(file) => {
                    std::fs::write(mark_of_absence(file), "")?
                }
                Err(cause) => {
                    let folder = folder.display();
                    bail!(
                        "the model {self} is not in {folder}, or not all of it, and cannot be downloaded: {cause:#}. Run again online, or {otherwise}"
                    )
                }
            }
        }
        Ok(folder)
    }
}

/// For a file that is there and of no use.
pub(super) fn unusable(folder: &Path, kind: &str, cause: impl fmt::Display) -> anyhow::Error {
    let cause = cause.to_string();
    anyhow!(
        "{} does not hold {kind}: {}. If it is a download, delete it and run again",
        folder.display(),
        cause.lines().next().unwrap_or("")
    )
}
