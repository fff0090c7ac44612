//! Reads HTML: flatten it to an outline, choose the main content, and gather the metadata.

mod attributes;
mod boilerplate;
mod byline;
mod genre;
mod layout;
mod limits;
mod linked_data;
mod main_content;
mod main_text;
mod marks;
mod metadata;
mod non_prose;
mod outline;
mod overflow;
mod pictures;
mod records;
mod results;
mod streaming;
mod strip;
mod summaries;
mod visibility;

use encoding_rs::{Encoding, UTF_8};
use rustc_hash::FxHashSet;
use scraper::Html;
use url::Url;

pub(super) use genre::{Genre, HEADLINE_LETTERS};
pub(crate) use main_text::print_block_features;
pub(crate) use results::{ResultPage, SearchResult, Series, read_results};

use super::{Block, BlockKind, Content, Cues, Link, Listed, Problem, block_key, placeholder, plain};
use crate::base::display::shorten;
use crate::parse::dates;
use crate::text::clean;
use crate::web::tags::has_token;
use genre::is_link;
use main_content::Choice;
use metadata::Metadata;
use outline::{Outline, Run};

const MAX_ANCHOR_CHARS: usize = 300;
/// In letters. With less, a page's text may be elsewhere.
const LITTLE_TEXT: usize = 300;
const MAX_CUE_CHARS: usize = 1_000;

/// Whether the parser would be done with it in good time.
pub(crate) fn is_parsable(source: &str) -> bool {
    limits::check(source).is_ok()
}

/// `tags` gets the places that `engines::of_page` looks at, even if the page is no document.
pub(super) fn read(
    source: &str,
    url: &str,
    charset: &'static Encoding,
    tags: &mut Vec<usize>,
) -> Result<Content, Problem> {
    let (url, has_script) = (Url::parse(url).ok(), source.contains("<script"));
    with_outline(source, tags, |document, outline| {
        let metadata = Metadata::of(document, url.as_ref(), charset);
        let choice = main_content::choose(outline, &metadata);
        let revised = main_text::revise(outline, &choice, &metadata);
        let kept = outline.runs.iter().zip(&choice.kept).filter(|(_, is_kept)| **is_kept);
        let letters = kept.map(|(run, _)| run.letters - run.linked_letters).sum();
        let first_heading = || {
            (0..outline.runs.len())
                .find(|&run| choice.kept[run])
                .filter(|&run| outline.runs[run].kind == BlockKind::Heading)
        };
        let headline = choice.headline.or_else(first_heading);
        let headings = [metadata.full_title.as_str(), headline.map_or("", |run| &outline.runs[run].text)];
        if let Some(problem) = placeholder::of(headings, letters, metadata.has_password_field, has_script) {
            return Err(problem);
        }
        // A page that a script draws may have its article only in its JSON-LD.
        let body = metadata.work.body.clone().filter(|body| letters < LITTLE_TEXT && body.len() > 2 * letters + 100);
        let description = summaries::unseen_description(&outline.runs, &metadata);
        let mut content = Content { has_script, ..content_of(outline, choice, revised, metadata, url.as_ref()) };
        let blocks_of = |text: String| match text.contains("</") {
            true => read_all(&text, "").map(|own| own.blocks),
            false => Ok(plain::read(&text.replace('\n', "\n\n")).blocks),
        };
        if let Some(body) = body {
            (content.blocks, content.genre) = (blocks_of(body)?, Genre::Article);
            (content.layout, content.spares) = (None, Vec::new());
        } else if let Some(description) = description {
            // A template knows a page's blocks by their places in its layout.
            content.blocks.extend(blocks_of(description)?);
            (content.layout, content.spares) = (None, Vec::new());
        }
        Ok(content)
    })?
}

/// For Markdown and documents, which have no boilerplate.
pub(super) fn read_all(source: &str, url: &str) -> Result<Content, Problem> {
    let (document, url) = (parse(source)?, Url::parse(url).ok());
    let outline = Outline::of(&document);
    let headline = outline.runs.iter().take(3).position(|run| outline.regions[run.region].element.name() == "h1");
    let choice = Choice { kept: vec![true; outline.runs.len()], headline, boilerplate: Vec::new() };
    Ok(content_of(&outline, choice, None, Metadata::of(&document, url.as_ref(), UTF_8), url.as_ref()))
}

fn parse(source: &str) -> Result<Html, Problem> {
    parse_noting(source, &mut Vec::new())
}

