//! Finds the files to import, and gives each its URL.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use url::Url;
use walkdir::WalkDir;

use crate::error::wrong_call;
use crate::report::Tally;

pub(super) const WHAT_IS_READ: &str = "`import` reads HTML (.html, .htm, .xhtml), text (.txt, .text, .md) and JSON Lines \
    (.jsonl, .ndjson) with one object like {\"url\": …, \"text\": …} on each line, gzipped or not";

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Page(&'static str),
    JsonLines,
}

pub(super) struct Source {
    pub(super) path: PathBuf,
    pub(super) url: Url,
    pub(super) kind: Kind,
}

impl Source {
    pub(super) fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        let mut file = BufReader::new(File::open(&self.path)?);
        let is_gzip = file.fill_buf()?.starts_with(&[0x1f, 0x8b]);
        Ok(if is_gzip { Box::new(flate2::bufread::MultiGzDecoder::new(file)) } else { Box::new(file) })
    }
}

pub(super) fn find(paths: &[PathBuf], base: Option<&Url>, skipped: &mut Tally) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for given in paths {
        let root = given.canonicalize().or_else(|error| given.metadata().map(|_| given.clone()).map_err(|_| error));
        let root = root.map_err(|error| {
            let hint =
                if given.to_string_lossy().contains("://") { ". To fetch a URL, use `wordloom crawl`" } else { "" };
            wrong_call(format!("cannot import {}: {error}{hint}", given.display()))
        })?;
        let walk = WalkDir::new(&root).follow_links(true).sort_by_file_name().into_iter();
        for entry in
            walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.'))
        {
            match entry {
                Err(error) => skipped.add("cannot be read", &error.path().unwrap_or(&root).to_string_lossy()),
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => {
                    let is_named = entry.depth() == 0;
                    let folder = if is_named { root.parent().unwrap_or(&root) } else { &root };
                    match kind_of(entry.path(), is_named).zip(url_of(entry.path(), folder, base)) {
                        Some((kind, url)) => sources.push(Source { path: entry.into_path(), url, kind }),
                        None => {
                            skipped.add("not HTML, text or JSON Lines, by its name", &entry.path().to_string_lossy())
                        }
                    }
                }
            }
        }
    }
    Ok(sources)
}

/// A folder holds all sorts, so `.json` and nameless pipes count as JSON Lines only when they are named.
fn kind_of(path: &Path, is_named: bool) -> Option<Kind> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    match name.trim_end_matches(".gz").rsplit_once('.').map(|(_, extension)| extension) {
        Some("html" | "htm" | "xhtml") => Some(Kind::Page("text/html")),
        Some("txt" | "text") => Some(Kind::Page("text/plain")),
        Some("md") => Some(Kind::Page("text/markdown")),
        Some("jsonl" | "ndjson") => Some(Kind::JsonLines),
        Some("json") | None if is_named => Some(Kind::JsonLines),
        _ => None,
    }
}

fn url_of(path: &Path, folder: &Path, base: Option<&Url>) -> Option<Url> {
    // Links name `page.html`, whether or not it is stored gzipped.
    let path = if path.extension().is_some_and(|end| end == "gz") { path.with_extension("") } else { path.to_owned() };
    let Some(mut url) = base.cloned() else { return Url::from_file_path(path).ok() };
    url.path_segments_mut()
        .ok()?
        .pop_if_empty()
        .extend(path.strip_prefix(folder).ok()?.iter().map(|part| part.to_string_lossy()));
    Some(url)
}
