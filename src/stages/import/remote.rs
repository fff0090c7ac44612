//! Files in S3 or on a web server, as streams.

use std::collections::hash_map::{Entry, HashMap};
use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use bytes::{Buf, Bytes};
use futures::channel::mpsc;
use futures::executor::{BlockingStream, block_on_stream};
use futures::stream::{self, BoxStream};
use futures::{SinkExt, StreamExt};
use object_store::path::Path;
use reqwest::header::{CONTENT_LENGTH, ETAG, HeaderValue, IF_RANGE, LAST_MODIFIED, RANGE};
use reqwest::{Client, Response, StatusCode, redirect};
use tokio_util::sync::CancellationToken;
use url::{Position, Url};

use crate::store::{S3Client, S3Options};
use crate::web::client::{self, Proxies, Route, SOCKS_PROXY};
use crate::web::guard::{Guard, PRIVATE_ADDRESS};
use crate::web::{self, Headers, HostPattern, MAX_REDIRECTS};

/// Common Crawl often answers 503 for a while.
const TRIES: u32 = 6;
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
const SILENCE: Duration = Duration::from_secs(60);

pub(super) struct Remote {
    s3: S3Options,
    buckets: HashMap<String, S3Client>,
    pub(super) interrupted: CancellationToken,
}

pub(super) fn is_remote(url: &Url) -> bool {
    url.has_host() && (web::is_http(url) || url.scheme() == "s3")
}

/// Without a password or a signed query.
pub(super) fn shown(url: &Url) -> String {
    format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPath])
}

impl Remote {
    pub(super) fn new(s3: S3Options, interrupted: CancellationToken) -> Self {
        Self { s3, buckets: HashMap::new(), interrupted }
    }

    /// The file's bytes, and what changes when they do, if the server tells.
    pub(super) async fn open(&mut self, url: &Url) -> Result<(Box<dyn Read + Send>, Option<String>)> {
        let (mut chunks, version) = if web::is_http(url) { download(url).await? } else { self.object(url).await? };
        let ((mut sender, receiver), interrupted) = (mpsc::channel(64), self.interrupted.clone());
        tokio::spawn(async move {
            let stopped = || Some(Err(anyhow!("stopped")));
            while let Some(chunk) = interrupted.run_until_cancelled(chunks.next()).await.unwrap_or_else(stopped) {
                let is_last = chunk.is_err();
                if sender.send(chunk).await.is_err() || is_last {
                    break;
                }
            }
        });
        Ok((Box::new(Incoming { chunks: block_on_stream(receiver), chunk: Bytes::new() }), version))
    }

    /// The files below an S3 prefix; none if it is a file itself.
    pub(super) async fn list(&mut self, url: &Url) -> Result<Vec<Url>> {
        let (bucket, prefix) = self.bucket(url)?;
        let files = bucket.list(&prefix, !url.path().is_empty() && !url.path().ends_with('/')).await?;
        let address = |file: &Path| {
            let mut own = url.clone();
            own.path_segments_mut().ok()?.clear().extend(file.parts());
            Some(own)
        };
        Ok(files.iter().filter_map(address).collect())
    }

    fn bucket(&mut self, url: &Url) -> Result<(&mut S3Client, Path)> {
        let client = match self.buckets.entry(url.host_str().unwrap_or("").to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let client = S3Client::new(new.key(), &self.s3)?;
                new.insert(client)
            }
        };
        Ok((client, Path::from_url_path(url.path())?))
    }

    async fn object(&mut self, url: &Url) -> Result<(Chunks, Option<String>)> {
        let (bucket, path) = self.bucket(url)?;
        bucket.read(&path).await.map(|(chunks, version)| (chunks, Some(version)))
    }
}

type Chunks = BoxStream<'static, Result<Bytes>>;

/// Blocks, so it is for the job's own thread and not for a task.
struct Incoming {
    chunks: BlockingStream<mpsc::Receiver<Result<Bytes>>>,
    chunk: Bytes,
}

impl Read for Incoming {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.is_empty() {
            let Some(chunk) = self.chunks.next() else { return Ok(0) };
            self.chunk = chunk.map_err(|error| io::Error::other(error.to_string()))?;
        }
        (&mut self.chunk).reader().read(buffer)
    }
}

