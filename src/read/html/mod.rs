//! Reads HTML: flatten it to an outline, choose the main content, and gather the metadata.

mod furniture;
mod main_content;
mod metadata;
mod outline;

use std::collections::HashSet;

use scraper::Html;
use url::Url;

use super::{Block, BlockKind, Content, Directives, Leads, Link, Problem};
use crate::text::{clean, shorten};
use metadata::Metadata;
use outline::Outline;

/// The parser's time grows with the square of the depth; at this one it takes about a second.
const MAX_OPEN_TAGS: usize = 15_000;
const MAX_ANCHOR_CHARS: usize = 300;

pub(super) fn read(source: &str, url: &str) -> Result<Content, Problem> {
    let document = parse(source)?;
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
    let links = links.collect();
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
        published: metadata.published,
        directives: metadata.directives,
        keywords: None,
    })
}

pub(super) fn leads(source: &str, url: &Url, from_headers: Directives) -> Leads {
    let Ok(document) = parse(source) else { return Leads::default() };
    let metadata = Metadata::of(&document, Some(url));
    let mut seen = HashSet::new();
    let may_follow = !(from_headers.nofollow || metadata.directives.nofollow);
    let links = document.tree.values().filter(|_| may_follow).filter_map(|node| {
        let element = node.as_element()?;
        let target = match element.name() {
            "a" | "area" if !has_token(element.attr("rel"), "nofollow") => element.attr("href")?,
            "frame" => element.attr("src")?,
            _ => return None,
        };
        metadata.resolve(target).filter(|link| link != url && seen.insert(link.clone()))
    });
    let refresh = metadata.refresh.and_then(|target| metadata.resolve(target)).filter(|target| target != url);
    Leads { links: links.collect(), refresh }
}

fn parse(source: &str) -> Result<Html, Problem> {
    if open_tags(source) > MAX_OPEN_TAGS { Err(Problem::TooDeep) } else { Ok(Html::parse_document(source)) }
}

/// Estimates the deepest nesting, leaving out the tags that need no end tag.
fn open_tags(source: &str) -> usize {
    const SELF_CLOSING: [&str; 21] = [
        "a", "area", "br", "col", "dd", "dt", "hr", "img", "input", "li", "link", "meta", "option", "p", "param",
        "path", "source", "td", "th", "tr", "wbr",
    ];
    let (mut depth, mut deepest) = (0_usize, 0);
    for tag in source.split('<').skip(1) {
        let (closes, tag) = tag.strip_prefix('/').map_or((false, tag), |tag| (true, tag));
        let name = &tag[..tag.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(tag.len())];
        if name.starts_with(char::is_alphabetic) && !SELF_CLOSING.iter().any(|own| own.eq_ignore_ascii_case(name)) {
            depth = if closes { depth.saturating_sub(1) } else { depth + 1 };
            deepest = deepest.max(depth);
        }
    }
    deepest
}

fn has_token(list: Option<&str>, token: &str) -> bool {
    list.is_some_and(|list| list.split([' ', ',', '\t', '\n']).any(|own| own.eq_ignore_ascii_case(token)))
}
