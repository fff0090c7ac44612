//! The explorer's pages. Each is plain HTML at a URL of its own, and scripts only add to it.

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;

use super::request::{Asked, Problem};
use super::state::ServerState;
use super::{change, corpus, graph, news, topics};
use crate::query::corpus::Kind;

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
        .route("/search", get(graph::search))
        .route("/word", get(async |asked: Asked| asked.respond(graph::word(&asked).await)))
        .route("/edge", get(async |asked: Asked| asked.respond(graph::edge(&asked).await)))
        .route("/communities", get(async |asked: Asked| asked.respond(graph::communities(&asked).await)))
        .route("/community", get(async |asked: Asked| asked.respond(graph::community(&asked).await)))
        .route(
            "/timeline",
            get(async |asked: Asked| asked.respond_with(change::timeline(&asked).await, || change::pair_form(&asked))),
        )
        .route(
            "/changes",
            get(async |asked: Asked| {
                asked.respond_with(change::changes(&asked).await, || change::compare_form(&asked))
            }),
        )
        .fallback(async |asked: Asked| asked.respond(Err(Problem::missing("There is no such page."))))
}

async fn home(asked: Asked) -> Response {
    match (asked.snapshots.is_empty(), asked.state.has_news(), asked.state.has_topics()) {
        (false, ..) => asked.respond(graph::overview(&asked).await),
        (_, true, _) => Redirect::temporary("/news").into_response(),
        (.., true) => Redirect::temporary("/topics").into_response(),
        _ => Redirect::temporary("/frequency").into_response(),
    }
}
