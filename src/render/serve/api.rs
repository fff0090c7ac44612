//! The routes under `/api`. `docs/api.md` describes each.

use std::sync::Arc;

use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::Serialize;
use serde_json::{Value, json};

use super::queries::{MOST_PASSAGES, Quoted};
use super::request::{Answer, Asked, Problem};
use super::state::{MOST_CHANGES, ServerState};
use super::{corpus, expand};
use crate::query::change::settings::CHANGES_LISTED;
use crate::query::corpus::Kind;
use crate::query::selection::Word;
use crate::store::manifest::Snapshot;
use crate::tables::RELATED_PER_WORD;

const MOST_NEIGHBOURS: usize = RELATED_PER_WORD as usize;

pub(super) fn routes() -> Router<Arc<ServerState>> {
    let routes = [
        ("/snapshots", get(snapshots)),
        ("/words", get(words)),
        ("/neighbours", get(neighbours)),
        ("/neighbors", get(neighbours)),
        ("/evidence", get(evidence)),
        ("/communities", get(communities)),
        ("/community", get(community)),
        ("/search", get(super::search::as_json)),
        ("/expand", get(expand::as_json)),
        ("/timeline", get(timeline)),
        ("/diff", get(diff)),
        ("/frequency", get(async |asked: Asked| corpus::as_json(asked, Kind::Frequency).await)),
        ("/concordance", get(async |asked: Asked| corpus::as_json(asked, Kind::Concordance).await)),
        ("/collocates", get(async |asked: Asked| corpus::as_json(asked, Kind::Collocates).await)),
        ("/keyness", get(async |asked: Asked| corpus::as_json(asked, Kind::Keyness).await)),
        ("/stories", get(super::news::stories_as_json)),
        ("/topics", get(super::topics::topics_as_json)),
        ("/topic", get(super::topics::topic_as_json)),
        ("/page", get(super::topics::page_as_json)),
        ("/articles", get(super::news::hits_as_json)),
        ("/story", get(super::news::story_as_json)),
    ];
    let problem =
        format!("there is no such route. Under /api are {}", routes.each_ref().map(|route| route.0).join(" "));
    let router = Router::new().fallback(async move || Problem::missing(problem));
    routes.into_iter().fold(router, |router, (path, handler)| router.route(path, handler))
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "error": self.message }))).into_response()
    }
}

async fn snapshots(asked: Asked) -> Json<Value> {
    let usual = asked.snapshot(None).ok().map(|snapshot| &snapshot.id);
    let row = |own: &Snapshot| {
        json!({
            "id": own.id, "name": own.name, "is_default": Some(&own.id) == usual, "created": own.created,
            "where": own.filter, "as_of": own.as_of, "period": own.period, "documents": own.documents,
            "words": own.rows.get("words"), "edges": own.rows.get("edges"),
        })
    };
    Json(json!({ "snapshots": asked.snapshots.iter().map(row).collect::<Vec<_>>() }))
}

async fn words(asked: Asked) -> Answer<Json<Value>> {
    let (index, typed) = (asked.index().await?, asked.given("q").map_or(Ok(""), |_| asked.text("q"))?);
    Ok(Json(json!({ "snapshot": index.snapshot.id, "words": index.search(typed, asked.limit(10, 100)?) })))
}

async fn neighbours(asked: Asked) -> Answer<Response> {
    #[derive(Serialize)]
    struct Neighbour<'a> {
        #[serde(flatten)]
        word: &'a Word,
        rank: usize,
        score: f64,
    }
    #[derive(Serialize)]
    struct Neighbours<'a> {
        snapshot: &'a str,
        #[serde(flatten)]
        word: &'a Word,
        neighbours: Vec<Neighbour<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        senses: Option<Value>,
    }
    let index = asked.index().await?;
    let (id, limit) = (asked.word(&index, "word")?, asked.limit(10, MOST_NEIGHBOURS)?);
    let senses = super::senses::as_json(&asked, &index, id, limit).await?;
    let neighbours = index.neighbours(id).zip(1..=limit).map(|((word, score), rank)| Neighbour { word, rank, score });
    let (snapshot, word) = (&index.snapshot.id, &index.words[id]);
    Ok(Json(Neighbours { snapshot, word, neighbours: neighbours.collect(), senses }).into_response())
}

async fn evidence(asked: Asked) -> Answer<Json<Value>> {
    let index = asked.index().await?;
    let (edge, evidence) = asked.evidence(&index, Quoted::Best(asked.limit(5, MOST_PASSAGES)?)).await?;
    Ok(Json(json!({
        "snapshot": index.snapshot.id, "is_edge": edge.is_edge, "edge": edge,
        "pages": evidence.documents, "passages": evidence.quotes,
    })))
}

async fn communities(asked: Asked) -> Answer<Json<Value>> {
    let index = asked.index().await?;
    Ok(Json(json!({ "snapshot": index.snapshot.id, "communities": index.communities })))
}

async fn community(asked: Asked) -> Answer<Json<Value>> {
    let index = asked.index().await?;
    let community = asked.community(&index)?;
    let words: Vec<&Word> = index.members(community.community).collect();
    let words = &words[asked.paging(100, 1_000_000)?.of(words.len())];
    Ok(Json(json!({ "snapshot": index.snapshot.id, "community": community, "words": words })))
}

async fn timeline(asked: Asked) -> Answer<Json<Value>> {
    let ([source, target], points) = asked.timeline().await?;
    Ok(Json(json!({ "source": source, "target": target, "points": points })))
}

async fn diff(asked: Asked) -> Answer<Json<Value>> {
    let limit = asked.limit(CHANGES_LISTED, MOST_CHANGES)?;
    let ([old, new], comparison) = asked.comparison().await?;
    Ok(Json(json!({
        "old": old.id, "new": new.id, "threshold": comparison.threshold, "totals": comparison.totals,
        "changes": comparison.changes[..limit.min(comparison.changes.len())],
    })))
}