fn parse_noting(source: &str, tags: &mut Vec<usize>) -> Result<Html, Problem> {
    let source = strip::slim(source, tags);
    let source = overflow::flatten(&source);
    limits::check(&source)?;
    let mut document = Html::parse_document(&source);
    streaming::assemble(&mut document);
    Ok(document)
}

/// A page that a script draws may have its text for those who run none, or hide it until the script has run.
fn with_outline<T>(source: &str, tags: &mut Vec<usize>, read: impl FnOnce(&Html, &Outline) -> T) -> Result<T, Problem> {
    let prose = |outline: &Outline| {
        let is_plea = |run: &&Run| run.letters < LITTLE_TEXT && run.text.to_lowercase().contains("javascript");
        let runs = outline.runs.iter().filter(|run| run.letters >= genre::SENTENCE_LETTERS);
        // Enough to compare, and a long page is not gone through.
        runs.filter(|run| !is_link(run) && !is_plea(run)).map(main_content::prose_of).take(20).sum::<usize>()
    };
    let document = parse_noting(source, tags)?;
    let outline = Outline::of(&document);
    let own = prose(&outline);
    let other = (own < LITTLE_TEXT).then(|| parse(&strip::without_waiting_for_scripts(source)?).ok()).flatten();
    Ok(match other.as_ref().map(|other| (other, Outline::of(other))) {
        Some((other, fuller)) if prose(&fuller) >= 2 * own + LITTLE_TEXT / 2 => read(other, &fuller),
        _ => read(&document, &outline),
    })
}

/// What kind of page it is, and what an article's text is, go by the rules' choice even where that was `revised`.
fn content_of(
    outline: &Outline,
    mut choice: Choice,
    revised: Option<Vec<bool>>,
    mut metadata: Metadata,
    url: Option<&Url>,
) -> Content {
    let declared_date = metadata.published;
    metadata.published = declared_date.or_else(|| byline::date(&outline.runs, choice.headline?));

    let entries = records::entries(outline, &choice);
    let genre = genre::of(&outline.runs, &choice, &entries, &metadata, url);
    let of_rules = outline.runs.iter().zip(&choice.kept).filter(|(run, is_kept)| **is_kept && !run.text.is_empty());
    let shown = Vec::from_iter(of_rules.map(|(run, _)| run));
    let mut trimmings = Vec::from_iter(non_prose::find(&shown).into_iter().map(|place| block_key(&shown[place].text)));
    if let Some(revised) = revised {
        let body = FxHashSet::from_iter(shown.iter().map(|run| run.text.as_str()));
        let added = outline.runs.iter().zip(&revised).filter(|(run, is_kept)| **is_kept && !body.contains(&*run.text));
        trimmings.extend(added.filter(|_| genre == Genre::Article).map(|(run, _)| block_key(&run.text)));
        choice.kept = revised;
    }

    let links = outline.anchors.iter().filter_map(|anchor| {
        let target = metadata.resolve(anchor.href)?;
        let in_content = anchor.run.is_some_and(|run| choice.kept[run]);
        Some(Link::new(target.into(), shorten(&clean(&anchor.text), MAX_ANCHOR_CHARS), in_content))
    });
    let kept = || outline.runs.iter().enumerate().filter(|(index, run)| choice.kept[*index] && !run.text.is_empty());
    let blocks = kept().map(|(index, run)| {
        Block::new(if Some(index) == choice.headline { BlockKind::Title } else { run.kind }, run.text.clone())
    });
    let (layout, spares) = layout::with_spares(outline, &choice);
    Content {
        title: metadata.page_title(choice.headline.map(|index| outline.runs[index].text.as_str())),
        blocks: blocks.collect(),
        links: links.take(super::MAX_LINKS).collect(),
        canonical: metadata.canonical.and_then(|href| metadata.resolve(href)),
        declared_language: metadata.language.map(str::to_owned),
        published: match genre {
            Genre::Article => metadata.published.or_else(|| dates::in_path(url?.path()).map(dates::Date::at)),
            // The date by a listing's heading is its first teaser's.
            _ if genre.has_records() => declared_date,
            _ => metadata.published,
        },
        author: metadata.author().or_else(|| byline::author(&outline.runs, choice.headline?)),
        picture: metadata.picture(),
        genre,
        records: if genre.has_records() { records(entries, &metadata) } else { Vec::new() },
        trimmings,
        cues: cues(outline, &choice.kept, &metadata),
        marks: marks::of(outline, &choice.kept),
        pictures: pictures::find(outline, &choice, &metadata, genre == Genre::Article),
        layout: Some(layout),
        spares,
        directives: metadata.directives,
        ..Content::default()
    }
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
