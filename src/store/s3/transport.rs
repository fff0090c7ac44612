//! What stands between object_store and the network: it ends stalled requests, decides how long an outage is waited
//! for, and keeps of an error's body only its code, since S3 echoes keys and tokens there.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use bytes::Bytes;
use futures::{Stream, StreamExt, TryStreamExt, stream};
use http::StatusCode;
use object_store::ClientOptions;
use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse, HttpResponseBody, HttpService,
    ReqwestConnector,
};
use tokio::time::timeout;

use crate::base::report;

/// A request that gets nothing for this long is made again.
const SILENCE: Duration = Duration::from_secs(20);
/// An endpoint that has never answered is more likely mistyped than down.
const FIRST_SILENCE: Duration = Duration::from_secs(6);
const FIRST_PATIENCE: Duration = Duration::from_secs(30);
const SLOWEST_UPLOAD_BYTES_A_SECOND: u64 = 50_000;
const WARN_AFTER: Duration = Duration::from_secs(3);

/// Why a request is not made again.
#[derive(Clone)]
pub(super) enum Failure {
    Unreachable { endpoint: String, cause: String },
    Outage { endpoint: String, cause: String, waited: Duration },
    Full { endpoint: String },
    Unsupported { endpoint: String, cause: String },
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreachable { endpoint, cause } => write!(
                formatter,
                "cannot reach the S3 endpoint {endpoint} ({cause}). Check that it is running, and check AWS_ENDPOINT_URL"
            ),
            Self::Outage { endpoint, cause, waited } => write!(
                formatter,
                "the S3 endpoint {endpoint} has failed for {} ({cause}). Run the command again when it is back",
                report::elapsed(*waited)
            ),
            Self::Full { endpoint } => write!(formatter, "the S3 server at {endpoint} is full. Run `wordloom prune`"),
            Self::Unsupported { endpoint, cause } => write!(
                formatter,
                "{endpoint} does not support a request ({cause}). Check AWS_ENDPOINT_URL and the variables for encryption"
            ),
        }
    }
}

/// An executor's error reaches the driver in this form.
impl fmt::Debug for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Failure").field(&self.to_string()).finish()
    }
}

impl std::error::Error for Failure {}

#[derive(Debug, Default)]
struct Health {
    has_answered: bool,
    has_served: bool,
    /// The first and the last failure in a row.
    failing: Option<(Instant, Instant)>,
    has_warned: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Transport {
    patience: Duration,
    /// By endpoint, since a role's credentials come from another.
    health: Arc<Mutex<HashMap<String, Health>>>,
    region: Arc<Mutex<Option<String>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The text of an element of S3's answer, if it is a plain name.
pub(super) fn element<'a>(xml: &'a str, name: &str) -> Option<&'a str> {
    let text = xml.split_once(&format!("<{name}>"))?.1.split_once('<')?.0;
    Some(text).filter(|text| text.len() <= 64 && text.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c)))
}

impl Transport {
    pub(super) fn new(patience: Duration) -> Self {
        Self { patience, health: Arc::default(), region: Arc::default() }
    }

    /// The one that the last refusal named as the bucket's.
    pub(super) fn take_region(&self) -> Option<String> {
        lock(&self.region).take()
    }

    /// An error of a kind that object_store tries again, until it is time to give up.
    fn fail(&self, endpoint: &str, cause: String, has_answered: bool) -> HttpError {
        let (mut all, now, endpoint) = (lock(&self.health), Instant::now(), endpoint.to_owned());
        let health = all.entry(endpoint.clone()).or_default();
        health.has_answered |= has_answered;
        let since = health.failing.filter(|(_, last)| now - *last < 3 * SILENCE).map_or(now, |(first, _)| first);
        health.failing = Some((since, now));
        let (waited, patience) =
            (now - since, if health.has_served { self.patience } else { self.patience.min(FIRST_PATIENCE) });
        if !health.has_answered {
            return HttpError::new(HttpErrorKind::Unknown, Failure::Unreachable { endpoint, cause });
        } else if waited >= WARN_AFTER && !std::mem::replace(&mut health.has_warned, true) {
            report::warn(format!("{endpoint} fails ({cause}). Trying again for up to {}", report::elapsed(patience)));
        }
        let kind = if waited < patience { HttpErrorKind::Connect } else { HttpErrorKind::Unknown };
        HttpError::new(kind, Failure::Outage { endpoint, cause, waited })
    }
}

