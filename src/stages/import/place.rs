//! Where a file to import is, what kind it is by its name, and how it is opened.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use url::Url;

use super::remote::{Remote, shown};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Page(&'static str),
    JsonLines,
    Archive,
    List,
}

#[derive(Clone)]
pub(super) enum Place {
    File(PathBuf),
    Remote(Url),
}

pub(super) type Stream = Box<dyn Read + Send>;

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
        Ok(unzipped(self.open_raw(remote).await?.0)?)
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

pub(super) fn unzipped(stream: Stream) -> io::Result<Stream> {
    let mut stream = BufReader::new(stream);
    let is_gzip = stream.fill_buf()?.starts_with(&[0x1f, 0x8b]);
    Ok(if is_gzip { Box::new(flate2::bufread::MultiGzDecoder::new(stream)) } else { Box::new(stream) })
}

/// A folder holds all sorts, so `.json` and lists count only when they are named.
pub(super) fn kind_by_name(path: &Path, is_named: bool) -> Option<Kind> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    match name.trim_end_matches(".gz").rsplit_once('.')?.1 {
        "html" | "htm" | "xhtml" => Some(Kind::Page("text/html")),
        "txt" | "text" => Some(Kind::Page("text/plain")),
        "md" => Some(Kind::Page("text/markdown")),
        "jsonl" | "ndjson" => Some(Kind::JsonLines),
        "warc" | "wet" | "wat" | "arc" => Some(Kind::Archive),
        "json" if is_named => Some(Kind::JsonLines),
        "paths" if is_named => Some(Kind::List),
        _ => None,
    }
}
