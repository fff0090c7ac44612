//! A real HTTP server on loopback, which notes every request.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, Response, Uri};
use futures::StreamExt;

#[derive(Clone)]
enum Delivery {
    Whole,
    /// The connection is closed after the body, which was to be longer.
    Cut,
    /// The body comes again and again, with this pause.
    Endless(Duration),
}

#[derive(Clone)]
pub(crate) struct Answer {
    status: u16,
    headers: Vec<(&'static str, Vec<u8>)>,
    body: Vec<u8>,
    wait: Duration,
    delivery: Delivery,
}

impl Answer {
    pub(crate) fn status(status: u16) -> Self {
        Self { status, headers: Vec::new(), body: Vec::new(), wait: Duration::ZERO, delivery: Delivery::Whole }
    }

    pub(crate) fn of(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..Self::status(200) }.with("content-type", content_type)
    }

    pub(crate) fn html(body: impl Into<Vec<u8>>) -> Self {
        Self::of("text/html", body)
    }

    pub(crate) fn text(body: impl Into<Vec<u8>>) -> Self {
        Self::of("text/plain", body)
    }

    pub(crate) fn redirect(target: &str) -> Self {
        Self::status(301).with("location", target)
    }

    pub(crate) fn with(mut self, name: &'static str, value: impl AsRef<[u8]>) -> Self {
        self.headers.push((name, value.as_ref().to_vec()));
        self
    }

    pub(crate) fn with_status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub(crate) fn after(self, wait: Duration) -> Self {
        Self { wait, ..self }
    }

    pub(crate) fn cut(self) -> Self {
        Self { delivery: Delivery::Cut, ..self }
    }

    pub(crate) fn endless(self, pause: Duration) -> Self {
        Self { delivery: Delivery::Endless(pause), ..self }
    }
}

/// A page of one paragraph, which ends with these links.
pub(crate) fn page(text: &str, links: &[&str]) -> Answer {
    let links: String = links.iter().map(|link| format!(" <a href=\"{link}\">→</a>")).collect();
    Answer::html(format!("<!doctype html><meta charset=utf-8><html lang=en><p>{text}{links}</p>"))
}

/// `/0` links to `/1`, and so on.
pub(crate) fn chain(pages: usize) -> Site {
    let site = Site::new([]);
    for number in 0..pages {
        let next = format!("/{}", (number + 1) % pages);
        site.set(&format!("/{number}"), page(&format!("This is the harbour's berth {number}."), &[&next]));
    }
    site
}

pub(crate) fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut encoder = flate2::read::GzEncoder::new(bytes.as_ref(), flate2::Compression::fast());
    std::io::Read::read_to_end(&mut encoder, &mut packed).unwrap();
    packed
}

pub(crate) fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[derive(Clone)]
pub(crate) struct Request {
    pub(crate) host: String,
    pub(crate) path: String,
    pub(crate) headers: HeaderMap,
    pub(crate) arrived: Instant,
    /// How often this host was asked for this path before.
    pub(crate) repeats: usize,
}

type Rule = Box<dyn Fn(&Request) -> Option<Answer> + Send>;

#[derive(Default)]
struct Shared {
    rule: Option<Rule>,
    answers: HashMap<String, Answer>,
    requests: Vec<Request>,
}

pub(crate) struct Site {
    pub(crate) address: std::net::SocketAddr,
    shared: Arc<Mutex<Shared>>,
    runtime: Option<tokio::runtime::Runtime>,
}

impl Site {
    pub(crate) fn new<'a>(answers: impl IntoIterator<Item = (&'a str, Answer)>) -> Self {
        let mut site = Self { address: "127.0.0.1:0".parse().unwrap(), shared: Arc::default(), runtime: None };
        site.start();
        answers.into_iter().for_each(|(path, answer)| site.set(path, answer));
        site
    }

    /// The rule answers before the fixed answers do.
    pub(crate) fn with_rule(self, rule: impl Fn(&Request) -> Option<Answer> + Send + 'static) -> Self {
        self.shared.lock().unwrap().rule = Some(Box::new(rule));
        self
    }

    pub(crate) fn start(&mut self) {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind(self.address)).unwrap();
        self.address = listener.local_addr().unwrap();
        let router = axum::Router::new().fallback(answer).with_state(Arc::clone(&self.shared));
        runtime.spawn(axum::serve(listener, router).into_future());
        self.runtime = Some(runtime);
    }

    pub(crate) fn stop(&mut self) {
        self.runtime = None;
    }

    pub(crate) fn set(&self, path: &str, answer: Answer) {
        self.shared.lock().unwrap().answers.insert(path.to_owned(), answer);
    }

    pub(crate) fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// The same server under another host name.
    pub(crate) fn url_at_localhost(&self, path: &str) -> String {
        self.url(path).replace("127.0.0.1", "localhost")
    }

    /// The flag that leads every name in `.test` here, so that none is looked up.
    pub(crate) fn as_every_host(&self) -> String {
        format!("--resolve=*.test={}", self.address)
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.shared.lock().unwrap().requests.clone()
    }

    /// What was asked for, in order, robots.txt aside.
    pub(crate) fn paths(&self) -> Vec<String> {
        self.requests().into_iter().map(|request| request.path).filter(|path| path != "/robots.txt").collect()
    }

    /// Between any two requests to the hosts whose names end so.
    pub(crate) fn shortest_gap(&self, domain: &str) -> Duration {
        let own: Vec<Request> = self.requests().into_iter().filter(|request| request.host.ends_with(domain)).collect();
        own.windows(2).map(|pair| pair[1].arrived - pair[0].arrived).min().unwrap()
    }

    /// Rows without this site's origin, whose port differs from run to run.
    pub(crate) fn relative(&self, rows: Vec<String>) -> Vec<String> {
        rows.iter().map(|row| row.replace(&self.url(""), "")).collect()
    }
}

async fn answer(State(shared): State<Arc<Mutex<Shared>>>, uri: Uri, headers: HeaderMap) -> Response<Body> {
    let (host, path) = (headers["host"].to_str().unwrap().to_owned(), uri.path_and_query().unwrap().to_string());
    let answer = {
        let mut shared = shared.lock().unwrap();
        let repeats = shared.requests.iter().filter(|earlier| earlier.path == path && earlier.host == host).count();
        let request = Request { host, path, headers, arrived: Instant::now(), repeats };
        let ruled = shared.rule.as_ref().and_then(|rule| rule(&request));
        let answer = ruled.or_else(|| shared.answers.get(&request.path).cloned());
        shared.requests.push(request);
        answer.unwrap_or_else(|| Answer::status(404))
    };
    if !answer.wait.is_zero() {
        tokio::time::sleep(answer.wait).await;
    }
    let response = Response::builder().status(answer.status);
    let response = answer.headers.into_iter().fold(response, |response, (name, value)| response.header(name, value));
    let paced = |pause: Duration| {
        move |piece: std::io::Result<Vec<u8>>| async move {
            tokio::time::sleep(pause).await;
            piece
        }
    };
    let body = match answer.delivery {
        Delivery::Whole => answer.body.into(),
        Delivery::Cut => {
            let pieces = futures::stream::iter([Ok(answer.body), Err(std::io::Error::other("cut"))]);
            Body::from_stream(pieces.then(paced(Duration::from_millis(100))))
        }
        Delivery::Endless(pause) => Body::from_stream(futures::stream::repeat(answer.body).map(Ok).then(paced(pause))),
    };
    response.body(body).unwrap()
}
