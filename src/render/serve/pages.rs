//! The explorer's pages. Each is plain HTML at a URL of its own, and scripts only add to it.

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;

use super::frame::Content;
use super::neighbour_index::NeighbourIndex;
use super::paging::Pager;
use super::queries::{MOST_PASSAGES, Quoted};
use super::request::{Answer, Asked, Problem};
use super::senses::{self, Sense};
use super::state::ServerState;
use super::{corpus, news, topics};
use crate::base::display::printable;
use crate::base::report::{count, number};
use crate::query::change::settings::CHANGES_LISTED;
use crate::query::change::{Change, Comparison, Point};
use crate::query::communities::Community;
use crate::query::corpus::Kind;
use crate::query::lookup::{Edge, Pair};
use crate::query::selection::{Focus, Word};
use crate::query::why::lack_of_edge;
use crate::render::draw::{self, Picture, Plot, Quotes};
use crate::store::manifest::Snapshot;
use crate::text::PassageReader;

const MEMBERS_LISTED: usize = 300;
/// Few enough that the next sense is in sight.
const LISTED_PER_SENSE: usize = 15;
const PASSAGES_LISTED: usize = 10;
const MOST_LISTED: usize = 10_000;

pub(super) fn routes() -> Router<Arc<ServerState>> {
    let with_question = |routes: Router<_>, kind: Kind| {
        let page = async move |asked: Asked| {
            asked.respond_with(corpus::page(&asked, kind).await, || corpus::Form { asked: &asked, kind }.render().ok())
        };
        routes.route(&format!("/{}", kind.name()), get(page))
    };
    Kind::ALL
        .into_iter()
        .fold(Router::new(), with_question)
        .route("/", get(home))
        .route(
            "/news",
            get(async |asked: Asked| asked.respond_with(news::front_page(&asked).await, || news::form(&asked))),
        )
        .route("/story", get(async |asked: Asked| asked.respond(news::story_page(&asked).await)))
        .route("/news.atom", get(news::feed))
        .route("/topics", get(async |asked: Asked| asked.respond(topics::topics_page(&asked).await)))
        .route("/topic", get(async |asked: Asked| asked.respond(topics::topic_page(&asked).await)))
        .route(
            "/page",
            get(async |asked: Asked| asked.respond_with(topics::page_page(&asked).await, || topics::form(&asked))),
        )
        .route("/search", get(search))
        .route("/word", get(async |asked: Asked| asked.respond(word(&asked).await)))
        .route("/edge", get(async |asked: Asked| asked.respond(edge(&asked).await)))
        .route("/communities", get(async |asked: Asked| asked.respond(communities(&asked).await)))
        .route("/community", get(async |asked: Asked| asked.respond(community(&asked).await)))
        .route("/timeline", get(async |asked: Asked| asked.respond(timeline(&asked).await)))
        .route("/changes", get(async |asked: Asked| asked.respond_with(changes(&asked).await, || compare_form(&asked))))
        .fallback(async |asked: Asked| asked.respond(Err(Problem::missing("There is no such page."))))
}

async fn home(asked: Asked) -> Response {
    match (asked.snapshots.is_empty(), asked.state.has_news(), asked.state.has_topics()) {
        (false, ..) => asked.respond(overview(&asked).await),
        (_, true, _) => Redirect::temporary("/news").into_response(),
        (.., true) => Redirect::temporary("/topics").into_response(),
        _ => Redirect::temporary("/frequency").into_response(),
    }
}

async fn picture(asked: &Asked, index: &NeighbourIndex, focus: Focus) -> Answer<Picture> {
    let snapshot = index.snapshot.clone();
    let picture = asked.state.query(async move |job| Ok(Picture::new(draw::sketch(job, &snapshot, &focus).await?)));
    Ok(asked.with_links(picture.await?))
}

async fn overview(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/overview.html")]
    struct Page {
        sizes: String,
        picture: Picture,
    }
    let index = asked.index().await?;
    let rows = |table: &str| index.snapshot.rows.get(table).copied().unwrap_or(0);
    let sizes = format!("{} and {}", count(rows("words"), "word"), count(rows("edges"), "edge"));
    Content::new("Related words", &Page { sizes, picture: picture(asked, &index, Focus::default()).await? })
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
    let (index, typed) = match (asked.index().await, asked.given("q").map(|_| asked.text("q"))) {
        (_, None) => return Redirect::to(&asked.page_link("/")).into_response(),
        (Ok(index), Some(Ok(typed))) => (index, typed),
        (Err(problem), _) | (_, Some(Err(problem))) => return asked.respond(Err(problem)),
    };
    if let Some(id) = index.find(typed) {
        return Redirect::to(&asked.word_link(&index.words[id].word)).into_response();
    }
    let pieces = PassageReader::new(&index.speller.rules, &index.lexicon).cut(typed, |_| true);
    let mut within: Vec<&Word> = pieces.iter().filter_map(|(_, id)| index.words.get((*id)? as usize)).collect();
    within.dedup_by_key(|own| &own.word);
    asked.respond(Content::new(typed, &Page { asked: &asked, typed, within, similar: index.search(typed, 40) }))
}