impl HttpConnector for Transport {
    fn connect(&self, options: &ClientOptions) -> object_store::Result<HttpClient> {
        Ok(HttpClient::new(Service { client: ReqwestConnector::default().connect(options)?, transport: self.clone() }))
    }
}

#[derive(Debug)]
struct Service {
    client: HttpClient,
    transport: Transport,
}

fn stalled() -> HttpError {
    HttpError::new(HttpErrorKind::Timeout, std::io::Error::other("no answer"))
}

fn unless_stalled(body: HttpResponseBody) -> impl Stream<Item = Result<Bytes, HttpError>> {
    stream::try_unfold(body.bytes_stream(), async |mut chunks| {
        let chunk = timeout(SILENCE, chunks.try_next()).await.map_err(|_| stalled())??;
        Ok(chunk.map(|chunk| (chunk, chunks)))
    })
}

#[async_trait]
impl HttpService for Service {
    async fn call(&self, request: HttpRequest) -> Result<HttpResponse, HttpError> {
        let (uri, transport) = (request.uri(), &self.transport);
        let endpoint =
            format!("{}://{}", uri.scheme_str().unwrap_or(""), uri.authority().map_or("", |own| own.as_str()));
        let fail =
            |error: HttpError| transport.fail(&endpoint, anyhow::Error::new(error).root_cause().to_string(), false);
        let has_answered = lock(&transport.health).get(&endpoint).is_some_and(|health| health.has_answered);
        let upload = Duration::from_secs(request.body().content_length() as u64 / SLOWEST_UPLOAD_BYTES_A_SECOND);
        // The server copies a file before it answers.
        let copying = if request.headers().contains_key("x-amz-copy-source") { transport.patience } else { upload };
        let limit = if has_answered { SILENCE } else { FIRST_SILENCE } + copying;
        let response = timeout(limit, self.client.execute(request)).await.unwrap_or_else(|_| Err(stalled()));
        let (mut head, body) = response.map_err(fail)?.into_parts();

        let body = if head.status == StatusCode::PARTIAL_CONTENT {
            // object_store asks for the rest of a range that is cut, but not of a listing.
            let frames = unless_stalled(body).map_ok(http_body::Frame::data).boxed();
            HttpResponseBody::new(Shared(Mutex::new(frames)))
        } else {
            let bytes = unless_stalled(body).try_collect::<Vec<Bytes>>().await.map_err(fail)?.concat();
            if head.status.is_success() {
                bytes.into()
            } else {
                let text = String::from_utf8_lossy(&bytes);
                let code = element(&text, "Code");
                let cause = code.map_or_else(|| format!("HTTP {}", head.status.as_u16()), str::to_owned);
                let last = |failure| Err(HttpError::new(HttpErrorKind::Unknown, failure));
                match head.status.as_u16() {
                    507 => return last(Failure::Full { endpoint }),
                    501 => return last(Failure::Unsupported { endpoint, cause }),
                    408 | 429 | 500.. => return Err(transport.fail(&endpoint, cause, true)),
                    _ if code == Some("RequestTimeout") => return Err(transport.fail(&endpoint, cause, true)),
                    _ => {}
                }
                let named =
                    head.headers.remove("x-amz-bucket-region").and_then(|own| own.to_str().ok().map(Into::into));
                *lock(&transport.region) = named.or_else(|| element(&text, "Region").map(Into::into));
                code.map(|code| format!("<Error><Code>{code}</Code></Error>")).unwrap_or_default().into()
            }
        };
        lock(&transport.health).insert(endpoint, Health { has_answered: true, has_served: true, ..Health::default() });
        Ok(HttpResponse::from_parts(head, body))
    }
}

/// A stream as a body, which has to be `Sync`.
struct Shared(Mutex<stream::BoxStream<'static, Result<http_body::Frame<Bytes>, HttpError>>>);

impl http_body::Body for Shared {
    type Data = Bytes;
    type Error = HttpError;

    fn poll_frame(
        self: std::pin::Pin<&mut Self>,
        context: &mut std::task::Context<'_>,
    ) -> std::task::Poll<Option<Result<http_body::Frame<Bytes>, HttpError>>> {
        lock(&self.0).poll_next_unpin(context)
    }
}
