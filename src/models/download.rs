//! One file from Hugging Face. A download that breaks goes on where it stopped, in this run or the next.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use reqwest::header::RANGE;
use reqwest::{RequestBuilder, StatusCode};
use sha2::{Digest, Sha256};

use crate::base::report::{self, Progress};
use crate::web::{self, USER_AGENT};

const PATIENCE: Duration = Duration::from_secs(120);
/// Before each try that follows one which brought nothing.
const PAUSES: [Duration; 3] = [Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(4)];
const MEGABYTE: u64 = 1_000_000;

/// The hub has no such file.
#[derive(Debug)]
pub(super) struct Absent;

impl std::fmt::Display for Absent {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("it is not there")
    }
}

pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// `path` is the file's place on the hub, and `digest` its SHA-256.
pub(super) async fn download(path: &str, target: &Path, digest: Option<&str>) -> Result<()> {
    if variable("HF_HUB_OFFLINE").is_some_and(|value| !["0", "false"].contains(&value.to_lowercase().as_str())) {
        bail!("HF_HUB_OFFLINE is set");
    }
    let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned());
    let builder =
        reqwest::Client::builder().user_agent(USER_AGENT).connect_timeout(PATIENCE / 8).read_timeout(PATIENCE);
    let client = builder.build().map_err(|error| anyhow!(web::cause_of(&error)))?;
    // reqwest drops the token when a redirect leaves the hub.
    let request = || {
        let plain = client.get(format!("{}/{path}", endpoint.trim_end_matches('/')));
        variable("HF_TOKEN").into_iter().fold(plain, |request, token| request.bearer_auth(token.trim()))
    };

    let (part, name) = (target.with_added_extension("part"), target.file_name().unwrap_or_default().display());
    target.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let mut draft = File::options().read(true).append(true).create(true).open(&part)?;
    // Another run may be at it.
    draft.lock()?;
    if target.is_file() {
        return Ok(());
    }
    let (mut pauses, mut most) = (PAUSES.iter(), draft.metadata()?.len());
    while let Some(cause) = fetch_rest(request(), &mut draft, target).await? {
        if draft.metadata()?.len() > most {
            (pauses, most) = (PAUSES.iter(), draft.metadata()?.len());
        }
        tokio::time::sleep(*pauses.next().ok_or_else(|| anyhow!("{cause} for {name}"))?).await;
    }
    if let Some(digest) = digest
        && checksum(&mut draft)? != digest
    {
        std::fs::remove_file(&part)?;
        bail!("{name} came with the wrong checksum");
    }
    draft.sync_all()?;
    Ok(std::fs::rename(part, target)?)
}

/// Gives the cause of a failure that may pass.
async fn fetch_rest(request: RequestBuilder, draft: &mut File, target: &Path) -> Result<Option<String>> {
    let (had, name) = (draft.metadata()?.len(), target.file_name().unwrap_or_default().display());
    let request = if had > 0 { request.header(RANGE, format!("bytes={had}-")) } else { request };
    let mut response = match request.send().await {
        Ok(response) => response,
        Err(error) if error.is_builder() => bail!("HF_ENDPOINT or HF_TOKEN is malformed"),
        Err(error) => return Ok(Some(web::cause_of(&error))),
    };
    let problem = format!("HTTP {}", response.status().as_u16());
    match response.status() {
        StatusCode::PARTIAL_CONTENT => {}
        StatusCode::OK => draft.set_len(0)?,
        StatusCode::RANGE_NOT_SATISFIABLE => return Ok(draft.set_len(0).map(|()| Some(problem))?),
        StatusCode::NOT_FOUND => return Err(anyhow!(Absent).context(format!("{problem} for {name}"))),
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
            bail!("{problem} for {name}. A private or gated model needs a token in HF_TOKEN that may read it")
        }
        status if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS => return Ok(Some(problem)),
        _ => bail!("{problem} for {name}"),
    }
    let length = response.content_length();
    if let Some(length) = length.filter(|length| *length > 10 * MEGABYTE) {
        report::say(format!("Downloading {} to {}", report::size(length), target.display()));
    }
    let (mut progress, mut bytes) = (Progress::start("download", "MB", length.map(|own| own / MEGABYTE)), 0);
    loop {
        let chunk = match response.chunk().await {
            Ok(Some(chunk)) => chunk,
            Ok(None) => return Ok(None),
            Err(error) => return Ok(Some(web::cause_of(&error))),
        };
        draft.write_all(&chunk)?;
        progress.advance((bytes % MEGABYTE + chunk.len() as u64) / MEGABYTE);
        bytes += chunk.len() as u64;
    }
}

fn checksum(file: &mut File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(hex::encode(Sha256::digest(bytes)))
}
