//! Pictures go to `images`, as those of `crawl --images` do.

use anyhow::Result;
use url::Url;

use super::changes::Changes;
use super::sources::Source;
use super::{Import, new_row};
use crate::parse::page::PICTURE_PAGE_TYPE;
use crate::parse::picture;
use crate::store::fetches::PageWriter;
use crate::web::fetch::{Fetch, Kind};

pub(super) struct Pictures {
    pub(super) changes: Changes,
    pub(super) writer: PageWriter,
    pub(super) added: u64,
    pub(super) offered: u64,
}

/// One that `is_alone` also gets a page, or nothing would ever show it.
pub(super) async fn import_file(import: &mut Import<'_>, source: &Source, is_alone: bool) -> Result<()> {
    let (place, max_body) = (source.place.to_string(), import.settings.max_body);
    let Some(body) = import.read_file(&source.place, max_body).await else { return Ok(()) };
    let Some(media_type) = picture::media_type(&body).filter(|_| body.len() <= max_body) else {
        let is_large = body.len() > max_body;
        let reason = if is_large { "larger than --max-body" } else { "not JPEG, PNG, WebP or GIF inside; convert it" };
        import.skipped.add(reason, &place);
        return Ok(());
    };
    import.pictures.offered += 1;
    if let Some(row) = import.pictures.changes.offer(Fetch { body: Some(body), ..new_row(&source.url, media_type) }) {
        store(import, row).await?;
    }
    match is_alone {
        true => import.add(Fetch { body: Some(Vec::new()), ..new_row(&source.url, PICTURE_PAGE_TYPE) }, &place).await,
        false => Ok(()),
    }
}

/// A copy of an archive's record that is all of a picture, or a redirect that may lead to one. The record itself stays
/// in `pages`, which has the whole archive.
pub(super) fn of_record(row: &Fetch) -> Option<Fetch> {
    let is_named_so = |url: &str| {
        Url::parse(url).is_ok_and(|url| url.path().rsplit_once('.').is_some_and(|(_, end)| picture::is_extension(end)))
    };
    let body = match &row.redirect_to {
        Some(target) if is_named_so(target) || is_named_so(&row.url) => None,
        None if row.succeeded() && !row.truncated => {
            Some(row.body.as_ref().filter(|own| picture::media_type(own).is_some())?.clone())
        }
        _ => return None,
    };
    let (url, headers, redirect_to) = (row.url.clone(), row.headers.clone(), row.redirect_to.clone());
    Some(Fetch { url, time: row.time, status: row.status, headers, redirect_to, body, ..Fetch::default() })
}

pub(super) async fn store(import: &mut Import<'_>, row: Fetch) -> Result<()> {
    import.pictures.added += u64::from(row.redirect_to.is_none());
    import.pictures.writer.add(Fetch { kind: Kind::Image, ..row })?;
    if import.pictures.writer.is_full() { import.flush().await } else { Ok(()) }
}
