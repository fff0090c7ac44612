//! The name of a pretrained model, as flags give it and manifests keep it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Each has a short name, a repository, a commit and the SHA-256 of its weights.
const KNOWN: [[&str; 4]; 4] = [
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
    [
        "smolvlm",
        "HuggingFaceTB/SmolVLM-256M-Instruct",
        "d039ab0d4b9311b617e8ffec1d06c8464364aeb3",
        "74dea5904032e5ae99a2e0eef5179e6ac0f1dedc3ab0c7c2a5d4d387c843203e",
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

impl ModelName {
    /// A store outlives the working folder.
    pub(crate) fn relative_to(self, folder: &Path) -> Self {
        match self {
            Self::Folder(own) => Self::Folder(std::path::absolute(folder.join(&own)).unwrap_or(own)),
            hub => hub,
        }
    }

    /// As a flag would name this very model.
    pub(crate) fn in_full(&self) -> String {
        match self {
            Self::Hub { repository, commit } => format!("{repository}@{commit}"),
            Self::Folder(_) => self.to_string(),
        }
    }

    /// The SHA-256 of the weights, for a model that has a short name.
    pub(crate) fn checksum(&self) -> Option<&'static str> {
        KNOWN.iter().find(|own| matches!(self, Self::Hub { commit, .. } if commit == own[2])).map(|own| own[3])
    }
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
