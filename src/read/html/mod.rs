//! Reads HTML: flatten it to an outline, choose the main content, and gather the metadata.

mod byline;
mod furniture;
mod genre;
mod limits;
mod linked_data;
mod main_content;
mod metadata;
mod outline;

use scraper::Html;
use url::Url;

use super::{Block, BlockKind, Content, Link, Problem};
use crate::text::{clean, shorten};
use crate::web::tags::has_token;
use metadata::Metadata;
use outline::{Outline, Run};

const MAX_ANCHOR_CHARS: usize = 300;

/// Whether the parser would be done with it in good time.
pub(crate) fn is_parsable(source: &str) -> bool {
    limits::check(source).is_ok()
}

pub(super) fn read(source: &str, url: &str) -> Result<Content, Problem> {
    limits::check(source)?;
    let document = Html::parse_document(source);
    let url = Url::parse(url).ok();
    let metadata = Metadata::of(&document, url.as_ref());
    let outline = Outline::of(&document);
    let choice = main_content::choose(&outline, &metadata);

    let headline = choice.headline.map(|index| outline.runs[index].text.as_str());
    let title = metadata.page_title(headline);
    let links = outline.anchors.iter().filter_map(|anchor| {
        let target = metadata.resolve(anchor.href)?;
        let in_content = anchor.run.is_some_and(|run| choice.kept[run]);
        Some(Link::new(target.into(), shorten(&clean(&anchor.text), MAX_ANCHOR_CHARS), in_content))
    });
    let links = links.take(super::MAX_LINKS).collect();
    let published = metadata.published.or_else(|| byline::date(&outline.runs, choice.headline?));
    let author = metadata.author().or_else(|| byline::author(&outline.runs, choice.headline?));
    let shown: Vec<&Run> = outline
        .runs
        .iter()
        .zip(&choice.kept)
        .filter(|(run, kept)| **kept && !run.text.is_empty())
        .map(|(run, _)| run)
        .collect();
    let is_article = genre::is_article(&shown);
    let trimmings = genre::trimmings(&shown).into_iter().map(|place| super::block_key(&shown[place].text)).collect();
    let kept = outline.runs.into_iter().enumerate().filter(|(index, run)| choice.kept[*index] && !run.text.is_empty());
    let blocks = kept.map(|(index, run)| {
        Block::new(if Some(index) == choice.headline { BlockKind::Title } else { run.kind }, run.text)
    });
    Ok(Content {
        title,
        blocks: blocks.collect(),
        links,
        canonical: metadata.canonical.and_then(|href| metadata.resolve(href)),
        declared_language: metadata.language.map(str::to_owned),
        published,
        author,
        picture: metadata.picture(),
        is_article,
        trimmings,
        directives: metadata.directives,
        keywords: None,
    })
}
