//! The explorer's pages. Each is plain HTML at a URL of its own, and scripts only add to it.

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;

use super::atlas::Atlas;
use super::frame::Content;
use super::library::Library;
use super::request::{Answer, Asked, Problem};
use super::{news, topics};
use crate::ask::communities::Community;
use crate::ask::lookup::{Edge, Pair};
use crate::ask::selection::Word;
use crate::ask::why::lack_of_edge;
use crate::change::Change;
use crate::change::Point;
use crate::draw::{self, Picture, Plot, Quotes};
use crate::report::{count, number};
use crate::settings::Focus;
use crate::settings::looking::CHANGES_LISTED;
use crate::store::Snapshot;
use crate::text::{PassageReader, printable};

const MEMBERS_LISTED: usize = 300;
const PASSAGES_LISTED: usize = 10;

pub(super) fn routes() -> Router<Arc<Library>> {
    Router::new()
        .route("/", get(home))
        .route("/news", get(async |asked: Asked| asked.respond(news::front_page(&asked).await)))
        .route("/story", get(async |asked: Asked| asked.respond(news::story_page(&asked).await)))
        .route("/news.atom", get(news::feed))
        .route("/topics", get(async |asked: Asked| asked.respond(topics::topics_page(&asked).await)))
        .route("/topic", get(async |asked: Asked| asked.respond(topics::topic_page(&asked).await)))
        .route("/page", get(async |asked: Asked| asked.respond(topics::page_page(&asked).await)))
        .route("/search", get(search))
        .route("/word", get(async |asked: Asked| asked.respond(word(&asked).await)))
        .route("/edge", get(async |asked: Asked| asked.respond(edge(&asked).await)))
        .route("/communities", get(async |asked: Asked| asked.respond(communities(&asked).await)))
        .route("/community", get(async |asked: Asked| asked.respond(community(&asked).await)))
        .route("/timeline", get(async |asked: Asked| asked.respond(timeline(&asked).await)))
        .route("/changes", get(async |asked: Asked| asked.respond(changes(&asked).await)))
        .fallback(async |asked: Asked| asked.respond(Err(Problem::missing("There is no such page."))))
}

async fn home(asked: Asked) -> Response {
    match asked.snapshots.is_empty() {
        true => Redirect::temporary(if asked.library.has_news() { "/news" } else { "/topics" }).into_response(),
        false => asked.respond(overview(&asked).await),
    }
}

async fn picture(asked: &Asked, atlas: &Atlas, focus: Focus) -> Answer<Picture> {
    let snapshot = atlas.snapshot.clone();
    let picture = asked.library.query(async move |job| Ok(Picture::new(draw::sketch(job, &snapshot, &focus).await?)));
    Ok(asked.with_links(picture.await?))
}

async fn overview(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/overview.html")]
    struct Page {
        sizes: String,
        picture: Picture,
    }
    let atlas = asked.atlas().await?;
    let rows = |table: &str| atlas.snapshot.rows.get(table).copied().unwrap_or(0);
    let sizes = format!("{} and {}", count(rows("words"), "word"), count(rows("edges"), "edge"));
    Content::new("Related words", &Page { sizes, picture: picture(asked, &atlas, Focus::default()).await? })
}

/// A word of the graph leads straight to its page.
async fn search(asked: Asked) -> Response {
    #[derive(Template)]
    #[template(path = "explorer/search.html")]
    struct Page<'a> {
        asked: &'a Asked,
        typed: &'a str,
        /// The graph's words within what was typed.
        within: Vec<&'a Word>,
        similar: Vec<&'a Word>,
    }
    let (atlas, typed) = match (asked.atlas().await, asked.given("q").map(|_| asked.text("q"))) {
        (_, None) => return Redirect::to(&asked.page_link("/")).into_response(),
        (Ok(atlas), Some(Ok(typed))) => (atlas, typed),
        (Err(problem), _) | (_, Some(Err(problem))) => return asked.respond(Err(problem)),
    };
    if let Some(id) = atlas.find(typed) {
        return Redirect::to(&asked.word_link(&atlas.words[id].word)).into_response();
    }
    let pieces =
        PassageReader::new(atlas.snapshot.language.as_deref(), &atlas.rules, &atlas.lexicon).cut(typed, |_| true);
    let mut within: Vec<&Word> = pieces.iter().filter_map(|(_, id)| atlas.words.get((*id)? as usize)).collect();
    within.dedup_by_key(|own| &own.word);
    asked.respond(Content::new(typed, &Page { asked: &asked, typed, within, similar: atlas.search(typed, 40) }))
}