async fn word(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/word.html")]
    struct Page<'a> {
        asked: &'a Asked,
        word: &'a Word,
        community: Option<&'a Community>,
        senses: Vec<Sense<'a>>,
        picture: Picture,
    }
    let index = asked.index().await?;
    let id = asked.word(&index, "word")?;
    let word = &index.words[id];
    let senses = match senses::of_word(asked, &index, id).await? {
        Some(senses) if senses.len() > 1 => {
            senses.into_iter().map(|sense| sense.into_iter().take(LISTED_PER_SENSE).collect()).collect()
        }
        _ => vec![index.neighbours(id).collect()],
    };
    let picture = picture(asked, &index, Focus { around: Some(word.word.clone()), ..Focus::default() }).await?;
    Content::new(&word.word, &Page { asked, word, community: index.community(word.community), senses, picture })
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
        pager: Pager,
    }
    let index = asked.index().await?;
    let paging = asked.paging(PASSAGES_LISTED, MOST_PASSAGES)?;
    let (edge, evidence) = asked.evidence(&index, Quoted::Page(paging)).await?;
    let counts = [
        ("Passages", edge.passage_count),
        ("Pages with both as keywords", edge.page_count),
        ("Links between their pages", edge.link_count),
    ];
    let counts = counts.into_iter().filter_map(|(name, amount)| Some((name, number(amount?)))).collect();
    let pager = asked.pager(paging, evidence.documents as usize, "pages");
    let (lack, documents) = (lack_of_edge(index.snapshot.pruning), evidence.documents);
    let page = Page { asked, edge: &edge, lack, documents, counts, quotes: evidence.into(), pager };
    Content::new(&format!("{} and {}", edge.source, edge.target), &page)
}

async fn communities(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/communities.html")]
    struct Page<'a> {
        asked: &'a Asked,
        communities: &'a [Community],
    }
    Content::new("Communities", &Page { asked, communities: &asked.index().await?.communities })
}

async fn community(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/community.html")]
    struct Page<'a> {
        asked: &'a Asked,
        community: &'a Community,
        members: &'a [&'a Word],
        pager: Pager,
        picture: Picture,
    }
    let index = asked.index().await?;
    let community = asked.community(&index)?;
    let picture =
        picture(asked, &index, Focus { community: Some(community.community.to_string()), ..Focus::default() }).await?;
    let (all, paging) =
        (Vec::from_iter(index.members(community.community)), asked.paging(MEMBERS_LISTED, MOST_LISTED)?);
    let (members, pager) = (&all[paging.of(all.len())], asked.pager(paging, all.len(), "words"));
    Content::new(&community.label, &Page { asked, community, members, pager, picture })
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

#[derive(Template)]
#[template(path = "explorer/compare_form.html")]
struct CompareForm<'a> {
    asked: &'a Asked,
    ends: [&'a str; 2],
}

fn compare_form(asked: &Asked) -> Option<String> {
    let ends = ["old", "new"].map(|name| asked.snapshot(asked.given(name)).map_or("", Snapshot::label));
    CompareForm { asked, ends }.render().ok().filter(|_| asked.snapshots.len() > 1)
}

/// Comparing takes a while, so it waits until `old` is chosen.
async fn changes(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/changes.html")]
    struct Page<'a> {
        asked: &'a Asked,
        ends: [&'a str; 2],
        found: Option<(&'a Comparison, Picture, Pager)>,
        changes: &'a [&'a Change],
    }
    if asked.given("old").is_none() {
        let series = asked.series()?.snapshots;
        let place =
            series.iter().position(|own| Some(own.label()) == asked.given("snapshot")).unwrap_or(series.len() - 1);
        let ends = [place.max(1) - 1, place.max(1)].map(|place| series[place].label());
        return Content::new("Changes", &Page { asked, ends, found: None, changes: &[] });
    }
    let paging = asked.paging(2 * CHANGES_LISTED, MOST_LISTED)?;
    let (snapshots, comparison) = asked.comparison().await?;
    let (own, found) = (snapshots.clone(), Arc::clone(&comparison));
    let picture = asked.state.query(async move |job| {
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
    let all = Vec::from_iter(comparison.changes.iter().chain(&comparison.others));
    let found = Some((&*comparison, picture, asked.pager(paging, all.len(), "changes")));
    Content::new("Changes", &Page { asked, ends, found, changes: &all[paging.of(all.len())] })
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
