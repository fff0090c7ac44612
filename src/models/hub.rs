//! Where a model's files are: in a folder of the user's, or in a cache of one revision from Hugging Face.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::report::{self, Progress};
use crate::web::{self, USER_AGENT};

pub(super) const WEIGHTS: &str = "model.safetensors";
pub(super) const CONFIG: &str = "config.json";
const PATIENCE: Duration = Duration::from_secs(120);

/// Each has a short name, a repository, a commit and the SHA-256 of its weights.
const KNOWN: [[&str; 4]; 3] = [
    [
        "english",
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    ],
    [
        "multilingual",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    ],
    [
        "vit",
        "google/vit-base-patch16-224",
        "3f49326eb077187dfe1c2a2bb15fbd74e6ab91e3",
        "1cea07110a4a47edc51420b2dda6f3b8b58e7256e8f44b4ea6aa9696162ccb5d",
    ],
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ModelName {
    Hub { repository: String, commit: String },
    Folder(PathBuf),
}

impl FromStr for ModelName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let hub = |repository: &str, commit: &str| Self::Hub { repository: repository.into(), commit: commit.into() };
        let is_name = |part: &str| {
            part.starts_with(char::is_alphanumeric)
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        if let Some([_, repository, commit, _]) = KNOWN.iter().find(|own| own[..2].contains(&text)) {
            return Ok(hub(repository, commit));
        }
        match text.rsplit_once('@').filter(|(own, _)| own.split('/').count() == 2 && own.split('/').all(is_name)) {
            Some((repository, commit)) if commit.len() == 40 && commit.chars().all(|c| c.is_ascii_hexdigit()) => {
                Ok(hub(repository, commit))
            }
            Some(_) => Err("a branch can change, so write the commit's 40 digits after the `@`".to_owned()),
            None => Ok(Self::Folder(text.into())),
        }
    }
}

impl fmt::Display for ModelName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hub { repository, .. } => formatter.write_str(repository),
            Self::Folder(folder) => folder.display().fmt(formatter),
        }
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn cache() -> Result<PathBuf> {
    let usual = || variable("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let folder = variable("WORDLOOM_MODELS").map(PathBuf::from).or_else(|| Some(usual()?.join("wordloom/models")));
    folder.context("there is no home folder to keep models in; name another in WORDLOOM_MODELS")
}

impl ModelName {
    /// A store outlives the working folder.
    pub(crate) fn relative_to(self, folder: &Path) -> Self {
        match self {
            Self::Folder(own) => Self::Folder(std::path::absolute(folder.join(&own)).unwrap_or(own)),
            hub => hub,
        }
    }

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
            let digest = KNOWN.iter().find(|own| own[2] == commit && *file == WEIGHTS).map(|own| own[3]);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_of_the_hub_is_always_pinned() {
        assert_eq!("english".parse::<ModelName>(), format!("{}@{}", KNOWN[0][1], KNOWN[0][2]).parse());
        assert!("owner/name@main".parse::<ModelName>().is_err());
        assert_eq!("../name@1".parse(), Ok(ModelName::Folder("../name@1".into())));
    }
}
