//! The explorer and its JSON API. It listens on loopback, and changes nothing.

mod api;
mod change;
mod chronology;
mod corpus;
mod corpus_table;
mod expand;
mod format;
mod frame;
mod graph;
mod guard;
mod links;
mod message;
mod neighbour_index;
mod news;
mod pages;
mod paging;
mod queries;
mod recent;
mod request;
mod runner;
mod search;
mod searchers;
mod senses;
mod state;
mod topics;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::from_fn;
use axum::routing::get;
use axum::serve::ListenerExt;

use crate::base::{interrupt, report};
use crate::engine::Engine;
use crate::models::SentenceModel;
use crate::render::draw;
use state::ServerState;

const STYLE: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

/// Each with its path and its type.
fn assets() -> [(&'static str, &'static str, &'static str); 5] {
    [
        ("/assets/style.css", STYLE, draw::STYLE),
        ("/assets/explorer.css", STYLE, include_str!("../../../assets/explorer.css")),
        ("/assets/drawing.js", SCRIPT, draw::SCRIPT.as_str()),
        ("/assets/search.js", SCRIPT, include_str!("../../../assets/search.js")),
        ("/assets/explorer.js", SCRIPT, include_str!("../../../assets/explorer.js")),
    ]
}

pub(crate) async fn run(
    job: &Engine,
    snapshot: Option<String>,
    model: Option<Arc<SentenceModel>>,
    port: u16,
) -> Result<()> {
    rayon::spawn(crate::text::prepare_segmenter);
    let state = Arc::new(ServerState::open(job, snapshot, model).await?);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port} (choose another with --port, or any with --port 0)"))?;
    listener.set_nonblocking(true)?;
    let (address, interrupted) = (listener.local_addr()?, interrupt::on_signal_saying("Stopping.")?);
    state.preload().await?;

    let mut routes =
        Router::new().merge(pages::routes()).route("/documents", get(search::as_html)).nest("/api", api::routes());
    for (path, kind, text) in assets() {
        routes = routes.route(path, get(async move || ([(CONTENT_TYPE, kind)], text)));
    }
    let routes = routes.layer(from_fn(guard::check)).with_state(state);
    // Queries keep their threads busy for long, so answers from memory get threads of their own.
    let threads = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
    let server = threads.spawn(async move {
        let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
        axum::serve(listener, routes).await
    });
    report::say(format!("Exploring {} at http://{address}/ until Ctrl-C", job.store().location()));
    let ended = interrupted.run_until_cancelled(server).await;
    // Detaching threads as they exit may crash, as `cli::run` says.
    tokio::task::spawn_blocking(|| threads.shutdown_timeout(std::time::Duration::from_millis(200))).await?;
    Ok(ended.transpose()?.transpose().map(drop)?)
}
