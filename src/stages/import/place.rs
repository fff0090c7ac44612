//! Where a file to import is, what kind it is by its name, and how it is opened.

use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;
use url::Url;

use super::remote::{Remote, shown};
use crate::parse::compressed::{self, Stream};
use crate::parse::{office, picture};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Page(&'static str),
    /// It is alone if no page that could show it comes with it.
    Picture {
        is_alone: bool,
    },
    Json,
    Table,
    Archive,
    /// WACZ.
    ZippedArchives,
    List,
}

#[derive(Clone)]
pub(super) enum Place {
    File(PathBuf),
    Remote(Url),
}

impl Place {
    /// The bytes as they are stored, and what changes when they do.
    pub(super) async fn open_raw(&self, remote: &mut Remote) -> Result<(Stream, Option<String>)> {
        match self {
            Self::Remote(url) => remote
                .interrupted
                .clone()
                .run_until_cancelled(remote.open(url))
                .await
                .transpose()?
                .ok_or_else(|| anyhow::anyhow!("stopped")),
            Self::File(path) => {
                let file = File::open(path)?;
                let facts = file.metadata().ok().filter(|facts| facts.is_file());
                Ok((Box::new(file), facts.map(|facts| format!("{:?} {}", facts.modified().ok(), facts.len()))))
            }
        }
    }

    pub(super) async fn open(&self, remote: &mut Remote) -> Result<Stream> {
        Ok(compressed::unpacked(self.open_raw(remote).await?.0)?)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(formatter),
            Self::Remote(url) => formatter.write_str(&shown(url)),
        }
    }
}

/// A folder holds all sorts, so `.json` and lists count only when they are named.
pub(super) fn kind_by_name(path: &Path, is_named: bool) -> Option<Kind> {
    match compressed::extension(&path.file_name()?.to_string_lossy())?.as_str() {
        "html" | "htm" | "xhtml" => Some(Kind::Page("text/html")),
        "txt" | "text" => Some(Kind::Page("text/plain")),
        "md" | "markdown" => Some(Kind::Page("text/markdown")),
        "jsonl" | "ndjson" => Some(Kind::Json),
        "csv" | "tsv" | "tab" | "xlsx" | "xlsm" | "parquet" => Some(Kind::Table),
        "warc" | "wet" | "wat" | "arc" => Some(Kind::Archive),
        "wacz" => Some(Kind::ZippedArchives),
        "json" if is_named => Some(Kind::Json),
        // Reading them fails, and says what to do.
        "xls" | "ods" if is_named => Some(Kind::Table),
        "paths" if is_named => Some(Kind::List),
        other if picture::is_extension(other) => Some(Kind::Picture { is_alone: true }),
        other => office::media_type_of(other).map(Kind::Page),
    }
}
