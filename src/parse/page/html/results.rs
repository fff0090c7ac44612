//! The lists of links on a page that an engine answered with. One of them may be its results.

use std::collections::BTreeMap;
use std::ops::Range;

use scraper::node::Element;
use url::Url;

use super::attributes::Attributes;
use super::boilerplate::{self, Suspicion};
use super::metadata::Metadata;
use super::outline::Outline;
use super::records::{self, LOOSE_RUNS, Lead};
use crate::base::error::contain_panic;
use crate::parse::page::BlockKind;
use crate::text::clean;
use crate::web::{self, Headers};

/// Before its link, a result's line may have a number or a tag, such as `12.` or `[PDF]`.
const LONGEST_PREFIX: usize = 12;
/// In letters besides the link's. With fewer, a lone result's description is in a wider box.
const DESCRIPTION_LETTERS: usize = 30;
/// These classes differ between the results of one list.
const STATES: [&str; 7] = ["odd", "even", "alt", "first", "last", "active", "selected"];

/// The links at one path in the tree, each with its block.
pub(crate) struct Series {
    /// As in `body > div.hits > dl > dt`.
    pub(crate) path: String,
    pub(crate) are_headings: bool,
    pub(crate) entries: Vec<SearchResult>,
}

#[derive(Clone)]
pub(crate) struct SearchResult {
    pub(crate) url: Url,
    pub(crate) title: String,
    pub(crate) snippet: String,
}

#[derive(Default)]
pub(crate) struct ResultPage {
    pub(crate) title: String,
    /// Its first long paragraph.
    pub(crate) opening: String,
    /// In the page's order.
    pub(crate) series: Vec<Series>,
}

/// None for what is not HTML that can be read.
pub(crate) fn read_results(url: &Url, headers: &Headers, body: &[u8]) -> Option<ResultPage> {
    let read = || {
        let charset = web::encoding_of_html(body, headers.get("content-type"));
        let document = super::parse(&charset.decode_with_bom_removal(body).0).ok()?;
        let (outline, metadata) = (Outline::of(&document), Metadata::of(&document, Some(url), charset));
        let mut leads = Vec::from_iter(leads(&outline));
        leads.sort_by_key(|(_, leads)| leads[0].run);
        let series = leads.into_iter().map(|(path, leads)| Series {
            path,
            are_headings: outline.runs[leads[0].run].kind == BlockKind::Heading,
            entries: (0..leads.len()).filter_map(|place| result(&outline, &metadata, &leads, place)).collect(),
        });
        let opening = outline.runs.iter().find(|run| run.letters > run.linked_letters + 3 * DESCRIPTION_LETTERS);
        Some(ResultPage {
            title: metadata.title_without_site().to_owned(),
            opening: opening.map(|run| run.text.clone()).unwrap_or_default(),
            series: series.collect(),
        })
    };
    headers.media_type().is_none_or(|own| own.contains("html")).then(|| contain_panic(read))??
}

fn step(element: &Element) -> String {
    let is_steady = |name: &&str| {
        name.len() < 40 && !name.contains(char::is_numeric) && !name.split(['-', '_']).any(|own| STATES.contains(&own))
    };
    let class = element.attribute("class").and_then(|names| names.split_ascii_whitespace().find(is_steady));
    match (element.name(), class, element.attribute("id").filter(is_steady)) {
        (tag @ ("body" | "li" | "tr" | "article"), ..) => tag.to_owned(),
        (tag, Some(class), _) => format!("{tag}.{class}"),
        (tag @ ("div" | "table" | "ul" | "ol"), _, Some(id)) => format!("{tag}#{id}"),
        (tag, ..) => tag.to_owned(),
    }
}

/// None in a menu or a footer.
fn path(outline: &Outline, mut region: usize) -> Option<String> {
    let mut steps = Vec::new();
    while region != 0 {
        let element = outline.regions[region].element;
        let is_search = element.name() == "search" || element.attribute("role") == Some("search");
        if boilerplate::suspicion(element) == Some(Suspicion::Certain) && !is_search {
            return None;
        }
        steps.push(step(element));
        region = outline.regions[region].parent;
    }
    steps.reverse();
    Some(steps.join(" > "))
}

/// The links that open a line, by path.
fn leads<'a>(outline: &'a Outline) -> BTreeMap<String, Vec<Lead<'a>>> {
    let mut series = BTreeMap::<String, Vec<Lead>>::new();
    for anchors in outline.anchors.chunk_by(|a, b| a.run == b.run) {
        let Some((place, run)) = anchors[0].run.and_then(|place| Some((place, outline.runs.get(place)?))) else {
            continue;
        };
        // A link around a whole card has its words in the runs that follow.
        let opens = |words: String| {
            !words.is_empty() && (run.letters == 0 || run.text.find(&words).is_some_and(|at| at <= LONGEST_PREFIX))
        };
        let anchor = anchors.iter().find(|own| !own.href.starts_with('#') && opens(clean(&own.text)));
        let Some((anchor, path)) = anchor.and_then(|own| Some((own, path(outline, run.region)?))) else { continue };
        let own = series.entry(path).or_default();
        if own.last().is_none_or(|last| last.anchor.href != anchor.href) {
            own.push(Lead { run: place, anchor });
        }
    }
    series
}

/// With no neighbour to end it, a block is the smallest box that has a description.
fn lone_extent(outline: &Outline, own: usize) -> Range<usize> {
    let (mut region, unlinked) = (outline.runs[own].region, |run: usize| {
        outline.runs[run].letters.saturating_sub(outline.runs[run].linked_letters)
    });
    loop {
        let runs = own..outline.regions[region].runs.end.clamp(own + 1, own + LOOSE_RUNS);
        let parent = outline.regions[region].parent;
        let is_item = matches!(outline.regions[region].element.name(), "li" | "tr" | "dl" | "article");
        if parent == 0 || is_item || runs.clone().any(|run| unlinked(run) >= DESCRIPTION_LETTERS) {
            return runs;
        }
        region = parent;
    }
}

fn result(outline: &Outline, metadata: &Metadata, leads: &[Lead], place: usize) -> Option<SearchResult> {
    let lead = &leads[place];
    let url = metadata.resolve(lead.anchor.href).filter(web::is_http)?;
    let runs = if leads.len() == 1 { lone_extent(outline, lead.run) } else { records::extent(outline, leads, place) };
    let title = records::entry(outline, lead, runs.clone()).title;
    // The description is the longest line, after the title and before the address.
    let address = format!(" {}", lead.anchor.href);
    let lines = runs.filter_map(|run| {
        let line = outline.runs.get(run)?.text.as_str();
        let after = line.split_once(&title).filter(|_| run == lead.run || line == title);
        after.map_or(line, |(_, rest)| rest.trim_start_matches([' ', '-', '–', '—', ':', '|'])).split(&address).next()
    });
    let snippet = lines.max_by_key(|line| line.len()).unwrap_or("").to_owned();
    Some(SearchResult { url, title, snippet })
}