struct Download {
    client: Client,
    url: Url,
    validator: Option<HeaderValue>,
    received: u64,
    failures: u32,
}

async fn download(url: &Url) -> Result<(Chunks, Option<String>)> {
    let guard = Guard::new(HostPattern::of(url).into_iter().chain(web::guard::proxy_hosts()).collect(), Vec::new());
    let own_guard = guard.clone();
    let redirects =
        redirect::Policy::custom(move |attempt| match u8::try_from(attempt.previous().len()).unwrap_or(u8::MAX) {
            _ if own_guard.refuses_outright(attempt.url()) => attempt.error(PRIVATE_ADDRESS),
            ..=MAX_REDIRECTS => attempt.follow(),
            _ => attempt.stop(),
        });
    let client = match Proxies::from_environment().route(url) {
        Route::Socks => bail!(SOCKS_PROXY),
        Route::Direct if web::is_loopback(url) => client::builder().no_proxy(),
        _ => client::builder(),
    };
    let client = client.dns_resolver(Arc::new(guard)).redirect(redirects);
    let client = client.connect_timeout(SILENCE).read_timeout(SILENCE).build().context("cannot set up HTTP")?;
    let mut download = Download { client, url: url.clone(), validator: None, received: 0, failures: 0 };
    let response = download.request().await?;
    let header = |name| response.headers().get(name).filter(|value| !value.as_bytes().starts_with(b"W/")).cloned();
    download.validator = header(ETAG).or_else(|| header(LAST_MODIFIED));
    let version = download.validator.as_ref().map(|validator| format!("{validator:?} {:?}", header(CONTENT_LENGTH)));

    let next = |(mut download, mut response): (Download, Response)| async move {
        loop {
            match response.chunk().await {
                Ok(None) => return Ok(None),
                Ok(Some(chunk)) => {
                    (download.received, download.failures) = (download.received + chunk.len() as u64, 0);
                    return Ok(Some((chunk, (download, response))));
                }
                Err(error) if client::is_normal_end(&response, &error) => return Ok(None),
                Err(_) => {
                    download.wait_after("the connection was cut", None).await?;
                    response = download.request().await?;
                }
            }
        }
    };
    Ok((stream::try_unfold((download, response), next).boxed(), version))
}

impl Download {
    /// Asks for what has not come yet.
    async fn request(&mut self) -> Result<Response> {
        loop {
            let mut request = self.client.get(self.url.clone());
            if self.received > 0 {
                request = request.header(RANGE, format!("bytes={}-", self.received));
                request = request.headers(self.validator.iter().map(|value| (IF_RANGE, value.clone())).collect());
            }
            let (problem, pause) = match request.send().await {
                Ok(response) => match response.status() {
                    StatusCode::OK if self.received > 0 => {
                        bail!("the connection was cut, and the server cannot resume")
                    }
                    StatusCode::OK | StatusCode::PARTIAL_CONTENT => return Ok(response),
                    status if status.is_server_error() || status == 429 => {
                        let pause =
                            Headers::of_response(response.headers()).retry_after(chrono::Utc::now().timestamp());
                        (format!("HTTP {}", status.as_u16()), pause)
                    }
                    status => bail!("HTTP {}", status.as_u16()),
                },
                Err(error) if self.received == 0 && !error.is_timeout() => bail!(web::cause_of(&error)),
                Err(error) => (web::cause_of(&error), None),
            };
            self.wait_after(&problem, pause).await?;
        }
    }

    async fn wait_after(&mut self, problem: &str, asked: Option<Duration>) -> Result<()> {
        self.failures += 1;
        if self.failures >= TRIES {
            bail!("{problem}");
        } else if let Some(long) = asked.filter(|pause| *pause > LONGEST_PAUSE) {
            bail!("{problem}, and the server asks to be left alone for {}", humantime::format_duration(long));
        }
        tokio::time::sleep(Duration::from_millis(500 << self.failures).max(asked.unwrap_or_default())).await;
        Ok(())
    }
}
