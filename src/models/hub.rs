//! Where a model's files are: in a folder of the user's, or in a cache of one revision from Hugging Face.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use sha2::{Digest, Sha256};

use crate::base::model_name::ModelName;
use crate::base::report::{self, Progress};
use crate::web::{self, USER_AGENT};

pub(super) const WEIGHTS: &str = "model.safetensors";
pub(super) const CONFIG: &str = "config.json";
const PATIENCE: Duration = Duration::from_secs(120);

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn cache() -> Result<PathBuf> {
    let usual = || variable("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let folder = variable("WORDLOOM_MODELS").map(PathBuf::from).or_else(|| Some(usual()?.join("wordloom/models")));
    folder.context("there is no home folder to keep models in; name another in WORDLOOM_MODELS")
}

impl ModelName {
    /// A folder that has these files. `otherwise` says what the user can do without a download.
    pub(super) async fn fetch(&self, files: &[&str], otherwise: &str) -> Result<PathBuf> {
        let (repository, commit) = match self {
            Self::Hub { repository, commit } => (repository, commit),
            Self::Folder(folder) if files.iter().all(|file| folder.join(file).is_file()) => return Ok(folder.clone()),
            Self::Folder(_) => {
                bail!("{self} is no folder with {}. Name one that is, or OWNER/NAME@COMMIT", files.join(", "))
            }
        };
        let folder = cache()?.join(repository).join(commit);
        for file in files.iter().filter(|file| !folder.join(file).is_file()) {
            let digest = self.checksum().filter(|_| *file == WEIGHTS);
            download(&format!("{repository}/resolve/{commit}/{file}"), &folder, file, digest).await.map_err(|cause| {
                let folder = folder.display();
                anyhow!("the model {self} is not in {folder}, and cannot be downloaded: {cause:#}. Run again online, or {otherwise}")
            })?;
        }
        Ok(folder)
    }
}

async fn download(path: &str, folder: &Path, file: &str, digest: Option<&str>) -> Result<()> {
    if variable("HF_HUB_OFFLINE").is_some_and(|value| !["0", "false"].contains(&value.to_lowercase().as_str())) {
        bail!("HF_HUB_OFFLINE is set");
    }
    let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned());
    let builder =
        reqwest::Client::builder().user_agent(USER_AGENT).connect_timeout(PATIENCE / 8).read_timeout(PATIENCE);
    let failure = |error: reqwest::Error| anyhow!(web::cause_of(&error));
    let request = builder.build().map_err(failure)?.get(format!("{}/{path}", endpoint.trim_end_matches('/')));
    let mut response = request.send().await.map_err(failure)?;
    if !response.status().is_success() {
        bail!("HTTP {} for {file}", response.status().as_u16());
    }
    if let Some(length) = response.content_length().filter(|_| file == WEIGHTS) {
        report::say(format!("Downloading a model of {} to {}", report::size(length), folder.display()));
    }
    std::fs::create_dir_all(folder)?;
    let (mut draft, mut hasher, mut bytes) = (tempfile::NamedTempFile::new_in(folder)?, Sha256::new(), 0);
    let mut progress = Progress::start("download", "MB", response.content_length().map(|length| length / 1_000_000));
    while let Some(chunk) = response.chunk().await.map_err(failure)? {
        draft.write_all(&chunk)?;
        hasher.update(&chunk);
        progress.advance((bytes % 1_000_000 + chunk.len() as u64) / 1_000_000);
        bytes += chunk.len() as u64;
    }
    if digest.is_some_and(|digest| digest != hex::encode(hasher.finalize())) {
        bail!("{file} came with the wrong checksum");
    }
    draft.as_file().sync_all()?;
    Ok(draft.persist(folder.join(file)).map(drop)?)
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
