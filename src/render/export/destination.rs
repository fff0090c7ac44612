//! Where an export goes: a file or an object, which appears whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::base::error::wrong_call;
use crate::engine::Resources;
use crate::render::output::Draft;
use crate::store::{Location, S3Options, Store};

pub(crate) struct Destination {
    name: String,
    place: Place,
    /// What to say if a write fails.
    failure: String,
}

enum Place {
    Output,
    File(Draft),
    /// The bucket or prefix, the object's name in it, and a local file that holds it until it is whole.
    Object(Store, String, File),
}

impl Destination {
    pub(crate) async fn create(name: &str, s3: S3Options, resources: &Resources) -> Result<Self> {
        let (failure, place) = match name.strip_prefix("s3://").map(|rest| rest.rsplit_once('/')) {
            None if name == "-" => ("cannot write to standard output".to_owned(), Place::Output),
            None if name.contains("://") => return Err(wrong_call("-o takes a local file or s3://bucket/name")),
            None => Draft::create(Path::new(name)).map(|draft| (draft.cannot_write(), Place::File(draft)))?,
            Some(None | Some((_, ""))) => return Err(wrong_call("-o names no object; write s3://bucket/name")),
            Some(Some((prefix, object))) => {
                let store = Store::connect(Location::parse(&format!("s3://{prefix}"), s3)?).await?;
                let folder = resources.spill_parent();
                let failure = format!("cannot write in {} (choose another folder with --spill)", folder.display());
                let file = tempfile::tempfile_in(folder).context(failure.clone())?;
                (failure, Place::Object(store, object.to_owned(), file))
            }
        };
        Ok(Self { name: name.to_owned(), place, failure })
    }

    pub(super) fn is_gzip(&self) -> bool {
        self.name.to_lowercase().ends_with(".gz")
    }

    /// With `may_compress`, a name that ends in `.gz` gets gzip.
    pub(super) fn open(&self, may_compress: bool) -> Result<Stream> {
        let file: Bytes = match &self.place {
            Place::Output => Box::new(io::stdout()),
            Place::File(draft) => Box::new(draft.file()?),
            Place::Object(.., file) => Box::new(file.try_clone()?),
        };
        let encoder = match may_compress && self.is_gzip() {
            true => Encoder::Gzip(GzEncoder::new(file, Compression::fast()).into()),
            false => Encoder::Plain(file),
        };
        Ok(Stream { encoder: Arc::new(Mutex::new(encoder)), failure: self.failure.clone() })
    }

    /// Returns its name.
    pub(super) async fn finish(self) -> Result<String> {
        match self.place {
            Place::Output => return Ok("standard output".to_owned()),
            Place::File(draft) => draft.finish()?,
            Place::Object(store, object, file) => store.upload(&object_store::path::Path::parse(object)?, file).await?,
        }
        Ok(self.name)
    }
}

type Bytes = Box<dyn Write + Send>;

enum Encoder {
    Plain(Bytes),
    Gzip(Box<GzEncoder<Bytes>>),
}

/// Its clones write to the same file, so that one file can take several results.
#[derive(Clone)]
pub(super) struct Stream {
    encoder: Arc<Mutex<Encoder>>,
    failure: String,
}

impl Stream {
    fn encoder(&self) -> MutexGuard<'_, Encoder> {
        self.encoder.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn finish(self) -> Result<()> {
        match &mut *self.encoder() {
            Encoder::Plain(file) => file.flush().context(self.failure.clone()),
            Encoder::Gzip(encoder) => encoder.try_finish().context(self.failure.clone()),
        }
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut *self.encoder() {
            Encoder::Plain(file) => file.write(bytes),
            Encoder::Gzip(encoder) => encoder.write(bytes),
        };
        written.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", self.failure)))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