async fn word(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/word.html")]
    struct Page<'a> {
        asked: &'a Asked,
        word: &'a Word,
        community: Option<&'a Community>,
        neighbours: Vec<(&'a Word, f64)>,
        picture: Picture,
    }
    let atlas = asked.atlas().await?;
    let id = asked.word(&atlas, "word")?;
    let (word, neighbours) = (&atlas.words[id], atlas.neighbours(id).collect());
    let picture = picture(asked, &atlas, Focus { around: Some(word.word.clone()), ..Focus::default() }).await?;
    Content::new(&word.word, &Page { asked, word, community: atlas.community(word.community), neighbours, picture })
}

async fn edge(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/edge.html")]
    struct Page<'a> {
        asked: &'a Asked,
        edge: &'a Edge,
        lack: String,
        documents: u64,
        counts: Vec<(&'static str, String)>,
        quotes: Quotes,
        more: Option<String>,
    }
    let atlas = asked.atlas().await?;
    let (edge, evidence) = asked.evidence(&atlas, PASSAGES_LISTED).await?;
    let counts = [
        ("Passages", edge.passage_count),
        ("Pages with both as keywords", edge.page_count),
        ("Links between their pages", edge.link_count),
    ];
    let counts = counts.into_iter().filter_map(|(name, amount)| Some((name, number(amount?)))).collect();
    let more = (evidence.quotes.len() == PASSAGES_LISTED)
        .then(|| asked.link("/edge", &[("a", &edge.source), ("b", &edge.target), ("n", "100")]));
    let (lack, documents) = (lack_of_edge(atlas.snapshot.pruning), evidence.documents);
    let page = Page { asked, edge: &edge, lack, documents, counts, quotes: evidence.into(), more };
    Content::new(&format!("{} and {}", edge.source, edge.target), &page)
}

async fn communities(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/communities.html")]
    struct Page<'a> {
        asked: &'a Asked,
        communities: &'a [Community],
    }
    Content::new("Communities", &Page { asked, communities: &asked.atlas().await?.communities })
}

async fn community(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/community.html")]
    struct Page<'a> {
        asked: &'a Asked,
        community: &'a Community,
        members: Vec<&'a Word>,
        picture: Picture,
    }
    let atlas = asked.atlas().await?;
    let community = asked.community(&atlas)?;
    let picture =
        picture(asked, &atlas, Focus { community: Some(community.community.to_string()), ..Focus::default() }).await?;
    let members = atlas.members(community.community).take(MEMBERS_LISTED).collect();
    Content::new(&community.label, &Page { asked, community, members, picture })
}

async fn timeline(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/timeline.html")]
    struct Page<'a> {
        asked: &'a Asked,
        pair: &'a Pair,
        points: &'a [Point],
        plot: &'a Plot,
    }
    let (pair, points) = asked.timeline().await?;
    let plot = Plot::new(&pair, &points);
    Content::new(&plot.title, &Page { asked, pair: &pair, points: &points, plot: &plot })
}

/// Comparing takes a while, so it waits until `old` is chosen.
async fn changes(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/changes.html")]
    struct Page<'a> {
        asked: &'a Asked,
        ends: [&'a str; 2],
        changes: &'a [Change],
        picture: Option<Picture>,
    }
    if asked.given("old").is_none() {
        let series = asked.series()?.snapshots;
        let place =
            series.iter().position(|own| Some(own.label()) == asked.given("snapshot")).unwrap_or(series.len() - 1);
        let ends = [place.max(1) - 1, place.max(1)].map(|place| series[place].label());
        return Content::new("Changes", &Page { asked, ends, changes: &[], picture: None });
    }
    let (snapshots, comparison) = asked.comparison().await?;
    let (own, found) = (snapshots.clone(), Arc::clone(&comparison));
    let picture = asked.library.query(async move |job| {
        let focus = Focus { around: found.around.clone(), ..Focus::default() };
        Ok(Picture::new(draw::sketch_changes(job, own.each_ref(), &found, &focus).await?))
    });
    let (mut picture, ends) = (picture.await?, snapshots.each_ref().map(Snapshot::label));
    for dot in &mut picture.dots {
        dot.link = Some(asked.link("/changes", &[("old", ends[0]), ("new", ends[1]), ("around", &dot.word)]));
    }
    for line in &mut picture.lines {
        line.link = Some(evidence_link(asked, &line.pair[0], &line.pair[1], ends[usize::from(!line.is_past)]));
    }
    let changes = &comparison.changes[..comparison.changes.len().min(2 * CHANGES_LISTED)];
    Content::new("Changes", &Page { asked, ends, changes, picture: Some(picture) })
}

fn evidence_link(asked: &Asked, a: &str, b: &str, snapshot: &str) -> String {
    asked.link("/edge", &[("a", a), ("b", b), ("snapshot", snapshot)])
}

/// For templates, which pass references.
fn amount(value: &u64, noun: &str) -> String {
    count(*value, noun)
}

fn score(value: &f64) -> String {
    if value.fract() == 0.0 { number(*value as u64) } else { format!("{value:.2}") }
}
