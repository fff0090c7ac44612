//! Connects to S3 or MinIO, and says at once which of keys, bucket and endpoint is at fault.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use futures::StreamExt;
use object_store::aws::AmazonS3Builder;
use object_store::{ClientOptions, ObjectStore, RetryConfig};

use super::aws_profile::{Profile, variable};
use super::location::Bucket;
use crate::base::error::describe;
use crate::store::S3Options;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);
const PROBE_TIMEOUT: Duration = Duration::from_secs(6);
/// This covers the body too, and a file of pages may go up a slow line.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(600);

pub(super) async fn connect(bucket: &Bucket) -> Result<Arc<dyn ObjectStore>> {
    let (builder, endpoint) = configure(bucket)?;
    // The usual retries would turn a mistyped endpoint into minutes of silence.
    let impatient = builder.clone().with_retry(RetryConfig { max_retries: 1, ..RetryConfig::default() }).build()?;
    match tokio::time::timeout(PROBE_TIMEOUT, impatient.list(Some(&bucket.prefix)).next()).await {
        Err(_) => Err(dead_endpoint(&endpoint, "no answer")),
        Ok(Some(Err(error))) => Err(diagnose(error.into(), bucket, &endpoint)),
        Ok(_) => Ok(Arc::new(builder.build()?)),
    }
}

/// Without the first request that `connect` makes.
pub(crate) fn client(bucket: &str, options: &S3Options) -> Result<Arc<dyn ObjectStore>> {
    let bucket = Bucket { name: bucket.to_owned(), prefix: Default::default(), options: options.clone() };
    Ok(Arc::new(configure(&bucket)?.0.build()?))
}

/// The client's settings, and the endpoint as messages name it.
fn configure(bucket: &Bucket) -> Result<(AmazonS3Builder, String)> {
    let options = &bucket.options;
    let chosen_profile = variable("AWS_PROFILE").or_else(|| options.profile.clone());
    let profile_name = chosen_profile.as_deref().unwrap_or("default");
    let profile = Profile::load(profile_name)?;
    let from_profile = |key: &str| profile.as_ref().and_then(|profile| profile.get(key));

    let builder = match (variable("AWS_ACCESS_KEY_ID"), variable("AWS_SECRET_ACCESS_KEY")) {
        // With no keys object_store asks the instance-metadata address, so that needs consent.
        _ if options.role => AmazonS3Builder::from_env(),
        (Some(id), Some(secret)) => with_keys(id, secret, variable("AWS_SESSION_TOKEN")),
        (Some(_), None) => {
            bail!("missing S3 keys: AWS_ACCESS_KEY_ID is set and AWS_SECRET_ACCESS_KEY is not; set both")
        }
        (None, Some(_)) => {
            bail!("missing S3 keys: AWS_SECRET_ACCESS_KEY is set and AWS_ACCESS_KEY_ID is not; set both")
        }
        (None, None) => match (from_profile("aws_access_key_id"), from_profile("aws_secret_access_key")) {
            (Some(id), Some(secret)) => with_keys(id, secret, from_profile("aws_session_token")),
            _ => bail!(
                "missing S3 keys: none in the environment, and the AWS profile `{profile_name}` {}. \
                 Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, name a profile in AWS_PROFILE, \
                 or pass --s3-role to use this machine's role",
                if profile.is_some() { "holds none" } else { "does not exist" }
            ),
        },
    };

    let first_set = |names: &[&str]| names.iter().find_map(|name| variable(name));
    let region = first_set(&["AWS_REGION", "AWS_DEFAULT_REGION"])
        .or_else(|| options.region.clone())
        .or_else(|| from_profile("region"))
        .unwrap_or_else(|| "us-east-1".to_owned());
    let endpoint = first_set(&["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT"])
        .or_else(|| options.endpoint.clone())
        .or_else(|| from_profile("endpoint_url"));

    let client = ClientOptions::new().with_connect_timeout(CONNECT_TIMEOUT).with_timeout(REQUEST_TIMEOUT);
    let builder = builder.with_bucket_name(&bucket.name).with_region(&region).with_client_options(client);
    let Some(endpoint) = endpoint else { return Ok((builder, format!("https://s3.{region}.amazonaws.com"))) };
    let url = url::Url::parse(&endpoint)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none())
        .context("the S3 endpoint is not a plain http or https URL; write one like http://127.0.0.1:9000")?;
    let endpoint = url.as_str().trim_end_matches('/').to_owned();
    Ok((builder.with_allow_http(url.scheme() == "http").with_endpoint(&endpoint), endpoint))
}

fn with_keys(id: String, secret: String, token: Option<String>) -> AmazonS3Builder {
    // A stray line break, as a pasted key often has, makes the request signer panic.
    let clean = |key: String| key.chars().filter(|c| !c.is_control() && !c.is_whitespace()).collect::<String>();
    let builder = AmazonS3Builder::new().with_access_key_id(clean(id)).with_secret_access_key(clean(secret));
    match token {
        Some(token) => builder.with_token(clean(token)),
        None => builder,
    }
}

fn dead_endpoint(endpoint: &str, cause: &str) -> anyhow::Error {
    anyhow!("cannot reach the S3 endpoint {endpoint} ({cause}). Check that it is running, and check AWS_ENDPOINT_URL")
}

/// The server's answer is never quoted: S3 echoes the key id and the signed request in it.
fn diagnose(error: anyhow::Error, bucket: &Bucket, endpoint: &str) -> anyhow::Error {
    let (text, name) = (describe(&error), &bucket.name);
    let code = text.split_once("<Code>").and_then(|(_, rest)| rest.split_once("</Code>")).map(|(code, _)| code);
    match code {
        Some("NoSuchBucket") => {
            anyhow!("the bucket `{name}` does not exist at {endpoint}. Create it, or correct --store")
        }
        Some(
            code
            @ ("InvalidAccessKeyId" | "SignatureDoesNotMatch" | "ExpiredToken" | "InvalidToken" | "InvalidTokenId"),
        ) => {
            anyhow!("{endpoint} rejected the S3 keys ({code}). Check the keys in the environment or the AWS profile")
        }
        Some("AccessDenied") => {
            anyhow!("these S3 keys may not list the bucket `{name}` at {endpoint}. Grant access, or use other keys")
        }
        Some("PermanentRedirect" | "AuthorizationHeaderMalformed") => wrong_region(name),
        Some(code) => {
            anyhow!("{endpoint} refused to list the bucket `{name}` ({code}). Check --store and the server's log")
        }
        None if text.contains("Received redirect") || text.contains("following redirect") => wrong_region(name),
        None if text.contains("status code") || text.contains("invalid list response") => {
            anyhow!("{endpoint} answers, but not as S3 does. Check AWS_ENDPOINT_URL; MinIO's console has another port")
        }
        None if bucket.options.role && !text.contains(endpoint) => {
            anyhow!("cannot get role credentials ({}). Set S3 keys instead of --s3-role", error.root_cause())
        }
        None => dead_endpoint(endpoint, &error.root_cause().to_string()),
    }
}

fn wrong_region(bucket: &str) -> anyhow::Error {
    anyhow!("the bucket `{bucket}` is in another region. Set AWS_REGION to it")
}
