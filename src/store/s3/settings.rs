//! An S3 client's settings, from the environment, the job file and the AWS profile, in that order.

use anyhow::{Context, Result, bail};
use object_store::aws::AmazonS3Builder;

use super::profile::{Profile, variable};
use crate::store::S3Options;

/// Those of object_store's variables that say nothing of where keys come from.
const PASSED_ON: [&str; 8] = [
    "AWS_SERVER_SIDE_ENCRYPTION",
    "AWS_SSE_KMS_KEY_ID",
    "AWS_SSE_BUCKET_KEY_ENABLED",
    "AWS_SSE_CUSTOMER_KEY_BASE64",
    "AWS_CHECKSUM_ALGORITHM",
    "AWS_UNSIGNED_PAYLOAD",
    "AWS_VIRTUAL_HOSTED_STYLE_REQUEST",
    "AWS_REQUEST_PAYER",
];

pub(super) struct Settings {
    pub(super) builder: AmazonS3Builder,
    pub(super) region: String,
    /// None for Amazon's own.
    pub(super) endpoint: Option<String>,
}

pub(super) fn read(options: &S3Options) -> Result<Settings> {
    let chosen_profile = variable("AWS_PROFILE").or_else(|| options.profile.clone());
    let profile_name = chosen_profile.as_deref().unwrap_or("default");
    let profile = Profile::load(profile_name)?;
    let from_profile = |key: &str| profile.as_ref().and_then(|profile| profile.get(key));

    let mut builder = match (variable("AWS_ACCESS_KEY_ID"), variable("AWS_SECRET_ACCESS_KEY")) {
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
        .or_else(|| profile.as_ref()?.endpoint());

    for (name, value) in PASSED_ON.into_iter().filter_map(|name| Some((name, variable(name)?))) {
        // Amazon's own tools spell it so.
        let value = if value.eq_ignore_ascii_case("requester") { "true" } else { value.trim() };
        builder = builder.with_config(name.to_lowercase().parse()?, value);
    }
    let Some(endpoint) = endpoint else { return Ok(Settings { builder, region, endpoint }) };
    let url = url::Url::parse(&endpoint)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none())
        .context("the S3 endpoint is not a plain http or https URL; write one like http://127.0.0.1:9000")?;
    Ok(Settings { builder, region, endpoint: Some(url.as_str().trim_end_matches('/').to_owned()) })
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
