//! The pages of one snapshot: its overview, words, edges and communities.

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};

use super::format::{amount, score};
use super::frame::Content;
use super::message::Message;
use super::neighbour_index::NeighbourIndex;
use super::paging::{MOST_LISTED, Pager};
use super::queries::{MOST_PASSAGES, Quoted};
use super::request::{Answer, Asked};
use super::senses::{self, Sense};
use crate::base::display::printable;
use crate::base::report::{count, number};
use crate::query::communities::Community;
use crate::query::lookup::Edge;
use crate::query::selection::{Focus, Word};
use crate::query::why::lack_of_edge;
use crate::render::draw::{self, Picture, Quotes};
use crate::text::PassageReader;

const COMMUNITIES_LISTED: usize = 60;
const MEMBERS_LISTED: usize = 300;
const MATCHES_LISTED: usize = 100;
const LONGER_WORDS_LISTED: usize = 5;
/// Few enough that the next sense is in sight.
const LISTED_PER_SENSE: usize = 15;
const PASSAGES_LISTED: usize = 10;

async fn picture(asked: &Asked, index: &NeighbourIndex, focus: Focus) -> Answer<Picture> {
    let snapshot = index.snapshot.clone();
    let picture = asked.state.query(async move |job| Ok(Picture::new(draw::sketch(job, &snapshot, &focus).await?)));
    Ok(asked.with_links(picture.await?))
}

pub(super) async fn overview(asked: &Asked) -> Answer<Content> {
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

/// A word of the graph leads straight to its page, unless `all` that are like it are asked for.
pub(super) async fn search(asked: Asked) -> Response {
    let Some(typed) = asked.given("q") else { return Redirect::to(&asked.page_link("/")).into_response() };
    if !asked.is_on("all")
        && let Ok(index) = asked.index().await
        && let Some(id) = index.find(typed)
    {
        return Redirect::to(&asked.word_link(&index.words[id].word)).into_response();
    }
    asked.respond(matches(&asked).await)
}

async fn matches(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/search.html")]
    struct Page<'a> {
        asked: &'a Asked,
        typed: &'a str,
        is_word: bool,
        /// The graph's words within what was typed.
        within: &'a [&'a Word],
        words: &'a [&'a Word],
        pager: Pager,
    }
    let (index, typed, paging) = (asked.index().await?, asked.text("q")?, asked.paging(MATCHES_LISTED, MOST_LISTED)?);
    let pieces = PassageReader::new(&index.speller.rules, &index.lexicon).cut(typed, |_| true);
    let mut within: Vec<&Word> = pieces.iter().filter_map(|(_, id)| index.words.get((*id)? as usize)).collect();
    within.dedup_by_key(|own| &own.word);
    let mut all = index.search(typed, usize::MAX);
    all.retain(|own| within.iter().all(|other| other.word != own.word));
    let all = [within.clone(), all].concat();
    let (words, pager) = (&all[paging.of(all.len())], asked.pager(paging, all.len(), "words"));
    Content::new(typed, &Page { asked, typed, is_word: index.find(typed).is_some(), within: &within, words, pager })
}

pub(super) async fn word(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/word.html")]
    struct Page<'a> {
        asked: &'a Asked,
        word: &'a Word,
        community: Option<&'a Community>,
        longer: Vec<&'a Word>,
        has_more: bool,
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
    let (community, mut others) = (index.community(word.community), index.beginning_with(id));
    let (longer, has_more) = (others.by_ref().take(LONGER_WORDS_LISTED).collect(), others.next().is_some());
    Content::new(&word.word, &Page { asked, word, community, longer, has_more, senses, picture })
}

pub(super) async fn edge(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/edge.html")]
    struct Page<'a> {
        asked: &'a Asked,
        edge: &'a Edge,
        lack: Message,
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
    let lack = asked.message(&format!("They have no edge: {}.", lack_of_edge(index.snapshot.pruning)));
    let documents = evidence.documents;
    let page = Page { asked, edge: &edge, lack, documents, counts, quotes: evidence.into(), pager };
    Content::new(&format!("{} and {}", edge.source, edge.target), &page)
}

pub(super) async fn communities(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/communities.html")]
    struct Page<'a> {
        asked: &'a Asked,
        communities: &'a [Community],
        total: usize,
        pager: Pager,
    }
    let (index, paging) = (asked.index().await?, asked.paging(COMMUNITIES_LISTED, MOST_LISTED)?);
    let total = index.communities.len();
    let (communities, pager) = (&index.communities[paging.of(total)], asked.pager(paging, total, "communities"));
    Content::new("Communities", &Page { asked, communities, total, pager })
}

pub(super) async fn community(asked: &Asked) -> Answer<Content> {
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
