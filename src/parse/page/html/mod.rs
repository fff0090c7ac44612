//! Reads HTML: flatten it to an outline, choose the main content, and gather the metadata.

mod attributes;
mod boilerplate;
mod byline;
mod genre;
mod layout;
mod limits;
mod linked_data;
mod main_content;
mod marks;
mod metadata;
mod non_prose;
mod outline;
mod pictures;
mod records;
mod strip;

use scraper::Html;
use url::Url;

pub(super) use genre::{Genre, HEADLINE_LETTERS};

use super::{Block, BlockKind, Content, Cues, Link, Listed, Problem};
use crate::base::display::shorten;
use crate::text::clean;
use crate::web::tags::has_token;
use metadata::Metadata;
use outline::{Outline, Run};

const MAX_ANCHOR_CHARS: usize = 300;
const MAX_CUE_CHARS: usize = 1_000;

/// Whether the parser would be done with it in good time.
pub(crate) fn is_parsable(source: &str) -> bool {
    limits::check(source).is_ok()
}

pub(super) fn read(source: &str, url: &str) -> Result<Content, Problem> {
    let source = strip::slim(source);
    limits::check(&source)?;
    let document = Html::parse_document(&source);
    let url = Url::parse(url).ok();
    let mut metadata = Metadata::of(&document, url.as_ref());
    let outline = Outline::of(&document);
    let choice = main_content::choose(&outline, &metadata);
    let declared_date = metadata.published;
    metadata.published = declared_date.or_else(|| byline::date(&outline.runs, choice.headline?));

    let links = outline.anchors.iter().filter_map(|anchor| {
        let target = metadata.resolve(anchor.href)?;
        let in_content = anchor.run.is_some_and(|run| choice.kept[run]);
        Some(Link::new(target.into(), shorten(&clean(&anchor.text), MAX_ANCHOR_CHARS), in_content))
    });
    let kept = || outline.runs.iter().enumerate().filter(|(index, run)| choice.kept[*index] && !run.text.is_empty());
    let shown: Vec<&Run> = kept().map(|(_, run)| run).collect();
    let blocks = kept().map(|(index, run)| {
        Block::new(if Some(index) == choice.headline { BlockKind::Title } else { run.kind }, run.text.clone())
    });
    let entries = records::entries(&outline, &choice);
    let genre = genre::of(&outline.runs, &choice, &entries, &metadata, url.as_ref());
    let (layout, spares) = layout::with_spares(&outline, &choice);
    Ok(Content {
        title: metadata.page_title(choice.headline.map(|index| outline.runs[index].text.as_str())),
        blocks: blocks.collect(),
        links: links.take(super::MAX_LINKS).collect(),
        canonical: metadata.canonical.and_then(|href| metadata.resolve(href)),
        declared_language: metadata.language.map(str::to_owned),
        published: match genre {
            Genre::Article => metadata.published.or_else(|| crate::parse::dates::in_path(url.as_ref()?.path())),
            // The date by a listing's heading is its first teaser's.
            _ if genre.has_records() => declared_date,
            _ => metadata.published,
        },
        author: metadata.author().or_else(|| byline::author(&outline.runs, choice.headline?)),
        picture: metadata.picture(),
        genre,
        records: if genre.has_records() { records(entries, &metadata) } else { Vec::new() },
        trimmings: non_prose::find(&shown).into_iter().map(|place| super::block_key(&shown[place].text)).collect(),
        cues: cues(&outline, &choice.kept, &metadata),
        marks: marks::of(&outline, &choice.kept),
        pictures: pictures::find(&outline, &choice, &metadata, genre == Genre::Article),
        layout: Some(layout),
        spares,
        directives: metadata.directives,
        keywords: None,
    })
}

fn cues(outline: &Outline, kept: &[bool], metadata: &Metadata) -> Cues {
    let is_kept = |run: usize| kept.get(run) == Some(&true);
    let anchors = outline.anchors.iter().filter(|own| own.run.is_some_and(is_kept)).map(|own| own.text.as_str());
    let emphasis = outline.emphasis.iter().filter(|(run, _)| is_kept(*run)).map(|(_, text)| text.as_str());
    let joined = |texts: Vec<&str>| shorten(&clean(&texts.join(", ")), MAX_CUE_CHARS);
    Cues {
        description: joined(Vec::from_iter(metadata.description)),
        keywords: joined(metadata.keywords.clone()),
        emphasis: joined(emphasis.take(MAX_CUE_CHARS / 8).collect()),
        anchors: joined(anchors.take(MAX_CUE_CHARS / 8).collect()),
    }
}

fn records(entries: Vec<records::Entry>, metadata: &Metadata) -> Vec<Listed> {
    let linked = entries.into_iter().filter_map(|entry| Some((metadata.resolve(entry.href)?, entry)));
    let record = |((link, entry), place): ((Url, records::Entry), usize)| {
        let (price, currency) = entry.price.map(|price| (price.amount, price.currency)).unzip();
        Listed { place, title: entry.title, link: link.into(), text: entry.text, price, currency }
    };
    linked.zip(1..).map(record).collect()
}
