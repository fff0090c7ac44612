//! What `--store` names.

use std::fmt;
use std::path::{Component, PathBuf};
use std::time::Duration;

use anyhow::Result;
use object_store::path::Path;
use serde::Deserialize;

use crate::base::error::wrong_call;

#[derive(Clone, Debug)]
pub(crate) enum Location {
    Folder(PathBuf),
    S3(Bucket),
}

#[derive(Clone, Debug)]
pub(crate) struct Bucket {
    pub(super) name: String,
    pub(super) prefix: Path,
    pub(super) options: S3Options,
}

impl Location {
    /// Where the store begins in its volume.
    pub(crate) fn prefix(&self) -> Path {
        match self {
            Self::Folder(_) => Path::default(),
            Self::S3(bucket) => bucket.prefix.clone(),
        }
    }

    /// The name of that volume in a plan, by which an executor finds a bucket too.
    pub(crate) fn volume_url(&self) -> String {
        match self {
            Self::Folder(_) => "wordloom://store".to_owned(),
            Self::S3(bucket) => format!("s3://{}", bucket.name),
        }
    }

    /// For a crawl, which waits for its store in its own way, and has to heed Ctrl-C meanwhile.
    pub(crate) fn impatient(mut self) -> Self {
        if let Self::S3(bucket) = &mut self {
            bucket.options.patience = Some(Duration::from_secs(20));
        }
        self
    }

    pub(crate) fn parse(text: &str, options: S3Options) -> Result<Self> {
        match text.split_once("://") {
            None if text.is_empty() => {
                Err(wrong_call("the store's name is empty; give a folder or s3://bucket/prefix"))
            }
            None if text.starts_with("s3:") => {
                Err(wrong_call("write an S3 store with two slashes: s3://bucket/prefix"))
            }
            None => Ok(Self::Folder(absolute(text)?)),
            Some(("file", path)) => Ok(Self::Folder(absolute(path)?)),
            Some(("s3", rest)) => {
                let (name, prefix) = rest.split_once('/').unwrap_or((rest, ""));
                let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
                match Path::parse(prefix) {
                    Ok(prefix) if is_name => Ok(Self::S3(Bucket { name: name.to_owned(), prefix, options })),
                    // Not echoed, since people try s3://key:secret@bucket.
                    _ => Err(wrong_call("the store is not of the form s3://bucket/prefix; keys go in the environment")),
                }
            }
            Some((scheme, _)) => {
                Err(wrong_call(format!("a store cannot be at {scheme}://; give a folder or s3://bucket/prefix")))
            }
        }
    }
}

/// Messages name the store by its full path, without the `jobs/..` that a job file leaves in it.
fn absolute(path: &str) -> Result<PathBuf> {
    let mut full = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir && !full.is_symlink() {
            full.pop();
        } else {
            full.push(part);
        }
    }
    Ok(full)
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(folder) => folder.display().fmt(formatter),
            Self::S3(bucket) => {
                formatter.write_str(format!("s3://{}/{}", bucket.name, bucket.prefix).trim_end_matches('/'))
            }
        }
    }
}

/// The `[s3]` section. Keys have no place in it, since job files get shared.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct S3Options {
    pub(crate) endpoint: Option<String>,
    pub(crate) region: Option<String>,
    pub(crate) profile: Option<String>,
    pub(crate) role: bool,
    /// How long a request waits for a server that is down, if not as long as usual.
    #[serde(skip)]
    pub(crate) patience: Option<Duration>,
}
