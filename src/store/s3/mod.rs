//! Connects to S3 or MinIO, finds a bucket's region, and says which of keys, bucket and endpoint is at fault.

mod objects;
mod profile;
mod settings;
mod transport;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Result, anyhow};
use futures::TryStreamExt;
use object_store::{BackoffConfig, ClientOptions, ObjectStore, RetryConfig};

use super::S3Options;
use super::location::Bucket;
use crate::base::error::{causes, describe};
use transport::{Failure, Transport, element};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);
/// How long a job waits for a server that has worked for it.
const PATIENCE: Duration = Duration::from_secs(300);

/// Of the buckets that turned out to be elsewhere.
static REGIONS: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

type Objects = Arc<dyn ObjectStore>;

/// One bucket.
pub(crate) struct Client {
    objects: Objects,
    name: String,
    options: S3Options,
    transport: Transport,
    region: String,
    endpoint: String,
}

pub(super) async fn connect(bucket: &Bucket) -> Result<Arc<dyn ObjectStore>> {
    let mut client = Client::new(&bucket.name, &bucket.options)?;
    let first = client.ask(|objects| async move { objects.list(Some(&bucket.prefix)).try_next().await }).await;
    first.map_err(|error| client.diagnose(error, "list"))?;
    Ok(client.objects)
}

/// Without the first request that `connect` makes.
pub(super) fn unprobed(bucket: &str, options: &S3Options) -> Result<Objects> {
    Ok(Client::new(bucket, options)?.objects)
}

impl Client {
    pub(crate) fn new(name: &str, options: &S3Options) -> Result<Self> {
        let (settings, patience) = (settings::read(options)?, options.patience.unwrap_or(PATIENCE));
        let learnt = REGIONS.lock().unwrap_or_else(PoisonError::into_inner).get(name).cloned();
        let (region, transport) = (learnt.unwrap_or(settings.region), Transport::new(patience));
        let is_plain = settings.endpoint.as_ref().is_some_and(|endpoint| endpoint.starts_with("http:"));
        // The transport ends a request that stalls, and gives up on a server.
        let http = ClientOptions::new().with_connect_timeout(CONNECT_TIMEOUT).with_timeout_disabled();
        let backoff = BackoffConfig { max_backoff: Duration::from_secs(4), ..BackoffConfig::default() };
        let mut builder = (settings.builder.with_bucket_name(name).with_region(&region))
            .with_client_options(http.with_allow_http(is_plain))
            .with_http_connector(transport.clone())
            .with_retry(RetryConfig { backoff, max_retries: usize::MAX, retry_timeout: patience + patience / 10 });
        if let Some(endpoint) = &settings.endpoint {
            builder = builder.with_endpoint(endpoint);
        }
        let endpoint = settings.endpoint.unwrap_or_else(|| format!("https://s3.{region}.amazonaws.com"));
        let (objects, name, options) = (Arc::new(builder.build()?), name.to_owned(), options.clone());
        Ok(Self { objects, name, options, transport, region, endpoint })
    }

    /// Asks again in another region, if the answer is that the bucket is there.
    async fn ask<T, F: Future<Output = object_store::Result<T>>>(
        &mut self,
        request: impl Fn(Objects) -> F,
    ) -> Result<T> {
        let answer = request(Arc::clone(&self.objects)).await;
        let Some(region) = self.transport.take_region().filter(|region| answer.is_err() && *region != self.region)
        else {
            return Ok(answer?);
        };
        REGIONS.lock().unwrap_or_else(PoisonError::into_inner).insert(self.name.clone(), region);
        *self = Self::new(&self.name, &self.options)?;
        Ok(request(Arc::clone(&self.objects)).await?)
    }

    /// For a first request, which was to `verb` the bucket.
    fn diagnose(&self, error: anyhow::Error, verb: &str) -> anyhow::Error {
        let (text, Self { name, endpoint, .. }) = (describe(&error), self);
        let wrong_region = || anyhow!("the bucket `{name}` is in another region. Set AWS_REGION to it");
        if self.options.role && !text.contains(endpoint) {
            return anyhow!("cannot get role credentials for `{name}`. Set S3 keys instead of --s3-role");
        } else if let Some(known) = explain(&error) {
            return known;
        }
        match element(&text, "Code") {
            Some("NoSuchBucket") => {
                anyhow!("the bucket `{name}` does not exist at {endpoint}. Create it, or correct its name")
            }
            Some("AccessDenied") => {
                anyhow!(
                    "these S3 keys may not {verb} the bucket `{name}` at {endpoint}. Grant access, or use other keys"
                )
            }
            Some("PermanentRedirect" | "AuthorizationHeaderMalformed") => wrong_region(),
            Some(code) => {
                anyhow!(
                    "{endpoint} refused to {verb} the bucket `{name}` ({code}). Check its name and the server's log"
                )
            }
            None if text.contains("Received redirect") || text.contains("following redirect") => wrong_region(),
            None => anyhow!(
                "{endpoint} answers, but not as S3 does. Check AWS_ENDPOINT_URL; MinIO's console has another port"
            ),
        }
    }
}

/// The plain cause of an error, if it is an outage or a matter of keys.
pub(super) fn explain(error: &anyhow::Error) -> Option<anyhow::Error> {
    if let Some(failure) = causes(error).find_map(|cause| cause.downcast_ref::<Failure>()) {
        return Some(failure.clone().into());
    }
    match element(describe(error).split_once("<Error>")?.1, "Code")? {
        "ExpiredToken" => {
            Some(anyhow!("the S3 keys have expired (ExpiredToken). Renew them, and run the command again"))
        }
        code @ ("InvalidAccessKeyId" | "SignatureDoesNotMatch" | "InvalidToken" | "InvalidTokenId") => Some(anyhow!(
            "the server rejected the S3 keys ({code}). Check the keys in the environment or the AWS profile"
        )),
        _ => None,
    }
}

pub(super) fn is_full(error: &anyhow::Error) -> bool {
    causes(error).any(|cause| matches!(cause.downcast_ref(), Some(Failure::Full { .. })))
}
