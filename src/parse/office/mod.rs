//! PDF, DOCX, ODT and EPUB. Each file is read in a process of its own, so a bad one costs only itself.

#[cfg(feature = "office")]
mod convert;
#[cfg(feature = "office")]
mod pdf_pages;
#[cfg(feature = "office")]
mod properties;

use std::io::{self, Read, Seek, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};

use anyhow::Result;
use serde::{Deserialize, Serialize};

/// The hidden command that the process runs.
pub(crate) const COMMAND: &str = "convert-document";
const CPU_SECONDS: u64 = 120;
const MEMORY_BYTES: u64 = 2 << 30;
const PANICKED: i32 = 101;
/// Hang up, interrupt, kill and terminate.
const SENT_BY_OTHERS: [i32; 4] = [1, 2, 9, 15];

const TYPES: [(&str, &str); 4] = [
    ("pdf", "application/pdf"),
    ("docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    ("odt", "application/vnd.oasis.opendocument.text"),
    ("epub", "application/epub+zip"),
];

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Document {
    pub(crate) markdown: String,
    /// Those that are not in the Markdown.
    pub(crate) links: Vec<String>,
    pub(crate) title: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) language: Option<String>,
    /// Microseconds since 1970.
    pub(crate) created: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Refusal {
    Scanned,
    Locked,
    Damaged,
    OverLimit,
    NotBuilt,
    NotRun,
}

impl Refusal {
    /// It is no fault of the file's, so it must not be stored as one.
    pub(crate) fn may_pass(self) -> bool {
        matches!(self, Self::NotBuilt | Self::NotRun)
    }

    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::Scanned => "a scan, or a PDF with no text that can be read; run OCR on it",
            Self::Locked => "locked with a password",
            Self::Damaged => "a damaged or cut document",
            Self::OverLimit => "a document that needs over 2 minutes or 2 GB",
            Self::NotBuilt => "a document, which needs a build with the feature `office`",
            Self::NotRun => {
                "the process that reads a document did not start, or was killed. Check memory and the temporary folder"
            }
        }
    }
}

/// None in a build that cannot read it.
pub(crate) fn media_type_of(extension: &str) -> Option<&'static str> {
    TYPES.iter().find(|(own, _)| *own == extension && cfg!(feature = "office")).map(|(_, media_type)| *media_type)
}

pub(crate) fn is_media_type(media_type: &str) -> bool {
    TYPES.iter().any(|(_, own)| *own == media_type)
}

/// Servers give documents every type there is, so their first bytes count too.
pub(crate) fn is_one(media_type: Option<&str>, head: &[u8]) -> bool {
    let has = |part: &str| memchr::memmem::find(&head[..head.len().min(4_096)], part.as_bytes()).is_some();
    let is_package = head.starts_with(b"PK\x03\x04") && [TYPES[2].1, TYPES[3].1, "word/"].into_iter().any(has);
    // Where a document was, a server may send an error page under the same type.
    let is_html = head.trim_ascii_start().starts_with(b"<");
    head.starts_with(b"%PDF-") || is_package || (media_type.is_some_and(is_media_type) && !is_html)
}

pub(crate) fn read(bytes: &[u8]) -> Result<Document, Refusal> {
    if !cfg!(feature = "office") {
        return Err(Refusal::NotBuilt);
    }
    let run = || {
        let mut input = tempfile::tempfile()?;
        input.write_all(bytes)?;
        input.rewind()?;
        let mut command = Command::new(std::env::current_exe()?);
        // The limit counts reserved memory too.
        command.arg(COMMAND).env("MIMALLOC_ARENA_RESERVE", "64MiB").env("RAYON_NUM_THREADS", "1");
        // Ctrl-C must not look like a bad file.
        command.process_group(0);
        command.stdin(input).stderr(Stdio::null()).output()
    };
    let output = run().map_err(|_| Refusal::NotRun)?;
    match (output.status.code(), output.status.signal()) {
        (Some(0 | PANICKED), _) => serde_json::from_slice(&output.stdout).unwrap_or(Err(Refusal::Damaged)),
        (_, Some(signal)) if !SENT_BY_OTHERS.contains(&signal) => Err(Refusal::OverLimit),
        _ => Err(Refusal::NotRun),
    }
}

/// The other side of `read`.
pub(crate) fn convert_standard_input() -> Result<()> {
    for (resource, limit) in
        [(rlimit::Resource::CPU, CPU_SECONDS), (rlimit::Resource::DATA, MEMORY_BYTES), (rlimit::Resource::CORE, 0)]
    {
        // It fails only where the limit is lower already. At the hard one, the signal would be a kill like any other.
        let _ = resource.set(limit, 2 * limit);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    #[cfg(feature = "office")]
    let document = convert::of(&bytes);
    #[cfg(not(feature = "office"))]
    let document = Err::<Document, _>(Refusal::NotBuilt);
    Ok(io::stdout().write_all(&serde_json::to_vec(&document)?)?)
}
