//! A real HTTP server on loopback, which notes every request.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::extract::State;
use axum::http::{HeaderMap, Response, Uri};

#[derive(Clone)]
pub(crate) struct Answer {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
    wait: Duration,
}

impl Answer {
    pub(crate) fn status(status: u16) -> Self {
        Self { status, headers: Vec::new(), body: Vec::new(), wait: Duration::ZERO }
    }

    pub(crate) fn of(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..Self::status(200) }.with("content-type", content_type)
    }

    pub(crate) fn html(body: impl Into<Vec<u8>>) -> Self {
        Self::of("text/html", body)
    }

    pub(crate) fn redirect(target: &str) -> Self {
        Self::status(301).with("location", target)
    }

    pub(crate) fn with(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    pub(crate) fn after(self, wait: Duration) -> Self {
        Self { wait, ..self }
    }
}

/// A page of one paragraph, which ends with these links.
pub(crate) fn page(text: &str, links: &[&str]) -> Answer {
    let links: String = links.iter().map(|link| format!(" <a href=\"{link}\">→</a>")).collect();
    Answer::html(format!("<!doctype html><meta charset=utf-8><html lang=en><p>{text}{links}</p>"))
}

#[derive(Clone)]
pub(crate) struct Request {
    pub(crate) path: String,
    pub(crate) headers: HeaderMap,
    pub(crate) arrived: Instant,
}

#[derive(Default)]
struct Shared {
    answers: HashMap<String, Answer>,
    requests: Vec<Request>,
}

pub(crate) struct Site {
    origin: String,
    shared: Arc<Mutex<Shared>>,
    _runtime: tokio::runtime::Runtime,
}

impl Site {
    pub(crate) fn new<'a>(answers: impl IntoIterator<Item = (&'a str, Answer)>) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let shared = Arc::<Mutex<Shared>>::default();
        let router = axum::Router::new().fallback(answer).with_state(Arc::clone(&shared));
        runtime.spawn(axum::serve(listener, router).into_future());
        let site = Self { origin, shared, _runtime: runtime };
        answers.into_iter().for_each(|(path, answer)| site.set(path, answer));
        site
    }

    pub(crate) fn set(&self, path: &str, answer: Answer) {
        self.shared.lock().unwrap().answers.insert(path.to_owned(), answer);
    }

    pub(crate) fn url(&self, path: &str) -> String {
        format!("{}{path}", self.origin)
    }

    /// The same server under another host name.
    pub(crate) fn url_at_localhost(&self, path: &str) -> String {
        self.url(path).replace("127.0.0.1", "localhost")
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.shared.lock().unwrap().requests.clone()
    }

    /// What was asked for, in order, robots.txt aside.
    pub(crate) fn paths(&self) -> Vec<String> {
        self.requests().into_iter().map(|request| request.path).filter(|path| path != "/robots.txt").collect()
    }

    /// Rows without this site's origin, whose port differs from run to run.
    pub(crate) fn relative(&self, rows: Vec<String>) -> Vec<String> {
        rows.iter().map(|row| row.replace(&self.origin, "")).collect()
    }
}

async fn answer(State(shared): State<Arc<Mutex<Shared>>>, uri: Uri, headers: HeaderMap) -> Response<axum::body::Body> {
    let path = uri.path_and_query().unwrap().to_string();
    let answer = {
        let mut shared = shared.lock().unwrap();
        shared.requests.push(Request { path: path.clone(), headers, arrived: Instant::now() });
        shared.answers.get(&path).cloned().unwrap_or_else(|| Answer::status(404))
    };
    if !answer.wait.is_zero() {
        tokio::time::sleep(answer.wait).await;
    }
    let response = Response::builder().status(answer.status);
    let response = answer.headers.iter().fold(response, |response, (name, value)| response.header(*name, value));
    response.body(answer.body.into()).unwrap()
}
