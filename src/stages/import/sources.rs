//! Finds the files to import, and gives each its URL.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use url::Url;
use walkdir::WalkDir;

use super::lists;
use super::place::{Kind, Place, kind_by_name};
use super::remote::{Remote, is_remote, shown};
use crate::base::error::wrong_call;
use crate::base::report::Tally;
use crate::parse::compressed;
use crate::web;

pub(super) const WHAT_IS_READ: &str = "`import` reads HTML (.html, .htm, .xhtml), text (.txt, .md), documents (.pdf, \
    .docx, .odt, .epub), pictures (.jpg, .png, .gif, .webp), tables (.csv, .tsv, .xlsx, .parquet, .jsonl, .json), \
    archives (.warc, .wet, .arc, .wacz) and lists of archives (.paths), also as .gz or .zst";
const UNKNOWN_NAME: &str = "not HTML, text, a document, a picture, a table or an archive, by its name";

pub(super) struct Source {
    pub(super) place: Place,
    /// Of a page.
    pub(super) url: String,
    pub(super) kind: Kind,
    /// The user named it, and not just its folder.
    pub(super) is_named: bool,
}

/// With the archives of each list in its place.
pub(super) async fn find(
    paths: &[PathBuf],
    base: Option<&Url>,
    remote: &mut Remote,
    skipped: &mut Tally,
) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for given in paths {
        let found = match given.to_str().filter(|text| text.contains("://")) {
            Some(address) => at_address(address, remote, skipped).await?,
            None => on_disk(given, base, skipped)?,
        };
        for source in found {
            if source.kind == Kind::List {
                let archives = lists::read(&source.place, base, remote).await?;
                sources.extend(archives.into_iter().map(|place| Source {
                    place,
                    url: String::new(),
                    kind: Kind::Archive,
                    is_named: false,
                }));
            } else {
                sources.push(source);
            }
        }
    }
    let is_site = sources.iter().any(|own| matches!(own.kind, Kind::Page("text/html" | "text/markdown")));
    for source in &mut sources {
        if let Kind::Picture { is_alone } = &mut source.kind {
            *is_alone = !is_site;
        }
    }
    Ok(sources)
}

async fn at_address(address: &str, remote: &mut Remote, skipped: &mut Tally) -> Result<Vec<Source>> {
    let url = Url::parse(address).ok().filter(is_remote);
    let url = url.ok_or_else(|| wrong_call("`import` takes a path, or an s3://, https:// or http:// address"))?;
    let source = |url: &Url, is_named: bool| {
        let kind = match kind_by_name(Path::new(url.path()), is_named)? {
            Kind::Page("text/plain") if is_named && web::is_http(url) => Kind::List,
            Kind::Page(_) | Kind::Picture { .. } if web::is_http(url) => return None,
            kind => kind,
        };
        Some(Source { place: Place::Remote(url.clone()), url: shown(url), kind, is_named })
    };
    let inside = if web::is_http(&url) { Vec::new() } else { remote.list(&url).await? };
    if inside.is_empty() {
        let wrong = || {
            wrong_call(format!(
                "{} is no archive, list or table, by its name. To fetch a page, use `wordloom crawl`",
                shown(&url)
            ))
        };
        return Ok(vec![source(&url, true).ok_or_else(wrong)?]);
    }
    let known = |url: &Url| source(url, false).ok_or_else(|| skipped.add(UNKNOWN_NAME, &shown(url))).ok();
    Ok(inside.iter().filter_map(known).collect())
}

fn on_disk(given: &Path, base: Option<&Url>, skipped: &mut Tally) -> Result<Vec<Source>> {
    let root = given.canonicalize().or_else(|error| given.metadata().map(|_| given.to_owned()).map_err(|_| error));
    let root = root.map_err(|error| wrong_call(format!("cannot import {}: {error}", given.display())))?;
    let mut sources = Vec::new();
    let walk = WalkDir::new(&root).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy())) {
        match entry {
            Err(error) => skipped.add("cannot be read", &error.path().unwrap_or(&root).to_string_lossy()),
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => {
                let (path, is_named) = (entry.path(), entry.depth() == 0);
                let folder = if is_named { root.parent().unwrap_or(&root) } else { &root };
                let by_content = (is_named && entry.file_type().is_file()).then(|| kind_by_content(path)).flatten();
                // A pipe has no extension.
                let is_pipe = is_named && compressed::extension(&entry.file_name().to_string_lossy()).is_none();
                let kind = by_content.or(kind_by_name(path, is_named)).or(is_pipe.then_some(Kind::Json));
                match kind.zip(url_of(path, folder, base)) {
                    Some((kind, url)) => {
                        sources.push(Source { place: Place::File(path.into()), url: url.into(), kind, is_named })
                    }
                    None => skipped.add(UNKNOWN_NAME, &path.to_string_lossy()),
                }
            }
        }
    }
    Ok(sources)
}

/// Word and Excel keep a file `~$…` beside one that is open.
fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name.starts_with("~$")
}

fn kind_by_content(path: &Path) -> Option<Kind> {
    let mut head = Vec::new();
    let _ = compressed::unpacked(Box::new(File::open(path).ok()?)).ok()?.take(4_096).read_to_end(&mut head);
    if [&b"WARC/1."[..], b"WARC/0.", b"filedesc://"].iter().any(|start| head.starts_with(start)) {
        return Some(Kind::Archive);
    }
    lists::looks_like_one(&web::decode_file(&head)).then_some(Kind::List)
}

fn url_of(path: &Path, folder: &Path, base: Option<&Url>) -> Option<Url> {
    // Links name `page.html`, whether or not it is stored compressed.
    let path = if path.extension().is_some_and(|end| end == "gz" || end == "zst") {
        path.with_extension("")
    } else {
        path.to_owned()
    };
    let Some(mut url) = base.cloned() else { return Url::from_file_path(path).ok() };
    url.path_segments_mut()
        .ok()?
        .pop_if_empty()
        .extend(path.strip_prefix(folder).ok()?.iter().map(|part| part.to_string_lossy()));
    Some(url)
}
