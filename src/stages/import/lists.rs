//! Lists of archives, such as Common Crawl's `warc.paths.gz`, whose lines are relative to the root of its server.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use url::Url;

use super::place::{Kind, Place, kind_by_name};
use super::remote::{Remote, is_remote};
use crate::base::error::wrong_call;
use crate::parse::user_file;

const MAX_BYTES: u64 = 256 << 20;

fn is_archive(line: &str) -> bool {
    kind_by_name(Path::new(line.split('?').next().unwrap_or(line)), false) == Some(Kind::Archive)
}

pub(super) fn looks_like_one(head: &str) -> bool {
    user_file::entries(head).next().is_some_and(|(_, line)| is_archive(line) && !line.contains([' ', '<', '{']))
}

pub(super) async fn read(list: &Place, base: Option<&Url>, remote: &mut Remote) -> Result<Vec<Place>> {
    let mut bytes = Vec::new();
    let read = async { anyhow::Ok(list.open(remote).await?.take(MAX_BYTES).read_to_end(&mut bytes)?) };
    read.await.with_context(|| format!("cannot read the list {list}"))?;
    let text = crate::web::decode_file(&bytes);
    let place = |(line, entry): (usize, &str)| {
        let found =
            if is_archive(entry) { locate(entry, list, base) } else { Err("this names no .warc, .wet or .arc file") };
        found.map_err(|problem| wrong_call(format!("{list}, line {line}: {problem}")))
    };
    user_file::entries(&text).map(place).collect()
}

fn locate(entry: &str, list: &Place, base: Option<&Url>) -> Result<Place, &'static str> {
    let root = match (base, list) {
        (Some(base), _) => base.clone(),
        // `…/crawl-data/CC-MAIN-…/warc.paths.gz` lists `crawl-data/CC-MAIN-…/segments/…`.
        (None, Place::Remote(url)) => {
            let shared = entry.split_once('/').and_then(|(first, _)| url.path().find(&format!("/{first}/")));
            url.join(shared.map_or(".", |at| &url.path()[..=at])).map_err(|_| "this is no address")?
        }
        (None, Place::File(path)) => {
            let on_disk = || {
                path.ancestors()
                    .skip(1)
                    .chain([Path::new(".")])
                    .map(|folder| folder.join(entry))
                    .find(|file| file.is_file())
            };
            let place =
                Url::parse(entry).ok().filter(is_remote).map(Place::Remote).or_else(|| on_disk().map(Place::File));
            return place.ok_or(
                "there is no such file. Say where it is with --base-url, such as https://data.commoncrawl.org/",
            );
        }
    };
    match (root.join(entry).map_err(|_| "this is no address")?, list) {
        // Whoever wrote a list on the web does not choose which hosts or files we read.
        (url, Place::Remote(_)) if url[..url::Position::BeforePath] != root[..url::Position::BeforePath] => {
            Err("this is on another server than the list. Download the list, and import that")
        }
        (url, _) if is_remote(&url) => Ok(Place::Remote(url)),
        (url, _) => {
            url.to_file_path().map(Place::File).map_err(|()| "this is no path, and no s3, https or http address")
        }
    }
}
